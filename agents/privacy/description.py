"""Compresses a screen into about 150 tokens for the planner, with the owner's content as placeholders."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from ...device.screen import Element, Screen
from .tokens import TOKEN
from .vault import Vault
from .vocabulary import is_imperative
from .wording import Wording, id_label, is_launcher, kind_of_content

MAX_BYTES = 600
SECTIONS = ("Page", "Tabs", "Fields", "Switches", "Buttons", "Rows", "Text")
_SECTION_OF_ROLE = {"tab": "Tabs", "field": "Fields", "switch": "Switches", "button": "Buttons", "item": "Buttons"}
_SPOKEN_ROLE = re.compile(r"[,\s]+(?:tab \d+ of \d+|button|heading|header|double.tap to .*)\W*$", re.IGNORECASE)
_WITHHELD = "<TEXT_00>"  # stands in while a line is measured, so that only what is sent gets a placeholder


@dataclass
class Item:
    """One control, row or text: the element that stands for it, and the labelled elements inside it."""

    element: Element
    section: str
    labels: dict[str, Element] = field(default_factory=dict)
    number: int = 0  # of a row


def describe_screen(screen: Screen, vault: Vault, task: str, secure: bool) -> str:
    if is_launcher(screen):
        return "The home screen. Its apps are not listed: use open_app."
    notes = {
        "A secure screen: no picture of it can be taken.": secure,
        "A dialog is up.": screen.dialog,
        "The keyboard is up.": screen.keyboard,
        "It scrolls.": any(element.scrollable for element in screen.elements),
        "Nothing on it can be read.": not any(element.label or element.clickable for element in screen.elements),
    }
    package = re.sub(r"[^\w.]", "", screen.package)[:80] or "unknown"
    head = " ".join([f"App: {package}.", *(note for note, holds in notes.items() if holds)])
    return vault.mask(_Description(screen, vault, task).within(head))


class _Description:
    def __init__(self, screen: Screen, vault: Vault, task: str) -> None:
        self._screen, self._vault, self._wording = screen, vault, Wording(screen, task)
        self._from_task = set(TOKEN.findall(task))

    def within(self, head: str) -> str:
        """Spend the budget on what matters most, then say it in the screen's order."""
        items = self._items()
        room, chosen, said = MAX_BYTES - len(head) - len("\n(999 more not listed)"), [], set()
        drafts = {id(item): self._line(item, draft=True) for item in items}
        items = [item for item in items if drafts[id(item)]]
        left_out = 0
        for item in sorted(items, key=lambda item: self._rank(item, drafts[id(item)])):
            line = drafts[id(item)]
            if line in said and _WITHHELD not in line:
                continue
            opening = 0 if any(other.section == item.section for other in chosen) else len(item.section)
            if (cost := len(line.encode()) + 3 + opening) > room:
                left_out += 1
                continue
            room -= cost
            chosen.append(item)
            said.add(line)
        chosen.sort(key=lambda item: (SECTIONS.index(item.section), items.index(item)))
        lines = [
            f"{section}: {' | '.join(self._line(item) for item in group)}"
            for section, group in groupby(chosen, key=lambda item: item.section)
        ]
        return "\n".join([head, *lines, *([f"({left_out} more not listed)"] if left_out else [])])

    def _items(self) -> list[Item]:
        items: dict[Element, Item] = {}
        for element in self._screen.elements:
            label = _tidy(element.text) or _tidy(element.description)
            if not (label or element.role in ("field", "switch", "button")) or element.box.area <= 0:
                continue
            owner = self._owner(element)
            item = items.setdefault(owner, Item(owner, self._section(owner)))
            if element.checkable and _STATE.fullmatch(label):
                continue
            if label and label.casefold() not in map(str.casefold, item.labels):
                item.labels[label] = element
        ordered = list(items.values())
        self._name_switches(ordered)
        for number, row in enumerate((item for item in ordered if item.section == "Rows"), 1):
            row.number = number
        top = self._screen.height * (1 if self._screen.dialog else 0.2)
        if page := next(
            (i for i in ordered if i.section == "Text" and i.element.text and i.element.box.top < top), None
        ):
            page.section = "Page"
        return [item for item in ordered if item.labels or item.section != "Text"]

    def _owner(self, element: Element) -> Element:
        """The control or row that a person would see this element as part of."""
        if element.role == "field":
            return element
        row = self._wording.rows.get(element)
        for around in [element, *element.ancestors()]:
            small = around.box.height < self._screen.height / 3
            acts = around.clickable or around.role in ("tab", "button", "switch")
            if small and (around is row or (acts and not (around.checkable and row))):
                return (
                    row
                    if row
                    and around.role == "button"
                    and around.text
                    and row.box.height < self._screen.height / 8
                    and row.clickable
                    else around
                )
            if around is row:
                break
        return element

    def _section(self, owner: Element) -> str:
        if owner.role not in ("field", "tab") and self._wording.rows.get(owner) is owner:
            return "Rows"
        return _SECTION_OF_ROLE.get(owner.role, "Buttons" if owner.clickable or owner.selected else "Text")

    def _name_switches(self, items: list[Item]) -> None:
        """A switch without a label takes the text on its line."""
        for switch in (item for item in items if item.section == "Switches" and not item.labels):
            box = switch.element.box
            beside = (i for i in items if i.section == "Text" and box.top <= i.element.box.centre.y <= box.bottom)
            if text := next(beside, None):
                switch.labels, text.labels = text.labels, {}

    def _rank(self, item: Item, line: str) -> tuple[int, bool]:
        """Controls come before content, except for the first rows and whatever the task is about."""
        worded = bool(re.search(r"[^\W\d]{2}", re.sub(r"<\w+>|\(.*?\)|#.*", "", line)))
        if item.section in ("Page", "Fields") or self._from_task.intersection(TOKEN.findall(line)):
            rank = 0
        elif item.section == "Text":
            rank = 4 if worded else 6
        elif item.section == "Rows":
            rank = 2 if item.number <= 3 or (worded and _WITHHELD not in line.split()[1]) else 5
        else:
            rank = 1 if worded else 3 if _WITHHELD not in line else 5
        return rank, len(line) > 40

    def _line(self, item: Item, draft: bool = False) -> str:
        element = item.element
        if item.section == "Fields":
            words = self._field(element, draft)
        else:
            labels = sorted(item.labels.items(), key=lambda labelled: not labelled[1].text)[:2]
            said = [self._label(label, source, draft) for label, source in labels]
            words = ", ".join(said)
            if not said or (item.section == "Buttons" and re.fullmatch(r"<\w+>", words)):
                words = f"{words} #{name}".strip() if (name := id_label(element)) else words
        if not words:
            return ""
        inside = element.subtree() if item.section != "Text" else [element]
        switch = next((part for part in inside if part.checkable), None)
        states = {
            "on" if switch and switch.checked else "off": switch,
            "selected": element.selected,
            "focused": element.focused and element.role == "field",
            "disabled": not element.enabled,
            self._place(element): item.section in ("Text", "Buttons") and words.startswith(("<", "#")),
        }
        state = ", ".join(name for name, holds in states.items() if holds)
        return f"{f'{item.number}. ' if item.number else ''}{words}{f' ({state})' if state else ''}"

    def _field(self, field: Element, draft: bool) -> str:
        empty = not field.text or self._wording.is_prompt(field)
        names = (_tidy(name) for name in (field.hint, field.text if empty else "", field.description))
        name = next((name for name in names if name and self._wording.is_apps(name, field)), None)
        name = name or (f"#{words}" if (words := id_label(field)) else f"at {self._place(field)}")
        if field.password:
            return f"{name} = password"
        return f"{name} = {'empty' if empty else self._withhold(field.text, 'typed in a field', draft)}"

    def _label(self, label: str, element: Element, draft: bool) -> str:
        if self._wording.is_apps(label, element):
            return label
        verb, _, rest = label.partition(" ")
        if (
            rest
            and not element.text
            and element.role == "button"
            and verb.istitle()
            and is_imperative(verb)
            and self._wording.is_apps(verb, element)
        ):
            return f"{verb} {self._withhold(rest, 'not the app’s own wording', draft)}"
        return self._withhold(label, "not the app's own wording", draft)

    def _withhold(self, text: str, reason: str, draft: bool) -> str:
        """A placeholder, and which of the task's values the text contains."""
        found = dict.fromkeys(span.label for span in self._vault.find(text[:500]) if span.label in self._from_task)
        token = _WITHHELD if draft else self._vault.hide(text, kind_of_content(text), reason, "screen")
        inside = [other for other in found if other != token][:2]
        return f"{token}[has {' '.join(inside)}]" if inside else token

    def _place(self, element: Element) -> str:
        x, y = element.box.centre
        row = ("top", "middle", "bottom")[min(2, max(0, 3 * y // max(1, self._screen.height)))]
        narrow = element.box.width < self._screen.width / 3
        return row + ("-left", "", "-right")[min(2, max(0, 3 * x // max(1, self._screen.width))) if narrow else 1]


_STATE = re.compile("on|off|开启?|关闭?", re.IGNORECASE)


def _tidy(label: str) -> str:
    return _SPOKEN_ROLE.sub("", " ".join(re.sub("[\u200b-\u200f\u202a-\u202e]", "", label).split())).strip(" ,|")
