"""What one look shows of a list: its likely rows, and the texts between them.

A sideways list is turned on its side here, so that everything after this reads downwards.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...device.screen import Box, Element, Screen
from ..perception.matching import row_of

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
    elements = [*within.subtree()[1:], *(e for e in screen.elements if e.class_name == "ocr")] if within else None
    area, inside = within.box if within else screen.box, set(elements or screen.elements)

    def box(element: Element) -> Box:
        left, top, right, bottom = element.box
        return Box(top, left, bottom, right) if sideways else element.box

    holders: dict[Element, list[Element]] = {}
    listed, loose = set[Element](), []
    for element in screen.elements if elements is None else elements:
        if not (_is_text(element, screen) and area.overlap(element.box)):
            continue
        row = row_of(element, screen)
        listed.update([row] if row else [])
        around = [one for one in (element, *element.ancestors()) if one in inside]
        if any(one.role == "tab" for one in around):
            continue
        taps = (one for one in around if one.clickable and one.box.height < screen.height * 0.6)
        rows = [one for one in around if one is row] + [one for one in taps if one is not row]
        for holder in rows:
            holders.setdefault(holder, []).append(element)
        loose.append(element)

    def leaf(element: Element) -> Leaf:
        return Leaf(element.text or element.description, box(element), element.resource_id)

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


def moved(box: Box, down: int) -> Box:
    return Box(box.left, box.top + down, box.right, box.bottom + down)


def _is_text(element: Element, screen: Screen) -> bool:
    """A row with no text, such as a photo or one that its toolkit merges, has its descriptions instead."""
    if element.password or not element.box.area:
        return False
    if element.text.strip():
        return element.text != element.hint and not (element.checkable and "Switch" in element.class_name)
    if not element.description:
        return False
    taps = (
        one for one in (element, *element.ancestors()) if one.clickable and one.parent and one.parent.role == "list"
    )
    row = row_of(element, screen) or next(taps, None)
    return row is not None and not any(part.text for part in row.subtree())


def _mark(element: Element) -> str:
    return element.description or (element.resource_id if not element.children and element.id_is_declared else "")
