"""Tells an app's own wording from its owner's content: by the app's package, or else cautiously by the model."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from ....device.packages import AppStrings
from ....device.screen import Element, Screen
from ..task.shapes import FIGURE, kind_of_content
from ..vault.search import digits, one_line
from .lists import Table, correspondence, is_control, is_tappable, rows_of, tables_of

LONGEST = 160  # bytes of a label that the model may let through
MOST_JUDGED = 120  # labels of one screen, from its two ends; no description has room for more
CAPTION_WORDS = 3  # a longer text on no control may be a message to the owner, in just an app's words
# The likelihood of content below which the model lets a label through.
IN_A_MENU, ON_A_CONTROL, ELSEWHERE, CERTAIN = 0.25, 0.08, 0.015, 0.01
NOT_PACKAGED = 0.5  # the least likelihood of content, for a row that a readable package does not have
CONTENT_SHARE = 1 / 3  # of a list's titles
FOREIGN_TOOLKITS = ("WebView", "Flutter")
BY_MODEL = "judged to be an app's wording by the model on this computer"
_SPOKEN_ROLE = re.compile(r"[,\s]+(?:tab \d+ of \d+|button|heading|header|double.tap to .*)\W*$", re.IGNORECASE)

Odds = Callable[[Iterable[str]], Mapping[str, float]]  # for each label, how likely it is to be content


class Vouched(NamedTuple):
    why: str
    slots: tuple[tuple[int, int], ...] = ()  # the parts that are the owner's all the same


class Wording:
    def __init__(self, screen: Screen, strings: AppStrings | None, odds: Odds, task: str = "") -> None:
        """`task` is the task as the cloud saw it. A label that only repeats it tells nothing new."""
        self._screen, self._strings, self._task = screen, strings, f" {_squeezed(task)} "
        self.rows = rows_of(screen)
        texts = (text for e in screen.elements for text in (e.text, e.description, e.hint) if not e.password)
        labels = dict.fromkeys(map(tidy, texts))
        self._packaged = {label: found for label in labels if label and (found := self._in_package(label))}
        self._odds = dict.fromkeys(labels, 1.0)
        self._odds |= {label: _share_in_slots(label, found) for label, found in self._packaged.items()}
        unknown = [label for label in labels if label not in self._packaged and may_be_wording(label)]
        self._odds |= odds(unknown[: 2 * MOST_JUDGED // 3] + unknown[-MOST_JUDGED // 3 :])
        numbers = {e: int(e.label) for e in screen.elements if e.label.isdecimal() and len(e.label) < 3}
        numbers = {element: number for element, number in numbers.items() if element.role != "field"}
        self.keys = _counting(numbers, 8) | _counting(numbers, 8, step=5)  # of a keypad, a dial or a month
        self._ordinals = self.keys | _counting(numbers, 3)
        self._letters = correspondence(screen)
        self.messages = self._letters & self.rows.keys() if screen.fields else set()
        self.content = self._letters & self.rows.keys()  # the owner's, even where it equals a string of the app's
        self._menus: dict[Element, Table] = {}
        self._titles: set[Element] = set()
        for table in tables_of(self.rows):
            self._place(table)

    def vouch(self, label: str, element: Element) -> Vouched | None:
        """Why this label of the element may go up, if it may."""
        if len(label) > 1 and f" {_squeezed(label)} " in self._task and any(map(str.isalpha, label)):
            return Vouched("repeats the task")
        if element in self._ordinals:
            return Vouched("one of a run of numbers")
        if len(label) == 1 and not label.isalnum() and label.isascii():
            return Vouched("a sign")
        if label in self._packaged or element in self.content:
            return self.packaged(label, element)
        return Vouched(BY_MODEL) if self._odds.get(label, 1) < self._limit(element) else None

    def packaged(self, label: str, element: Element) -> Vouched | None:
        """The same, by the app's package alone."""
        found = self._packaged.get(label)
        counts = found and found.slots and all(FIGURE.fullmatch(label[start:end]) for start, end in found.slots)
        is_a_notice = element in self._letters and abs(2 * element.box.centre.x - self._screen.width) < 8
        is_a_notice = is_a_notice and element.box.left > self._screen.width / 10  # a message stands at a side
        is_a_remark = is_a_notice or (counts and element not in self._titles and element not in self._letters)
        return found if is_a_remark or element not in self.content else None

    def is_prompt(self, field: Element) -> bool:
        """Whether a field's text is only its hint, which Android reports as text while the field is empty."""
        if field.hint or field.hint_is_known:
            return field.text == field.hint
        label = tidy(field.text)
        if label in self._packaged or self._odds.get(label, 1) >= CERTAIN:
            return label in self._packaged and not self._packaged[label].slots
        # A word or two that pass for wording may well have been typed, unless they only say what the field is for.
        is_named = label.split()[-1].lower() in field.resource_id.lower() and len(label.split()) == 1
        return is_named or field.password or (len(label.encode()) > 16 and not field.focused)

    def _in_package(self, label: str) -> Vouched | None:
        if not self._strings:
            return None
        if found := self._strings.match(label):
            return Vouched(f"{found.name} in the {'system' if found.system else 'app'}'s package", found.slots)
        # Some apps join figures and their units in code.
        figures, around = [*FIGURE.finditer(label)], [part.strip() for part in FIGURE.split(label) if part.strip()]
        if 0 < len(figures) < 3 and around and all((one := self._strings.match(p)) and not one.slots for p in around):
            return Vouched("strings of the app's package around a figure", tuple(one.span() for one in figures))
        return None

    def _place(self, table: Table) -> None:
        """In a list of notes, the one called "Settings" is a note too."""

        def foreign(column: list[Element]) -> float:
            odds = {cell: self._odds[tidy(cell.text or cell.description)] for cell in column}
            lacking = (cell for cell in column if tidy(cell.label) not in self._packaged and self._is_explained(cell))
            odds |= {cell: max(odds[cell], NOT_PACKAGED) for cell in lacking if odds[cell] >= ELSEWHERE}
            return fmean([*odds.values()] or [0])

        self._titles.update(table.titles)
        has_details = sum(foreign(column) > 0.5 for column in table.columns) > 1
        named = {label for title in table.titles if (label := tidy(title.label)) in self._packaged}
        is_a_form = len(named) >= max(5, 0.8 * len(table.titles))
        is_stamped = table.is_dated or (has_details and self._is_stamped(table))
        if foreign(table.titles) < CONTENT_SHARE and (is_a_form or not is_stamped):
            self._menus |= {cell: table for column in table.columns for cell in column}
            return
        for column in table.columns:
            is_titles = column[0] in table.titles
            if is_titles or not (all(map(is_control, column)) or (len(column) > 1 and foreign(column) < ON_A_CONTROL)):
                self.content.update(cell for cell in column if is_titles or not is_control(cell))

    def _is_stamped(self, table: Table) -> bool:
        return any(kind_of_content(column[0].text) in ("DATE", "TIME") for column in table.columns)

    def _limit(self, element: Element) -> float:
        if element in self._letters or "WebView" in element.class_name:  # a web view bears its page's title
            return 0
        menu, acts = self._menus.get(element), is_control(element) or is_tappable(element)
        if self._is_explained(element):  # then only what is plainly sent by the app's server is not the owner's
            if menu and element in menu.titles:
                unexplained = [self._odds[tidy(title.label)] for title in menu.titles]
                return CERTAIN if len(unexplained) > 3 and max(unexplained) < IN_A_MENU else 0
            return CERTAIN if (is_control(element) if menu else acts) and "Chip" not in element.class_name else 0
        if menu and element not in menu.titles and not is_control(element):  # often the value that the owner chose
            return CERTAIN
        if menu and acts and len(menu.rows) > 2:
            return IN_A_MENU
        if acts:
            return ON_A_CONTROL
        return ELSEWHERE if self._screen.dialog or len(element.label.split()) <= CAPTION_WORDS else 0

    def _is_explained(self, element: Element) -> bool:
        """Whether the package can be expected to hold the app's wording at this place."""
        classes = " ".join(part.class_name for part in (element, *element.ancestors()))
        return self._package_fits and not any(toolkit in classes for toolkit in FOREIGN_TOOLKITS)

    @cached_property
    def _package_fits(self) -> bool:
        unexplained = sum(odds < CERTAIN for label, odds in self._odds.items() if label not in self._packaged)
        return self._strings is not None and (unexplained < 4 or 2 * len(self._packaged) > unexplained)


