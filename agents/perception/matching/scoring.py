"""The signals by which a candidate fits a target: its name, its kind and its place. They multiply."""

from ....device.screen import Screen
from .candidates import Candidate
from .hints import LONGEST_SENTENCE, Hints
from .layout import remoteness
from .words import Phrase, id_phrase, is_far_fetched, means_alike, phrase, spelled_alike

Scores = dict[Candidate, float]

LATER_LABEL = 0.03  # lost by each label after the first
BY_MEANING = 0.8  # beside a planner's labels, which are better evidence
SAME_NOUN = 0.035  # added, and just enough to break a tie
INERT = 0.85  # for what the app does not mark as tappable

# How well a shape serves for a kind, when the name fits. A shape that is not listed gets USUAL_FIT.
USUAL_FIT = 0.88
KIND_FIT: dict[str | None, dict[str, float]] = {
    "field": {"field": 1, "icon": 0.6, "image": 0.5, "tab": 0.5, "switch": 0.3, "text": 0.75, "button": 0.65},
    "switch": {"switch": 1, "field": 0.3},
    "tab": {"tab": 1, "field": 0.4},
    "button": {"button": 1, "icon": 1, "item": 0.95, "tab": 0.92, "text": 0.95, "field": 0.55},
    "item": {"item": 1, "text": 1, "button": 0.95, "field": 0.55},
    "icon": {"icon": 1, "tab": 0.95, "text": 0.8, "field": 0.5},
    "image": {"image": 1, "icon": 0.97, "text": 0.8, "field": 0.4},
    "text": {"text": 1, "button": 1},
    "value": {"text": 1, "field": 1, "switch": 0.95, "icon": 0.85, "image": 0.8},
    None: {"button": 1, "icon": 0.97, "tab": 1, "item": 1, "text": 1, "switch": 0.96, "field": 0.93},
}

# The shapes that a kind can mean when there is no name to go by, likeliest first.
KIND_SHAPES: dict[str | None, list[tuple[str, ...]]] = {
    "field": [("field",)],
    "switch": [("switch",), ("icon",)],
    "tab": [("tab",), ("button", "icon", "item", "text")],
    "button": [("button", "icon", "item", "tab", "switch"), ("text", "image")],
    "item": [("item", "tab", "button", "switch", "text", "image"), ("icon",)],
    "icon": [("icon", "image"), ("switch", "button", "tab", "blank")],
    "image": [("image", "icon"), ("item", "blank", "switch", "button")],
    "text": [("text", "button", "field"), ("icon", "image", "blank")],
    "value": [("text", "field", "button")],
    None: [("button", "icon", "item", "tab", "switch", "field", "text", "image")],
}


def name_fit(hints: Hints, candidate: Candidate) -> float:
    fits = (
        _label_fit(label, hints, candidate) * max(1 - LATER_LABEL * n, 0.85) for n, label in enumerate(hints.labels)
    )
    best = max(fits, default=0.0)
    if candidate.typed and hints.kind == "field":  # "the field with Milk in it"
        asked = {phrase(words).key for words in (*hints.labels, hints.about)}
        best = max(best, 0.7 * (phrase(candidate.typed).key in asked))
    if best and hints.kind == candidate.shape == "field":  # a field's hint is a sentence around its name
        best = max(best, 0.6 + best / 5)
    if 0 < len(hints.about) <= LONGEST_SENTENCE and best < BY_MEANING:
        best = max(best, _meaning_fit(hints, candidate) * (BY_MEANING if hints.labels else 1))
    return best


def _meaning_fit(hints: Hints, candidate: Candidate) -> float:
    about = phrase(hints.about)
    leading = 0
    if hints.is_purpose:  # a button is named for the verb; a field or an entry for any of the words
        leading = 1 if hints.kind in ("button", "icon") and hints.about.isascii() else len(about.terms)
    fits = [_id_weight(candidate) * means_alike(about, candidate.id_words, leading), _run_together(about, candidate)]
    for name in candidate.names:
        is_caption = name.raw == candidate.element.text and candidate.shape != "field"
        if not (is_caption and is_far_fetched(about, name)):
            fits += [means_alike(about, name, leading), spelled_alike(about, name)]
    return max(fits)


