"""Between things and points: where to tap a thing, and how to name the thing at a point."""

from collections.abc import Iterator

from ...device.screen import Element, Point, Screen
from ..plan import Target
from .layout import distance, distinct, reading_order
from .target_words import compile_words
from .targets import find
from .things import Thing, things_of
from .words import phrase

SPOTS = [(0.5, 0.5), (0.25, 0.5), (0.75, 0.5), (0.5, 0.2), (0.5, 0.8), (0.1, 0.5), (0.9, 0.5)]
ROLES = {"field": "field", "switch": "switch", "tab": "tab", "button": "button", "item": "item"}


def tap_point(thing: Thing, screen: Screen) -> Point | None:
    """Its centre, or another spot if a floating button, a bar or the keyboard would take the tap."""
    owner = thing.owner
    titles = (part for part in things_of(screen) if part.owner is owner and part.element.text)
    box = (next(titles, thing) if thing.shape == "item" else thing).box
    covers = [screen.keyboard] if screen.keyboard else []
    if owner.clickable:
        drawn = [owner, *owner.ancestors()][-1].subtree(as_drawn=True)
        covers += [
            other.box
            for other in drawn[drawn.index(owner) + 1 :]
            if other.clickable and 0 < other.box.overlap(box) < 0.95 * box.area
        ]
    points = (Point(int(box.left + x * box.width), int(box.top + y * box.height)) for x, y in SPOTS)
    free = next((point for point in points if not any(cover.contains(point) for cover in covers)), None)
    return free or (None if screen.keyboard and screen.keyboard.contains(box.centre) else box.centre)


def inline_link(target: Target, thing: Thing) -> str | None:
    """The target's words, where they are only a part of a sentence whose parts may be links."""
    text = phrase(thing.element.text)
    if thing.shape not in ("text", "button") or thing.owner is not thing.element or len(text.key) < 25:
        return None
    said = compile_words(target.say)
    parts = (words for words in (*target.labels, *said.labels, said.about) if text.contains(phrase(words)))
    return next((words for words in parts if len(phrase(words).key) < len(text.key) / 2), None)


def may_be(target: Target, point: Point, screen: Screen) -> bool:
    """Whether a model's point is believable: a target named by its text is not where other text stands."""
    if screen.keyboard and screen.keyboard.contains(point):
        return False
    if screen.dialog and not screen.elements[0].box.contains(point):
        return False
    said = compile_words(target.say)
    if said.is_purpose or said.kind in ("icon", "image") or not said.is_named:
        return True
    return not any(thing.element.text and thing.owner.box.contains(point) for thing in things_of(screen))


def target_for(element: Element, screen: Screen) -> Target:
    """The simplest hints that find this element again."""
    inside = set(element.subtree())
    own = [thing for thing in things_of(screen) if thing.element in inside]
    if not own:
        return Target(say="the unlabelled area")
    first = None
    for target in _descriptions(element, own, screen):
        first = first or target
        if (found := find(target, screen).thing) and (found.owner is own[0].owner or found.box == element.box):
            return target
    return first or Target(say="the unlabelled element")


def _descriptions(element: Element, own: list[Thing], screen: Screen) -> Iterator[Target]:
    """By its label, by its neighbour, and then by counting."""
    thing = own[0]
    names = [name.raw for part in own if part.owner is thing.owner for name in part.names if not element.password]
    if element.role == "field":  # its text changes when someone types
        names = [element.hint, element.description, element.resource_id, *names]
    labels = [name for name in (*names, element.resource_id) if name.strip()][:1]
    role = ROLES.get(thing.owner.role)
    say = f'the "{labels[0][:80]}" {role or thing.shape}' if labels else f"the {role or thing.shape}"
    base = Target.model_validate({"say": say, "labels": labels, "role": role})
    if labels:
        yield base
    texts = [other for other in things_of(screen) if other.names and other.owner is not thing.owner]
    neighbours = [
        (gap * (3 if side in ("above", "below") else 0.2), side, other.names[0].raw)
        for other in texts
        for side in ("left", "right", "above", "below")
        if (gap := distance(other.box, thing.box, side)) is not None
    ]
    for _, side, near in sorted(neighbours)[:6]:
        where = {"left": "left of", "right": "right of"}.get(side, side)
        yield base.model_copy(update={"say": f'{say} {where} "{near[:80]}"', "near": near, "side": side})
    key = [name.key for name in thing.names], element.resource_id
    alike = [t for t in things_of(screen) if ([name.key for name in t.names], t.element.resource_id) == key]
    ordered = reading_order(distinct([thing, *(t for t in alike if t.shape == thing.shape)]))
    nth = ordered.index(thing) + 1
    yield base.model_copy(update={"say": f"{say}, number {nth}", "nth": nth})
