"""Joins the looks at a scrolling list into one long page, and cuts that into rows and their headings."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from statistics import median

from ...device.screen import Box
from ..findings import Row
from .overlap import SLACK, is_over, is_same
from .pieces import WIDTH_STEP, Leaf, Piece, moved, shape_of

MOST_COLUMNS = 5  # a wider grid is a month or a keypad, and gives way to any other list

Sort = tuple[bool, int]


class Stitching:
    """A row is known by its place on the page, so rows with the same text stay apart."""

    def __init__(self, is_wording: Callable[[str], bool], preferred: Sort | None = None) -> None:
        self._is_wording, self._preferred = is_wording, preferred
        self._pieces: dict[Sort | None, list[Piece]] = defaultdict(list)
        self._recent: list[Piece] = []
        self._shown: set[tuple[str, Box]] = set()  # the texts of the latest look, in the screen's pixels
        self._fixed: set[tuple[str, Box]] = set()  # those on the page that did not scroll with it
        self.offset = 0  # of the latest look
        self.guessed = False  # the tree has no rows, so they were told apart by their spacing

    def add(self, look: list[Piece], travel: int = 0) -> None:
        texts = {piece.leaves[0][:2] for piece in look if not piece.sort}
        fixed, self._shown = texts & self._shown if abs(travel) > SLACK else set(), texts
        self._fixed |= {(text, moved(box, self.offset)) for text, box in fixed}
        self.offset += travel
        look = [piece for piece in look if piece.sort or piece.leaves[0][:2] not in fixed]
        placed = [
            replace(one, box=moved(one.box, self.offset), leaves=[leaf.moved(self.offset) for leaf in one.leaves])
            for one in look
        ]
        top = min((piece.box.top for piece in placed), default=self.offset)
        reach = max((piece.box.bottom for piece in placed), default=top) - top
        self._recent = [piece for piece in self._recent if piece.box.bottom > top - 2 * reach]
        for piece in placed:
            known = [old for old in self._recent if _is_same_piece(old, piece)]
            if len(known) == 1:
                _complete(known[0], piece)
            elif not known:  # what covers several rows is their section
                self._pieces[piece.sort].append(piece)
                self._recent.append(piece)

    def __len__(self) -> int:
        """About how many rows there are so far."""
        return len(self._pieces[self._sort()])

    def pieces(self) -> list[Piece]:
        """The rows in the order of reading. Each has the element that showed it last."""
        if not (sort := self._sort()):
            self.guessed = True
            texts = [one for one in self._pieces[None] if one.leaves[0][:2] not in self._fixed]
            return _by_spacing([one for one in texts if self.offset or not self._is_wording(one.leaves[0].text)])
        rows = _without_headings(self._pieces[sort])
        rows += [] if self._is_a_grid(sort) else self._others(sort, rows)
        return sorted(rows, key=lambda piece: (round(piece.box.top / SLACK), piece.box.left))

    def rows(self) -> list[Row]:
        pieces = self.pieces()
        tops = [piece.box.top for piece in pieces]
        between: dict[int, list[str]] = defaultdict(list)
        for loose in sorted(self._pieces[None], key=lambda piece: (piece.box.top, piece.box.left)):
            following = bisect_right(tops, loose.box.centre.y)
            if not any(row.box.contains(loose.box.centre) for row in pieces[max(0, following - 8) : following]):
                between[following].append(loose.leaves[0].text)
        rows, heading = [], ""
        for number, piece in enumerate(pieces):
            heading = " | ".join(dict.fromkeys(between[number])) or heading
            rows.append(Row(cells=piece.cells, heading=heading, checked=piece.checked, marks=piece.marks))
        return rows

    def _others(self, sort: Sort, rows: list[Piece]) -> list[Piece]:
        """The list's entries of other sorts that are rows too: those like the rest, and cards that take a tap."""
        shapes, found = {shape_of(row.cells) for row in rows}, []
        rest = (own for other, own in self._pieces.items() if other not in (None, sort) and not self._is_a_grid(other))
        for piece in (piece for own in rest for piece in own if piece.listed):
            takes_a_tap, has_cells = piece.element.clickable, _worded(piece) > 1
            is_alike = shape_of(piece.cells) in shapes and (has_cells or takes_a_tap == sort[0])
            is_a_card = takes_a_tap and has_cells and 2 * piece.box.width > sort[1] * WIDTH_STEP
            if (is_alike or is_a_card) and not any(is_over(piece.box, row.box) for row in (*rows, *found)):
                found.append(piece)
        return found

    def _is_a_grid(self, sort: Sort | None) -> bool:
        """A month or a keypad."""
        tops = Counter(round(piece.box.top / SLACK) for piece in self._pieces[sort][: 4 * MOST_COLUMNS])
        return max(tops.values(), default=0) > MOST_COLUMNS

    def _sort(self) -> Sort | None:
        """The sort of row that accounts for the most text. One that takes a tap or is a list's entry counts more."""

        def weight(sort: Sort) -> tuple[bool, bool, float, int]:
            pieces = self._pieces[sort]
            texts = sum(len(piece.leaves) * (1 + piece.listed) for piece in pieces)
            return sort == self._preferred, not self._is_a_grid(sort), texts * (1 + sort[0]), sort[1]

        return max((sort for sort, pieces in self._pieces.items() if sort and pieces), key=weight, default=None)


