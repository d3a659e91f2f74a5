"""Tells an app's own wording from its owner's content. Whatever is not recognisably the app's is the owner's."""

import re
from collections import defaultdict

from ...device.screen import Element, Screen
from .patterns import DATE, TIME, shaped_values
from .search import digits
from .vocabulary import GRAMMAR, HAN, NAMES, id_words, is_everyday, is_imperative, is_interface_word, words_of

# Id words that mark where an app puts the owner's content.
_CONTENT_IDS = frozenset({
    "snippet", "body", "subject", "sender", "author", "preview", "bubble", "msg", "excerpt", "suggestion", "query",
    "history", "notification", "amount", "balance", "artist", "payee", "comment", "filename", "username", "nickname",
})  # fmt: skip
_CONTENT_NOUNS = frozenset({
    "message", "note", "contact", "file", "folder", "chat", "conversation", "task", "todo", "event", "song", "track",
    "album", "playlist", "user", "account", "mail", "thread", "post", "expense", "recipe", "alarm", "display",
})  # fmt: skip
_MENU_IDS = frozenset({"menu", "nav", "navigation", "drawer", "tab", "tabs", "toolbar", "preference", "settings"})
_PERSONAL = frozenset({"i", "i'm", "i'll", "i've", "im", "we", "we're", "he", "she", "him", "her", "his", "they"})
_PROMPT = re.compile(
    r"(?:(?:search|enter|type|add|write|find|ask|say|choose|select|where)\b|搜索|请?输入).*"
    r"|.*\b(?:name|e-?mail|password|number|address|title|subject|message|note|description|recipient|to|url|amount|code"
    r"|phone|company|username|nickname|label|location|comment|optional)s?\W*",
    re.IGNORECASE,
)
MAX_LABEL_WORDS, MAX_ROW_WORDS, MAX_DIALOG_WORDS = 7, 5, 14


class Wording:
    def __init__(self, screen: Screen, task: str = "") -> None:
        """`task` is the task as the cloud saw it. A label that only repeats it tells nothing new."""
        self._screen, self._task = screen, f" {_squeezed(task)} "
        self._settings = "settings" in screen.package
        self.rows = _rows(screen)
        columns: dict[tuple[object, ...], list[Element]] = defaultdict(list)
        for element, row in self.rows.items():
            if element.text:
                columns[row.parent, element.resource_id, element.class_name].append(element)
        self._columns = {element: column for column in columns.values() for element in column}
        self._owners = {id(column) for column in columns.values() if self._holds_content(column)}

    def is_apps(self, label: str, element: Element) -> bool:
        if re.search(r"\w", label) and f" {_squeezed(label)} " in self._task and element.role != "field":
            return True
        if not self._is_plain(label, element) or _in_content_slot(element, label):
            return False
        length = len(re.findall(f"[{HAN}]{{1,2}}|[^\\s{HAN}]+", label))
        if element.role in ("button", "tab", "switch", "field") and element not in self._columns:
            return length <= MAX_LABEL_WORDS
        if row := self.rows.get(element):
            if self._settings or _is_menu(row):
                return length <= MAX_LABEL_WORDS
            return (
                length <= MAX_ROW_WORDS and id(self._columns.get(element)) not in self._owners and not _is_chatty(label)
            )
        if length > 4 and is_imperative(label):  # an order from a screen is never passed on
            return False
        return length <= (MAX_DIALOG_WORDS if self._screen.dialog else MAX_LABEL_WORDS)

    def is_prompt(self, field: Element) -> bool:
        """Whether a field's text is only its hint, which Android reports as text while the field is empty."""
        if field.hint:
            return field.text == field.hint
        named = words_of(field.text) == id_words(field.resource_id)
        return bool(named or _PROMPT.fullmatch(field.text)) and self.is_apps(field.text, field)

    def _is_plain(self, label: str, element: Element) -> bool:
        words = words_of(label)
        if not words:
            return len(label) <= 2 and (not digits(label) or element.clickable)  # a key of a keypad
        if len(digits(label)) > 2 or re.search(r"[$€£¥₹]\s?\d|\d[.,:]\d|[<>{}@]", label) or set(words) & _PERSONAL:
            return False
        if set(words) <= NAMES and not (self._settings or set(words) <= set(id_words(element.resource_id))):
            return False
        own = self._screen.package.lower()
        return kind_of_content(label) == "TEXT" and all(
            is_interface_word(word) or (len(word) > 3 and word in own.split(".")) for word in words
        )

    def _holds_content(self, column: list[Element]) -> bool:
        """In a list of notes, the one called "Phone settings" is a note too."""
        foreign = sum(not self._is_plain(element.text, element) or _is_chatty(element.text) for element in column)
        return 3 * foreign > len(column)


