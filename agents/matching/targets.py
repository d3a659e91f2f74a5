"""Finds the one thing that a target means, or says why it cannot."""

from dataclasses import dataclass, replace

from ...device.screen import Screen
from ..plan import Target
from .hints import Hints
from .layout import companion, distance, distinct, reading_order, remoteness, rows, series
from .signals import kind_fit, name_fit, of_kind, place_fit
from .target_words import readings, speaks_of_looks
from .things import Thing, things_of

SURE = 0.6  # the least score of a thing that may be tapped
MARGIN = 0.03  # a lead smaller than this is a tie
MOST_LABELS = 12  # labels whose field, switch or icon is looked for; each look reads the whole screen
COMPANIONS = {"field": ("field",), "switch": ("switch",), "icon": ("icon",), "image": ("image", "icon")}

Scores = dict[Thing, float]


@dataclass(frozen=True)
class Match:
    evidence: str
    things: tuple[Thing, ...] = ()  # more than one is a tie
    is_by_name: bool = False
    needs_sight: bool = False  # the words say something, such as a colour, that may break the tie

    @property
    def thing(self) -> Thing | None:
        return self.things[0] if len(self.things) == 1 else None


def find(target: Target, screen: Screen, reading: bool = False) -> Match:
    """`reading`: the target is a value to read, so nothing need be able to take a tap."""
    for hints in readings(target):
        if reading and hints.kind in (None, "any", "item", "button"):
            hints = replace(hints, kind="value" if hints.nth is None else hints.kind)
        match = resolve(hints, screen)
        if match.things:
            return replace(match, needs_sight=not any(thing.names for thing in match.things) or speaks_of_looks(target))
    return match


def resolve(hints: Hints, screen: Screen) -> Match:
    named = _named(hints, screen)
    if hints.near:
        anchors = resolve(hints.near, screen).things
        found = [_beside(anchor, hints, named, screen) for anchor in anchors[:3]]
        if things := distinct([thing for things in found for thing in things]):
            return _match(things, f"{(hints.side or 'near').replace('row', 'beside')} {anchors[0].title}")
        if not hints.near_is_context:
            return Match(f"nothing that fits lies by {anchors[0].title}" if anchors else "its neighbour is not here")
    if hints.nth is not None or hints.row is not None:
        return _match(_counted(hints, named, things_of(screen), screen), "by its position")
    if named:
        best = _best(named)
        return replace(_match(best, f"by its name ({named[best[0]]:.2f})"), is_by_name=True)
    return _match(_unnamed(hints, screen), "by its kind and place")


def _match(things: list[Thing], why: str) -> Match:
    if len(things) > 1:
        return Match(f"{len(things)} things fit equally, such as {things[0].title} and {things[1].title}", (*things,))
    return Match(f"{things[0].title}, {why}", (things[0],)) if things else Match("nothing on the screen fits")


def _named(hints: Hints, screen: Screen) -> Scores:
    """Every thing that the name fits well enough. A label lends its name to its field, switch or icon."""
    if not hints.is_named:
        return {}
    things = things_of(screen)
    fits = {thing: fit for thing in things if (fit := name_fit(hints, thing)) >= SURE}
    if shapes := COMPANIONS.get(hints.kind or ""):
        labels = sorted((thing for thing in fits if thing.shape == "text"), key=lambda thing: -fits[thing])
        for label in labels[:MOST_LABELS]:
            if (other := companion(label, things, shapes)) and not (other.shape == "icon" and other.names):
                fits[other] = max(fits.get(other, 0), 0.93 * fits[label])
    scores = {thing: fit * kind_fit(hints, thing) * place_fit(hints, thing, screen) for thing, fit in fits.items()}
    return {thing: score for thing, score in scores.items() if score >= SURE - 0.05}


def _best(scores: Scores, margin: float = MARGIN) -> list[Thing]:
    ranked = sorted(scores, key=lambda thing: (-round(scores[thing], 2), thing.box.area))
    top = ranked[0]
    rivals = [thing for thing in ranked[1:] if scores[thing] > scores[top] - margin and not thing.is_one_with(top)]
    return distinct([top, *rivals])


def _nameless(hints: Hints, things: list[Thing]) -> list[Thing]:
    """What position alone may choose from. A name that fits nothing can only be that of an unlabelled thing."""
    if hints.labels_are_guesses or not hints.is_named:
        return things
    if hints.kind in ("field", "switch"):
        return things
    return [thing for thing in things if thing.shape in ("icon", "image") and not _contradicts(hints, thing)]