def _is_same_piece(old: Piece, new: Piece) -> bool:
    if old.sort != new.sort:
        return False
    if not old.sort:
        return is_same(old.leaves[0], new.leaves[0])
    return is_over(old.box, new.box) or any(is_same(one, other) for one in old.leaves for other in new.leaves)


def _worded(piece: Piece) -> int:
    return sum(any(map(str.isalnum, cell)) for cell in piece.cells)


def _complete(old: Piece, new: Piece) -> None:
    """A row that an edge cut is made whole from its several looks."""
    if new.box.height >= old.box.height - SLACK:
        old.element = new.element
    first, second = sorted((old.leaves, new.leaves), key=len, reverse=True)
    known = {(one.text, one.box.left) for one in first}
    more = [leaf for leaf in second if (leaf.text, leaf.box.left) not in known]
    more = [leaf for leaf in more if not any(leaf.box.overlap(one.box) for one in first)]
    old.leaves = sorted([*first, *more], key=lambda leaf: leaf.box.top) if more else first
    old.box, old.listed = Box.around([old.box, new.box]), old.listed or new.listed
    old.checked = old.checked if new.checked is None else new.checked
    old.marks = [*dict.fromkeys(old.marks + new.marks)]


def _without_headings(rows: list[Piece]) -> list[Piece]:
    """A heading can be of the rows' sort. It is lower than they are, and laid out otherwise."""

    def slots(row: Piece) -> set[object]:
        return {leaf.id or round((leaf.box.left - row.box.left) / SLACK) for leaf in row.leaves}

    if len(rows) < 3:
        return [*rows]
    heights = sorted(row.box.height for row in rows)
    height = heights[len(rows) * 2 // 3]
    tall = [row for row in rows if row.box.height >= 0.85 * height]
    usual = {slot for slot, count in Counter(s for row in tall for s in slots(row)).items() if 2 * count > len(tall)}
    texts = median(len(row.leaves) for row in tall)

    def is_a_heading(row: Piece) -> bool:
        is_bare = len(row.leaves) < texts and len(row.leaves) == 1 and not row.element.clickable
        is_odd = bool(usual) and usual.isdisjoint(slots(row)) and not (row.element.clickable and _worded(row) > 1)
        return row.box.height < 0.85 * height and (is_bare or is_odd)

    return [row for row in rows if not is_a_heading(row)]


def _by_spacing(texts: list[Piece]) -> list[Piece]:
    """Texts side by side are a line, and lines that stand closer than the others are a row."""
    lines: list[list[Piece]] = []
    for text in sorted(texts, key=lambda piece: piece.box.top):
        if lines and text.box.top < max(one.box.bottom for one in lines[-1]) - SLACK:
            lines[-1].append(text)
        else:
            lines.append([text])
    boxes = [Box.around(one.box for one in line) for line in lines]
    gaps = [lower.top - upper.bottom for upper, lower in pairwise(boxes)]
    near, far = (sorted(gaps)[len(gaps) * tenth // 10] for tenth in (1, 8)) if gaps else (0, 0)
    limit = (near + far) / 2 if far > 1.5 * near + SLACK else float("-inf")
    rows: list[Piece] = []
    for line, box, gap in zip(lines, boxes, [float("inf"), *gaps], strict=False):
        leaves: list[Leaf] = [one.leaves[0] for one in sorted(line, key=lambda one: one.box.left)]
        if gap < limit:
            rows[-1].leaves += leaves
            rows[-1].box = Box.around([rows[-1].box, box])
        else:
            rows.append(Piece(line[0].element, box, leaves))
    return rows
