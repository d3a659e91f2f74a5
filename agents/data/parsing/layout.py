"""The cells of a list's rows, put together where one value is split over several, and each row's title."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from .scanner import Scanner
from .values import Phrase, Span

MAX_CELLS = 60  # of a row that are read
PIECE = 8  # characters of a cell that may belong to its neighbour's figure


class Cell(NamedTuple):
    text: str
    phrases: list[Phrase]

    @property
    def label(self) -> str:
        return "".join(phrase.label for phrase in self.phrases)

    @property
    def spans(self) -> list[Span]:
        return [span for phrase in self.phrases for span in phrase.spans]

    @property
    def only(self) -> Span | None:
        """Its value, if it holds one and nothing else."""
        return self.spans[0] if len(self.spans) == 1 and not self.label else None


@dataclass
class Layout:
    cells: list[Cell]
    title: int | None = None  # None if it has only values

    @property
    def name(self) -> str:
        return self.cells[self.title or 0].text if self.cells else ""


def layouts_of(rows: Sequence[Sequence[str]], scanner: Scanner) -> list[Layout]:
    lines = [[line.strip() for cell in row for line in cell.splitlines() if line.strip()][:MAX_CELLS] for row in rows]
    table = [_without_avatar([Cell(text, scanner.phrases(text)) for text in row]) for row in lines]
    table = [_with_whole_values(row, scanner) for row in table]
    dated = [_with_whole_date(row, scanner) for row in table]
    if 2 * sum(len(new) < len(old) for new, old in zip(dated, table, strict=True)) > len(table):
        table = dated  # in a single row, "3" and "May" are as likely a badge and a name
    return [Layout(cells, title) for cells, title in zip(table, _titles(table), strict=True)]


def _without_avatar(cells: list[Cell]) -> list[Cell]:
    for index, (cell, following) in enumerate(pairwise(cells[:4])):
        letters, name = cell.text, following.text
        if len(letters) <= 2 and len(letters) < len(name) and (following.label or letters.isalpha()):
            initials = "".join(word[0] for word in name.upper().split())
            wide = not letters.isascii() and name.endswith(letters)
            if wide or letters in (name[0].upper(), initials[:2], initials[0] + initials[-1]):
                return cells[:index] + cells[index + 1 :]
    return cells


def _with_whole_values(cells: list[Cell], scanner: Scanner) -> list[Cell]:
    """Joins a sign, a currency, a unit or "PM" to its figure, from the row's end to its start."""
    cells = list(cells)

    def join(first: int, space: str, test: Callable[[Cell], object]) -> bool:
        pair = cells[first : first + 2] if first >= 0 else []
        if len(pair) < 2 or not any(cell.only for cell in pair):
            return False
        text = space.join(cell.text for cell in pair)
        if fits := bool(test(whole := Cell(text, scanner.phrases(text)))):
            cells[first : first + 2] = [whole]
        return fits

    for index in reversed(range(len(cells))):
        piece = cells[index]
        if regex.fullmatch(r"[.,]\d\d?|[%°℃℉][CF]?", piece.text):
            join(index - 1, "", lambda whole: whole.spans)
        elif regex.fullmatch(r"[+＋\p{Pd}−]", piece.text):
            join(index, "", lambda whole: any(span.figure and span.figure.sign for span in whole.spans))
        elif not piece.spans and len(piece.text) <= PIECE and not join(index, " ", _is_one_value):
            join(index - 1, " ", _is_one_value)
    for index in reversed(range(len(cells) - 1)):
        if all(cell.only and cell.only.figure and cell.only.minutes is not None for cell in cells[index : index + 2]):
            join(index, " ", _is_one_value)  # hours and minutes
    return cells


def _is_one_value(cell: Cell) -> bool:
    span = cell.only
    return bool(span and not span.dated and span.end - span.start == len(cell.phrases[0].text))


def _with_whole_date(cells: list[Cell], scanner: Scanner) -> list[Cell]:
    """Joins the day to its month or weekday, as on a calendar's leaf."""
    joined: list[Cell] = []
    for cell in cells:
        if joined and (first := joined[-1].only) and (second := cell.only) and (first.dated or second.dated):
            text = f"{joined[-1].text} {cell.text}"
            whole = Cell(text, scanner.phrases(text))
            leads = not any(cell.label for cell in joined) or (first.dated and second.dated)
            named = any(span.day and span.day.month and not span.day.day for span in (first, second))
            if whole.only and whole.only.dated and (named or (leads and not second.figure) or _is_day(cell, cells)):
                joined[-1] = whole
                continue
        joined.append(cell)
    return joined


def _is_day(cell: Cell, cells: list[Cell]) -> bool:
    """A figure after a weekday is a day if the title is still to come. In "Mon | 12" it is the row's value."""
    return cell.text.isdigit() and any(later.label for later in cells[cells.index(cell) :])


def _titles(table: list[list[Cell]]) -> list[int | None]:
    """The first cell with words. Where rows of the same shape have their title earlier, so has this one: "1984"."""
    units = Counter(label for row in table for label in {cell.label for cell in row if _is_measure(cell)})
    shapes = ["".join(_kind(cell, units, len(table)) for cell in row) for row in table]
    counts = Counter(shapes)
    badged = _badged(table, shapes, counts)

    def title(shape: str) -> int | None:
        first = shape.find("T")
        for index in range(first if first >= 0 else len(shape)):
            if counts[f"{shape[:index]}T{shape[index + 1 :]}"] > counts[shape] - (first < 0):
                return index
        if "T" in shape[first + 1 :] and counts[shape.replace("T", "D", 1)] > counts[shape]:
            return shape.index("T", first + 1)  # "All day" stands where the others have a time
        return None if first < 0 else first + (shape in badged)

    titles = {shape: title(shape) for shape in counts}
    return [titles[shape] for shape in shapes]


def _badged(table: list[list[Cell]], shapes: list[str], counts: Counter[str]) -> set[str]:
    """The shapes that are a commoner one with a short word before the title, the same in every row: "NEW"."""
    leading = defaultdict(set)
    for row, shape in zip(table, shapes, strict=True):
        if "T" in shape:
            leading[shape].add(row[shape.index("T")].text)
    badged = set()
    for shape, (word, *others) in leading.items():
        plain = shape.replace("T", "", 1)
        once = shape[shape.index("T") :].startswith("TT") and not others and word not in leading.get(plain, ())
        if once and (word.isupper() or len(word) <= 2) and 1 < counts[shape] <= counts[plain]:
            badged.add(shape)
    return badged


def _is_measure(cell: Cell) -> bool:
    return bool(cell.label and cell.spans and cell.spans[0].start == 0)


def _kind(cell: Cell, units: Counter[str], rows: int) -> str:
    """T for text, D for a date or a time, N for a figure, and a dot for an icon or a letter."""
    if cell.label and not (_is_measure(cell) and units[cell.label] > max(1, rows / 2)):
        return "." if len(cell.text) == 1 and cell.text.isupper() else "T"
    if not cell.spans:
        return "."
    if any(span.dated or span.time for span in cell.spans):
        return "D"
    return "N" if any(span.figure or span.minutes is not None for span in cell.spans) else "T"
