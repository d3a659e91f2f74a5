"""The kinds of thing that move under a finger: lists, sideways strips, pagers and wheels."""

import re
from itertools import pairwise

from .elements import Element, Screen

WHEEL_CLASS = re.compile(r"NumberPicker|Wheel|PickerView|LoopView")
LONGEST_CELL = 16  # characters, on a wheel that does not say that it is one


def cells_of(wheel: Element) -> list[Element]:
    """Its labelled parts, from the top."""
    leaves = [part for part in wheel.subtree()[1:] if part.label and not any(e.label for e in part.subtree()[1:])]
    return sorted(leaves, key=lambda cell: cell.box.centre.y)


def is_wheel(element: Element, screen: Screen) -> bool:
    """It says so, or it is a small column of short texts with one in its middle. Scrolling it changes a value."""
    box = element.box
    if box.height > 0.6 * screen.height:
        return False
    if WHEEL_CLASS.search(element.class_name):
        return True
    if not element.scrollable or box.width > 0.55 * screen.width or box.height > 0.45 * screen.height:
        return False
    cells = cells_of(element)
    is_a_column = len(cells) > 1 and all(upper.box.bottom <= lower.box.centre.y for upper, lower in pairwise(cells))
    is_centred = any(abs(cell.box.centre.y - box.centre.y) < cell.box.height / 3 for cell in cells)
    is_plain = all(len(cell.label) <= LONGEST_CELL and not cell.checkable for cell in cells)
    is_the_menu = screen.dialog and box.area > 0.7 * element.window.box.area
    return is_a_column and is_centred and is_plain and not is_the_menu


def is_pager(element: Element) -> bool:
    return "Pager" in element.class_name


def is_sideways(element: Element) -> bool:
    """Whether it scrolls left and right: by its class, or because all its entries stand side by side."""
    if "Horizontal" in element.class_name or is_pager(element):
        return True
    while len(element.children) == 1:
        element = element.children[0]
    boxes = sorted(child.box for child in element.children)
    is_in_line = all(a.right <= b.centre.x and a.top < b.centre.y < a.bottom for a, b in pairwise(boxes))
    return len(boxes) > 1 and is_in_line and max(box.height for box in boxes) > 0.6 * element.box.height
