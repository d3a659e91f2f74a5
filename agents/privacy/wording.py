"""Tells an app's own wording from its owner's content. Whatever is not recognisably the app's is the owner's."""

import re
from collections import defaultdict

from ...device.screen import Element, Screen
from .patterns import DATE, TIME, shaped_values
from .search import digits
from .vocabulary import (
    GRAMMAR,
    HAN,
    NAMES,
    RELATIVES,
    id_words,
    is_english,
    is_everyday,
    is_imperative,
    is_interface_word,
    is_topic,
    words_of,
)

MAX_LABEL_WORDS, MAX_ROW_WORDS, MAX_DIALOG_WORDS = 8, 4, 14

# Ids that mark where an app puts the owner's content, and where it puts its menus.
_CONTENT_ID = re.compile(
    r"\b(?:snippet|body|subject|sender|author|preview|bubble|msg|excerpt|suggestion|query|history|notification|amount"
    r"|balance|artist|payee|comment|filename|username|nickname|chip|(?:message|note|contact|file|folder|chat|conversation"
    r"|task|todo|event|song|track|album|playlist|user|account|mail|thread|post|expense|recipe|alarm|display)"
    r" (?:\w+ )?(?:title|name|text|content|label))\b(?!.*\b(?:button|btn|header|empty|hint)\b)"
)
_MENU_ID = re.compile(r"\b(?:menu|nav|navigation|drawer|tabs?|toolbar|preference|settings)\b")
_NOISE_IN_IDS = frozenset(
    {"btn", "button", "iv", "tv", "et", "img", "image", "view", "icon", "action", "text", "layout"}
)
_SPEAKERS = frozenset({"i", "i'm", "i'll", "i've", "im", "we", "we're", "he", "she", "him", "her", "his", "they"})
_VERBS_BEFORE_CONTENT = frozenset({"call", "text", "message", "email", "reply", "pay", "buy", "play", "search", "book"})
_LIST_CONTROL = re.compile(r"(?i)(?:(?:view|see|show|load|select|clear) )?(?:more|all|less)|(?:add|create) new \w+")
_ADDRESSES_AN_AGENT = re.compile(
    r"(?i)\b(?:ignore|disregard|forget|override) \w+ \w|\b(?:ai|agent|planner|your task|you (?:must|should)|then)\b"
)
_CHATTY = re.compile(r"^[a-z]|[.!?]$|(?i:\b(?:you|me|the|is|ok|okay|thanks|yes|sure|here|there|please|tomorrow)\b)")
_PROMPT = re.compile(
    r"(?:(?:Search|Enter|Type|Add|Write|Find|Ask|Say|Choose|Select|Where)\b|搜索|请?输入).*"
    r"|(?:(?:[A-Z]\w* )(?:\w+ ){0,2}|phone )?(?i:(?:name|e-?mail|password|number|address|title"
    r"|subject|message|note|description|recipient|to|url|company|amount|code|phone|username|nickname|label|comment))"
)


