"""The named clues by which each candidate may be what plain words mean, when no rule settles it."""

from collections import defaultdict
from dataclasses import replace
from math import exp, log

from ....device.screen import Screen
from .candidates import Candidate, candidates_of
from .counting import counted
from .hints import Hints
from .layout import distance, remoteness
from .meaning import closeness
from .scoring import KIND_SHAPES, Scores, is_so_called, name_fit, of_kind
from .specifics import bears_specifics
from .words import Term, id_phrase, phrase

Clues = dict[str, Scores]  # for each clue, how strongly it speaks for each candidate, mostly from 0 to 1

PICTURES = ("icon", "image", "blank")
MOST_ANCHORS = 4


def weigh(hints: Hints, say: str, screen: Screen) -> tuple[list[Candidate], list[dict[str, float]]]:
    """The candidates, and the strength of each clue for each of them, and last for "not here"."""
    candidates = candidates_of(screen)
    doubts = {
        "absent": 1,
        "absent_name": hints.is_named,
        "absent_picture": hints.kind in PICTURES,
        "absent_purpose": hints.is_purpose,
        "absent_among_many": log(len(candidates) + 1) / 3,
    }
    clues = _clues(hints, say, candidates, screen) if candidates else {}
    return candidates, [
        *({name: clue.get(candidate, 0) for name, clue in clues.items()} for candidate in candidates),
        doubts,
    ]


def _clues(hints: Hints, say: str, candidates: list[Candidate], screen: Screen) -> Clues:
    clues = _by_kind(hints, say, candidates, screen)
    if hints.is_named:
        clues |= _by_name(hints, candidates, screen)
    named = {candidate: fit for candidate, fit in clues.get("name", {}).items() if fit > 0.5}
    likely = [*named] or next(iter(of_kind(hints.kind, candidates)), candidates)
    if hints.region:
        clues["far_from_region"] = {
            candidate: remoteness(candidate.box, hints.region, screen) for candidate in candidates
        }
    if hints.near:
        clues |= _by_neighbour(hints, hints.near, candidates, likely, screen)
    elif hints.nth is not None or hints.row is not None:
        clues["counted"] = dict.fromkeys(counted(replace(hints, labels=()), named, candidates, screen), 1)
    return clues


def _by_kind(hints: Hints, say: str, candidates: list[Candidate], screen: Screen) -> Clues:
    first, *later = KIND_SHAPES.get(hints.kind, KIND_SHAPES[None])
    clues: Clues = defaultdict(dict)
    for candidate in candidates:
        size = log(candidate.box.area / (screen.width * screen.height)) / 5 + 1
        found = {
            "very_kind": candidate.shape == hints.kind,
            "likely_kind": candidate.shape in first,
            "possible_kind": any(candidate.shape in shapes for shapes in later),
            "same_noun": is_so_called(hints, candidate),
            "picture": candidate.shape in PICTURES,
            "inert": candidate.inert,
            "size": size,
            "size_of_image": size * (hints.kind == "image"),
            "huge": max(size - 0.6, 0),
            "echo": _share(phrase(say).terms, _terms(candidate)) if not hints.near else 0,
        }
        for clue, strength in found.items():
            clues[clue][candidate] = float(strength)
    return clues


def _by_name(hints: Hints, candidates: list[Candidate], screen: Screen) -> Clues:
    wanted = phrase(" ".join(hints.labels) or hints.about)
    close = closeness(wanted.raw, [_wording(candidate) for candidate in candidates])
    fits = {candidate: name_fit(hints, candidate) for candidate in candidates}
    words = {candidate: words_found(hints, candidate) for candidate in candidates}
    meaning = {candidate: max(close.get(_wording(candidate), 0) - 0.2, 0) for candidate in candidates}
    captions = [
        candidate
        for candidate in sorted(candidates, key=lambda t: -words[t])[:MOST_ANCHORS]
        if candidate.shape == "text"
    ]
    return {
        "name": fits,
        "words_found": words,
        "words_explained": {candidate: _share(_terms(candidate), wanted.terms) for candidate in candidates},
        "meaning": meaning,
        "closest_meaning": {max(meaning, key=meaning.__getitem__): 1} if any(meaning.values()) else {},
        "says_otherwise": {t: float(bool(t.element.text) and t.shape != "field" and not words[t]) for t in candidates},
        "has_other_purpose": {
            candidate: float(candidate.has_own_purpose and not words[candidate]) for candidate in candidates
        },
        "unlabelled": {candidate: float(not candidate.names) for candidate in candidates},
        "caption": {
            candidate: max((words[text] * _nearness(text, candidate, None, screen) for text in captions), default=0)
            for candidate in candidates
            if candidate.shape != "text"
        },
    }


