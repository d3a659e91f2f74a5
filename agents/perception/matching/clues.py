"""The named clues by which each thing may be what plain words mean, when no rule settles it."""

from collections import defaultdict
from dataclasses import replace
from math import exp, log

from ....device.screen import Screen
from .candidates import Thing, things_of
from .counting import counted
from .hints import Hints
from .layout import distance, remoteness
from .meaning import closeness
from .scoring import KIND_SHAPES, Scores, is_so_called, name_fit, of_kind
from .specifics import bears_specifics
from .words import Term, id_phrase, phrase

Clues = dict[str, Scores]  # for each clue, how strongly it speaks for each thing, mostly from 0 to 1

PICTURES = ("icon", "image", "blank")
MOST_ANCHORS = 4


def weigh(hints: Hints, say: str, screen: Screen) -> tuple[list[Thing], list[dict[str, float]]]:
    """The things, and the strength of each clue for each of them, and last for "not here"."""
    things = things_of(screen)
    doubts = {
        "absent": 1,
        "absent_name": hints.is_named,
        "absent_picture": hints.kind in PICTURES,
        "absent_purpose": hints.is_purpose,
        "absent_among_many": log(len(things) + 1) / 3,
    }
    clues = _clues(hints, say, things, screen) if things else {}
    return things, [*({name: clue.get(thing, 0) for name, clue in clues.items()} for thing in things), doubts]


def _clues(hints: Hints, say: str, things: list[Thing], screen: Screen) -> Clues:
    clues = _by_kind(hints, say, things, screen)
    if hints.is_named:
        clues |= _by_name(hints, things, screen)
    named = {thing: fit for thing, fit in clues.get("name", {}).items() if fit > 0.5}
    likely = [*named] or next(iter(of_kind(hints.kind, things)), things)
    if hints.region:
        clues["far_from_region"] = {thing: remoteness(thing.box, hints.region, screen) for thing in things}
    if hints.near:
        clues |= _by_neighbour(hints, hints.near, things, likely, screen)
    elif hints.nth is not None or hints.row is not None:
        clues["counted"] = dict.fromkeys(counted(replace(hints, labels=()), named, things, screen), 1)
    return clues


def _by_kind(hints: Hints, say: str, things: list[Thing], screen: Screen) -> Clues:
    first, *later = KIND_SHAPES.get(hints.kind, KIND_SHAPES[None])
    clues: Clues = defaultdict(dict)
    for thing in things:
        size = log(thing.box.area / (screen.width * screen.height)) / 5 + 1
        found = {
            "very_kind": thing.shape == hints.kind,
            "likely_kind": thing.shape in first,
            "possible_kind": any(thing.shape in shapes for shapes in later),
            "same_noun": is_so_called(hints, thing),
            "picture": thing.shape in PICTURES,
            "inert": thing.inert,
            "size": size,
            "size_of_image": size * (hints.kind == "image"),
            "huge": max(size - 0.6, 0),
            "echo": _share(phrase(say).terms, _terms(thing)) if not hints.near else 0,
        }
        for clue, strength in found.items():
            clues[clue][thing] = float(strength)
    return clues


def _by_name(hints: Hints, things: list[Thing], screen: Screen) -> Clues:
    wanted = phrase(" ".join(hints.labels) or hints.about)
    close = closeness(wanted.raw, [_wording(thing) for thing in things])
    fits = {thing: name_fit(hints, thing) for thing in things}
    words = {thing: words_found(hints, thing) for thing in things}
    meaning = {thing: max(close.get(_wording(thing), 0) - 0.2, 0) for thing in things}
    captions = [thing for thing in sorted(things, key=lambda t: -words[t])[:MOST_ANCHORS] if thing.shape == "text"]
    return {
        "name": fits,
        "words_found": words,
        "words_explained": {thing: _share(_terms(thing), wanted.terms) for thing in things},
        "meaning": meaning,
        "closest_meaning": {max(meaning, key=meaning.__getitem__): 1} if any(meaning.values()) else {},
        "says_otherwise": {t: float(bool(t.element.text) and t.shape != "field" and not words[t]) for t in things},
        "has_other_purpose": {thing: float(thing.has_own_purpose and not words[thing]) for thing in things},
        "unlabelled": {thing: float(not thing.names) for thing in things},
        "caption": {
            thing: max((words[text] * _nearness(text, thing, None, screen) for text in captions), default=0)
            for thing in things
            if thing.shape != "text"
        },
    }