def _id_weight(candidate: Candidate) -> float:
    """Ids are written by programmers and are often stale, but an unlabelled candidate has nothing better."""
    return 0.72 if candidate.element.text and candidate.shape != "field" else 0.85 if candidate.names else 0.95


def _run_together(wanted: Phrase, candidate: Candidate) -> float:
    """An id may be written without breaks: "btnsearch"."""
    return 0.66 if len(wanted.key) > 3 and not candidate.names and wanted.key in candidate.id_words.key else 0.0


def _label_fit(label: str, hints: Hints, candidate: Candidate) -> float:
    wanted = phrase(label)
    if _is_fragment(wanted, hints):
        return float(any(wanted.key == name.key for name in candidate.names))
    fit = max((spelled_alike(wanted, name) for name in candidate.names), default=0.0)
    if fit < 0.95 and candidate.element.resource_id:
        if id_phrase(label, whole=True).key == id_phrase(candidate.element.resource_id, whole=True).key:
            return 0.95
        by_id = spelled_alike(id_phrase(label) if "_" in label else wanted, candidate.id_words)
        fit = max(fit, _id_weight(candidate) * by_id, _run_together(wanted, candidate))
    return fit


def _is_fragment(label: Phrase, hints: Hints) -> bool:
    """After "Rosa Holloway" or a quoted "Clear history", the shorter "Rosa" or "Clear" must be a whole label."""
    full = phrase(hints.labels[0])
    is_specific = hints.kind == "item" or hints.about.startswith(full.raw)
    return is_specific and full.key != label.key and full.contains(label)


def kind_fit(hints: Hints, candidate: Candidate) -> float:
    kind = hints.kind if hints.kind in KIND_FIT else None
    shape = "tab" if candidate.owner.role == "tab" and kind == "tab" else candidate.shape
    fit = KIND_FIT[kind].get(shape, USUAL_FIT) * (INERT if candidate.inert and kind not in ("text", "value") else 1)
    return fit + SAME_NOUN * is_so_called(hints, candidate)


def is_so_called(hints: Hints, candidate: Candidate) -> bool:
    """Whether its id has the very noun that the words use: "the logo", "the arrow"."""
    noun = hints.noun.replace(" ", "")
    return noun not in ("", "icon", "image", "text") and noun in candidate.element.resource_id.lower()


def place_fit(hints: Hints, candidate: Candidate, screen: Screen) -> float:
    return 1 - 0.45 * max(remoteness(candidate.box, hints.region, screen) - 0.1, 0) if hints.region else 1.0


def of_kind(kind: str | None, candidates: list[Candidate]) -> list[list[Candidate]]:
    """The candidates that could be of this kind, in tiers. A button with an icon is seldom called an image."""
    tiers = [
        [candidate for candidate in candidates if candidate.shape in shapes]
        for shapes in KIND_SHAPES.get(kind, KIND_SHAPES[None])
    ]
    if kind == "image":
        tiers.insert(
            0, [candidate for candidate in tiers[0] if candidate.shape == "image" or candidate.element.role != "button"]
        )
    return [tier for tier in tiers if tier]


def nameless(hints: Hints, candidates: list[Candidate]) -> list[Candidate]:
    """What position alone may choose from. A name that fits nothing can only be that of an unlabelled candidate."""
    if hints.labels_are_guesses or not hints.is_named or hints.kind in ("field", "switch"):
        return candidates
    return [
        candidate
        for candidate in candidates
        if candidate.shape in ("icon", "image", "blank") and not candidate.has_own_purpose
    ]
