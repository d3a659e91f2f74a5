"""Targets given by a neighbour: the switch next to Vibration, the entry below Oslo."""

from collections.abc import Sequence
from typing import NamedTuple

from ....device.screen import Box, Screen
from .candidates import Thing, things_of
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
    thing: Thing


def beside(anchors: Sequence[Thing], hints: Hints, named: Scores, screen: Screen) -> list[Thing]:
    """Where the neighbour's label occurs more than once, only a clearly better pairing settles it."""
    pairings = sorted(filter(None, (_nearest(anchor, hints, named, screen) for anchor in anchors)), key=lambda p: p[:2])
    if not pairings:
        return []
    best = pairings[0]
    rivals = [other.thing for other in pairings if other.unnamed == best.unnamed and other.gap <= 2 * best.gap + 60]
    return distinct([best.thing, *(thing for thing in rivals if not thing.is_one_with(best.thing))])


def _nearest(anchor: Thing, hints: Hints, named: Scores, screen: Screen) -> Pairing | None:
    if hints.side in IN_ROW and anchor.shape == hints.kind and (anchor in named or hints.kind == "switch"):
        return Pairing(False, 0, anchor)
    gaps = _gaps(anchor, hints, screen)
    if hints.nth is not None:
        chosen = counted(hints, {thing: named[thing] for thing in named if thing in gaps}, [*gaps], screen, gaps)
        return Pairing(False, gaps[chosen[0]], chosen[0]) if chosen else None
    reach = screen.height / 4 if hints.side in ("above", "below", None) else screen.width
    takes_taps = hints.kind in ("icon", "button")
    gaps = {thing: gap + INERT * (thing.inert and takes_taps) for thing, gap in gaps.items() if gap < reach}
    if fitting := [thing for thing in named if thing in gaps]:
        best = min(fitting, key=lambda thing: gaps[thing] + screen.width * (1 - named[thing]))
        return Pairing(False, gaps[best], best)
    if hints.near_is_context:
        inside = [thing for thing in gaps if anchor.shape == "field" and anchor.box.contains(thing.box.centre)]
        gaps = {} if named or hints.is_purpose else {thing: gaps[thing] for thing in inside}
    for tier in of_kind(hints.kind, nameless(hints, [*gaps])):
        best = min(tier, key=lambda thing: (gaps[thing] / (3 if is_so_called(hints, thing) else 1), thing.box.area))
        return Pairing(True, gaps[best], best)
    return None


def _gaps(anchor: Thing, hints: Hints, screen: Screen) -> Scores:
    """The distance to each thing on the wanted side of the anchor."""
    side, things, origin = hints.side, things_of(screen), anchor.box
    row = list_row(anchor.element) or (anchor.owner if anchor.owner.role == "item" else None)
    is_stacked = side in ("above", "below")
    if row and is_stacked and hints.kind in (None, "any", "item"):
        origin = row.box
    elif side in IN_ROW and anchor.inert and (field := companion(anchor, things, ("field",))):
        origin = Box(origin.left, min(origin.top, field.box.top), origin.right, max(origin.bottom, field.box.bottom))
    others = [thing for thing in things if thing is not anchor and thing.box.overlap(origin) < 0.9 * origin.area]
    if is_stacked and hints.kind not in ("icon", "image", "text"):
        others = [thing for thing in others if thing.owner is not anchor.owner]
    gaps = {thing: gap for thing in others if (gap := distance(origin, thing.box, side)) is not None}
    if not (row and side in IN_ROW):
        return gaps
    mates = {thing: gaps.get(thing, OUT_OF_LINE) for thing in others if row.box.contains(thing.box.centre)}
    return mates if side is None else gaps | mates
