"""The dates of a list: the order of day and month, the heading's part, and the year or week that is left out."""

import datetime
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from .languages import cldr
from .values import Day, Span

Date = datetime.date

SCHEDULED = 31  # days by which a history may run ahead of today
DISORDER = 60  # days by which a row may go against its list's order, and still be in the same year
SPARSE = 90  # days between rows, on average, from which their order says nothing about their years


def is_possible(day: Day) -> bool:
    year, month, number = (default if part is None else part for part, default in zip(day, (2000, 1, 1), strict=False))
    return 1900 <= year < 2200 and _date(year, month, number) is not None


def days_of(spans: Sequence[Span | None], headings: Sequence[Day | None], locale: str) -> list[Day | None]:
    """Reads dates in figures in the one order that fits them all. Where that stays open, the locale decides."""
    votes: Counter[str] = Counter()
    for span, heading in zip(spans, headings, strict=True):
        for order, day in span.orders.items() if span else ():
            votes[order] += 2 + bool(heading and heading.month == day.month)
    best = {order for order, count in votes.items() if count == max(votes.values())}

    def read(span: Span) -> Day | None:
        if not span.orders:
            return span.day
        fitting = {order: day for order, day in span.orders.items() if order in best}
        usual = _usual_order(span, locale)
        if usual in fitting:
            return fitting[usual]
        readings = {day for order, day in fitting.items() if order != "YMD"} or set(fitting.values())
        return readings.pop() if len(readings) == 1 else None

    return [span and read(span) for span in spans]


def _usual_order(span: Span, tag: str) -> str:
    locale = cldr(tag)
    pattern = str(locale.datetime_skeletons["yMd"]) if locale else ""
    order = "".join(dict.fromkeys(regex.findall("[DMY]", pattern.upper())))
    if order == "YMD" or span.separator in pattern:
        return order
    if span.separator == "-" and not any(day.year for day in span.orders.values()):
        return "YMD"  # the end of an ISO date
    return "DMY" if span.separator == "." else order


def under(day: Day, heading: Day | None) -> Day:
    """A row's date, with what its heading adds."""
    if not heading:
        return day
    if not day.day:
        return heading if heading.day and day.weekday is not None else day
    if not day.month:
        return day._replace(year=heading.year, month=heading.month)
    if day.year or not heading.year:
        return day
    return day._replace(year=heading.year + round(((heading.month or day.month) - day.month) / 12))


def dates_of(days: Sequence[Day | None], today: Date) -> list[Date | None]:
    """Gives each day the year or week that fits the list."""
    days = [day and _pinned(day, today) for day in days]
    known = {index: day for index, day in enumerate(days) if day and _options(day, today)}
    dates = dict(zip(known, _placed([*known.values()], today), strict=True)) if known else {}
    return [dates.get(index) for index in range(len(days))]


def _placed(days: list[Day], today: Date) -> list[Date]:
    anchors = {index: _nearest(day, today) for index, day in enumerate(days) if day.year}
    if len(anchors) == len(days):
        return [*anchors.values()]
    past, future = (any(_sign(date, today) == way for date in anchors.values()) for way in (-1, 1))
    tense = future - past
    if anchors:
        starts = [next(iter(anchors.items()))]
    else:
        starts = [(index, _next(days[index], today, way)) for index in (0, len(days) - 1) for way in (-1, 1)]

    def cost(way: int, dates: list[Date]) -> float:
        steps = [(later - earlier).days * way for earlier, later in pairwise(dates)]
        ahead, behind = (max(dates) - today).days, (today - min(dates)).days
        total = sum(step if step >= 0 else DISORDER - step for step in steps) + max(0, -ahead, -behind)
        if way < 0 or tense < 0:  # the newest comes first in a history
            return total + (0 if future else 2 * max(0, ahead))
        return total + 1.5 * (ahead <= 0)

    walks = [(way, _walk(days, *start, way)) for way in (-1, 1) for start in starts]
    way, dates = min(walks, key=lambda walk: cost(*walk))
    if len(set(days)) == 1 or not _is_ordered(days, dates, way):
        return [_next(day, today, tense) if tense else _nearest(day, today) for day in days]
    if way < 0 and not future:  # a pinned row stands above newer ones
        late = [(date - today).days > (SCHEDULED if day.day else 0) for day, date in zip(days, dates, strict=True)]
        return [_next(day, today, -1) if out else date for day, date, out in zip(days, dates, late, strict=True)]
    return dates


def _is_ordered(days: list[Day], dates: list[Date], way: int) -> bool:
    steps = [((b - a).days * way, day) for (a, b), day in zip(pairwise(dates), days[1:], strict=True) if a != b]
    if sum(step < 0 for step, _ in steps) > len(steps) / 4:
        return False
    for weekly, period, sparse in ((False, 365, SPARSE), (True, 7, 2.5)):
        guessed = [abs(step) for step, day in steps if not day.year and weekly == (not day.day)]
        if sum(guessed) > max(period, sparse * len(guessed)):
            return False
    return True


def _walk(days: list[Day], start: int, date: Date, way: int) -> list[Date]:
    """The dates, if the row at `start` has this one and the list runs this way in time."""
    dates = [date] * len(days)
    for step, indexes in ((1, range(start + 1, len(days))), (-1, range(start - 1, -1, -1))):
        for index in indexes:
            day, neighbour, onward = days[index], dates[index - step], way * step
            if day == days[index - step]:
                dates[index] = neighbour
            elif day.day:
                dates[index] = _next(day, neighbour - datetime.timedelta(DISORDER * onward), onward)
            else:
                dates[index] = _next(day, neighbour + datetime.timedelta(onward), onward)
    return dates


def _pinned(day: Day, today: Date) -> Day:
    """A weekday tells the year of "Thu 5 March", and the month of "Thu 5"."""
    if day.year or not day.day or day.weekday is None:
        return day
    if day.month:
        options = _options(day, today)
    else:
        months = (divmod(today.year * 12 + today.month - 1 + shift, 12) for shift in (-1, 0, 1))
        options = [date for year, month in months if (date := _date(year, month + 1, day.day))]
    fitting = [date for date in options if date.weekday() == day.weekday]
    return Day.of(min(fitting, key=lambda date: abs(date - today))) if fitting else day


def _options(day: Day, around: Date) -> list[Date]:
    if day.month and day.day:
        reach = 4 if (day.month, day.day) == (2, 29) else 1
        years = [day.year] if day.year else range(around.year - reach, around.year + reach + 1)
        return [date for year in years if (date := _date(year, day.month, day.day))]
    if day.weekday is None or day.day or not 1 < around.year < 9999:
        return []
    return [around + datetime.timedelta((day.weekday - around.weekday()) % 7 - back) for back in (0, 7)]


def _nearest(day: Day, to: Date) -> Date:
    return min(_options(day, to), key=lambda date: abs(date - to), default=to)


def _next(day: Day, start: Date, way: int) -> Date:
    """The first such day from `start` on, going this way in time."""
    start = min(max(start, Date(1000, 1, 1)), Date(9000, 1, 1))  # a long list in no order walks far
    return min(_options(day, start), key=lambda date: (_sign(date, start) == -way, abs(date - start)), default=start)


def _sign(date: Date, other: Date) -> int:
    return (date > other) - (date < other)


def _date(year: int, month: int, day: int) -> Date | None:
    try:
        return Date(year, month, day)
    except (ValueError, OverflowError):
        return None
