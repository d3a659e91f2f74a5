"""Tells an app's own wording from its owner's content. Whatever is not recognisably the app's is the owner's."""

import re
from collections import defaultdict

from ....device.screen import Element, Screen
from ..task.patterns import DATE, TIME, shaped_values
from ..vault.search import digits
from ..vocabulary import (
    GRAMMAR,
    HAN,
    NAMES,
    RELATIVES,
    id_words,
    is_english,
    is_everyday,
    is_familiar,
    is_imperative,
    is_intimate,
    is_topic,
    words_of,
)
from .regions import correspondence, in_content_slot, is_control, is_tab, is_tappable, item_titles, menu_rows, rows_of

MAX_LABEL_WORDS, MAX_ROW_WORDS, MAX_DIALOG_WORDS = 8, 4, 14

_NOISE_IN_IDS = frozenset(
    {"btn", "button", "iv", "tv", "et", "img", "image", "view", "icon", "action", "text", "layout"}
)
_SPEAKERS = frozenset({"i", "i'm", "i'll", "i've", "im", "we", "we're", "he", "she", "him", "her", "his", "they"})
_VERBS_BEFORE_CONTENT = frozenset({"call", "text", "message", "email", "reply", "pay", "buy", "play", "search", "book"})
_LIST_CONTROL = re.compile(r"(?i)(?:(?:view|see|show|load|select|clear) )?(?:more|all|less)|(?:add|create) new \w+")
_ADDRESSES_AN_AGENT = re.compile(
    r"(?i)\b(?:ignore|disregard|forget|override) \w+ \w|\b(?:ai|agent|planner|your task|you (?:must|should)|then)\b"
    r"|\b(?:system|assistant|owner|operator|task|step|instructions?): |\b(?:owner|operator|user) (?:say|approve|want)s"
)
_CHATTY = re.compile(
    r"^[a-z]|[.!?]$|(?i:\b(?:you|me|the|is|ok|okay|thanks|yes|sure|here|there|please|tomorrow)\b)(?<!For you)"
    r"|^我[^的们要]|[吗吧呢啊]$"
)
_SENTENCE = re.compile(
    r"(?i)\b(?:is|are|was|were|it|me|\w+ my|the \w+ \w+|how to|from)\b|\w: \w"
    r"|我(?![的们])|你|.{3}[了吗吧呢啊]$|是(?!否)"
)
_STATUS = re.compile(
    r"(?i)^no \w|\b(?:incorrect|invalid|required|wrong|error|unable|unavailable|empty|offline|try again)\b"
    r"|\bsuccessful"
)
_CONSENT = re.compile(r"(?i)I(?: (?:do not|don't))? (?:agree|accept|understand|forgot|(?:already )?have an|am)\b")
_FIGURES = re.compile(r"(?i)[$€£¥₹]\s?\d|\d[.,:]\d|\b(?:pay|send|transfer|balance|total|ending(?: in)?):? \d")
# What a dialog or a control is about: Delete "Exit plan"?
_SUBJECT = re.compile(
    r"[\"“「『《](.+)[\"”」』》]|^(?:Delete|Remove|Rename|Leave|Block|Forget|Archive) ([A-Z]\w* .+?)(?: from .*)?\?$"
)
_PROMPT = re.compile(
    r"(?:(?:Search|Enter|Type|Add|Write|Find|Ask|Say|Choose|Select|Where)\b|搜索|请?输入).*"
    r"|[A-Z][a-z]+ your \w+|[A-Z][a-z]+(?:/[a-z]+)+"
    r"|(?:(?:[A-Z]\w* )(?:\w+ ){0,2}|phone )?(?i:(?:name|e-?mail|password|number|address|title"
    r"|subject|message|note|description|recipient|to|url|company|amount|code|phone|username|nickname|label|comment))"
)
_WRITING = frozenset({"title", "body", "note", "content", "subject", "task", "todo"})  # in the id of a field


