"""Finds the one thing that a target means, or says why it cannot."""

from dataclasses import dataclass, replace

from ...device.screen import Screen
from ..plan import Target
from .counting import counted
from .hints import Hints
from .layout import companion, distinct, remoteness
from .neighbours import beside
from .signals import Scores, kind_fit, name_fit, nameless, of_kind, place_fit
from .target_words import readings, speaks_of_looks
from .things import Thing, things_of
from .words import means_alike, phrase

SURE = 0.6  # the least score of a thing that may be tapped
SURE_BY_NEIGHBOUR = 0.53  # lower for a thing and its neighbour, since each bears the other out
MARGIN = 0.03  # a lead smaller than this is a tie
MOST_LABELS = 12  # labels whose field, switch or icon is looked for; each look reads the whole screen
USUAL_PLACES = {"navigate up": "top-left", "overflow": "top-right"}  # where Android puts these, labelled or not
COMPANIONS = {
    "field": ("field",),
    "switch": ("switch",),
    "icon": ("icon",),
    "image": ("image", "icon"),
    "any": ("field", "switch", "button"),
}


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


def resolve(hints: Hints, screen: Screen, least: float = SURE) -> Match:
    if hints.near:
        near = hints.near if hints.near.kind or hints.near.nth else replace(hints.near, kind="value")
        anchors = resolve(near, screen, SURE_BY_NEIGHBOUR).things[:MOST_LABELS]
        named = _named(hints, screen, least if hints.near_is_context else SURE_BY_NEIGHBOUR) if anchors else {}
        if things := beside(anchors, hints, named, screen):
            return _match(things, f"by its place beside {anchors[0].title}")
        is_landmark = not anchors and hints.near.kind in ("icon", "image") and hints.is_named
        if not (hints.near_is_context or is_landmark):
            return Match(f"nothing that fits lies by {anchors[0].title}" if anchors else "its neighbour is not here")
    named = _named(hints, screen, least)
    if hints.nth is not None or hints.row is not None:
        return _match(counted(hints, named, things_of(screen), screen), "by its position")
    if named:
        best = _best(named)
        return replace(_match(best, f"by its name ({named[best[0]]:.2f})"), is_by_name=True)
    return _match(_unnamed(hints, screen), "by its kind and place")


def _match(things: list[Thing], why: str) -> Match:
    if len(things) > 1:
        return Match(f"{len(things)} things fit equally, such as {things[0].title} and {things[1].title}", (*things,))
    return Match(f"{things[0].title}, {why}", (things[0],)) if things else Match("nothing on the screen fits")


def _named(hints: Hints, screen: Screen, least: float) -> Scores:
    """Every thing that the name fits well enough. A label lends its name to its field, switch or icon."""
    if not hints.is_named:
        return {}
    things = things_of(screen)
    fits = {thing: fit for thing in things if (fit := name_fit(hints, thing)) >= least}
    if shapes := COMPANIONS.get(hints.kind or ""):
        labels = [thing for thing in fits if thing.shape == "text" and (thing.inert or hints.kind != "any")]
        for label in sorted(labels, key=lambda thing: -fits[thing])[:MOST_LABELS]:
            if (other := companion(label, things, shapes)) and not other.has_own_purpose:
                fits[other] = max(fits.get(other, 0), 0.93 * fits[label])
    scores = {thing: fit * kind_fit(hints, thing) * place_fit(hints, thing, screen) for thing, fit in fits.items()}
    return {thing: score for thing, score in scores.items() if score >= least - 0.03}


def _best(scores: Scores, margin: float = MARGIN) -> list[Thing]:
    ranked = sorted(scores, key=lambda thing: (-round(scores[thing], 2), thing.box.area))
    top = ranked[0]
    rivals = [thing for thing in ranked[1:] if scores[thing] > scores[top] - margin and not thing.is_one_with(top)]
    return distinct([top, *rivals])


def _unnamed(hints: Hints, screen: Screen) -> list[Thing]:
    """With no name to go by: the thing in that corner, or the only one of its kind."""
    things = things_of(screen)
    if hints.exact:
        return []
    if hints.kind in ("field", "switch"):
        alike = [thing for thing in things if thing.shape == hints.kind]
        if not (hints.is_named or hints.region) or (len(alike) == 1 and _may_serve(hints, alike[0])):
            return alike
    usual = next((place for word, place in USUAL_PLACES.items() if _means(hints, word)), None)
    region = hints.region if hints.region and ("-" in hints.region or not hints.is_named) else usual
    for tier in of_kind(hints.kind, things)[:1] if region else []:
        gaps = {thing: remoteness(thing.box, region or "", screen) for thing in tier}
        nearest = min(tier, key=lambda thing: (round(gaps[thing], 2), thing.box.area))
        if "-" not in (region or "") and sum(gaps[thing] < gaps[nearest] + 0.02 for thing in distinct(tier)) > 1:
            return []
        if gaps[nearest] < (0.12 if region == usual else 0.2 if hints.is_named else 0.35):
            return nameless(hints, [nearest])
    return []


def _means(hints: Hints, word: str) -> bool:
    return means_alike(phrase(hints.about), phrase(word), leading=2 * hints.is_purpose) > 0.6


def _may_serve(hints: Hints, only: Thing) -> bool:
    """Whether the only field or switch can be the one described: its own name must not say something else."""
    own = {meaning for name in (*only.names, only.id_words) for term in name.terms for meaning in term.meanings}
    if _means(hints, "search"):
        return only.is_search or not own
    return hints.is_purpose and not _means(hints, "password") and (only.is_search or not own)
