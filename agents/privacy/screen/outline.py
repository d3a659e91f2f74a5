"""Groups a screen's elements into the things that a person sees: a title, controls, rows and texts."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from ....device.screen import Element, Screen
from .wording import Wording, tidy

Sort = Literal["title", "text", "row", "button", "tab", "field", "switch", "slider", "wheel"]
_SORT_OF_ROLE: dict[str, Sort] = {"tab": "tab", "field": "field", "switch": "switch", "button": "button"}
_NOISE_IN_IDS = frozenset({"btn", "button", "iv", "tv", "et", "ic", "img", "image", "view", "icon", "action", "layout"})
_ID_WORD = re.compile(r"[A-Z]?[a-z]{2,}")


@dataclass(eq=False)
class Item:
    """One control, row or text: the element that stands for it, and the labelled elements inside it."""

    element: Element
    sort: Sort
    row: Element | None  # the list's entry that it is, or is a part of
    labels: dict[str, Element] = field(default_factory=dict)
    switch: Element | None = None  # what shows whether it is on
    caption: bool = False  # its label stands beside it

    @property
    def acts(self) -> bool:
        return self.sort not in ("title", "text")


def outline(screen: Screen, wording: Wording) -> list[Item]:
    """In the order of reading."""
    by_owner: dict[Element, Item] = {}
    for element in screen.elements:
        label, row = tidy(element.text) or tidy(element.description), wording.rows.get(element)
        is_small = element.box.area and element.box.height < screen.height / 3
        if (
            label
            or element.role in ("field", "switch")
            or (is_small and (element.clickable or _sort(element, None) != "text"))
        ):
            owner = _owner(element, row, screen)
            item = by_owner.setdefault(owner, Item(owner, _sort(owner, row), wording.rows.get(owner)))
            item.switch = item.switch or (element if element.checkable else None)
            repeats = label.casefold() in map(str.casefold, item.labels) and not (element.text and label in item.labels)
            is_state = element.checkable and "Switch" in element.class_name and len(label) <= 3
            if label and not (repeats or is_state or element.role == "field"):
                item.labels[label] = element
    items = list(by_owner.values())
    for before, item in pairwise(items):
        if before.sort == "text" and not item.labels and _is_named_by(item, before.element):
            item.labels, item.caption, before.labels = before.labels, True, {}
    wrappers = {outer for item in items if item.acts for outer in item.element.ancestors()}
    items = [item for item in items if item.labels or (item.acts and item.element not in wrappers)]
    if title := next((item for item in items if item.sort == "text" and _is_title(item, screen)), None):
        title.sort = "title"
    return items


def id_name(element: Element) -> str:
    """A few words from the id that the app's package gives a control, or the icon inside it."""
    ids = (part.resource_id for part in element.subtree()[:4] if part.id_is_declared)
    names = ([w for w in map(str.lower, _ID_WORD.findall(id)) if w not in _NOISE_IN_IDS] for id in ids)
    return next(("_".join(words[-3:]) for words in names if words), "")


def place_of(element: Element, screen: Screen) -> str:
    x, y = element.box.centre
    row = "top" if y < screen.height / 3 else "bottom" if y > screen.height * 2 / 3 else "middle"
    return row + ("-left" if x < screen.width / 3 else "-right" if x > screen.width * 2 / 3 else "")


def _owner(element: Element, row: Element | None, screen: Screen) -> Element:
    """The control or row that this element is a part of."""
    outwards = [element, *element.ancestors()]
    if wheel := next((outer for outer in outwards[:3] if _sort(outer, None) == "wheel"), None):
        return element if element.role == "field" else wheel
    for around in [] if _sort(element, None) in ("field", "slider") else outwards:
        if around.box.height > screen.height / 3:
            break
        acts = around.clickable or around.role in ("tab", "button", "switch")
        part_of_row = (
            row and row.clickable and around.text and around.role != "switch" and "Button" not in around.class_name
        )
        is_brief = around is row and sum(bool(part.label) for part in around.subtree()) <= 4  # or else it is a card
        if (acts and (around is row or not part_of_row)) or is_brief:
            return around
    return element


def _sort(owner: Element, row: Element | None) -> Sort:
    if "SeekBar" in owner.class_name or "Slider" in owner.class_name:
        return "slider"
    if "NumberPicker" in owner.class_name or "Wheel" in owner.class_name:
        return "wheel"
    if owner.role in ("field", "tab", "switch"):
        return _SORT_OF_ROLE[owner.role]
    if row and owner.children and (owner is row or owner.clickable):
        return "row"
    return _SORT_OF_ROLE.get(owner.role, "button" if owner.clickable or owner.selected else "text")


def _is_named_by(control: Item, text: Element) -> bool:
    """A switch takes its name from the text on its line, and a field or a slider also from the text just above it."""
    box = control.element.box
    if control.sort in ("field", "slider"):
        is_nameless = not (control.element.hint or "title" in text.resource_id.lower())
        return is_nameless and box.top - box.height < text.box.centre.y <= box.bottom
    return control.sort == "switch" and box.top <= text.box.centre.y <= box.bottom


def _is_title(item: Item, screen: Screen) -> bool:
    text = item.element.text
    high = screen.dialog or item.element.box.top < screen.height / (10 if item.row else 6)
    return high and any(map(str.isalpha, text)) and not text.endswith(".")
