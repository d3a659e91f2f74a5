"""Groups a screen's elements into the things that a person sees: a title, controls, rows and texts."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ....device.screen import Element, Screen
from ..vault.search import one_line
from .wording import Wording

SECTIONS = ("Page", "Tabs", "Fields", "Switches", "Buttons", "Rows", "Text")
_SECTION_OF_ROLE = {"tab": "Tabs", "field": "Fields", "switch": "Switches", "button": "Buttons", "item": "Buttons"}
_SPOKEN_ROLE = re.compile(r"[,\s]+(?:tab \d+ of \d+|button|heading|header|double.tap to .*)\W*$", re.IGNORECASE)
_STATE = re.compile("on|off|开启?|关闭?", re.IGNORECASE)


@dataclass(eq=False)
class Item:
    """One control, row or text: the element that stands for it, and the labelled elements inside it."""

    element: Element
    section: str
    labels: dict[str, Element] = field(default_factory=dict)
    number: int = 0  # of a row


def outline(screen: Screen, wording: Wording) -> list[Item]:
    rows = wording.rows
    by_owner: dict[Element, Item] = {}
    for element in screen.elements:
        label = tidy(element.text) or tidy(element.description)
        if element.role in ("field", "switch", "button") or re.search(r"\w", label):
            owner = _owner(element, rows.get(element), screen)
            item = by_owner.setdefault(owner, Item(owner, _section(owner, rows.get(owner))))
            repeats = label.casefold() in map(str.casefold, item.labels) or (
                element.checkable and _STATE.fullmatch(label)
            )
            if label and not repeats and element.role != "field":
                item.labels[label] = element
    items = list(by_owner.values())
    for before, item in pairwise(items):
        if before.section == "Text" and not item.labels and _is_named_by(item, before.element, wording):
            item.labels, before.labels = before.labels, {}
    for number, row in enumerate((item for item in items if item.section == "Rows"), 1):
        row.number = number
    items = [item for item in items if item.labels or item.section != "Text"]
    if page := next((item for item in items if item.section == "Text" and _is_title(item.element, screen)), None):
        page.section = "Page"
    return items


def tidy(label: str) -> str:
    """A label without what is there only for screen readers."""
    return _SPOKEN_ROLE.sub("", one_line(label)).strip(" ,|")


def _owner(element: Element, row: Element | None, screen: Screen) -> Element:
    """The control or row that this element is a part of."""
    for around in [] if element.role == "field" else [element, *element.ancestors()]:
        if around.box.height > screen.height / 3:
            break
        acts = around.clickable or around.role in ("tab", "button", "switch")
        part_of_row = row and row.clickable and (around.checkable or around.text)
        if (acts and (around is row or not part_of_row)) or (around is row and _is_brief(around)):
            return around
    return element


def _is_brief(row: Element) -> bool:
    """A card full of details is better told label by label."""
    return sum(bool(element.label) for element in row.subtree()) <= 4


def _section(owner: Element, row: Element | None) -> str:
    if row and (owner.role == "item" or (owner is row and owner.role not in ("field", "tab"))):
        return "Rows"
    return _SECTION_OF_ROLE.get(owner.role, "Buttons" if owner.clickable or owner.selected else "Text")


def _is_named_by(control: Item, text: Element, wording: Wording) -> bool:
    """A switch takes its name from the text on its line, and a field also from the text just above it."""
    box = control.element.box
    if control.section == "Fields":
        return (
            not (control.element.hint or wording.is_prompt(control.element) or "title" in text.resource_id.lower())
            and box.top - box.height < text.box.centre.y <= box.bottom
        )
    return control.section == "Switches" and box.top <= text.box.centre.y <= box.bottom


def _is_title(element: Element, screen: Screen) -> bool:
    high = screen.dialog or element.box.top < screen.height / 5
    return bool(element.text) and high and not element.text.endswith(".")
