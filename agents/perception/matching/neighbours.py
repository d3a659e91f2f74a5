"""Targets given by a neighbour: the switch next to Vibration, the entry below Oslo."""

from collections.abc import Sequence
from typing import NamedTuple

from ....device.screen import Box, Screen
from .candidates import Candidate, candidates_of
from .counting import counted
from .hints import Hints
from .layout import companion, distance, distinct, list_row
from .scoring import Scores, is_so_called, nameless, of_kind

IN_ROW = ("row", "beside", None)
# Handicaps, in pixels.
OUT_OF_LINE = 400  # in the neighbour's row of a list, but not level with it
INERT = 300  # not marked as tappable


class Pairing(NamedTuple):
    unnamed: bool
    gap: float
    candidate: Candidate


def beside(anchors: Sequence[Candidate], hints: Hints, named: Scores, screen: Screen) -> list[Candidate]:
    """Where the neighbour's label occurs more than once, only a clearly better pairing settles it."""
    pairings = sorted(filter(None, (_nearest(anchor, hints, named, screen) for anchor in anchors)), key=lambda p: p[:2])
    if not pairings:
        return []
    best = pairings[0]
    rivals = [other.candidate for other in pairings if other.unnamed == best.unnamed and other.gap <= 2 * best.gap + 60]
    return distinct([best.candidate, *(candidate for candidate in rivals if not candidate.is_one_with(best.candidate))])


def _nearest(anchor: Candidate, hints: Hints, named: Scores, screen: Screen) -> Pairing | None:
    if hints.side in IN_ROW and anchor.shape == hints.kind and (anchor in named or hints.kind == "switch"):
        return Pairing(False, 0, anchor)
    gaps = _gaps(anchor, hints, screen)
    if hints.nth is not None:
        chosen = counted(
            hints, {candidate: named[candidate] for candidate in named if candidate in gaps}, [*gaps], screen, gaps
        )
        return Pairing(False, gaps[chosen[0]], chosen[0]) if chosen else None
    reach = screen.height / 4 if hints.side in ("above", "below", None) else screen.width
    takes_taps = hints.kind in ("icon", "button")
    gaps = {candidate: gap + INERT * (candidate.inert and takes_taps) for candidate, gap in gaps.items() if gap < reach}
    if fitting := [candidate for candidate in named if candidate in gaps]:
        best = min(fitting, key=lambda candidate: gaps[candidate] + screen.width * (1 - named[candidate]))
        return Pairing(False, gaps[best], best)
    if hints.near_is_context:
        inside = [
            candidate for candidate in gaps if anchor.shape == "field" and anchor.box.contains(candidate.box.centre)
        ]
        gaps = {} if named or hints.is_purpose else {candidate: gaps[candidate] for candidate in inside}
    for tier in of_kind(hints.kind, nameless(hints, [*gaps])):
        best = min(
            tier,
            key=lambda candidate: (gaps[candidate] / (3 if is_so_called(hints, candidate) else 1), candidate.box.area),
        )
        return Pairing(True, gaps[best], best)
    return None


def _gaps(anchor: Candidate, hints: Hints, screen: Screen) -> Scores:
    """The distance to each candidate on the wanted side of the anchor."""
    side, candidates, origin = hints.side, candidates_of(screen), anchor.box
    row = list_row(anchor.element) or (anchor.owner if anchor.owner.role == "item" else None)
    is_stacked = side in ("above", "below")
    if row and is_stacked and hints.kind in (None, "any", "item"):
        origin = row.box
    elif side in IN_ROW and anchor.inert and (field := companion(anchor, candidates, ("field",))):
        origin = Box(origin.left, min(origin.top, field.box.top), origin.right, max(origin.bottom, field.box.bottom))
    others = [
        candidate
        for candidate in candidates
        if candidate is not anchor and candidate.box.overlap(origin) < 0.9 * origin.area
    ]
    if is_stacked and hints.kind not in ("icon", "image", "text"):
        others = [candidate for candidate in others if candidate.owner is not anchor.owner]
    gaps = {candidate: gap for candidate in others if (gap := distance(origin, candidate.box, side)) is not None}
    if not (row and side in IN_ROW):
        return gaps
    mates = {
        candidate: gaps.get(candidate, OUT_OF_LINE) for candidate in others if row.box.contains(candidate.box.centre)
    }
    return mates if side is None else gaps | mates
