"""Compresses a screen into about 150 tokens for the planner, with the owner's content as placeholders."""

import re
from itertools import groupby

from ....device.screen import Element, Screen
from ..vault import Vault
from ..vault.placeholders import PLACEHOLDER, kind_of
from ..vocabulary import is_imperative, words_of
from .outline import SECTIONS, Item, outline, tidy
from .wording import Wording, id_label, is_launcher, kind_of_content, subject_of

MAX_BYTES = 600
MAX_ITEMS = 200
_LIKE_A_PASSWORD = re.compile(r"(?=.*[A-Za-z]{2})(?=.*[\d!#%&*])(?!.*\.[a-z]{2,4}$)[!-~]{6,}")
_NO_QUOTES = str.maketrans("", "", '"“”「」『』《》')
_DRAFT = "<PHONE_00>"  # stands in while a line is measured, so that only what is sent gets a placeholder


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
    return vault.mask(_Writer(screen, vault, task, secure).write(head))


def describe_elements(screen: Screen, elements: list[Element], vault: Vault, task: str) -> str:
    """A few elements, each with its place and as it stands in the screen's description."""
    return vault.mask(_Writer(screen, vault, task, secure=False).write_elements(elements))


class _Writer:
    def __init__(self, screen: Screen, vault: Vault, task: str, secure: bool) -> None:
        self._secure = secure
        self._screen, self._vault, self._wording = screen, vault, Wording(screen, task)
        self._from_task = set(PLACEHOLDER.findall(task))

    def write(self, head: str) -> str:
        keys = self._wording.keys
        if numbers := sorted(int(key.label) for key in keys):
            head += f"\nNumber keys: {numbers[0]} to {numbers[-1]}"
        items = [item for item in outline(self._screen, self._wording) if keys.isdisjoint(item.labels.values())]
        chosen, left_out = self._choose(items, MAX_BYTES - len(head) - len("\n(999 more not listed)"))
        chosen.sort(key=lambda item: (SECTIONS.index(item.section), items.index(item)))
        sections = groupby(chosen, key=lambda item: item.section)
        lines = [f"{section}: {' | '.join(map(self._line, group))}" for section, group in sections]
        return "\n".join([head, *lines, *([f"({left_out} more not listed)"] if left_out else [])])

    def write_elements(self, elements: list[Element]) -> str:
        items = outline(self._screen, self._wording)

        def line(element: Element) -> str:
            around = {*element.subtree(), *element.ancestors()}
            holders = sorted(
                (item for item in items if item.element in around), key=lambda item: item.element != element
            )
            name = (
                self._line(holders[0])
                if holders
                else self._withhold(element.label, draft=False)
                if element.label
                else ""
            )
            return f"{name or '#' + id_label(element)} [{element.role}, {self._place(element)}]"

        return " | ".join(map(line, elements))

    def _choose(self, items: list[Item], room: int) -> tuple[list[Item], int]:
        """Spend the bytes on what matters most, and count what does not fit."""
        likely = sorted(items, key=lambda item: item.section in ("Rows", "Text"))[:MAX_ITEMS]
        drafts = {item: line for item in likely if (line := self._line(item, draft=True))}
        chosen: list[Item] = []
        left_out = len(items) - len(likely)
        for item, line in sorted(drafts.items(), key=lambda drafted: (self._rank(*drafted), len(drafted[1]) // 24)):
            alike = [drafts[other] for other in chosen if other.section == item.section]
            cost = len(line.encode()) + len(" | " if alike else f"\n{item.section}: ")
            cost += 18 * line.count(_DRAFT)  # a placeholder takes as many tokens as 28 letters do
            if line in alike and _DRAFT not in line:
                continue
            if cost <= room:
                chosen.append(item)
                room -= cost
            else:
                left_out += 1
        return chosen, left_out

    def _rank(self, item: Item, line: str) -> int:
        """Controls come before content, except for the first rows and whatever the task is about."""
        worded = not re.match(r"(?:\d+\. )?[<#]", line)
        if not item.element.enabled and not worded:
            return 6
        if item.section in ("Page", "Fields") or self._from_task.intersection(PLACEHOLDER.findall(line)):
            return 0
        if item.section == "Text":
            return 4 if worded else 6
        if item.section == "Rows":
            return 1 if worded else 2 if item.number <= 3 else 5
        return 1 if worded else 5 if item.element in self._wording.rows else 3

    def _line(self, item: Item, draft: bool = False) -> str:
        element = item.element
        words = self._field(item, draft) if item.section == "Fields" else self._labels(item, draft)
        if not words:
            return ""
        inside = [] if item.section in ("Page", "Text") else element.subtree()
        switch = next((part for part in inside if part.checkable), None)
        states = {
            "on" if switch and switch.checked else "off": switch,
            "selected": element.selected,
            "focused": element.focused and element.role == "field",
            "disabled": not element.enabled,
            self._place(element): item.section not in ("Page", "Rows", "Tabs") and words.startswith(("<", "#")),
        }
        state = ", ".join(name for name, holds in states.items() if holds)
        return (f"{item.number}. " if item.number else "") + words + (f" ({state})" if state else "")

    def _labels(self, item: Item, draft: bool) -> str:
        """The first label, and the second unless it is the app's small print."""
        labels = sorted(item.labels.items(), key=lambda labelled: not labelled[1].text)[:2]
        if len(labels) == 2 and len(labels[1][0]) > 16 and self._wording.is_apps(*labels[0]):
            labels.pop()
        words = ", ".join(self._label(label, element, draft) for label, element in labels)
        if item.section in ("Buttons", "Switches") and re.fullmatch(r"(<\w+>)?", words) and id_label(item.element):
            return f"{words} #{id_label(item.element)}".strip()
        return words

    def _field(self, item: Item, draft: bool) -> str:
        field = item.element
        empty = not field.text or self._wording.is_prompt(field)
        own = [tidy(name) for name in (field.hint, field.text if empty else "", field.description) if name]
        names = [(name, field) for name in own if empty or name != field.text] + [*item.labels.items()]
        name = next((name for name, element in names if self._wording.is_apps(name, element)), None)
        content = "password" if field.password else "empty" if empty else self._withhold(field.text, draft)
        return f"{name or '#' + (id_label(field) or 'field')} = {content}"

    def _label(self, label: str, element: Element, draft: bool) -> str:
        if self._wording.is_apps(label, element):
            return label
        if self._screen.dialog and (subject := subject_of(label)):
            before, after = label[: subject[0]], label[subject[1] :]
            if self._wording.is_apps((before + after).translate(_NO_QUOTES), element):
                return before + self._withhold(label[slice(*subject)], draft) + after
        verb, _, rest = label.partition(" ")
        icon = element.role == "button" and not element.text and element not in self._wording.rows
        if icon and rest and is_imperative(verb) and self._wording.is_apps(verb, element):
            return f"{verb} {self._withhold(rest, draft)}"  # "Call Alice"
        return self._withhold(label, draft)

    def _withhold(self, text: str, draft: bool) -> str:
        """A placeholder, and which of the task's values the text contains."""
        token = _DRAFT if draft else self._hide(text)
        found = self._vault.find(text[:500]) if self._from_task else []
        whole = (label for start, end, label in found if label in self._from_task and self._is(label, text[start:end]))
        inside = [other for other in dict.fromkeys(whole) if other != token][:2]
        return f"{token}[has {' '.join(inside)}]" if inside else token

    def _is(self, token: str, words: str) -> bool:
        """Someone who only shares a first name with the task's person is someone else."""
        return kind_of(token) != "PERSON" or words_of(words) == words_of(self._vault.fill(token))

    def _hide(self, text: str) -> str:
        if self._secure and _LIKE_A_PASSWORD.fullmatch(text):
            return self._vault.hide(text, "SECRET", "may be a password, on a secure screen", "screen")
        return self._vault.hide(text, kind_of_content(text), "not the app's own wording", "screen")

    def _place(self, element: Element) -> str:
        (x, y), screen = element.box.centre, self._screen
        row = "top" if y < screen.height / 3 else "bottom" if y > screen.height * 2 / 3 else "middle"
        return row + ("-left" if x < screen.width / 3 else "-right" if x > screen.width * 2 / 3 else "")
