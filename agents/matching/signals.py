"""The signals by which a thing fits a target: its name, its kind and its place. They multiply."""

from ...device.screen import Screen
from .hints import Hints
from .layout import remoteness
from .things import Thing
from .words import id_phrase, means_alike, phrase, spelled_alike

LATER_LABEL = 0.03  # lost by each label after the first
BY_MEANING = 0.8  # beside a planner's labels, which are better evidence
BY_ID = 0.88  # ids are written by programmers, and often stale

# How well a shape serves for a kind, when the name fits. A shape that is not listed gets USUAL_FIT.
USUAL_FIT = 0.88
KIND_FIT: dict[str | None, dict[str, float]] = {
    "field": {"field": 1, "icon": 0.6, "image": 0.5, "tab": 0.5, "switch": 0.3, "text": 0.78, "button": 0.8},
    "switch": {"switch": 1, "field": 0.3},
    "tab": {"tab": 1, "field": 0.4},
    "button": {"button": 1, "icon": 1, "item": 0.95, "tab": 0.92, "text": 0.95, "field": 0.55},
    "item": {"item": 1, "text": 1, "button": 0.95, "field": 0.55},
    "icon": {"icon": 1, "tab": 0.95, "text": 0.8, "field": 0.5},
    "image": {"image": 1, "icon": 0.97, "text": 0.8, "field": 0.4},
    "text": {"text": 1, "button": 1},
    "value": {"text": 1, "field": 1, "switch": 0.95, "icon": 0.7},
    None: {"button": 1, "icon": 0.97, "tab": 1, "item": 1, "text": 1, "switch": 1, "field": 0.93},
}

# The shapes that a kind can mean when there is no name to go by, likeliest first.
KIND_SHAPES: dict[str | None, list[tuple[str, ...]]] = {
    "field": [("field",)],
    "switch": [("switch",)],
    "tab": [("tab",), ("button", "icon", "item", "text")],
    "button": [("button", "icon", "item", "tab", "switch"), ("text", "image")],
    "item": [("item", "tab", "button", "switch", "text", "image"), ("icon",)],
    "icon": [("icon",), ("image", "switch", "button", "tab", "blank")],
    "image": [("image", "icon"), ("item", "blank")],
    "text": [("text", "button", "field")],
    "value": [("text", "field", "button")],
    None: [("button", "icon", "item", "tab", "switch", "field", "text", "image")],
}


def name_fit(hints: Hints, thing: Thing) -> float:
    best = 0.0
    for rank, label in enumerate(hints.labels):
        best = max(best, _label_fit(label, thing, hints.exact) * max(1 - LATER_LABEL * rank, 0.85))
    if hints.about and best < 0.8:
        about, loosely = phrase(hints.about), hints.is_purpose
        said = max(
            (max(means_alike(about, name, loosely), spelled_alike(about, name)) for name in thing.names), default=0
        )
        meant = max(said, BY_ID * means_alike(about, thing.id_words, loosely))
        best = max(best, meant * (BY_MEANING if hints.labels else 1))
    return best


def _label_fit(label: str, thing: Thing, exact: bool) -> float:
    wanted = phrase(label)
    if exact:
        return float(any(wanted.key == name.key for name in thing.names))
    fit = max((spelled_alike(wanted, name) for name in thing.names), default=0.0)
    if fit < BY_ID and thing.element.resource_id:
        if id_phrase(label, whole=True).key == id_phrase(thing.element.resource_id, whole=True).key:
            return 0.95
        fit = max(fit, BY_ID * spelled_alike(id_phrase(label) if "_" in label else wanted, thing.id_words))
    return fit


def kind_fit(hints: Hints, thing: Thing) -> float:
    kind = hints.kind if hints.kind in KIND_FIT else None
    shape = "tab" if thing.owner.role == "tab" and kind == "tab" else thing.shape
    inert = thing.shape in ("text", "blank") and not thing.owner.clickable and kind not in ("text", "value")
    return KIND_FIT[kind].get(shape, USUAL_FIT) * (0.9 if inert else 1)


def place_fit(hints: Hints, thing: Thing, screen: Screen) -> float:
    return 1 - 0.45 * max(remoteness(thing.box, hints.region, screen) - 0.1, 0) if hints.region else 1.0


def of_kind(kind: str | None, things: list[Thing]) -> list[list[Thing]]:
    """The things that could be of this kind, in tiers."""
    tiers = KIND_SHAPES.get(kind, KIND_SHAPES[None])
    return [tier for shapes in tiers if (tier := [thing for thing in things if thing.shape in shapes])]
