"""Which of a row's values belongs to the list's column for dates, for amounts, and so on."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from .layout import Layout
from .values import Day, Span

SHORT = 24  # letters beside a value that can be its label: "Delivered on"
TIME_ORDER = 5  # times in order, from which they are not durations by chance


class Entry(NamedTuple):
    span: Span
    label: str
    place: int  # cells after the title
    in_title: bool

    @property
    def sure(self) -> bool:
        return not self.label or not self.span.weak


Column = list[Span | None]
Entries = list[list[Entry]]


class Columns:
    """`headings` has the date of each row's heading."""

    def __init__(self, layouts: list[Layout], headings: list[Day | None]) -> None:
        self._headings = headings
        self._rows = [_entries(layout) for layout in layouts]
        self._drop_ranks_or_read_days()
        self._drop_ratios()
        self._drop_distances()
        self._tell_times_from_durations()
        stamps = self._where(lambda entry: not entry.label and (entry.span.dated or bool(entry.span.time)))
        self._stamped = self._most([bool(row or day) for row, day in zip(stamps, headings, strict=True)])

    def dates(self) -> Column:
        def is_date(entry: Entry) -> bool:
            day = entry.span.day
            return entry.span.dated and not (entry.span.weak and day and not day.day and day.weekday is None)

        rows = self._where(is_date)
        for row in rows:
            if sum(bool(entry.span.day and entry.span.weak and not entry.label) for entry in row) > 1:
                row[:] = [entry for entry in row if not entry.span.weak]  # an alarm's days of the week
        return self._column(rows, lambda span: bool(span.orders or (span.day and span.day.day)), self._stamped)

    def times(self) -> Column:
        return self._column(self._where(lambda entry: bool(entry.span.time)), strict=self._stamped)

    def durations(self) -> Column:
        return self._column(self._where(lambda entry: entry.span.minutes is not None))

    def amounts(self) -> Column:
        rows = self._where(lambda entry: _money(entry.span) > 0)
        bare = self._where(lambda entry: not entry.label and bool(entry.span.figure and not entry.span.figure.unit))
        return self._column(rows, _money, spare=bare)

    def numbers(self) -> Column:
        rows = self._where(lambda entry: bool(entry.span.figure) and not entry.span.dated)
        plain = [[entry for entry in row if entry.span.minutes is None] for row in rows]
        if self._most([any(not entry.in_title for entry in row) for row in plain]):
            rows = plain
        return self._column(rows, first=True)

    def _column(
        self,
        rows: Entries,
        score: Callable[[Span], int] = lambda span: 0,
        strict: bool = False,
        first: bool = False,
        spare: Entries | None = None,
    ) -> Column:
        """A column is the values with one label, or with none, in at least half of the rows.

        Without one, a row's words count, unless `strict`. A bare column wins over a labelled one, unless the `first`
        is asked for. A row that lacks the value may have a `spare` one in its place.
        """
        own = [[entry for entry in row if not entry.in_title] for row in rows]
        counts = Counter(label for row in own for label in {entry.label for entry in row})
        labels = [label for label, count in counts.items() if 2 * count >= len(rows) and (count > 1 or not label)]
        if not labels:
            return self._scattered(rows, own, strict, first)
        places = {label: median(e.place for row in own for e in row if e.label == label) for label in labels}
        lead = min(labels, key=lambda label: (bool(label) and not first, places[label], label))
        members = [[entry for entry in row if entry.label == lead] for row in own]
        width = Counter(len(row) for row in members if row).most_common(1)[0][0]
        full = [row for row in members if len(row) == width]
        nth = max(range(width), key=lambda nth: sum(score(row[nth].span) for row in full))
        place = Counter(row[nth].place for row in full).most_common(1)[0][0]
        scores = {score(row[nth].span) for row in full}
        others = {entry.label for row, has in zip(own, members, strict=True) if has for entry in row} - {lead}

        def pick(found: list[Entry], rest: list[Entry]) -> Span | None:
            if len(found) == width:
                return found[nth].span
            if len(found) > width:
                return min(found, key=lambda entry: (score(entry.span) not in scores, entry.place != place)).span
            fitting = (e for e in rest if e.place == place and len(e.label) <= SHORT and e.label not in others)
            return next((e.span for e in fitting if not found or score(e.span) in scores), None)

        rests = [row + extra for row, extra in zip(own, spare, strict=True)] if spare else own
        return [pick(found, rest) for found, rest in zip(members, rests, strict=True)]

    def _scattered(self, rows: Entries, own: Entries, strict: bool, first: bool) -> Column:
        """For a list in which few rows have such a value, or each has its own words for it."""
        bare = sum(any(not entry.label for entry in row) for row in own)
        worded = sum(any(entry.label for entry in row) for row in own)
        if bare > worded or (strict and 2 * worded < len(rows)):
            rows = [[entry for entry in row if not entry.label] for row in own]
        elif strict or sum(map(bool, own)) >= sum(any(entry.in_title for entry in row) for row in rows):
            rows = own
        usable = ([entry for entry in row if first or entry.sure] for row in rows)
        return [min(row, key=lambda e: (e.in_title, bool(e.label))).span if row else None for row in usable]

    def _where(self, test: Callable[[Entry], bool]) -> Entries:
        return [[entry for entry in row if test(entry)] for row in self._rows]

    def _most(self, flags: list[bool]) -> bool:
        return 2 * sum(flags) >= len(self._rows)

    def _drop_ranks_or_read_days(self) -> None:
        """Whole numbers before the titles are days under a month's heading, ranks if they count up, else quantities."""
        leading = self._where(lambda e: e.place < 0 and not e.label and e.span.minutes is None and _whole(e.span) > 0)
        spans = [(row[0].span, day) for row, day in zip(leading, self._headings, strict=True) if row]
        numbers = [_whole(span) for span, _ in spans]
        undated = not self._most([any(e.span.dated and not e.label for e in row) for row in self._rows])
        monthly = all(day and day.month and not day.day and _whole(span) <= 31 for span, day in spans)
        if undated and monthly and self._most([bool(row) for row in leading]):
            for span, _ in spans:
                span.day, span.figure = Day(day=_whole(span)), None
        elif len(numbers) > 1 and all(later == earlier + 1 for earlier, later in pairwise(numbers)):
            for span, _ in spans:
                span.figure = None

    def _drop_ratios(self) -> None:
        """Scores and progress, such as "3/10", look like dates until one is impossible or all have the same end."""
        for column in _in_columns(self._where(lambda entry: entry.span.weak and bool(entry.span.orders))):
            spans, place = [entry.span for _, entry in column], column[0][1].place
            beside = [e.span for row in self._rows for e in row if e.place == place and not e.label]
            ends = {(span.orders.get("MDY") or Day()).day for span in spans}
            alike = len(spans) > 2 and all(span.figure for span in spans) and len(ends) == 1 and None not in ends
            if alike or any(span.figure and not span.dated for span in beside):
                for span in spans:
                    span.orders = {}

    def _drop_distances(self) -> None:
        """In a column with "1.2km", "800m" is no duration."""
        for column in _in_columns(self._where(lambda entry: entry.span.weak and entry.span.minutes is not None)):
            beside = [e.span for row in self._rows for e in row if e.place == column[0][1].place]
            if any(span.minutes is None and span.figure and span.figure.unit for span in beside):
                for _, entry in column:
                    entry.span.minutes = None

    def _tell_times_from_durations(self) -> None:
        """Settles whether a column of "3:45" holds times or durations. Where nothing tells, it stays both."""
        clocks = self._where(lambda e: not e.label and e.span.minutes is not None and bool(e.span.separator))
        for column in _in_columns(clocks):
            is_time = self._are_times(column)
            for _, entry in column:
                if is_time:
                    entry.span.minutes = None
                elif is_time is not None:
                    entry.span.time = None

    def _are_times(self, column: list[tuple[int, Entry]]) -> bool | None:
        spans, place = [entry.span for _, entry in column], column[0][1].place
        times = [span.time for span in spans if span.time]
        if len(times) < len(spans) or len({span.end - span.start > 5 for span in spans}) > 1:
            return False  # "45:10", or "1:02:30" among "3:45"

        def is_stamp(entry: Entry) -> bool:
            return not entry.label and bool(entry.span.time) and entry.span.minutes is None

        rows = {index for index, _ in column}
        others = (entry for index, row in enumerate(self._rows) if index not in rows for entry in row)
        if any(e.place == place and not e.label and (e.span.dated or is_stamp(e)) for e in others):
            return True
        lengths = [any(e.span.minutes and not e.span.separator and not e.label for e in self._rows[i]) for i in rows]
        if 2 * sum(lengths) > len(rows):
            return True
        if 2 * sum(any(map(is_stamp, self._rows[index])) for index in rows) > len(rows):
            return False
        days = [(self._headings[i], [e.span.day for e in self._rows[i] if e.span.dated]) for i, _ in column]
        steps = [b > a for (a, b), (x, y) in zip(pairwise(times), pairwise(days), strict=True) if x == y and a != b]
        early = median(int(time[:2]) for time in times) < 6
        if len(set(steps)) <= 1 and not early and (any(day for day, _ in days) or len(steps) + 1 >= TIME_ORDER):
            return True
        return False if early and len(set(steps)) > 1 else None


def _entries(layout: Layout) -> list[Entry]:
    """The spans are copied, because rows with the same text share them and a column changes them."""
    title = -1 if layout.title is None else layout.title
    return [
        Entry(Span(**vars(span)), phrase.label, index - title, index == title and bool(phrase.label))
        for index, cell in enumerate(layout.cells)
        if index != title or cell.label  # a song called "Tomorrow" has no date
        for phrase in cell.phrases
        for span in phrase.spans
    ]


def _in_columns(rows: Entries) -> list[list[tuple[int, Entry]]]:
    """The first entry of each row, then the second, and so on, each with its row's index."""
    width = max(map(len, rows), default=0)
    return [[(index, row[nth]) for index, row in enumerate(rows) if nth < len(row)] for nth in range(width)]


def _money(span: Span) -> int:
    return span.figure.money if span.figure else 0


def _whole(span: Span) -> int:
    figure = span.figure
    return int(figure.digits) if figure and figure.digits.isdigit() and not figure.money and not figure.unit else 0