def _contradicts(hints: Hints, thing: Thing) -> bool:
    """Whether the thing's own name says that it is for something else."""
    return any(term.meanings for name in thing.names for term in name.terms)


def _beside(anchor: Thing, hints: Hints, named: Scores, screen: Screen) -> list[Thing]:
    side = hints.side
    others = [thing for thing in things_of(screen) if thing is not anchor]
    if side in ("above", "below") and hints.kind not in ("icon", "image", "text"):
        others = [thing for thing in others if thing.owner is not anchor.owner or thing in named]
    gaps = {thing: gap for thing in others if (gap := distance(anchor.box, thing.box, side)) is not None}
    if anchor in named and anchor.shape == hints.kind and side in ("row", None):
        return [anchor]
    if hints.kind == anchor.shape == "switch" and side in ("row", None):
        return [anchor]
    if hints.nth is not None:
        return _counted(hints, {t: score for t, score in named.items() if t in gaps}, [*gaps], screen, anchor)
    reach = screen.width if side in ("left", "right", "row") else screen.height / 4
    gaps = {thing: gap for thing, gap in gaps.items() if gap < reach}
    if fitting := [thing for thing in named if thing in gaps]:
        return [min(fitting, key=lambda thing: gaps[thing] + screen.width * (1 - named[thing]))]
    if hints.near_is_context and (named or hints.is_purpose):
        return []
    for tier in of_kind(hints.kind, _nameless(hints, [*gaps])):
        return [min(tier, key=lambda thing: (gaps[thing], thing.box.area))]
    return []


def _counted(
    hints: Hints, named: Scores, pool: list[Thing], screen: Screen, anchor: Thing | None = None
) -> list[Thing]:
    """The nth of the things with the name, or else of the look-alikes of the kind."""
    nth = 1 if hints.nth is None else hints.nth
    alike = _best(named, 0.1) if named else []
    if len(alike) == 1 and hints.row is None and (nth in (1, -1) or hints.labels_are_guesses):
        return alike
    if len(alike) < max(abs(nth), 2):
        if hints.labels and not hints.labels_are_guesses and hints.kind not in ("icon", "image", "item"):
            return []
        if hints.region:
            pool = [thing for thing in pool if remoteness(thing.box, hints.region.split("-")[0], screen) < 0.2]
        alike = _look_alikes(hints, pool, anchor)
    if hints.row is not None:
        alike = _pick(rows(alike), hints.row)
        return _pick(alike[0], nth) if alike else []
    ordered = reading_order(alike)
    return _pick(ordered[::-1] if anchor and hints.side in ("left", "above") and nth > 0 else ordered, nth)


def _pick(ordered: list, nth: int) -> list:
    if nth == 0:
        return [ordered[len(ordered) // 2]] if len(ordered) % 2 else []
    return [ordered[nth - 1 if nth > 0 else nth]] if abs(nth) <= len(ordered) else []


def _look_alikes(hints: Hints, pool: list[Thing], anchor: Thing | None) -> list[Thing]:
    for tier in of_kind(hints.kind, pool):
        if hints.kind in ("field", "switch") or (hints.kind == "tab" and tier[0].shape == "tab"):
            return distinct(tier)
        groups = [group for group in series(tier) if len(group) >= abs(hints.nth or 1)]
        if anchor:
            nearest = {thing: distance(anchor.box, thing.box, hints.side) or 0 for thing in tier}
            if not groups or hints.side in ("left", "right", "row"):
                return distinct(tier)
            return distinct(min(groups, key=lambda group: (min(map(nearest.__getitem__, group)), -group[0].box.area)))
        if hints.region:
            return distinct(tier)
        if groups:
            return distinct(max(groups, key=lambda group: sum(thing.box.area for thing in group)))
    return []


def _unnamed(hints: Hints, screen: Screen) -> list[Thing]:
    """With no name to go by: the thing in that corner, or the only one of its kind."""
    if hints.exact:
        return []
    things = things_of(screen)
    if hints.region and ("-" in hints.region or not hints.is_named):
        for tier in of_kind(hints.kind, things)[:1]:
            nearest = min(tier, key=lambda thing: remoteness(thing.box, hints.region or "", screen))
            if remoteness(nearest.box, hints.region, screen) < 0.2:
                return _nameless(hints, [nearest])
        return []
    if hints.kind in ("field", "switch") and (hints.is_purpose or not hints.is_named):
        return [thing for thing in things if thing.shape == hints.kind]
    return []
