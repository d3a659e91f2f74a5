"""A tree of Android views, and its layout. Views are measured in dp and placed in pixels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..screen import Box, Point

DENSITY = 2
WIDTH, HEIGHT = 360, 800
DECOR = ""  # the kind of a node that is drawn, with all inside it, but left out of dumps

Action = Callable[[], object]
State = dict[str, Any]
# x, y, width, height. A negative x or y counts from the parent's far edge, and None centres.
# A width or height of zero or less stretches to that far from the parent's far edge.
Area = tuple[float | None, float | None, float, float]
FULL: Area = (0, 0, 0, 0)


class Entry(NamedTuple):
    """What a text field edits: `holder[key]`."""

    holder: State
    key: str
    submit: Action | None = None
    password: bool = False
    multiline: bool = False


@dataclass(slots=True)
class Node:
    kind: str
    area: Area = FULL
    children: "list[Node]" = field(default_factory=list)
    flow: Literal["column", "row"] | None = None  # a column stacks its children; a row shares its width among them
    id: str = ""
    text: str = ""
    description: str = ""
    hint: str = ""
    checked: bool | None = None
    selected: bool = False
    enabled: bool = True
    tap: Action | None = None
    hold: Action | None = None
    slide: Callable[[float], object] | None = None  # given how far along the touch was, from 0 to 1
    entry: Entry | None = None
    scrolls: Literal["from_top", "from_end"] | None = None
    shift: tuple[float, float] = (0, 0)
    fill: str = ""
    outline: str = ""
    radius: float = 0
    shadow: bool = False
    icon: str = ""
    colour: str = "text"  # empty where the children draw the text
    size: float = 16  # of the text or the icon
    bold: bool = False
    centred: bool = False
    wraps: bool = False
    inset: float = 0


@dataclass(slots=True)
class Placed:
    node: Node
    box: Box
    visible: Box  # the box less what its ancestors cut off
    clip: Box
    children: "list[Placed]"
    overflow: float  # how far it can scroll

    def walk(self) -> "Iterator[Placed]":
        yield self
        for child in self.children:
            yield from child.walk()

    def at(self, point: Point, wanted: Callable[[Node], object]) -> "Placed | None":
        """The topmost such view under the point."""
        return next((p for p in reversed([*self.walk()]) if wanted(p.node) and p.visible.contains(point)), None)


class Window(NamedTuple):
    package: str
    root: Placed
    focus: str | None = None  # the key of the field being edited
    dims: float = 0  # how much it darkens what lies behind


def stack_height(nodes: list[Node]) -> float:
    return sum((node.area[1] or 0) + node.area[3] for node in nodes)


def place(node: Node, parent: Box, clip: Box, scrolled: Callable[[Node], float] = lambda _: 0) -> Placed:
    x, y, width, height = node.area
    left, right = _span(x, width, parent.left, parent.right, node.shift[0])
    top, bottom = _span(y, height, parent.top, parent.bottom, node.shift[1])
    box = Box(left, top, right, bottom)
    visible = Box(max(left, clip.left), max(top, clip.top), min(right, clip.right), min(bottom, clip.bottom))
    overflow = max(0, stack_height(node.children) - box.height / DENSITY) if node.scrolls else 0
    if node.scrolls:
        offset = min(scrolled(node), overflow)
        top -= round((overflow - offset if node.scrolls == "from_end" else offset) * DENSITY)
    children = []
    for index, child in enumerate(node.children if visible.width > 0 and visible.height > 0 else []):
        slot = box
        if node.flow == "row":
            share = box.width // len(node.children)
            slot = Box(left + index * share, top, left + (index + 1) * share, bottom)
        elif node.flow == "column":
            slot = Box(left, top, right, bottom)
        placed = place(child, slot, visible if node.scrolls else clip, scrolled)
        if node.flow == "column":
            top = placed.box.bottom
        if placed.visible.width > 0 and placed.visible.height > 0:
            children.append(placed)
    return Placed(node, box, visible, clip, children, overflow)


def _span(start: float | None, length: float, low: int, high: int, shift: float) -> tuple[int, int]:
    if start is None:
        spare = high - low - length * DENSITY
        first = low + spare / 2
    else:
        first = (high if start < 0 else low) + start * DENSITY
    last = (first if length > 0 else high) + length * DENSITY
    return round(first + shift * DENSITY), round(last + shift * DENSITY)
