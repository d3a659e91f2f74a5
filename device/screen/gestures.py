"""Where a finger goes to scroll or swipe. Paths keep clear of the edges, where Android's own gestures begin."""

from typing import Literal

from .covers import covers_of, largest_free, windows_over
from .elements import Box, Element, Point, Screen
from .scrollers import is_pager, is_sideways, is_wheel

Path = tuple[Point, Point]

DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
OPPOSITE: dict[str, Literal["up", "down", "left", "right"]] = {
    "up": "down",
    "down": "up",
    "left": "right",
    "right": "left",
}
SCROLL_SHARE = 0.45  # under half, so that momentum skips no row
SWIPE_SHARE = 0.7  # far enough to turn a page or dismiss a row
EDGE = 0.08  # of the screen's shorter side
SHORTEST = 0.045  # of that side; a shorter move may count as a tap
LANES = (0.5, 0.3, 0.7, 0.12, 0.88, 0.03, 0.97)
STARTS = sorted((n / 20 for n in range(21)), key=lambda start: abs(start - 0.5))  # within the room that the path leaves


def scroll_path(box: Box, direction: str) -> Path:
    """Towards content hidden in that direction."""
    return _across(box, OPPOSITE[direction], SCROLL_SHARE)


def swipe_path(box: Box, direction: str) -> Path:
    """The finger moves in that direction."""
    return _across(box, direction, SWIPE_SHARE)


def inner_box(screen: Screen) -> Box:
    """The screen without the edges."""
    edge = round(EDGE * min(screen.width, screen.height))
    return Box(edge, edge, screen.width - edge, screen.height - edge)


def free_area(element: Element | None, screen: Screen) -> Box | None:
    """The part of a list, or of the screen, that no bar, keyboard or other window lies over."""
    if not element:
        return largest_free(screen.box, screen.overlays)
    box, covers = element.box, [cover.box for cover in covers_of(element, screen) if cover.kind != "part"]
    bars = [cover for cover in covers if min(cover.width, box.width) > box.width / 2 or cover.height > box.height / 2]
    return largest_free(box, bars)


def free_path(
    element: Element | None, screen: Screen, direction: str, share: float, is_a_swipe: bool = False
) -> Path | None:
    """A move of the finger in that direction, over that share of the element's free area, that only the element gets.

    A touch belongs to whatever it begins on, so the start keeps off covers and off all that a drag would change.
    `is_a_swipe`: it is meant to act on what it touches, and not only to scroll.
    """
    if not (area := free_area(element, screen)):
        return None
    vertical = direction in ("up", "down")
    inner = inner_box(screen)
    if vertical:
        area = area._replace(top=max(area.top, inner.top), bottom=min(area.bottom, inner.bottom))
    else:
        area = area._replace(left=max(area.left, inner.left), right=min(area.right, inner.right))
    extent, shortest = area.height if vertical else area.width, SHORTEST * min(screen.width, screen.height)
    if extent <= shortest:
        return None
    share = min(max(share, shortest / extent), 0.98)
    paths = [_across(area, direction, share, lane, start) for lane in LANES for start in STARTS]
    barred, avoided = _obstacles(element, screen, vertical, is_a_swipe)
    allowed = [path for path in paths if not any(box.contains(path[0]) for box in barred)]
    if not (is_a_swipe or (element and element.scrollable)):  # if nothing scrolls, a move within a control taps it
        controls = [e.box for e in screen.elements if e.clickable and e is not element and e.box.area < area.area / 2]
        allowed = [path for path in allowed if not any(all(map(box.contains, path)) for box in controls)]
    best = (path for path in allowed if not any(box.contains(path[0]) for box in avoided))
    return next(best, allowed[0] if allowed else None)


def _obstacles(
    element: Element | None, screen: Screen, vertical: bool, is_a_swipe: bool
) -> tuple[list[Box], list[Box]]:
    """Where a drag must not begin, and where it had better not."""
    parts = element.subtree()[1:] if element else screen.elements
    box = element.box if element else screen.box
    barred = [part.box for part in parts if part.is_slider or is_wheel(part, screen)]
    barred += [part.box for part in parts if part.role == "switch" and not vertical and part.box.width < box.width / 2]
    if element and is_pager(element) and not is_a_swipe:  # a row that is swiped may be deleted
        lists = [part for part in parts if part.role == "list" and part.parent is not element and not is_sideways(part)]
        lists += [part for part in element.children if part.role == "list" and len(part.children) > 1]
        barred += [row.box for one in lists if "ScrollView" not in one.class_name for row in one.children]
    barred += windows_over(element, screen) if element else screen.overlays
    barred += [cover.box for cover in covers_of(element, screen) if cover.kind == "firm"] if element else []
    small = [part for part in parts if part.box.area < box.area / 2]
    avoided = [part.box for part in small if part.scrollable and is_sideways(part) != vertical]
    avoided += [part.box for part in small if part.role == "field" or "Map" in part.class_name or _is_canvas(part)]
    return barred, avoided


def _is_canvas(element: Element) -> bool:
    return element.class_name.endswith(("SurfaceView", "TextureView"))


def _across(box: Box, direction: str, share: float, lane: float = 0.5, start: float = 0.5) -> Path:
    across, down = DIRECTIONS[direction]
    middle = 0.5 + 0.9 * (start - 0.5) * (1 - share)
    x, y = (lane, middle) if down else (middle, lane)
    x, y = box.left + int(x * box.width), box.top + int(y * box.height)
    dx, dy = round(across * box.width * share / 2), round(down * box.height * share / 2)
    return Point(x - dx, y - dy), Point(x + dx, y + dy)
