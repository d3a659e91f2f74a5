"""Geometry as people speak of it: beside, below, in a corner, the third in a row."""

from collections import defaultdict
from math import hypot

from ...device.screen import Box, Screen
from .things import Thing

REGION_POINTS = {"left": (0, None), "right": (1, None), "top": (None, 0), "bottom": (None, 1), "center": (0.5, 0.5)}


def distance(anchor: Box, box: Box, side: str | None) -> float | None:
    """How far the box lies on that side of the anchor, or None if it lies elsewhere. Being out of line counts more."""
    if side is None:
        return min((d for s in ("row", "above", "below") if (d := distance(anchor, box, s)) is not None), default=None)
    if side == "row":
        return min((d for s in ("left", "right") if (d := distance(anchor, box, s)) is not None), default=None)
    if side in ("above", "below"):
        anchor, box = _transposed(anchor), _transposed(box)
    inside = box.overlap(anchor) > 0.9 * box.area
    ahead = side in ("right", "below")
    if inside:  # an icon at the end of a wide field or label
        beyond = (box.centre.x - anchor.centre.x) * (1 if ahead else -1) > anchor.width / 4
        return 0.0 if beyond and side in ("left", "right") else None
    if not (box.centre.x > anchor.right if ahead else box.centre.x < anchor.left):
        nearly = box.left > anchor.centre.x if ahead else box.right < anchor.centre.x
        if not nearly:
            return None
    gap = max(box.left - anchor.right if ahead else anchor.left - box.right, 0)
    apart = max(box.top - anchor.bottom, anchor.top - box.bottom)
    off_centre = abs(box.centre.y - anchor.centre.y)
    if side in ("left", "right"):
        return gap + off_centre if apart < 0 else None
    return gap + 0.1 * off_centre + (60 + 1.5 * apart if apart >= 0 else 0)


def _transposed(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def remoteness(box: Box, region: str, screen: Screen) -> float:
    """From 0, at that edge or corner of the page, to about 1 at the opposite one."""
    page = screen.elements[0].box if screen.dialog else Box(0, 0, screen.width, screen.height)
    x, y = (box.centre.x - page.left) / (page.width or 1), (box.centre.y - page.top) / (page.height or 1)
    wanted = [REGION_POINTS[word] for word in region.split("-")]
    across = max((abs(x - point[0]) for point in wanted if point[0] is not None), default=0)
    down = max((abs(y - point[1]) for point in wanted if point[1] is not None), default=0)
    return hypot(across * (0.7 if len(wanted) > 1 else 1), down)


def rows(things: list[Thing]) -> list[list[Thing]]:
    """From top to bottom, each from left to right."""
    found: list[list[Thing]] = []
    for thing in sorted(things, key=lambda thing: thing.box.centre.y):
        first = found[-1][0].box if found else None
        if first and thing.box.centre.y - first.centre.y < min(first.height, thing.box.height) / 2:
            found[-1].append(thing)
        else:
            found.append([thing])
    return [sorted(row, key=lambda thing: thing.box.left) for row in found]


def reading_order(things: list[Thing]) -> list[Thing]:
    return [thing for row in rows(things) for thing in row]


def series(things: list[Thing]) -> list[list[Thing]]:
    """Groups of look-alikes, such as the rows of a list or the tiles of a grid."""
    groups: dict[tuple, list[Thing]] = defaultdict(list)
    for thing in things:
        element = thing.element
        depth = sum(1 for _ in element.ancestors())
        size = element.box.left if thing.shape == "text" else round(element.box.width / 16)
        groups[element.class_name, depth, size].append(thing)
    return [group for group in groups.values() if len(group) > 1]


def distinct(things: list[Thing]) -> list[Thing]:
    """The first of each run of things on which a tap does the same."""
    owners, boxes, kept = set(), set(), []
    for thing in things:
        if thing.owner not in owners and thing.box not in boxes:
            kept.append(thing)
        owners.add(thing.owner)
        boxes.add(thing.box)
    return kept


def companion(label: Thing, things: list[Thing], shapes: tuple[str, ...]) -> Thing | None:
    """The field, switch or icon that a label belongs to: in its row, or else directly below or above it."""
    line = label.box.height
    near = []
    for thing in things:
        if thing.shape not in shapes or thing is label:
            continue
        shares_row = label.owner is not label.element and thing.box.overlap(label.owner.box) > 0.9 * thing.box.area
        beside = distance(label.box, thing.box, "row")
        stacked = distance(label.box, thing.box, "below" if thing.shape == "field" else "above")
        if label.box.overlap(thing.box) > 0.6 * label.box.area and thing.box.height < 6 * line:
            near.append((0, thing))
        elif beside is not None and (thing.shape in ("field", "switch") or beside < 2 * line):
            near.append((beside / 10, thing))
        elif shares_row:
            near.append((150, thing))
        elif stacked is not None and stacked < 1.5 * line + 40 and thing.shape != "switch":
            near.append((200 + stacked, thing))
    return min(near, key=lambda pair: pair[0])[1] if near else None
