"""What lies between a finger and an element: other windows, and parts of the page that are drawn over it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from .elements import Box, Element, Point, Screen

FINGERTIP = 1 / 30  # of the screen's shorter side; a narrower strip is too easily missed
MOST_COVERS = 24
GESTURE_BAR = 1 / 38  # of the height; a dump does not always list its window


class Cover(NamedTuple):
    """`firm`: it takes the touch. `doubtful`: it may. `part`: it belongs with the element, but is a control too."""

    box: Box
    kind: Literal["firm", "doubtful", "part"]


class Spot(NamedTuple):
    """Where to touch an element. No point: all of it is covered. Not `clear`: it had better be moved first."""

    point: Point | None
    clear: bool


def spot_on(element: Element, screen: Screen, within: Box | None = None) -> Spot:
    """The middle of the element, or of its part `within`, or else of the largest area of it that nothing covers."""
    covers = covers_of(element, screen)
    boxes = [within or element.box, element.box][: 1 + element.takes_touches]
    fingertip = FINGERTIP * min(screen.width, screen.height)
    tiers = [("firm", "doubtful", "part")] * element.takes_touches + [("firm", "doubtful"), ("firm",)]
    for kinds in tiers:
        avoided = [cover.box for cover in covers if cover.kind in kinds]
        for box in boxes:
            free = largest_free(box, avoided)
            if free and free.width >= min(fingertip, box.width) and free.height >= min(fingertip, box.height):
                return Spot(free.centre, "doubtful" in kinds)
    return Spot(None, False)


def is_covered(point: Point, element: Element, screen: Screen) -> bool:
    return any(cover.kind == "firm" and cover.box.contains(point) for cover in covers_of(element, screen))


def covers_of(element: Element, screen: Screen) -> list[Cover]:
    """All that overlap the element."""
    covers = [Cover(box, "firm") for box in windows_over(element, screen)]
    if element.scroller and not screen.dialog:
        covers.append(Cover(screen.box._replace(top=round(screen.height * (1 - GESTURE_BAR))), "doubtful"))
    around, inside = {element, *element.ancestors()}, set(element.subtree())
    drawn = element.window.subtree(as_drawn=True)
    later = set(drawn[drawn.index(element) + 1 :])
    for other in drawn:
        if other in around or not other.box.overlap(element.box):
            continue
        if other in inside:
            kind = "part" if other.takes_touches else None
        elif other in later and other.takes_touches:
            kind = _kind_of_layer(other, element, drawn, screen)
        else:
            is_beneath = other not in later and other.drawing_order and not _is_web_content(other)
            kind = "doubtful" if not is_beneath and _is_pinned(other, element) else None
        covers += [Cover(other.box, kind)] if kind else []
    return [cover for cover in covers if cover.box.overlap(element.box)]


def windows_over(element: Element, screen: Screen) -> list[Box]:
    """The system's bars, the keyboard, bubbles, and the app's own windows in front of the element's."""
    own = element.window
    in_front = screen.windows[screen.windows.index(own) + 1 :] if own in screen.windows else []
    return [*screen.overlays, *(window.box for window in in_front)]


def largest_free(box: Box, covers: Iterable[Box]) -> Box | None:
    """The largest part of the box that none of them overlaps."""
    parts = [box] if box.area else []
    for cover in sorted(set(covers), key=lambda cover: (-cover.overlap(box), cover))[:MOST_COVERS]:
        parts = [rest for part in parts for rest in _outside(part, cover)]
        parts = sorted(set(parts), key=lambda part: (-part.area, part))[:MOST_COVERS]
    return parts[0] if parts else None


def _outside(box: Box, cover: Box) -> list[Box]:
    if not box.overlap(cover):
        return [box]
    sides = [{"bottom": cover.top}, {"top": cover.bottom}, {"right": cover.left}, {"left": cover.right}]
    return [part for side in sides if min((part := box._replace(**side)).width, part.height) > 0]


def _kind_of_layer(
    layer: Element, element: Element, drawn: list[Element], screen: Screen
) -> Literal["firm", "part"] | None:
    """Apps also lay a see-through control over a caption, or a mute layer over a whole page."""
    is_mute = not any(part.label for part in layer.subtree())
    shared = next(outer for outer in layer.ancestors() if outer in {*element.ancestors()})
    in_one_widget = layer.scroller is element.scroller and not shared.scrollable
    if in_one_widget and shared.box.area < screen.box.area / 5:
        return "part"
    if is_mute and layer.scroller is element.scroller and layer.box.area < 4 * element.box.area:
        return "part"
    if is_mute and layer.box.area > screen.box.area / 2 and "Image" not in layer.class_name:
        return "firm" if any(other.label for other in drawn[drawn.index(layer) :]) else None  # a sheet's scrim
    return "firm"


def _is_pinned(other: Element, element: Element) -> bool:
    """A bar that stays put while the element scrolls. A web page lists it in any order, inside what scrolls."""
    scroller, box = element.scroller, other.box
    if not scroller or box.area > scroller.box.area / 3:
        return False
    is_a_bar = box.width > 0.9 * scroller.box.width and (
        box.top <= scroller.box.top or box.bottom >= scroller.box.bottom
    )
    has_content = any(part.label or part.takes_touches for part in other.subtree())
    return has_content and (is_a_bar or scroller not in {*other.ancestors()})


def _is_web_content(element: Element) -> bool:
    return any("WebView" in outer.class_name for outer in element.ancestors())
