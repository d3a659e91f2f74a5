"""Finds the one candidate that a target means, or says why it cannot."""

from dataclasses import dataclass, replace

from ....device.screen import Screen
from ...plans import Target
from .candidates import Candidate, candidates_of, is_search_field
from .counting import counted
from .hints import Hints
from .layout import companion, distinct, remoteness
from .neighbours import beside
from .scoring import Scores, kind_fit, name_fit, nameless, of_kind, place_fit
from .target_words import hints_of, speaks_of_looks
from .words import means_alike, phrase

SURE = 0.6  # the least score of a candidate that may be tapped
SURE_BY_NEIGHBOUR = 0.56  # lower for a candidate and its neighbour, since each bears the other out
SURE_OF_LITERAL = 0.87  # an exact label on the wrong kind of candidate must not hide a better fit
MARGIN = 0.03  # a lead smaller than this is a tie
MOST_LABELS = 12  # labels whose field, switch or icon is looked for; each look reads the whole screen
USUAL_PLACES = {"navigate up": "top-left", "overflow": "top-right"}  # where Android puts these, labelled or not
# The shapes to which a label lends its name, in tiers.
COMPANIONS = {
    "field": [("field",)],
    "switch": [("switch",), ("icon", "image")],
    "icon": [("icon",)],
    "image": [("image", "icon")],
    "any": [("field", "switch", "button")],
}


@dataclass(frozen=True)
class Match:
    evidence: str
    candidates: tuple[Candidate, ...] = ()  # more than one is a tie
    is_by_name: bool = False
    needs_sight: bool = False  # the words say something, such as a colour, that may break the tie

    @property
    def candidate(self) -> Candidate | None:
        return self.candidates[0] if len(self.candidates) == 1 else None


def find(target: Target, screen: Screen, reading: bool = False) -> Match:
    """`reading`: the target is a value to read, so it need not be able to take a tap."""
    hints = hints_of(target, (name.raw for candidate in candidates_of(screen) for name in candidate.names))
    if reading and hints.nth is None and hints.kind in (None, "any", "item", "button"):
        hints = replace(hints, kind="value")
    match = resolve(hints, screen)
    return replace(
        match, needs_sight=speaks_of_looks(target) or not any(candidate.names for candidate in match.candidates)
    )


def resolve(hints: Hints, screen: Screen, least: float = SURE) -> Match:
    for label in hints.literal:
        bearers = [
            candidate
            for candidate in candidates_of(screen)
            if any(phrase(label).key == name.key for name in candidate.names)
        ]
        if scores := _scored(dict.fromkeys(bearers, 1.0), replace(hints, region=None), screen, SURE_OF_LITERAL):
            return replace(_match(_best(scores), "by its exact label"), is_by_name=True)
    if hints.near:
        near = hints.near if hints.near.kind or hints.near.nth else replace(hints.near, kind="value")
        anchors = resolve(near, screen, SURE_BY_NEIGHBOUR).candidates[:MOST_LABELS]
        named = _named(hints, screen, least if hints.near_is_context else SURE_BY_NEIGHBOUR) if anchors else {}
        if candidates := beside(anchors, hints, named, screen):
            return _match(candidates, f"by its place beside {anchors[0].title}")
        if not (hints.near_is_context or (not anchors and _can_do_without(hints.near, hints, screen))):
            return Match(f"nothing that fits lies by {anchors[0].title}" if anchors else "its neighbour is not here")
    named = _named(hints, screen, least)
    if hints.nth is not None or hints.row is not None:
        return _match(counted(hints, named, candidates_of(screen), screen), "by its position")
    if named:
        best = _best(named)
        return replace(_match(best, f"by its name ({named[best[0]]:.2f})"), is_by_name=True)
    return _match(_unnamed(hints, screen), "by its kind and place")


def _can_do_without(near: Hints, hints: Hints, screen: Screen) -> bool:
    """An icon is often unlabelled, and a field loses its label once it is filled. A missing name is never excused."""
    if hints.kind == "field":
        return any(
            candidate.shape == "field" and score > 0.9 for candidate, score in _named(hints, screen, SURE).items()
        )
    return near.kind in ("icon", "image") and hints.is_named and not near.labels and near.about == near.about.lower()


