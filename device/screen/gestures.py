"""Where a finger goes to scroll or swipe. Paths keep clear of the edges, where Android's own gestures begin."""

from .elements import Box, Point

DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def scroll_path(box: Box, direction: str, share: float = 0.45) -> tuple[Point, Point]:
    """Towards content hidden in that direction; under half the box, so that momentum skips no row."""
    end, start = _across(box, direction, share)
    return start, end


def swipe_path(box: Box, direction: str) -> tuple[Point, Point]:
    """The finger moves in that direction, far enough to turn a page or dismiss a row."""
    return _across(box, direction, 0.7)


def _across(box: Box, direction: str, share: float) -> tuple[Point, Point]:
    across, down = DIRECTIONS[direction]
    dx, dy = round(across * box.width * share / 2), round(down * box.height * share / 2)
    x, y = box.centre
    return Point(x - dx, y - dy), Point(x + dx, y + dy)
