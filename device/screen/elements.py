"""What is on a phone's screen, as elements with labels, roles and states."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

Role = Literal["button", "field", "switch", "item", "tab", "text", "image", "list", "group"]


class Point(NamedTuple):
    x: int
    y: int


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, boxes: "Iterable[Box]") -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return Point((self.left + self.right) // 2, (self.top + self.bottom) // 2)

    def contains(self, point: Point) -> bool:
        return self.left <= point.x < self.right and self.top <= point.y < self.bottom

    def overlap(self, other: "Box") -> int:
        """The area that the two share."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return width * height if width > 0 and height > 0 else 0


@dataclass(eq=False)
class Element:
    box: Box
    role: Role
    text: str = ""
    description: str = ""
    hint: str = ""
    resource_id: str = ""  # without the "package:id/" prefix
    id_is_declared: bool = False  # in the app's package; a web page's or a test tag's may be made of content
    hint_is_known: bool = True  # older phones report an empty field's hint only as its text
    class_name: str = ""
    package: str = ""
    clickable: bool = False
    long_clickable: bool = False
    scrollable: bool = False
    checkable: bool = False
    checked: bool = False
    selected: bool = False
    focused: bool = False
    enabled: bool = True
    password: bool = False  # its text is dots, whatever the phone reported
    drawing_order: int = 0  # among its siblings; 0 where the phone does not say
    parent: "Element | None" = field(default=None, repr=False)
    children: "list[Element]" = field(default_factory=list, repr=False)

    @property
    def label(self) -> str:
        return self.text or self.description or self.hint

    def ancestors(self) -> "Iterator[Element]":
        """From its parent outwards."""
        outer = self.parent
        while outer:
            yield outer
            outer = outer.parent

    def subtree(self, as_drawn: bool = False) -> "list[Element]":
        """This element and all inside it, in document order or from back to front."""
        found, waiting = [], [self]
        while waiting:
            found.append(waiting.pop())
            children = found[-1].children
            waiting.extend(reversed(sorted(children, key=lambda child: child.drawing_order) if as_drawn else children))
        return found


@dataclass(eq=False)
class Screen:
    """The windows that a person can act on: no status bar or keyboard, and only the top one under a dialog."""

    elements: list[Element]  # in document order
    width: int
    height: int
    package: str
    dialog: bool = False
    keyboard: Box | None = None

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def fields(self) -> list[Element]:
        return [element for element in self.elements if element.role == "field"]

    @cached_property
    def signature(self) -> int:
        """Equal for two screens that look and behave the same, also in another process."""
        looks = [(*e.box, e.text, e.description, e.checked, e.selected, e.focused) for e in self.elements]
        return zlib.crc32(repr(looks).encode())

    @property
    def focused_field(self) -> Element | None:
        return next((element for element in self.elements if element.role == "field" and element.focused), None)

    @property
    def is_launcher(self) -> bool:
        return bool(re.search(r"launcher|trebuchet|^com\.(miui|sony\w+)\.home$", self.package)) and not self.dialog

    def is_composer(self, field: Element) -> bool:
        """A chat's field is the last thing on the page, or above the keyboard, with a button at its side."""
        floor = self.keyboard.top if self.keyboard else self.height
        buttons = (element.box for element in self.elements if element.clickable and element.role != "field")
        level = (box for box in buttons if field.box.top <= box.centre.y <= field.box.bottom)
        is_last = floor - field.box.bottom < self.height / 8 and not self.dialog
        is_a_strip = field.box.height < self.height / 4
        return is_last and is_a_strip and any(box.left >= field.box.centre.x for box in level)

    def element_at(self, point: Point) -> Element | None:
        """The element that would receive a tap there."""
        under = [element for element in self.elements if element.box.contains(point)]
        clickable = [element for element in under if element.clickable]
        return min(reversed(clickable or under), key=lambda element: element.box.area, default=None)