def _match(candidates: list[Candidate], why: str) -> Match:
    if len(candidates) > 1:
        return Match(
            f"{len(candidates)} candidates fit equally, such as {candidates[0].title} and {candidates[1].title}",
            (*candidates,),
        )
    return (
        Match(f"{candidates[0].title}, {why}", (candidates[0],)) if candidates else Match("nothing on the screen fits")
    )


def _named(hints: Hints, screen: Screen, least: float) -> Scores:
    """Every candidate that the name fits well enough."""
    candidates = candidates_of(screen) if hints.is_named else []
    return _scored(
        {candidate: fit for candidate in candidates if (fit := name_fit(hints, candidate)) >= least},
        hints,
        screen,
        least,
    )


def _scored(fits: Scores, hints: Hints, screen: Screen, least: float) -> Scores:
    """A label lends its name to its field, switch or icon. Then kind and place have their say."""
    if shapes := COMPANIONS.get(hints.kind or ""):
        labels = [
            candidate for candidate in fits if candidate.shape == "text" and (candidate.inert or hints.kind != "any")
        ]
        for label in sorted(labels, key=lambda candidate: -fits[candidate])[:MOST_LABELS]:
            found = (companion(label, candidates_of(screen), tier) for tier in shapes)
            if (other := next(filter(None, found), None)) and not other.has_own_purpose:
                fits[other] = max(fits.get(other, 0), 0.93 * fits[label])
    scores = {
        candidate: fit * kind_fit(hints, candidate) * place_fit(hints, candidate, screen)
        for candidate, fit in fits.items()
    }
    return {candidate: score for candidate, score in scores.items() if score >= least - 0.03}


def _best(scores: Scores) -> list[Candidate]:
    ranked = sorted(scores, key=lambda candidate: (-round(scores[candidate], 2), candidate.box.area))
    top = ranked[0]
    rivals = [
        candidate
        for candidate in ranked[1:]
        if scores[candidate] > scores[top] - MARGIN and not candidate.is_one_with(top)
    ]
    return distinct([top, *rivals])


def _unnamed(hints: Hints, screen: Screen) -> list[Candidate]:
    """With no name to go by: the only candidate of its kind, or the one in that corner."""
    alike = [candidate for candidate in candidates_of(screen) if candidate.shape == hints.kind]
    if not (hints.is_named or hints.region):
        largest = max((candidate.box.area for candidate in alike), default=0)
        return distinct(
            [candidate for candidate in alike if hints.kind != "image" or candidate.box.area > 0.4 * largest]
        )
    if hints.kind == "field" and len(alike) == 1 and _may_serve(hints, alike[0], screen):
        return alike
    if hints.region and not hints.is_named:
        return _outermost(hints, hints.region, 0.35, screen)
    if hints.region and "-" in hints.region:
        return _outermost(hints, hints.region, 0.15, screen)
    usual = next((corner for word, corner in USUAL_PLACES.items() if _means(hints, word)), None)
    return (
        [candidate for candidate in _outermost(hints, usual, 0.12, screen) if not candidate.is_decoration]
        if usual
        else []
    )


def _outermost(hints: Hints, region: str, reach: float, screen: Screen) -> list[Candidate]:
    for tier in of_kind(hints.kind, candidates_of(screen)):
        gaps = {candidate: remoteness(candidate.box, region, screen) for candidate in tier}
        ranked = distinct(sorted(tier, key=lambda candidate: (round(gaps[candidate], 2), candidate.box.area)))
        level = (
            ranked[:1]
            if "-" in region
            else [candidate for candidate in ranked if gaps[candidate] < gaps[ranked[0]] + 0.02]
        )
        if gaps[ranked[0]] < reach:
            return nameless(hints, level)
    return []


def _means(hints: Hints, word: str) -> bool:
    return means_alike(phrase(hints.about), phrase(word), leading=2 * hints.is_purpose) > 0.6


def _may_serve(hints: Hints, only: Candidate, screen: Screen) -> bool:
    """Whether the only field can be the one described: its name or caption must not say something else."""
    if is_search_field(only.element):
        is_vague = _means(hints, "name") or not any(term.meanings for term in phrase(hints.about).terms)
        return _means(hints, "search") or (hints.is_purpose and is_vague)
    caption = companion(only, candidates_of(screen), ("text",))
    names = [*only.names, only.id_words, *(caption.names if caption else ())]
    return (hints.is_purpose or _means(hints, "search")) and not any(
        term.meanings for name in names for term in name.terms
    )