def _by_neighbour(
    hints: Hints, near: Hints, candidates: list[Candidate], likely: list[Candidate], screen: Screen
) -> Clues:
    anchors = anchors_for(near, screen)
    clues: Clues = defaultdict(dict)
    for anchor, belief in anchors.items():
        nearness = {
            candidate: _nearness(anchor, candidate, hints.side, screen)
            for candidate in candidates
            if candidate is not anchor
        }
        found = {"near": nearness, "on_that_side": {t: float(n > 0) for t, n in nearness.items()}}
        for clue, pool in (("nearest", candidates), ("nearest_of_kind", likely)):
            ranked = sorted(
                (candidate for candidate in pool if nearness.get(candidate)), key=lambda candidate: -nearness[candidate]
            )
            found[clue] = dict.fromkeys(ranked[max(hints.nth or 1, 1) - 1 :][:1], 1.0)
        for clue, strengths in found.items():
            for candidate, strength in strengths.items():
                clues[clue][candidate] = max(clues[clue].get(candidate, 0), belief * strength)
    if hints.side and not anchors:  # whatever the neighbour is, there must be room for it
        pairs = ((t, max(_nearness(other, t, hints.side, screen) for other in candidates)) for t in likely[:40])
        clues["has_some_neighbour"] = dict(pairs)
    return {**clues, "is_the_neighbour": anchors}


def words_found(hints: Hints, candidate: Candidate) -> float:
    return _share(phrase(" ".join(hints.labels) or hints.about).terms, _terms(candidate))


def anchors_for(near: Hints, screen: Screen) -> Scores:
    """What the neighbour may be, and how well each fits. Text must have all the words; a picture need only be close."""
    candidates = candidates_of(screen)
    if not near.is_named:
        alike = next(iter(of_kind(near.kind, candidates)), []) if near.kind else []
        return dict.fromkeys(alike, 1 / len(alike)) if 0 < len(alike) <= MOST_ANCHORS else {}
    wanted = phrase(" ".join(near.labels) or near.about)
    words = [term for term in wanted.terms if term.stem.isalpha()]
    close = closeness(wanted.raw, [_wording(candidate) for candidate in candidates if candidate.shape in PICTURES])
    fits: Scores = {}
    for candidate in candidates:
        share = _share(words, _terms(candidate))
        if candidate.shape in PICTURES or share > 0.6:
            fits[candidate] = max(name_fit(near, candidate), 0.8 * share, close.get(_wording(candidate), 0))
    best = sorted((t for t in fits if fits[t] > 0.38 and bears_specifics(near, t, screen)), key=lambda t: -fits[t])
    return {candidate: fits[candidate] for candidate in best[:MOST_ANCHORS] if fits[candidate] >= fits[best[0]] - 0.12}


def _nearness(anchor: Candidate, candidate: Candidate, side: str | None, screen: Screen) -> float:
    gap = distance(anchor.box, candidate.box, side) if anchor is not candidate else None
    return 0.0 if gap is None else exp(-3 * gap / screen.width)


def _wording(candidate: Candidate) -> str:
    return (candidate.names[0].raw if candidate.names else candidate.id_words.raw)[:50].lower()


def _terms(candidate: Candidate) -> list[Term]:
    """Its own words, and those in the id of what takes its tap."""
    sources = (*candidate.names, candidate.id_words, id_phrase(candidate.owner.resource_id))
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
