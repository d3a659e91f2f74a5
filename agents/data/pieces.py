"""What one look shows of a list: its likely rows, and the texts between them.

A sideways list is turned on its side here, so that everything after this reads downwards.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ...device.screen import Box, Element, Screen
from ...device.screen.scrollers import is_pager, is_sideways
from ..perception.matching import row_of
from ..privacy.task.shapes import kind_of_content

SECTION = 6  # what holds so many rows is none itself
WIDTH_STEP = 16  # pixels by which the widths of like rows may differ


class Leaf(NamedTuple):
    """One text."""

    text: str
    box: Box
    id: str = ""

    def moved(self, down: int) -> "Leaf":
        return self._replace(box=moved(self.box, down))


@dataclass(eq=False)
class Piece:
    """A row, or a part of one at the list's edge. Without a `sort`, it is a text that stands in no row."""

    element: Element
    box: Box
    leaves: list[Leaf]
    sort: tuple[bool, int] | None = None  # whether it takes a tap, and its width
    listed: bool = False  # the tree has it as a list's entry
    checked: bool | None = None
    marks: list[str] = field(default_factory=list)

    @property
    def cells(self) -> list[str]:
        return [line.strip() for leaf in self.leaves for line in leaf.text.splitlines() if line.strip()]


def pieces_of(screen: Screen, within: Element | None, sideways: bool, is_wording: Callable[[str], bool]) -> list[Piece]:
    """`within` is the list, or None for the whole screen. Rows may overlap, since the whole list decides among them."""
    elements = within.subtree()[1:] if within else screen.elements
    strips = [one for one in elements if one.scrollable and not sideways and is_sideways(one) and not is_pager(one)]
    apart = {part for strip in strips for part in strip.subtree()}  # a carousel is a list of its own
    elements = [one for one in elements if one not in apart]
    if within:
        elements += [one for one in screen.elements if one.class_name == "ocr" and within.box.overlap(one.box)]
    inside, entry_of = set(elements), cache(lambda element: _entry_of(element, screen))

    def box(element: Element) -> Box:
        left, top, right, bottom = element.box
        return Box(top, left, bottom, right) if sideways else element.box

    def leaf(element: Element) -> Leaf:
        return Leaf(element.text or element.description, box(element), element.resource_id)

    holders: dict[Element, list[Element]] = {}
    listed, loose = set[Element | None](), []
    for element in (one for one in elements if _is_text(one, entry_of)):
        around = [one for one in (element, *element.ancestors()) if one in inside]
        if not any(one.role == "tab" for one in around):
            listed.add(entry := entry_of(element))
            for holder in around:
                if holder is entry or (holder.clickable and holder.box.height < screen.height * 0.6):
                    holders.setdefault(holder, []).append(element)
            loose.append(element)

    inner = Counter(outer for holder in holders if holder.children for outer in holder.ancestors())
    rows = [
        Piece(
            holder,
            box(holder),
            [*map(leaf, texts)],
            (holder.clickable, round(box(holder).width / WIDTH_STEP)),
            holder in listed,
            next((part.checked for part in holder.subtree() if part.checkable), None),
            [*dict.fromkeys(filter(None, (_mark(part) for part in holder.subtree()[1:] if part not in texts)))],
        )
        for holder, texts in holders.items()
        if holder in listed or not all(is_wording(text.label) for text in texts)
        if inner[holder] < SECTION
    ]
    return rows + [Piece(element, box(element), [leaf(element)]) for element in loose]


def shape_of(texts: Iterable[str]) -> tuple[str, ...]:
    """Like rows have cells of the same kinds."""
    return tuple(map(kind_of_content, texts))


def moved(box: Box, down: int) -> Box:
    return Box(box.left, box.top + down, box.right, box.bottom + down)


def _entry_of(element: Element, screen: Screen) -> Element | None:
    """The list's entry that holds it. That may be itself, where a toolkit merges a row into one element."""
    parent, row = element.parent, row_of(element, screen)
    if not row:
        is_merged = parent and element.description and not element.children and 2 * element.box.width > parent.box.width
        taps = (one for one in (element, *element.ancestors()) if one.clickable and one.parent)
        return element if is_merged else next((one for one in taps if one.parent and one.parent.role == "list"), None)
    parts = [] if row.clickable else [child for child in row.children if 2 * child.box.width > row.box.width]
    shapes = {child: shape_of(part.text for part in child.subtree() if part.text) for child in parts}
    own = next((child for child in parts if element in child.subtree()), None)
    is_in_a_card = own and len(shapes[own]) > 1 and len(set(shapes[own])) > 1
    return own if own and is_in_a_card and [*shapes.values()].count(shapes[own]) > 1 else row


def _is_text(element: Element, entry_of: Callable[[Element], Element | None]) -> bool:
    """A row with no text, such as a photo or one that its toolkit merges, has its descriptions instead."""
    if element.password or not element.box.area:
        return False
    if element.text.strip():
        return element.text != element.hint and not (element.checkable and "Switch" in element.class_name)
    entry = entry_of(element) if element.description else None
    return entry is not None and not any(part.text for part in entry.subtree())


def _mark(element: Element) -> str:
    return element.description or (element.resource_id if not element.children and element.id_is_declared else "")
