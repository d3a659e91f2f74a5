"""A tree of Android views, and its layout. Views are measured in dp and placed in pixels."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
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
    format: Callable[[str], str] = str  # applied after each edit
    length: int | None = None  # it takes no more, and passes the focus on when it is full


class Slide(NamedTuple):
    """A slider's position and what moves it, as a share of its track."""

    share: float
    move: Callable[[float], object]


class Adapter(NamedTuple):
    """The rows of a long list. As in a RecyclerView, only those in sight are built."""

    edges: Sequence[float]  # where each row starts, and then where the last one ends
    bind: "Callable[[int], Node]"
    sticky: Sequence[int] = ()  # the headings, which stay at the top until the next one pushes them out

    def rows(self, offset: float, height: float) -> "list[Node]":
        first = max(0, bisect_right(self.edges, offset) - 1)
        end = min(len(self.edges) - 1, bisect_left(self.edges, offset + height))
        tops = {index: self.edges[index] - offset for index in range(first, end)}
        if passed := bisect_right(self.sticky, first):
            stuck, *following = self.sticky[passed - 1 : passed + 1]
            if self.edges[stuck] < offset:
                size = self.edges[stuck + 1] - self.edges[stuck]
                tops.pop(stuck, None)  # it comes last, above the rows
                tops[stuck] = min([0, *(self.edges[index] - offset - size for index in following)])
        rows = []
        for index, top in tops.items():
            rows.append(row := self.bind(index))
            row.shift = (row.shift[0], row.shift[1] + top)
        return sorted(rows, key=lambda row: row.shadow)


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
    double_tap: Action | None = None
    drag: Callable[[float, bool], object] | None = None  # after a hold: the dp moved down, and whether it was dropped
    swipes: Mapping[str, Action] | None = None  # by where the finger goes: up, down, left or right
    slide: Slide | None = None
    opaque: bool = False  # it keeps touches from what lies beneath, even if it does nothing with them
    adapter: Adapter | None = None
    end_padding: float = 0  # room after a list's last row
    refresh: Action | None = None  # when a list is pulled down beyond its start
    fits_system_windows: bool = False  # of a page: it always keeps clear of the navigation bar and the keyboard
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

    def touched(self, point: Point) -> "list[Placed]":
        """The topmost view that takes a touch there, and then its ancestors."""
        if not self.visible.contains(point):
            return []
        for child in reversed(self.children):
            if views := child.touched(point):
                return [*views, self]
        node = self.node
        acts = node.tap or node.hold or node.double_tap or node.drag or node.swipes or node.slide or node.entry
        return [self] if acts or node.scrolls or node.opaque else []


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
    length = node.adapter.edges[-1] if node.adapter else stack_height(node.children)
    overflow = max(0, length + node.end_padding - box.height / DENSITY) if node.scrolls else 0
    offset = round(min(max(scrolled(node), 0), overflow) * DENSITY) / DENSITY
    inside = node.adapter.rows(offset, box.height / DENSITY) if node.adapter else node.children
    top -= round((overflow - offset if node.scrolls == "from_end" else offset) * DENSITY)
    children = []
    for index, child in enumerate(inside if visible.width > 0 and visible.height > 0 else []):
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
