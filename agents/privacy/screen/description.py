"""Describes a screen for the planner, from top to bottom: every control with a handle, and lists row by row."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ....device.screen import Element, Screen
from ..task.shapes import kind_of_content
from .handles import Handles
from .outline import Item, outline, place_of
from .phrasing import Phrasing
from .wording import Wording

MAX_BYTES = 3000
MAX_ROWS = 14  # of one list; later ones are listed only if the task is about them
HOME_SCREEN = "The home screen. Its apps are not listed: use open_app."


class Description(NamedTuple):
    text: str
    labels: dict[str, str]  # each that went up as it stands on the screen, and why it could


class Writer:
    def __init__(self, screen: Screen, wording: Wording, phrasing: Phrasing, handles: Handles) -> None:
        self._screen, self._wording, self._phrasing, self._handles = screen, wording, phrasing, handles
        self._items = outline(screen, wording)

    def screen(self, secure: bool) -> Description:
        screen, keys = self._screen, self._wording.keys
        notes = {
            "A secure screen: no picture of it can be taken.": secure,
            "A dialog is up.": screen.dialog,
            "The keyboard is up.": screen.keyboard,
            "Nothing on it can be read.": not self._items,
        }
        package = re.sub(r"[^\w.]", "", screen.package)[:80] or "unknown"
        lines = [" ".join([f"App: {package}.", *(note for note, holds in notes.items() if holds)])]
        if numbers := sorted(int(key.label) for key in keys):
            lines.append(f"Number keys: {numbers[0]} to {numbers[-1]}")
        items = [item for item in self._items if keys.isdisjoint(item.labels.values()) or item.sort == "wheel"]
        room, left_out = MAX_BYTES, 0
        for scroller, group in groupby(items, self._scroller):
            for line in self._list([*group], scroller) if scroller else self._loose([*group]):
                # Lists give way first, so that the controls beneath them are never lost.
                if len(line.encode()) <= room - (MAX_BYTES // 4 if scroller else 0):
                    lines.append(line)
                    room -= len(line.encode()) + 1
                else:
                    left_out += 1
        text = "\n".join([*lines, *([f"({left_out} more lines left out)"] if left_out else [])])
        return Description(text, {label: why for label, why in self._phrasing.reasons.items() if label in text})

    def elements(self, elements: list[Element]) -> str:
        """A few elements, each with its place and as it stands in the screen's description."""

        def line(element: Element) -> str:
            around = {*element.subtree(), *element.ancestors()}
            holders = sorted((one for one in self._items if one.element in around), key=lambda i: i.element != element)
            name = self._entry(holders[0]) if holders else "nothing with a name"
            return f"{name} [{element.role}, {place_of(element, self._screen)}]"

        return " | ".join(map(line, elements))

    def _loose(self, items: list[Item]) -> Iterator[str]:
        return (" | ".join(self._entry(item) for (item,) in line) for line in _lines([[item] for item in items]))

    def _list(self, items: list[Item], scroller: Element) -> Iterator[str]:
        rows = [[*parts] for _, parts in groupby(items, lambda item: self._entry_of(item, scroller))]
        content = [parts for parts in rows if not self._wording.content.isdisjoint(parts[0].labels.values())]
        yield f"List{self._schema(content)}{self._beyond(scroller)}:"
        passed = [parts for parts in content[MAX_ROWS:] if not any(map(self._phrasing.mentions_the_task, parts))]
        heads = {row[0] for row, following in pairwise(rows) if following[0].element.clickable}
        for line in _lines([parts for parts in rows if parts not in passed]):
            if len(line[0]) > 4:  # a section rather than a row
                yield from (f" {words}" for words in self._loose([item for parts in line for item in parts]))
            else:
                yield " " + " | ".join(
                    self._row(parts, scroller, len(line) == 1 and parts[0] in heads) for parts in line
                )
        yield from [f" ({len(passed)} more rows on the screen)"] * bool(passed)

    def _row(self, parts: list[Item], scroller: Element, may_head: bool) -> str:
        first, named = parts[0], next((part for part in parts if part.labels), None)
        title = self._phrasing.target(named, None).say if named else None
        words = " | ".join(self._entry(part, None if part is named else title) for part in parts)
        if sender := self._sender(parts, scroller):
            return f"{sender}: {words}"
        is_heading = len(parts) == 1 and len(first.labels) == 1 and not first.element.clickable and may_head
        return f"{words}:" if is_heading and first.sort in ("text", "row") else words

    def _entry(self, item: Item, row_title: str | None = None) -> str:
        words = self._phrasing.words(item)
        if item.sort == "title":
            return f"Title: {words}"
        is_inert = not item.acts or (item.sort == "row" and not item.element.clickable)
        return words if is_inert else f"{self._handles.of(self._phrasing.target(item, row_title))} {words}"

    def _scroller(self, item: Item) -> Element | None:
        """The outermost list that the item is in. A strip of tabs or icons is none."""
        lists = [
            row.parent for outer in (item.element, *item.element.ancestors()) if (row := self._wording.rows.get(outer))
        ]
        tall = [
            one for one in lists if one and one.box.height > self._screen.height / 8 and "Pager" not in one.class_name
        ]
        return tall[-1] if tall and item.sort != "wheel" else None

    def _entry_of(self, item: Item, scroller: Element) -> Element:
        """The row that the item shares a line with."""
        rows = [outer for outer in (item.element, *item.element.ancestors()) if self._wording.rows.get(outer) is outer]
        wide = [row for row in rows if row.box.width > scroller.box.width / 2]
        return (wide or rows)[0]

    def _schema(self, rows: list[list[Item]]) -> str:
        """How many of the owner's rows are in sight, and the cells that most of them have."""
        shapes = [
            [kind_of_content(label) for part in row for label, e in part.labels.items() if e.text] for row in rows
        ]
        usual = Counter(map(", ".join, shapes)).most_common(1)
        return f" of {len(rows)} × ({usual[0][0].lower()})" if len(rows) > 1 and usual[0][0] else ""

    def _beyond(self, scroller: Element) -> str:
        box, moves = scroller.box, any(outer.scrollable for outer in (scroller, *scroller.ancestors()))
        last = max((part.box.bottom for part in scroller.subtree()[1:] if not part.children), default=0)
        if not moves:
            return ""
        return " (goes on below)" if box.bottom - last < self._screen.height / 20 else " (scrolls)"

    def _sender(self, parts: list[Item], scroller: Element) -> str:
        """In a chat, the owner's messages stand at the right."""
        texts = [e for part in parts for e in part.labels.values() if e in self._wording.messages]
        if not texts:
            return ""
        bubble = max(texts, key=lambda text: text.box.area).box
        lead = (bubble.left - scroller.box.left) - (scroller.box.right - bubble.right)
        return "" if abs(lead) < self._screen.width / 40 else "sent" if lead > 0 else "received"


def _lines(groups: list[list[Item]]) -> list[list[list[Item]]]:
    """What stands side by side shares a line."""
    lines: list[list[list[Item]]] = []
    for group in groups:
        if not (lines and _is_level(lines[-1][0][0].element, group[0].element)):
            lines.append([])
        lines[-1].append(group)
    return lines


def _is_level(one: Element, other: Element) -> bool:
    return one.box.top <= other.box.centre.y <= one.box.bottom or other.box.top <= one.box.centre.y <= other.box.bottom
