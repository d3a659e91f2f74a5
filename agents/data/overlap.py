"""How far a list moved between two looks, from the rows that both show."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from ...device.screen import Box
from .pieces import Leaf, Piece

SLACK = 8  # pixels, for rounding and OCR
_MINUTES = re.compile(r"(?<=\d)(?::\d\d)+")


def travel(before: list[Piece], after: list[Piece]) -> int | None:
    """How many pixels further on `after` lies, or None if they share no row. Of equal fits, the shortest."""
    moved = _travel(before, after)
    return _travel(_timeless(before), _timeless(after)) if moved is None else moved


def _timeless(pieces: list[Piece]) -> list[Piece]:
    """For rows whose clocks have moved on between the looks."""
    return [
        replace(piece, leaves=[leaf._replace(text=_MINUTES.sub("", leaf.text)) for leaf in piece.leaves])
        for piece in pieces
        if any(map(str.isalpha, "".join(piece.cells)))
    ]


def _travel(before: list[Piece], after: list[Piece]) -> int | None:
    old, new = _units(before), _units(after)
    if [(piece.box, piece.cells) for piece in old] == [(piece.box, piece.cells) for piece in new]:
        return 0
    places: dict[str, list[Leaf]] = defaultdict(list)
    for leaf in (leaf for piece in old for leaf in piece.leaves):
        places[leaf.text].append(leaf)
    shifts = Counter(
        twin.box.top - leaf.box.top
        for piece in new
        for leaf in piece.leaves
        for twin in places[leaf.text]
        if abs(twin.box.left - leaf.box.left) <= SLACK and abs(twin.box.height - leaf.box.height) <= SLACK
    )
    fits = {shift: _fit(old, new, shift) for shift in shifts}
    fitting = [shift for shift, (same, other) in fits.items() if same and same >= 2 * other]

    def rank(shift: int) -> tuple[int, ...]:
        return fits[shift][1], shift < -SLACK, -fits[shift][0], -shifts[shift], abs(shift)

    return min(fitting, key=rank, default=None)


def period(pieces: list[Piece]) -> int | None:
    """The distance after which the last rows repeat themselves, if they do. A longer scroll could not be measured."""
    units = sorted(_units(pieces), key=lambda piece: piece.box.top)
    if len(units) < 4:
        return None
    last = units[-2:]
    shifts = sorted({last[0].box.top - piece.box.top for piece in units if piece.cells == last[0].cells})
    return next((shift for shift in shifts if shift > SLACK and _fit(units, last, -shift)[1] == 0), None)


def is_worded(leaf: Leaf) -> bool:
    """A price or a time may stand in every row, so it does not tell which row it is."""
    return sum(map(str.isalpha, leaf.text)) > 1


def is_over(one: Box, other: Box) -> bool:
    """By more than half of the smaller, since neighbours may overlap a little."""
    return 2 * one.overlap(other) > min(one.area, other.area)


def is_same(one: Leaf, other: Leaf) -> bool:
    """In the same place, though one may be cut."""
    return one.text == other.text and one.box.overlap(other.box) > 0


def _units(pieces: list[Piece]) -> list[Piece]:
    """Rows where there are any, since a heading may stick."""
    rows = [piece for piece in pieces if piece.listed] or [piece for piece in pieces if piece.sort]
    return rows if len(rows) > 2 else [piece for piece in pieces if not piece.sort]


def _fit(old: list[Piece], new: list[Piece], shift: int) -> tuple[int, int]:
    """How many of the new rows agree with what stood in their place, and how many do not."""
    known = [leaf for piece in old for leaf in piece.leaves]
    same, other, has_words = 0, 0, any(map(is_worded, known))
    for piece in new:
        leaves = [leaf.moved(shift) for leaf in piece.leaves]
        met = [(leaf, under) for leaf in leaves if (under := [o for o in known if is_over(leaf.box, o.box)])]
        if not all(any(leaf.text == one.text for one in under) for leaf, under in met):
            other += 1
        elif len(met) >= min(2, len(leaves)) and (not has_words or any(is_worded(leaf) for leaf, _ in met)):
            same += 1
    return same, other
