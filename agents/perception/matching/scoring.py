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
SPOKEN = 0.62  # for a label that is only a part of an icon's description
SPELLED_OUT = 0.66  # for a control whose whole name is among the words of a purpose
INERT = 0.85  # for what the app does not mark as tappable

# How well a shape serves for a kind, when the name fits. A shape that is not listed gets USUAL_FIT.
USUAL_FIT = 0.88
KIND_FIT: dict[str | None, dict[str, float]] = {
    "field": {"field": 1, "icon": 0.6, "image": 0.5, "tab": 0.5, "switch": 0.3, "text": 0.75, "button": 0.65},
    "switch": {"switch": 1, "field": 0.3},
    "tab": {"tab": 1, "field": 0.4},
    "button": {"button": 1, "icon": 1, "item": 0.95, "tab": 0.92, "text": 0.95, "switch": 0.96, "field": 0.55},
    "item": {"item": 1, "text": 1, "button": 0.95, "field": 0.55},
    "icon": {"icon": 1, "switch": 0.99, "tab": 0.95, "text": 0.8, "field": 0.5},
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


def name_fit(hints: Hints, node: Candidate) -> float:
    fits = (_label_fit(label, hints, node) * max(1 - LATER_LABEL * n, 0.85) for n, label in enumerate(hints.labels))
    best = max(fits, default=0.0)
    if node.typed and hints.kind == "field":  # "the field with Milk in it"
        asked = {phrase(words).key for words in (*hints.labels, hints.about)}
        best = max(best, 0.7 * (phrase(node.typed).key in asked))
    if best and hints.kind == node.shape == "field":  # a field's hint is a sentence around its name
        best = max(best, 0.6 + best / 5)
    if 0 < len(hints.about) <= LONGEST_SENTENCE and best < BY_MEANING:
        best = max(best, _meaning_fit(hints, node) * (BY_MEANING if hints.labels else 1))
    return best


def _meaning_fit(hints: Hints, node: Candidate) -> float:
    about = phrase(hints.about)
    leading = 0
    if hints.is_purpose:  # a button is named for the verb; a field or a switch for any of the words
        is_setting = hints.kind in (node.shape, "switch") and hints.kind not in ("button", "icon")
        leading = len(about.terms) if is_setting or not hints.about.isascii() else 1
    fits = [_id_weight(node) * means_alike(about, node.id_words, leading), _run_together(about, node)]
    for name in node.names:
        is_caption = name.raw == node.element.text and node.shape != "field"
        if not (is_caption and is_far_fetched(about, name)):
            fits += [means_alike(about, name, leading), spelled_alike(about, name)]
        if not (hints.labels or node.inert or (node.owner.role == "tab" and hints.kind != "tab")):
            fits.append(_spelled_out(about, name, hints))
    return max(fits)


def _spelled_out(about: Phrase, name: Phrase, hints: Hints) -> float:
    """A purpose such as "starting a new habit" has all of "Add Habit". "The general channel" is a name and a class."""
    found = [max((term.likeness(other) for other in about.terms), default=0) for term in name.terms]
    if not found or name.is_denial != about.is_denial:
        return 0.0
    if hints.is_purpose:
        return (SPELLED_OUT + 0.04 * min(len(found), 3)) * (min(found) > 0) * (len(name.words) > 1)
    named, noun = [term for term in name.terms if not term.stem.isdigit()], hints.about.rpartition(" ")[2]
    is_classed = (
        (not hints.noun or hints.kind == "icon") and noun.islower() and bool(named) and about.terms[:-1] == named
    )
    return SPELLED_OUT * is_classed


def _id_weight(node: Candidate) -> float:
    """Ids are written by programmers and are often stale, but an unlabelled candidate has nothing better."""
    return 0.72 if node.element.text and node.shape != "field" else 0.85 if node.names else 0.95


def _run_together(wanted: Phrase, node: Candidate) -> float:
    """An id may be written without breaks: "btnsearch"."""
    return 0.66 if len(wanted.key) > 3 and not node.names and wanted.key in node.id_words.key else 0.0


def _label_fit(label: str, hints: Hints, node: Candidate) -> float:
    wanted = phrase(label)
    if _is_fragment(wanted, hints):
        return float(any(wanted.key == name.key for name in node.names))
    fit = max((spelled_alike(wanted, name) for name in node.names), default=0.0)
    if fit and label in hints.labels[:2] and hints.kind in ("button", "icon") and _is_spoken(node):
        fit = max(fit, SPOKEN + fit / 10)
    if fit < 0.95 and node.element.resource_id:
        if id_phrase(label, whole=True).key == id_phrase(node.element.resource_id, whole=True).key:
            return 0.95
        by_id = spelled_alike(id_phrase(label) if "_" in label else wanted, node.id_words)
        fit = max(fit, _id_weight(node) * by_id, _run_together(wanted, node))
    return fit


def _is_spoken(node: Candidate) -> bool:
    """An icon's description is a sentence for a screen reader around its name: "Add Milk to favourites"."""
    return node.shape in ("icon", "button") and not (node.element.text or node.inert)


def _is_fragment(label: Phrase, hints: Hints) -> bool:
    """After "Rosa Holloway" or a quoted "Clear history", the shorter "Rosa" or "Clear" must be a whole label."""
    full = phrase(hints.labels[0])
    is_specific = hints.kind == "item" or hints.about.startswith(full.raw)
    return is_specific and full.key != label.key and full.contains(label)


def kind_fit(hints: Hints, node: Candidate) -> float:
    kind = hints.kind if hints.kind in KIND_FIT else None
    shape = "tab" if node.owner.role == "tab" and kind in ("tab", "field") else node.shape
    fit = KIND_FIT[kind].get(shape, USUAL_FIT) * (INERT if node.inert and kind not in ("text", "value") else 1)
    return fit + SAME_NOUN * is_so_called(hints, node)


def is_so_called(hints: Hints, node: Candidate) -> bool:
    """Whether its id has the very noun that the words use: "the logo", "the arrow"."""
    noun = hints.noun.replace(" ", "")
    return noun not in ("", "icon", "image", "text") and noun in node.element.resource_id.lower()


def place_fit(hints: Hints, node: Candidate, screen: Screen) -> float:
    return 1 - 0.45 * max(remoteness(node.box, hints.region, screen) - 0.1, 0) if hints.region else 1.0


def of_kind(kind: str | None, nodes: list[Candidate]) -> list[list[Candidate]]:
    """The candidates that could be of this kind, in tiers. A button with an icon is seldom called an image."""
    tiers = [[node for node in nodes if node.shape in shapes] for shapes in KIND_SHAPES.get(kind, KIND_SHAPES[None])]
    if kind == "image":
        tiers.insert(0, [node for node in tiers[0] if node.shape == "image" or node.element.role != "button"])
    return [tier for tier in tiers if tier]


def nameless(hints: Hints, nodes: list[Candidate]) -> list[Candidate]:
    """What position alone may choose from. A name that fits nothing can only be that of an unlabelled candidate."""
    is_a_class = hints.kind in (None, "any", "item", "text") and not hints.labels and hints.about == hints.about.lower()
    is_next_row = is_a_class and hints.side in ("above", "below", "before", "after") and not hints.is_purpose
    if hints.labels_are_guesses or not hints.is_named or hints.kind in ("field", "switch") or is_next_row:
        return nodes
    bare = (node for node in nodes if node.shape in ("icon", "image", "blank") and not node.is_described)
    return [node for node in bare if node.owner.role != "tab" or hints.kind == "tab" or hints.region]