def _by_neighbour(hints: Hints, near: Hints, things: list[Thing], likely: list[Thing], screen: Screen) -> Clues:
    anchors = anchors_for(near, screen)
    clues: Clues = defaultdict(dict)
    for anchor, belief in anchors.items():
        nearness = {thing: _nearness(anchor, thing, hints.side, screen) for thing in things if thing is not anchor}
        found = {"near": nearness, "on_that_side": {t: float(n > 0) for t, n in nearness.items()}}
        for clue, pool in (("nearest", things), ("nearest_of_kind", likely)):
            ranked = sorted((thing for thing in pool if nearness.get(thing)), key=lambda thing: -nearness[thing])
            found[clue] = dict.fromkeys(ranked[max(hints.nth or 1, 1) - 1 :][:1], 1.0)
        for clue, strengths in found.items():
            for thing, strength in strengths.items():
                clues[clue][thing] = max(clues[clue].get(thing, 0), belief * strength)
    if hints.side and not anchors:  # whatever the neighbour is, there must be room for it
        pairs = ((t, max(_nearness(other, t, hints.side, screen) for other in things)) for t in likely[:40])
        clues["has_some_neighbour"] = dict(pairs)
    return {**clues, "is_the_neighbour": anchors}


def words_found(hints: Hints, thing: Thing) -> float:
    return _share(phrase(" ".join(hints.labels) or hints.about).terms, _terms(thing))


def anchors_for(near: Hints, screen: Screen) -> Scores:
    """What the neighbour may be, and how well each fits. Text must have all the words; a picture need only be close."""
    things = things_of(screen)
    if not near.is_named:
        alike = next(iter(of_kind(near.kind, things)), []) if near.kind else []
        return dict.fromkeys(alike, 1 / len(alike)) if 0 < len(alike) <= MOST_ANCHORS else {}
    wanted = phrase(" ".join(near.labels) or near.about)
    words = [term for term in wanted.terms if term.stem.isalpha()]
    close = closeness(wanted.raw, [_wording(thing) for thing in things if thing.shape in PICTURES])
    fits: Scores = {}
    for thing in things:
        share = _share(words, _terms(thing))
        if thing.shape in PICTURES or share > 0.6:
            fits[thing] = max(name_fit(near, thing), 0.8 * share, close.get(_wording(thing), 0))
    best = sorted((t for t in fits if fits[t] > 0.38 and bears_specifics(near, t, screen)), key=lambda t: -fits[t])
    return {thing: fits[thing] for thing in best[:MOST_ANCHORS] if fits[thing] >= fits[best[0]] - 0.12}


def _nearness(anchor: Thing, thing: Thing, side: str | None, screen: Screen) -> float:
    gap = distance(anchor.box, thing.box, side) if anchor is not thing else None
    return 0.0 if gap is None else exp(-3 * gap / screen.width)


def _wording(thing: Thing) -> str:
    return (thing.names[0].raw if thing.names else thing.id_words.raw)[:50].lower()


def _terms(thing: Thing) -> list[Term]:
    """Its own words, and those in the id of what takes its tap."""
    sources = (*thing.names, thing.id_words, id_phrase(thing.owner.resource_id))
    return [term for source in sources for term in source.terms[:20]]


def _share(wanted: list[Term], among: list[Term]) -> float:
    """How much of the one is found in the other."""
    return sum(max((likeness(term, other) for other in among), default=0) for term in wanted) / (len(wanted) or 1)


def likeness(one: Term, other: Term) -> float:
    """The same, a synonym, or a part of a compound: "rescan", "btnok"."""
    short, long = sorted((one.stem, other.stem), key=len)
    is_part = len(short) > 1 and short.isalpha() and (long.startswith(short) or long.endswith(short))
    is_opposite = long.removesuffix(short) in ("un", "dis", "de")
    return one.likeness(other) or (is_part and not is_opposite) * min(0.2 * len(short), 0.8)
