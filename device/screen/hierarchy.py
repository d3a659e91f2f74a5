"""Reads a uiautomator hierarchy dump into a Screen."""

import re
from xml.etree.ElementTree import ParseError, XMLParser

from ..errors import UserError
from .elements import Box, Element, Role, Screen
from .windows import arrange

MAX_BYTES = 20_000_000
MAX_NODES = 20_000
MAX_DEPTH = 250

BOUNDS = re.compile(r"\[(-?\d{1,9}),(-?\d{1,9})\]\[(-?\d{1,9}),(-?\d{1,9})\]")
ICON_GLYPH = re.compile("[\ue000-\uf8ff]")  # a private-use character, which only the app's own font can draw
FIELD_CLASS = re.compile(r"EditText|AutoComplete")
SWITCH_CLASS = re.compile(r"Switch(Compat|Material)?$|Check[Bb]ox|RadioButton|ToggleButton")
LIST_CLASS = re.compile(r"RecyclerView|ListView|GridView")
TAB_BAR = re.compile(r"(?i)tab_?(layout|widget|bar|strip)|bottom_?nav|navigation_?(bar|rail)_?view|\btabs$")
TAB = re.compile(r"\$Tab(View)?$|\bTab,? \d+ of \d+")


class DumpError(UserError):
    """A dump that is malformed, or beyond the limits."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The screen dump {cause}. Take it again with uiautomator, or from a simpler screen.")


def parse_screen(xml: bytes, display: int = 0) -> Screen:
    """What a person sees on one display. A dump with no windows gives a screen with no elements."""
    if len(xml) > MAX_BYTES:
        raise DumpError(f"is over the limit of {MAX_BYTES // 1_000_000} MB")
    reader = _Reader(display)
    parser = XMLParser(target=reader)
    try:
        parser.feed(xml.lstrip())
        parser.close()
    except (ParseError, ValueError, LookupError) as error:
        if not reader.finished:  # `uiautomator dump` prints a line of its own after the hierarchy
            raise DumpError(f"is not well-formed XML ({error})") from None
    for window in reader.windows:
        for element in window.subtree():
            element.role = _role(element)
    return arrange(reader.windows)


class _Reader:
    """Builds elements while the parser reads, so that a dump beyond the limits is refused at once."""

    def __init__(self, display: int) -> None:
        self.display = str(display)
        self.windows: list[Element] = []
        self.open: list[Element | None] = []  # None for the root and for whatever is out of sight
        self.count = 0
        self.finished = False

    def doctype(self, *_: str) -> None:
        raise DumpError("declares a document type, which no phone writes")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.open:
            if tag.lower() != "hierarchy":
                raise DumpError("does not begin with a <hierarchy> element")
            self.open.append(None)
            return
        self.count += 1
        if self.count > MAX_NODES:
            raise DumpError(f"has more than {MAX_NODES:,} nodes")
        if len(self.open) > MAX_DEPTH:
            raise DumpError(f"is nested more than {MAX_DEPTH} deep")
        parent = self.open[-1]
        in_sight = parent is not None if len(self.open) > 1 else attributes.get("display-id", "0") == self.display
        element = _element(attributes, parent) if in_sight and attributes.get("visible-to-user") != "false" else None
        if element:
            (parent.children if parent else self.windows).append(element)
        self.open.append(element)

    def end(self, _: str) -> None:
        self.open.pop()
        self.finished = not self.open


def _element(attributes: dict[str, str], parent: Element | None) -> Element:
    def flag(name: str) -> bool:
        return attributes.get(name) == "true"

    text, hint, description = (attributes.get(name, "") for name in ("text", "hint", "content-desc"))
    text = "" if ICON_GLYPH.fullmatch(text) else text
    if flag("password") and text and text != hint:
        description = "" if description == text else description
        text = "•" * len(text)
    bounds = BOUNDS.fullmatch(attributes.get("bounds", ""))
    left, top, right, bottom = (max(0, int(edge)) for edge in bounds.groups()) if bounds else (0, 0, 0, 0)
    order = attributes.get("drawing-order", "")
    return Element(
        Box(left, top, max(left, right), max(top, bottom)),
        "group",
        text=text,
        description=description,
        hint=hint,
        resource_id=attributes.get("resource-id", "").rpartition("/")[2],
        id_is_declared=":id/" in attributes.get("resource-id", ""),
        hint_is_known="hint" in attributes,
        class_name=attributes.get("class", ""),
        package=attributes.get("package", ""),
        clickable=flag("clickable"),
        long_clickable=flag("long-clickable"),
        scrollable=flag("scrollable"),
        checkable=flag("checkable"),
        checked=flag("checked"),
        selected=flag("selected"),
        focused=flag("focused"),
        enabled=attributes.get("enabled") != "false",
        password=flag("password"),
        drawing_order=int(order) if order.isdecimal() else 0,
        parent=parent,
    )


def _role(element: Element) -> Role:
    """Parents get their roles first."""
    name, parent = element.class_name, element.parent
    if FIELD_CLASS.search(name) or element.password:
        return "field"
    if element.checkable or SWITCH_CLASS.search(name):
        return "switch"
    if element.scrollable or LIST_CLASS.search(name):
        return "list"
    if TAB.search(name) or TAB.search(element.description) or _in_tab_bar(element):
        return "tab"
    if "Button" in name:
        return "button"
    if element.clickable:
        return "item" if element.children or (parent and parent.role == "list") else "button"
    return "image" if "Image" in name else "text" if element.text else "group"


def _in_tab_bar(element: Element) -> bool:
    """In a bar that says it holds tabs, or in a short row of equals of which one is selected."""
    parent = element.parent
    if not (parent and (element.clickable or element.selected)) or parent.role == "tab" or parent.selected:
        return False
    if any(TAB_BAR.search(bar.class_name) or TAB_BAR.search(bar.resource_id) for bar in (parent, parent.parent) if bar):
        return True
    row = parent.children
    is_row = 2 <= len(row) <= 8 and len({(tab.box.top, tab.box.bottom, tab.class_name) for tab in row}) == 1
    return is_row and sum(tab.selected for tab in row) == 1