def is_launcher(screen: Screen) -> bool:
    return bool(re.search(r"launcher|trebuchet|\.home$", screen.package)) and not screen.dialog


def kind_of_content(label: str) -> str:
    """What a withheld label is as a whole, which helps the planner and reveals nothing."""
    label = label.strip()
    if re.fullmatch(rf"(?:\w+,? )?(?:{DATE}|{TIME})(?:\W+(?:at )?{TIME})?", label, re.IGNORECASE):
        return "DATE"
    whole = (
        span.label
        for span in shaped_values(label[:200])
        if span.end - span.start >= max(len(label) - 4, len(label) / 2)
    )
    return next(whole, "TEXT")


def id_label(element: Element) -> str:
    """A name for a control from its id, if the id is made of an app's words."""
    noise = {
        "btn",
        "button",
        "iv",
        "tv",
        "et",
        "img",
        "image",
        "view",
        "icon",
        "action",
        "edit",
        "text",
        "layout",
        "id",
    }
    words = [word for word in id_words(element.resource_id) if len(word) > 1]
    words = [word for word in words if word not in noise] or [word for word in words if word == "edit"]
    return " ".join(words) if 0 < len(words) <= 3 and is_everyday(" ".join(words)) else ""


def _rows(screen: Screen) -> dict[Element, Element]:
    """For each element in a list, the row that it belongs to."""
    rows: dict[Element, Element] = {}
    for parent in screen.elements:
        alike = {(child.class_name, child.resource_id, len(child.children) > 0) for child in parent.children}
        repeats = (
            len(parent.children) >= 3
            and len(alike) == 1
            and all(c.box.width > screen.width / 2 for c in parent.children)
        )
        if (
            repeats
            or re.search("Recycler|ListView|GridView", parent.class_name)
            or (parent.role == "list" and len(parent.children) > 1)
        ):
            rows |= {element: row for row in parent.children for element in row.subtree()}
    return rows


def _in_content_slot(element: Element, label: str) -> bool:
    ids = set(id_words(element.resource_id))
    if (
        element.role == "field"
        or ids & {"button", "btn", "action", "label", "header", "empty", "hint"}
        or ids & set(words_of(label))
        and len(label.split()) <= 2
    ):
        return False
    return (
        bool(ids & _CONTENT_IDS or (ids & _CONTENT_NOUNS and ids & {"title", "name", "text", "content"}))
        and label == element.text
    )


def _is_menu(row: Element) -> bool:
    ids = {word for element in (row, row.parent) if element for word in id_words(element.resource_id)}
    return bool(ids & _MENU_IDS) or any("Switch" in element.class_name for element in row.subtree())


def _is_chatty(label: str) -> bool:
    """Reads like something said or jotted down, rather than like a menu's entry."""
    words = words_of(label)
    return (
        label[:1].islower()
        or label.endswith((".", "!", "?"))
        or bool({"you", "me", "the", "is", "ok", "thanks", "yes"} & set(words))
        or set(words) <= GRAMMAR - {"all", "more", "other", "about", "none", "any", "on", "off", "never", "always"}
    )


def _squeezed(text: str) -> str:
    return " ".join(re.findall(r"<\w+>|[\w:]+", text.casefold()))