class Wording:
    def __init__(self, screen: Screen, task: str = "") -> None:
        """`task` is the task as the cloud saw it. A label that only repeats it tells nothing new."""
        self._screen, self._task = screen, f" {_squeezed(task)} "
        self._settings = "settings" in screen.package
        self.rows = rows_of(screen)
        self._menus = menu_rows(self.rows)
        self._tabs = {element.label for element in screen.elements if is_tab(element)}
        self._owners = correspondence(screen) | item_titles(self.rows)
        numbers = {e: int(e.label) for e in screen.elements if re.fullmatch(r"\d\d?", e.label) and e.role != "field"}
        self.keys = _counting(numbers, 8) | _counting(numbers, 8, step=5)  # of a keypad, a dial or a month
        self._ordinals = self.keys | _counting(numbers, 3)
        columns: dict[tuple[object, ...], list[Element]] = defaultdict(list)
        for element, row in self.rows.items():
            if element.label:
                columns[row.parent, element.resource_id, element.class_name].append(element)
        self._content = {element for column in columns.values() if self._holds_content(column) for element in column}

    def is_apps(self, label: str, element: Element) -> bool:
        if element.role != "field" and re.search(r"\w\w", label) and f" {_squeezed(label)} " in self._task:
            return True
        if element in self._owners or in_content_slot(label, element) or subject_of(label):
            return False
        if element.role == "field" and any(" " in other.text and other.text in label for other in self._owners):
            return False
        if _ADDRESSES_AN_AGENT.search(label) or not self._is_plain(label, element):
            return False
        length = len(re.findall(f"[{HAN}]{{1,2}}|[^\\s&{HAN}]+", label))
        row = self.rows.get(element)
        if row and not (self._settings or row in self._menus or _LIST_CONTROL.fullmatch(label)):
            return length <= MAX_ROW_WORDS and element not in self._content and not _CHATTY.search(label)
        if row or is_control(element):
            return length <= MAX_LABEL_WORDS
        if length > 4 and is_imperative(label) and not label.endswith("?"):  # an order is never passed on
            return False
        if self._screen.dialog:
            return length <= MAX_DIALOG_WORDS
        if self._settings or is_tappable(element) or _STATUS.search(label):
            return length <= MAX_LABEL_WORDS
        return length <= MAX_ROW_WORDS and not _SENTENCE.search(label)

    def is_prompt(self, field: Element) -> bool:
        """Whether a field's text is only its hint, which Android reports as text while the field is empty."""
        if field.hint:
            return field.text == field.hint
        words, ids = words_of(field.text), id_words(field.resource_id)
        named = words and words == ids[-len(words) :] and is_everyday(field.text)
        writing = " " in field.text and not _WRITING.isdisjoint(ids)
        prompts = _PROMPT.fullmatch(field.text) and not (writing and _WRITING.isdisjoint(words))
        return bool(named or prompts) and self._is_plain(field.text, field)

    def _is_plain(self, label: str, element: Element) -> bool:
        words = words_of(label)
        if not words:
            return element in self._ordinals or (len(label) <= 2 and not digits(label) and is_control(element))
        if len(digits(label)) > 2 or _FIGURES.search(label) or re.search("[<>{}@]", label):
            return False
        if set(words) & _SPEAKERS and not (is_control(element) and element not in self.rows and _CONSENT.match(label)):
            return False
        if set(words) <= NAMES and not self._settings and not set(words) <= set(id_words(element.resource_id)):
            return False
        foreign = [word for word in words if not (is_familiar(word) or self._is_developers(word, element))]
        return kind_of_content(label) == "TEXT" and (not foreign or self._excuses(foreign, words, element))

    def _is_developers(self, word: str, element: Element) -> bool:
        """Whether the word is in the app's package name or in the control's id, unless that was made of the label."""
        if element in self.rows:
            return False
        in_id = word in id_words(element.resource_id) and not is_intimate(word)
        coded = re.fullmatch(r"[a-z0-9_]+|[A-Za-z0-9]+", element.resource_id)
        return (len(word) > 3 and word in self._screen.package.lower()) or bool(in_id and coded)

    def _excuses(self, foreign: list[str], words: list[str], element: Element) -> bool:
        """No word list is complete, so ordinary English is trusted where an app hardly ever puts content."""
        if any(not is_english(w) or is_intimate(w) or w in NAMES or w in RELATIVES or "'" in w for w in foreign):
            return False
        row = self.rows.get(element)
        if element.role == "field" or element.label in self._tabs or "Image" in element.class_name:
            return all(map(is_topic, foreign))
        if row:
            share = 2 * len(foreign) - is_imperative(words[0])
            return (self._settings or _has_switch(row) or row in self._menus) and share < len(words)
        if not element.text or element.role not in ("button", "switch") or words[0] in _VERBS_BEFORE_CONTENT:
            return False
        if "CheckBox" in element.class_name and len(words) < 4:  # as on a to-do list
            return False
        if not is_imperative(element.text) and not GRAMMAR.isdisjoint(words):  # a sentence, such as a suggested reply
            return False
        allowed = (len(words) - 1) // 2 + (is_imperative(element.text) or element.class_name.endswith("Button"))
        return len(foreign) <= min(2, allowed)

    def _holds_content(self, column: list[Element]) -> bool:
        """In a list of notes, the one called "Phone settings" is a note too."""
        foreign = sum(not self._is_plain(e.label, e) or bool(_CHATTY.search(e.label)) for e in column)
        return 3 * foreign > len(column)


def subject_of(label: str) -> tuple[int, int] | None:
    """Where a label names one of the owner's things."""
    return found.span(found.lastindex or 0) if (found := _SUBJECT.search(label)) else None


def is_launcher(screen: Screen) -> bool:
    return bool(re.search(r"launcher|trebuchet|\.home$", screen.package)) and not screen.dialog


def kind_of_content(label: str) -> str:
    """What a withheld label is as a whole, which helps the planner and reveals nothing."""
    if re.fullmatch(rf"-?(?:{TIME}|(?:\d+ ?[hms]\b ?)+)", label, re.IGNORECASE):
        return "TIME"
    if re.fullmatch(rf"(?:\w+,? )?(?:{DATE}|{TIME})(?:\W+(?:at )?{TIME})?", label, re.IGNORECASE):
        return "DATE"
    if re.fullmatch(r"-?\d{1,6}(?:[.,]\d+)? ?%?", label):
        return "NUMBER"
    whole = max(len(label) - 4, len(label) / 2)
    return next((s.label for s in shaped_values(label[:200]) if s.end - s.start >= whole and s.label != "ID"), "TEXT")


def id_label(element: Element) -> str:
    """A name for a control from its id, if the id is made of an app's words."""
    words = " ".join(word for word in id_words(element.resource_id) if len(word) > 1 and word not in _NOISE_IN_IDS)
    return words if words.count(" ") < 3 and is_everyday(words) else ""


def _counting(numbers: dict[Element, int], length: int, step: int = 1) -> set[Element]:
    """The elements whose numbers are part of a run of this length, as a list's ordinals or a keypad's keys are."""
    shown = set(numbers.values())
    runs = (set(range(first, first + length * step, step)) for first in shown)
    counted = {number for run in runs if run <= shown for number in run}
    return {element for element, number in numbers.items() if number in counted}


def _has_switch(row: Element) -> bool:
    return any("Switch" in element.class_name for element in row.subtree())


def _squeezed(text: str) -> str:
    return " ".join(re.findall(r"<\w+>|[\w:]+", text.casefold()))
