"""What is on a phone's screen, as elements with labels, roles and states."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

Role = Literal["button", "field", "switch", "item", "tab", "text", "image", "list", "group"]
LAUNCHER = re.compile(r"launcher|trebuchet|^com\.(miui|sony\w+)\.home$")
SLIDER_CLASS = re.compile(r"SeekBar|Slider|RatingBar")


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

    def is_level_with(self, other: "Box") -> bool:
        return self.top <= other.centre.y < self.bottom or other.top <= self.centre.y < other.bottom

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

    @property
    def takes_touches(self) -> bool:
        return self.clickable or self.role in ("button", "field") or self.is_slider

    @property
    def is_slider(self) -> bool:
        return bool(SLIDER_CLASS.search(self.class_name))

    @property
    def window(self) -> "Element":
        return [self, *self.ancestors()][-1]

    @property
    def scroller(self) -> "Element | None":
        """The nearest list or page that moves it."""
        return next((outer for outer in self.ancestors() if outer.scrollable), None)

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
    overlays: list[Box] = field(default_factory=list)  # the windows that were left out, but would take a touch

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def fields(self) -> list[Element]:
        return [element for element in self.elements if element.role == "field"]

    @cached_property
    def windows(self) -> list[Element]:
        """From back to front. Text that was read from the picture is in none."""
        return [element for element in self.elements if not element.parent and element.class_name != "ocr"]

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
        return bool(LAUNCHER.search(self.package)) and not self.dialog

    @property
    def is_shade(self) -> bool:
        """The system's bars are no part of a screen, so its own window in front is the notification shade."""
        return "systemui" in self.package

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
        if any(overlay.contains(point) for overlay in self.overlays):
            return None
        windows = [window for window in self.windows if window.box.contains(point)]
        drawn = windows[-1].subtree(as_drawn=True) if windows else []
        under = [element for element in drawn or self.elements if element.box.contains(point)]
        # A layer over most of the screen may let touches through, and has no words that say what they would do.
        controls = [e for e in under if e.clickable and (e.label or e.box.area < self.box.area / 2)]
        if controls or (controls := [element for element in under if element.clickable]):
            return controls[-1]
        under += [element for element in self.elements if element.class_name == "ocr" and element.box.contains(point)]
        return min(reversed(under), key=lambda element: element.box.area, default=None)

    def counterpart(self, element: Element, earlier: "Screen") -> Element | None:
        """The element of this screen that is that one of an earlier screen, though it has moved or its text changed."""

        def alike(screen: Screen) -> list[Element]:
            kind = element.class_name, element.resource_id, element.hint
            return [one for one in screen.elements if (one.class_name, one.resource_id, one.hint) == kind]

        old, new = alike(earlier), alike(self)
        if len(old) == len(new) and element in old:
            return new[old.index(element)]
        named = [one for one in new if element.description and one.description == element.description]
        there = {one: one.box.overlap(element.box) / max(one.box.area, element.box.area, 1) for one in new}
        nearest = max(there, key=there.__getitem__, default=None)
        return named[0] if len(named) == 1 else nearest if nearest and there[nearest] > 0.3 else None
