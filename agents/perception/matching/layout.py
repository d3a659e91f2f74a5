"""Geometry as people speak of it: beside, below, in a corner, the third in a row."""

from collections import defaultdict
from math import hypot
from statistics import median_high

from ....device.screen import Box, Element, Screen
from .candidates import Candidate

# The sides that a vague word may mean, each with a handicap in pixels.
VAGUE_SIDES: dict[str | None, dict[str, int]] = {
    "row": {"left": 0, "right": 0},
    "beside": {"left": 0, "right": 150},
    "before": {"left": 0, "above": 200},
    "after": {"right": 0, "below": 200},
    None: {"left": 0, "right": 0, "above": 0, "below": 0},
}
REGION_POINTS = {"left": (0, None), "right": (1, None), "top": (None, 0), "bottom": (None, 1), "center": (0.5, 0.5)}


def distance(anchor: Box, box: Box, side: str | None) -> float | None:
    """How far the box lies on that side of the anchor, or None if it lies elsewhere. Being out of line counts more."""
    if side not in ("left", "right", "above", "below"):
        gaps = ((distance(anchor, box, way), handicap) for way, handicap in VAGUE_SIDES[side].items())
        return min((gap + handicap for gap, handicap in gaps if gap is not None), default=None)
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
    page = screen.elements[0].box if screen.dialog else screen.box
    x, y = (box.centre.x - page.left) / (page.width or 1), (box.centre.y - page.top) / (page.height or 1)
    wanted = [REGION_POINTS[word] for word in region.split("-")]
    across = max((abs(x - point[0]) for point in wanted if point[0] is not None), default=0)
    down = max((abs(y - point[1]) for point in wanted if point[1] is not None), default=0)
    return hypot(across * (0.7 if len(wanted) > 1 else 1), down)


def rows(nodes: list[Candidate]) -> list[list[Candidate]]:
    """From top to bottom, each from left to right."""
    found: list[list[Candidate]] = []
    for node in sorted(nodes, key=lambda node: node.box.centre.y):
        first = found[-1][0].box if found else None
        if first and node.box.centre.y - first.centre.y < min(first.height, node.box.height) / 2:
            found[-1].append(node)
        else:
            found.append([node])
    return [sorted(row, key=lambda node: node.box.left) for row in found]


def reading_order(nodes: list[Candidate]) -> list[Candidate]:
    return [node for row in rows(nodes) for node in row]


def series(nodes: list[Candidate]) -> list[list[Candidate]]:
    """Groups of look-alikes, such as the rows of a list or the tiles of a grid, the largest by area first."""
    groups: dict[tuple, list[Candidate]] = defaultdict(list)
    for node in nodes:
        element = node.element
        size = element.box.left if node.shape == "text" else round(element.box.width / 16)
        groups[element.class_name, sum(1 for _ in element.ancestors()), element.resource_id or size].append(node)
    alike = [group for group in groups.values() if len(group) > 1 and _are_even(group)]
    return sorted(alike, key=lambda group: -sum(node.box.area for node in group))


def _are_even(group: list[Candidate]) -> bool:
    """The first and last rows of a list are often cut short."""
    usual = median_high(node.box.height for node in group)
    even = sum(0.6 * usual < node.box.height < 1.6 * usual for node in group)
    return bool(group[0].element.resource_id) or even >= max(2, len(group) - 2)


def list_row(element: Element) -> Element | None:
    """The row that holds the element, if it lies in a list or in a stack of like rows."""
    found = None
    for row in (element, *element.ancestors()):
        if row.parent and row.children and row.box.width > 2.5 * row.box.height:
            sizes = [other.box for other in row.parent.children[:40] if other.class_name == row.class_name]
            if sum(box.width == row.box.width and abs(box.height - row.box.height) < 8 for box in sizes) >= 3:
                found = row
    return found


def distinct(nodes: list[Candidate]) -> list[Candidate]:
    """The first of each run of candidates on which a tap does the same."""
    owners, boxes, kept = set(), set(), []
    for node in nodes:
        if node.owner not in owners and node.box not in boxes:
            kept.append(node)
        owners.add(node.owner)
        boxes.add(node.box)
    return kept


def companion(label: Candidate, nodes: list[Candidate], shapes: tuple[str, ...]) -> Candidate | None:
    """The field, switch or icon that a label belongs to, or a field's caption: in its row, or else stacked with it."""
    line = label.box.height
    near = []
    for node in nodes:
        if node.shape not in shapes or node is label:
            continue
        shares_row = label.owner is not label.element and node.box.overlap(label.owner.box) > 0.9 * node.box.area
        beside = distance(label.box, node.box, "row")
        stacked = distance(label.box, node.box, "above" if node.shape in ("icon", "image", "text") else "below")
        if label.box.overlap(node.box) > 0.6 * label.box.area and node.box.height < 6 * line:
            near.append((0, node))
        elif beside is not None and (node.shape in ("field", "switch") or beside < 2 * line):
            near.append((beside / 10, node))
        elif shares_row:
            near.append((150, node))
        elif stacked is not None and stacked < 1.5 * line + 40 and node.shape != "switch":
            near.append((200 + stacked, node))
    return min(near, key=lambda pair: pair[0])[1] if near else None