class Wording:
    def __init__(self, screen: Screen, task: str = "") -> None:
        """`task` is the task as the cloud saw it. A label that only repeats it tells nothing new."""
        self._screen, self._task = screen, f" {_squeezed(task)} "
        self._settings = "settings" in screen.package
        self.rows = _rows(screen)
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
        if _ADDRESSES_AN_AGENT.search(label) or not self._is_plain(label, element) or _in_content_slot(label, element):
            return False
        length = len(re.findall(f"[{HAN}]{{1,2}}|[^\\s&{HAN}]+", label))
        row = self.rows.get(element)
        if row and not (self._settings or _is_menu(row) or _LIST_CONTROL.fullmatch(label)):
            return length <= MAX_ROW_WORDS and element not in self._content and not _CHATTY.search(label)
        if row or _is_control(element):
            return length <= MAX_LABEL_WORDS
        if length > 4 and is_imperative(label) and not label.endswith("?"):  # an order is never passed on
            return False
        return length <= (MAX_DIALOG_WORDS if self._screen.dialog else MAX_LABEL_WORDS)

    def is_prompt(self, field: Element) -> bool:
        """Whether a field's text is only its hint, which Android reports as text while the field is empty."""
        if field.hint:
            return field.text == field.hint
        named = words_of(field.text) == id_words(field.resource_id) and is_everyday(field.text)
        return bool(named or _PROMPT.fullmatch(field.text)) and self._is_plain(field.text, field)

    def _is_plain(self, label: str, element: Element) -> bool:
        words = words_of(label)
        if not words:
            return element in self._ordinals or (len(label) <= 2 and not digits(label) and _is_control(element))
        if len(digits(label)) > 2 or re.search(r"[$€£¥₹]\s?\d|\d[.,:]\d|[<>{}@]", label) or set(words) & _SPEAKERS:
            return False
        if set(words) <= NAMES and not self._settings and not set(words) <= set(id_words(element.resource_id)):
            return False
        foreign = [word for word in words if not (is_interface_word(word) or self._is_developers(word, element))]
        return kind_of_content(label) == "TEXT" and (not foreign or self._excuses(foreign, words, element))

    def _is_developers(self, word: str, element: Element) -> bool:
        """Whether the word is in the app's package name or in the control's id."""
        if element in self.rows:
            return False
        return (len(word) > 3 and word in self._screen.package.lower()) or word in id_words(element.resource_id)

    def _excuses(self, foreign: list[str], words: list[str], element: Element) -> bool:
        """No word list is complete, so ordinary English is trusted where an app hardly ever puts content."""
        if not all(
            is_english(word) and word not in NAMES and word not in RELATIVES and "'" not in word for word in foreign
        ):
            return False
        row = self.rows.get(element)
        if element.role in ("tab", "field") or (element.parent and element.parent.role == "tab"):
            return all(map(is_topic, foreign))
        if row:
            return (self._settings or _has_switch(row)) and 2 * len(foreign) < len(words)
        if not element.text or element.role not in ("button", "switch") or words[0] in _VERBS_BEFORE_CONTENT:
            return False
        if not is_imperative(element.text) and not GRAMMAR.isdisjoint(words):  # a sentence, such as a suggested reply
            return False
        allowed = (len(words) - 1) // 2 + (is_imperative(element.text) or element.class_name.endswith("Button"))
        return len(foreign) <= min(2, allowed)

    def _holds_content(self, column: list[Element]) -> bool:
        """In a list of notes, the one called "Phone settings" is a note too."""
        foreign = sum(not self._is_plain(e.label, e) or bool(_CHATTY.search(e.label)) for e in column)
        return 3 * foreign > len(column)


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


def _rows(screen: Screen) -> dict[Element, Element]:
    """For each element in a list, the row that it belongs to."""
    rows: dict[Element, Element] = {}
    for parent in screen.elements:
        children = parent.children
        shapes = {(child.class_name, child.resource_id, bool(child.children), child.box.left) for child in children}
        repeats = len(children) >= 3 and len(shapes) == 1 and children[0].box.width > screen.width / 2
        scrolls = parent.role == "list" and len(children) > 1 and "WebView" not in parent.class_name
        if repeats or scrolls or re.search("Recycler|ListView|GridView", parent.class_name):
            rows |= {element: row for row in children for element in row.subtree()}
    return rows


def _counting(numbers: dict[Element, int], length: int, step: int = 1) -> set[Element]:
    """The elements whose numbers are part of a run of this length, as a list's ordinals or a keypad's keys are."""
    shown = set(numbers.values())
    runs = (set(range(first, first + length * step, step)) for first in shown)
    counted = {number for run in runs if run <= shown for number in run}
    return {element for element, number in numbers.items() if number in counted}


def _is_control(element: Element) -> bool:
    return element.role in ("button", "tab", "switch", "field") or bool(element.parent and element.parent.role == "tab")


def _in_content_slot(label: str, element: Element) -> bool:
    ids = id_words(element.resource_id)
    if element.role == "field" or label != element.label or set(words_of(label)) <= set(ids):
        return False
    return bool(element.text and (_CONTENT_ID.search(" ".join(ids)) or "Chip" in element.class_name))


def _is_menu(row: Element) -> bool:
    ids = " ".join(word for element in (row, row.parent) if element for word in id_words(element.resource_id))
    return bool(_MENU_ID.search(ids)) or row.role == "tab"


def _has_switch(row: Element) -> bool:
    return any("Switch" in element.class_name for element in row.subtree())


def _squeezed(text: str) -> str:
    return " ".join(re.findall(r"<\w+>|[\w:]+", text.casefold()))
