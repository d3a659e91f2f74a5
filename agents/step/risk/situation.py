"""What stands around a control: its row, the page's prompts and prices, and the text that waits in a field."""

from dataclasses import dataclass
from functools import cached_property

import regex

from ....device.screen import Box, Element, Screen
from ...perception.matching import headings, is_empty, is_search_field, row_of, texts_of, title_of
from ...perception.pages import MESSAGE_FIELD
from ...privacy.model.effects import DEEDS
from .meaning import LIKELY, Meaning, content_share, meanings

CURRENCY = r"\p{Sc}|[元円원]|\b(?:USD|EUR|GBP|INR|JPY|CNY|MXN|CHF|CAD|AUD|BRL|Rs|kr|zł|руб)\b\.?|रु"
PRICE = regex.compile(rf"(?:{CURRENCY})\s?\d|\d\s?(?:{CURRENCY})")
PHONE_NUMBER = regex.compile(r"\+?(?:[\s().-]{0,2}\d){7,15}")
PERMISSION_APPS = regex.compile(r"permissioncontroller|packageinstaller|lbe\.security")
DATED = regex.compile(r"[\d\s:./-]*\d(:\d\d|[./-]\d+[./-]\d+)")
WORDING = 0.03  # the odds of content below which a title is surely the app's
COMPANY = 0.4  # the share of content among its neighbours that speaks for a row
FEW = 4  # controls, as a question has
MOST_PROMPTS = 8


def own_parts(control: Element) -> list[Element]:
    """The control and what it holds, without other controls. A row's switch belongs to the row."""
    parts, waiting = [], [control]
    while waiting:
        parts.append(waiting.pop())
        waiting += [child for child in reversed(parts[-1].children) if not child.clickable]
    return parts


def captions_of(control: Element) -> list[str]:
    texts = (text for part in own_parts(control) for text in (part.text, part.description))
    return [*dict.fromkeys(line.strip() for text in texts for line in text.splitlines() if line.strip())]


def id_words(element: Element) -> str:
    return regex.sub(r"[_.-]|(?<=[a-z])(?=[A-Z])", " ", element.resource_id)


def holds_text(field: Element) -> bool:
    """A hint can stand in a field as its text, but a note can begin like a hint."""
    text = field.text.strip()
    return text not in ("", field.hint.strip()) and (not is_empty(field) or content_share([text]) > LIKELY)


def field_meaning(field: Element) -> list[Meaning]:
    return meanings([field.hint or field.description or ("" if holds_text(field) else field.text) or id_words(field)])


def searches(field: Element) -> bool:
    return is_search_field(field) or any(name.says("search") for name in field_meaning(field))


def takes_a_message(field: Element, screen: Screen) -> bool:
    named = MESSAGE_FIELD.search(f"{field.hint} {field.description} {field.resource_id}")
    return bool(named) or screen.is_composer(field) or any(name.says("compose") for name in field_meaning(field))


