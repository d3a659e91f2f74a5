"""Where an app puts its owner's content and where its own wording, judged by a screen's structure."""

import re

from ....device.screen import Element, Screen
from ..task.patterns import DATE, TIME
from ..vocabulary import id_words, words_of

_CONTENT_ID = re.compile(
    r"\b(?:snippet|body|subject|sender|author|preview|bubble|msg|excerpt|suggestion|query|history|notification|amount"
    r"|balance|artist|payee|comment|filename|username|nickname|chip|(?:message|note|contact|file|folder|chat|conversation"
    r"|task|todo|event|song|track|album|playlist|user|account|mail|thread|post|expense|recipe|alarm|display)"
    r" (?:\w+ )?(?:title|name|text|content|label))\b(?!.*\b(?:button|btn|header|empty|hint)\b)"
)
_MENU_ID = re.compile(r"\b(?:menu|nav|navigation|drawer|tabs?|toolbar|preference|settings)\b")
_MENU_ENTRY = re.compile(
    r"(?i)settings|(?:log|sign) ?out|about(?: us)?|help(?: \W \w+| cent\w+)?|(?:send )?feedback|faqs?|contact us"
    r"|privacy(?: policy)?|terms\b.*|rate (?:us|\w* ?app)|invite friends"
    r"|设置|关于(?:我们)?|退出登录|帮助.{0,3}|意见反馈"
)
_COMPOSER = re.compile(r"(?i)\b(?:message|reply|comment)\b|消息|回复|评论")
_SEARCH = re.compile("(?i)search|搜索")
_STAMP = re.compile(
    r"(?i)today|yesterday|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:not )?(?:sent|delivered)"
    r"|new (?:conversation|message|chat)"
)
_WHEN = re.compile(rf"(?i){DATE}|{TIME}|yesterday|昨天|\d+ \w+ ago")
_NETWORK = re.compile(r"(?i)wi-?fi signal|(?:secure|open) network$")
_PASSWORD = re.compile(
    r"(?i)(?!.*(?:search|hint|mail|name|phone|\bor\b|搜索|账号)).*(?:\b(?:pass(?:word|code|phrase)|pwd|cv[vc])\b|密码)"
)
_ANSWERS = re.compile(r"(?i)reply(?: all)?|回复|按住 ?说话")


def rows_of(screen: Screen) -> dict[Element, Element]:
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


def menu_rows(rows: dict[Element, Element]) -> set[Element]:
    """The rows of a list that is named like a menu, or has two entries such as "Help" and "Log out"."""
    entries = {row: None for element, row in rows.items() if _MENU_ENTRY.fullmatch(element.label)}
    lists = [row.parent for row in entries]

    def is_named(row: Element) -> bool:
        return any(_MENU_ID.search(" ".join(id_words(part.resource_id))) for part in (row, row.parent) if part)

    return {row for row in set(rows.values()) if row.role == "tab" or lists.count(row.parent) > 1 or is_named(row)}


def correspondence(screen: Screen) -> set[Element]:
    """Notifications, and the texts above a way to answer: a chat's name, its messages, a mail's subject and body."""
    if screen.dialog:
        return set()
    shade = screen.package.endswith(".systemui")
    edge = screen.height if shade else max((way.box.top for way in _ways_to_answer(screen)), default=0)
    texts = [element for element in screen.elements if element.text and element.box.bottom <= edge]
    texts = [text for text in texts if not _STAMP.fullmatch(text.text)]
    return {text for text in texts if not any(map(is_control, [text, *text.ancestors()][:4]))}


def item_titles(rows: dict[Element, Element]) -> set[Element]:
    """The titles of rows that also show a date or a signal's strength, as chats, files and networks do."""
    titles = {row: element for element, row in reversed(rows.items()) if element.text}
    dated = {row for element, row in rows.items() if _WHEN.fullmatch(element.text) and titles[row] is not element}
    lists = [row.parent for row in dated]
    items = {row for row in dated if lists.count(row.parent) > 2}  # one or two are a form's "Start" and "End"
    items |= {row for element, row in rows.items() if _NETWORK.search(element.description)}
    return {titles[row] for row in items if row in titles}


def is_control(element: Element) -> bool:
    return element.role in ("button", "tab", "switch", "field") or is_tab(element)


def is_tab(element: Element) -> bool:
    return any(part.role == "tab" for part in [element, *element.ancestors()][:3])


def is_tappable(element: Element) -> bool:
    """Whether it is, or labels, something small that takes a tap."""
    return any(part.clickable and part.box.height < 6 * element.box.height for part in [element, *element.ancestors()])


def in_content_slot(label: str, element: Element) -> bool:
    ids = id_words(element.resource_id)
    if element.role == "field" or label != element.label or set(words_of(label)) <= set(ids):
        return False
    if "WebView" in element.class_name:  # the page's title
        return True
    return bool(element.text and (_CONTENT_ID.search(" ".join(ids)) or "Chip" in element.class_name))


def is_password_field(field: Element) -> bool:
    """Also while "Show password" is on, when Android no longer marks it as one."""
    name = field.hint or " ".join(id_words(field.resource_id))
    return field.password or (field.role == "field" and bool(_PASSWORD.match(name)))


def _ways_to_answer(screen: Screen) -> list[Element]:
    """A button such as "Reply", and a screen's only field if it is for a message or sits at the very bottom."""
    ways = [element for element in screen.elements if element.role == "button" and _ANSWERS.fullmatch(element.label)]
    fields = [element for element in screen.elements if element.role == "field"]
    if len(fields) == 1:
        name = fields[0].hint or " ".join(id_words(fields[0].resource_id))
        low = fields[0].box.top > 0.85 * screen.height
        ways += fields if not _SEARCH.search(name) and (low or _COMPOSER.search(name)) else []
    return ways