def may_be_wording(label: str) -> bool:
    """What the model is asked about. Figures, addresses and long texts are the owner's without asking."""
    is_short = len(label.encode()) <= LONGEST and len(digits(label)) <= 2 and sum(map(str.isalpha, label)) > 1
    return is_short and set("<>{}@$€£¥￥₹").isdisjoint(label) and kind_of_content(label) in ("TEXT", "DURATION")


def tidy(label: str) -> str:
    """A label without what is there only for screen readers."""
    return _SPOKEN_ROLE.sub("", one_line(label)).strip(" ,|")


def _share_in_slots(label: str, vouched: Vouched) -> float:
    """Of its letters. A format such as "%s and %s" fits a note's title too."""
    inside = "".join(label[start:end] for start, end in vouched.slots)
    return sum(map(str.isalpha, inside)) / max(1, sum(map(str.isalpha, label)))


def _counting(numbers: dict[Element, int], length: int, step: int = 1) -> set[Element]:
    """The elements whose numbers are part of a run of this length, as a list's ordinals or a keypad's keys are."""
    shown = set(numbers.values())
    runs = (set(range(first, first + length * step, step)) for first in shown)
    counted = {number for run in runs if run <= shown for number in run}
    return {element for element, number in numbers.items() if number in counted}


def _squeezed(text: str) -> str:
    return " ".join(re.findall(r"<\w+>|[\w:]+", text.casefold()))
