"""The candidates on a screen that a person could point at, each with its shape and its names."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from weakref import WeakKeyDictionary

from ....device.screen import Box, Element, Screen
from .words import Phrase, id_phrase, phrase, quote

Shape = Literal["field", "switch", "tab", "button", "icon", "image", "item", "text", "blank"]

PROMPT = re.compile(r"(?i)^\W*((search|find|enter|type|add|write|ask|say|your)\b|搜索|请?输入|请|查找)|(…|\.\.\.)$")
SEARCH = re.compile(r"(?i)search|query|filter|搜索|查找")
BACKDROP = re.compile(r"(?i)background|divider|shadow|scrim|separator")

_known: "WeakKeyDictionary[Screen, list[Candidate]]" = WeakKeyDictionary()


@dataclass(eq=False)
class Candidate:
    element: Element
    owner: Element  # what receives a tap on it: the row around a title, or the element itself
    shape: Shape
    inert: bool  # the app marks what can be tapped, and this is not marked

    @property
    def box(self) -> Box:
        return self.element.box

    @cached_property
    def names(self) -> list[Phrase]:
        """What it says about itself. What was typed into a field is a value, not a name."""
        element = self.element
        texts = ("" if self.typed else element.text, element.description, element.hint, "password" * element.password)
        return [phrase(text) for text in dict.fromkeys((*texts, _symbol_name(element.text))) if text]

    @cached_property
    def id_words(self) -> Phrase:
        return id_phrase(self.element.resource_id)

    @property
    def typed(self) -> str:
        """A field's text, where the dump shows that it is not the field's hint."""
        element = self.element
        is_known = element.hint or element.password or is_search_field(element)
        return element.text if self.shape == "field" and is_known and not is_empty(element) else ""

    @property
    def is_decoration(self) -> bool:
        """A small part of a much larger control, such as the magnifier in a search bar."""
        return self.owner.box.width > 3 * self.box.width

    @property
    def has_own_purpose(self) -> bool:
        """Whether an icon's name says what it is for, so that it is not for anything else."""
        return self.shape == "icon" and any(term.meanings for name in self.names for term in name.terms)

    @property
    def is_described(self) -> bool:
        """Whether it says in words what it is, so that it is not merely an unlabelled icon."""
        return self.has_own_purpose or any(len(name.words) > 2 for name in self.names)

    @property
    def title(self) -> str:
        """How evidence refers to it."""
        name = self.element.label or self.element.resource_id
        return f"the {self.shape} {quote(name)}" if name else f"the unlabelled {self.shape}"

    def is_one_with(self, other: "Candidate") -> bool:
        """Whether a tap on either does the same: they share a control or a place, or one is the other's caption."""
        if self.owner is other.owner or self.box.overlap(other.box) > 0.8 * max(self.box.area, other.box.area):
            return True
        upper, lower = sorted((self.box, other.box), key=lambda box: box.top)
        is_stacked = lower.top - upper.bottom < lower.height and upper.left < lower.centre.x < upper.right
        is_captioned = bool(self.element.text) != bool(other.element.text)
        return is_stacked and is_captioned and phrase(self.element.label).key == phrase(other.element.label).key


def _symbol_name(text: str) -> str:
    """An icon that is a character is known by its name in Unicode: "←" is a left arrow."""
    symbol = text.strip().rstrip("\ufe0f")
    is_symbol = len(symbol) == 1 and unicodedata.category(symbol) in ("So", "Sm")
    return (
        re.sub(r"wards|-pointing|heavy |black |white | sign| suit", "", unicodedata.name(symbol, "").lower())
        if is_symbol
        else ""
    )


def is_empty(field: Element) -> bool:
    """An empty field reports its hint as its text. Older phones do not say what the hint is."""
    return field.text.strip() in ("", field.hint.strip()) or (not field.hint and bool(PROMPT.search(field.text)))


def is_search_field(element: Element) -> bool:
    about = f"{element.resource_id} {element.hint} {element.description} {element.class_name}"
    return element.role == "field" and bool(SEARCH.search(about))


def candidates_of(screen: Screen) -> list[Candidate]:
    if screen not in _known:
        _known[screen] = _collect(screen)
    return _known[screen]


def _collect(screen: Screen) -> list[Candidate]:
    marks_controls = any(element.clickable for element in screen.elements)
    owners: dict[Element | None, Element | None] = {}
    nodes = []
    for element in screen.elements:
        is_page = element.box.area > 0.45 * screen.width * screen.height
        is_control = element.role in ("field", "switch", "tab", "button") or element.clickable
        owner = owners[element] = element if is_control and not is_page else owners.get(element.parent)
        if min(element.box.width, element.box.height) < screen.width / 120:
            continue
        is_picture = element.role == "image" or not (is_page or element.children)
        is_visible = element.label or (is_picture and not BACKDROP.search(element.resource_id))
        if is_visible or element.role == "field" or owner is element:
            inert = marks_controls and not owner and element.class_name != "ocr"
            nodes.append(Candidate(element, owner or element, _shape(element, screen), inert))
    return nodes


def _shape(element: Element, screen: Screen) -> Shape:
    box = element.box
    if element.role in ("field", "switch", "tab"):
        return element.role
    if any(character.isalnum() for character in element.text):
        return "button" if element.role == "button" or "Button" in element.class_name else "text"
    small = max(box.width, box.height) < min(screen.width, screen.height) / 5.5
    if small and box.width < 3 * box.height:
        return "icon"
    if "Image" in element.class_name:
        return "icon" if element.role == "button" and box.height < screen.height / 10 else "image"
    if element.role in ("item", "button"):
        return element.role
    return "text" if element.label else "blank"
