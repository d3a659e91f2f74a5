"""The rows of a list, and which of a row's texts is its title."""

from ....device.screen import Element, Screen
from .words import phrase

FIGURE_LENGTH = 12


def row_of(element: Element, screen: Screen) -> Element | None:
    """The entry of a list or grid that holds the element: the one that takes a tap, where there is one."""
    around = [outer for outer in (element, *element.ancestors()) if outer.box.height < screen.height / 2]
    entries = [outer for outer in around if _is_entry(outer)]
    if clickable := next((entry for entry in entries if entry.clickable), None):
        return clickable
    single = (one for one in reversed(entries) if not any(e.clickable and _is_entry(e) for e in one.children))
    return next(single, None)  # rather than a section of rows


def _is_entry(element: Element) -> bool:
    parent, box = element.parent, element.box
    if not parent or element.role in ("field", "tab", "list"):
        return False
    if parent.role == "list" and "ScrollView" not in parent.class_name:
        return True
    if box.width < 2.5 * box.height or box.width < 0.6 * parent.box.width or not element.children:
        return False
    alike = [e for e in parent.children[:40] if (e.class_name, e.box.width) == (element.class_name, box.width)]
    if sum(other.clickable for other in alike) > 1:
        return True
    if element.clickable:
        return parent.role == "list"
    return sum(abs(other.box.height - box.height) < 8 for other in alike) >= 3


def texts_of(row: Element) -> list[str]:
    """Its lines of text. Some toolkits merge them into one description."""
    parts = row.subtree()
    texts = [part.text for part in parts if part.text] or [part.description for part in parts]
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()]


def title_of(row: Element) -> str:
    """Its first text that is more than an initial, a badge, a date or a time."""
    texts = [text for text in texts_of(row) if len(text) > 1 or not text.isascii()]
    return next((text for text in texts if _is_wording(text)), texts[0] if texts else "")


def previews_of(row: Element) -> list[str]:
    """The texts beneath a title that heads the row. A row that a larger time or amount heads has none."""
    title, parts = title_of(row), [part for part in row.subtree() if part.text]
    head = next((part for part in parts if part.text.strip() == title), None)
    figures = [part for part in parts if phrase(part.text).digits and not _is_wording(part.text)]
    if not (head and _is_wording(title)) or any(part.box.height > 1.3 * head.box.height for part in figures):
        return []
    below = (part for part in parts if part.box.top >= head.box.centre.y and part.text.strip() != title)
    return [text for part in below for text in texts_of(part)]


def only_mentions(label: str, element: Element, screen: Screen) -> bool:
    """Whether the label stands inside a preview or summary, in a row that is about something else."""
    wanted, row = phrase(label), row_of(element, screen)
    bearing = [text for text in texts_of(element) if phrase(text).contains(wanted)]
    control = next((outer for outer in (element, *element.ancestors()) if outer.clickable or outer is row), None)
    if not (row and bearing) or control is not row or element.role == "switch":
        return False
    is_cell = any(phrase(text).key == wanted.key or not _is_wording(text) for text in bearing)
    return not (is_cell or phrase(title_of(row)).contains(wanted))


def _is_wording(text: str) -> bool:
    return any(map(str.isalpha, text)) and not (len(text) <= FIGURE_LENGTH and text[0].isdigit())