@dataclass
class Situation:
    """Each fact is worked out only if it is asked for, as most taps need none."""

    screen: Screen
    control: Element | None

    @cached_property
    def controls(self) -> list[Element]:
        """The others that take a tap."""
        takers = (e for e in self.screen.elements if e.clickable and e.role not in ("field", "list", "switch"))
        return [e for e in takers if e is not self.control and not self._is_backdrop(e)]

    @cached_property
    def prompts(self) -> list[Meaning]:
        """What the page says by itself: its questions and heading, and the texts nearest to the control."""
        takers = (e for e in self.screen.elements if e.clickable and not self._is_backdrop(e))
        taken = {part for taker in takers for part in own_parts(taker)}
        texts = [e for e in self.screen.elements if e not in taken and any(map(str.isalpha, e.text or e.description))]
        at = self._box.centre.y
        rest = sorted(texts[2:], key=lambda text: (not asks(text.label), abs(text.box.centre.y - at)))
        sentences = (one for e in texts[:2] + rest for one in regex.split(r"(?<=[.?!।])\s+|(?<=[。？！])|\n", e.label))
        return meanings([*filter(None, sentences)][:MOST_PROMPTS])

    @cached_property
    def is_a_question(self) -> bool:
        """A dialog, or a page that an app draws as one."""
        is_bare = len(self.controls) < FEW and not self.screen.fields
        is_asked = any(asks(e.text) for e in self.screen.elements if not e.clickable)
        return self.screen.dialog or (is_bare and is_asked and not self.row)

    @cached_property
    def alternatives(self) -> list[Meaning]:
        """The captions of the nearest controls."""
        nearest = sorted(self.controls, key=lambda other: abs(other.box.centre.y - self._box.centre.y))
        return meanings(caption for other in nearest[:FEW] for caption in captions_of(other)[:1])

    @cached_property
    def has_price(self) -> bool:
        return any(PRICE.search(element.label) for element in self.screen.elements)

    @property
    def has_bill(self) -> bool:
        has_figure = self.has_price or any(regex.fullmatch(r"[\d.,\s]+", field.text) for field in self.drafts)
        return has_figure and any(prompt.says("bill", "pay", "either") for prompt in self.prompts)

    @cached_property
    def drafts(self) -> list[Element]:
        """The fields that hold text, other than a search."""
        return [field for field in self.screen.fields if holds_text(field) and not searches(field)]

    @cached_property
    def messages(self) -> list[Element]:
        return [field for field in self.drafts if takes_a_message(field, self.screen)]

    @property
    def ends_a_message(self) -> bool:
        """Whether it stands where a Send button does: last on the line of a message, or in the corner above it."""
        box = self._box
        is_last = box.centre.x > 0.75 * self.screen.width and not any(
            other.box.left >= box.centre.x and other.box.is_level_with(box) for other in self.controls
        )
        in_the_corner = box.bottom < self.screen.height / 6
        return is_last and any(
            abs(box.centre.y - field.box.bottom) < 1.5 * box.height
            or box.is_level_with(field.box)
            or (in_the_corner and not self.screen.is_composer(field))
            for field in self.messages
        )

    @property
    def is_final(self) -> bool:
        """Whether it is the button that a page ends with."""
        box = self._box
        if not self.control or self.row or self.control.role == "switch" or box.height > self.screen.height / 6:
            return False
        is_large = box.width > self.screen.width / 4 or (box.top > 0.75 * self.screen.height and self._is_at_the_right)
        below = [other for other in self.controls if other.box.top >= box.bottom and other.role != "tab"]
        if not is_large or len(below) > 2 or box.top < self.screen.height / 6:
            return False
        wide = (other for other in below if other.box.width > 0.8 * box.width)
        rivals = meanings(text for other in wide for text in captions_of(other)[:1])
        return all(rival.says("decline", "dismiss", "browse") for rival in rivals)

    @property
    def is_the_only_yes(self) -> bool:
        """Whether no control near it names a deed or agrees to one."""
        return not any(other.says(*DEEDS, "assent") for other in self.alternatives)

    @property
    def is_under_a_number(self) -> bool:
        """As the key of a dial pad is."""
        labels = [element.label.strip() for element in self.screen.elements]
        keys = [e for e in self.screen.elements if regex.fullmatch(r"\d(\W.{0,5})?", e.label)]
        is_below = len(keys) >= 10 and all(key.box.centre.y < self._box.top for key in keys)
        return is_below and any(regex.fullmatch(r"[\d\s()+*#-]{3,}", label) for label in labels)

    @cached_property
    def row(self) -> Element | None:
        """The entry of a list or a menu that the control is. A button inside a row is none."""
        control = self.control
        if not control or (control.role == "button" and "Button" in control.class_name):
            return None
        row = row_of(control, self.screen)
        is_whole = row and (row is control or control.role == "switch" or control.box.area > row.box.area / 2)
        return row if is_whole or (row and captions_of(control)[:1] == [title_of(row)]) else None

    @cached_property
    def peers(self) -> list[Element]:
        """The nearest entries that are built like this one."""
        own = self.row or self.control
        if not (own and own.parent):
            return []
        kin = (e for e in own.parent.children if (e.class_name, e.resource_id) == (own.class_name, own.resource_id))
        alike = [e for e in kin if e is not own and (abs(e.box.width - own.box.width) < 8 or e.box.top == own.box.top)]
        return sorted(filter(texts_of, alike), key=lambda e: abs(e.box.top - own.box.top))[:FEW]

    @property
    def is_owners_row(self) -> bool:
        """A note titled "Buy milk" is told from a command by the company it keeps."""
        if not self.row or self.screen.dialog:
            return False
        title, heading = title_of(self.row), "".join(one.element.label for one in headings(self.screen)[:1])
        typed = [field for field in self.screen.fields if field.text and title.lower().startswith(field.text.lower())]
        if any(map(searches, typed)):
            return True  # a suggestion
        cells = [text for text in texts_of(self.row)[:4] if text != title]
        is_a_listing = any(one.says("record") for one in meanings([heading]))
        is_dated = any(map(DATED.fullmatch, cells)) or any(cell.says("record") for cell in meanings(cells))
        is_a_record = is_dated or (is_a_listing and bool(self.peers) and content_share(cells) > LIKELY)
        own = content_share([title])
        # "Call Anna" on Anna's page is a command, though it has a name in it.
        names_the_page = not is_a_listing and any(len(word) > 1 and word in title for word in heading.split())
        if not is_a_record and (own < WORDING or names_the_page or PHONE_NUMBER.search(title)):
            return False
        company = [*map(title_of, self.peers)] or cells
        return is_a_record + is_a_listing + (own > LIKELY) + (content_share(company) >= COMPANY) >= 2

    @property
    def _box(self) -> Box:
        return self.control.box if self.control else self.screen.box

    @property
    def _is_at_the_right(self) -> bool:
        return self._box.right > 0.85 * self.screen.width

    def _is_backdrop(self, element: Element) -> bool:
        holds_it = self.control is not None and element in self.control.ancestors()
        return holds_it or element.box.area > self.screen.box.area / 3


def asks(text: str) -> bool:
    return any(mark in text for mark in "?？؟")
