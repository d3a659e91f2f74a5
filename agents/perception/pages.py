"""Sums a screen up as a Page, and tells whether two of them are the same page of an app."""

import re
from collections.abc import Callable
from functools import cache

from ...device.screen import Element, Screen
from ...device.screen.scrollers import is_sideways, is_wheel
from ..findings import Draft, Line, Page
from .matching import headings, is_empty, is_search_field, row_of, title_of

COMMITS = re.compile(
    r"(?i)(save|send|submit|post)\b.{0,12}|done|ok(ay)?|apply|confirm|set|create|start|开始|保存|完成|确[定认]|发[送布表]|提交|创建"
)
LEAVES = re.compile(r"(?i)(go )?back|navigate up|close|cancel|dismiss|got it|返回|关闭|取消|我?知道了")
WAY_UP = re.compile(r"(?i)back|navigate.?up|(arrow|chevron).?left|返回|上一层级")
MESSAGE_FIELD = re.compile(r"messag|reply|comment|chat|compose|sms|消息|信息|短信|评论|回复", re.I)
CHOOSERS = re.compile(r"Picker|SeekBar|Spinner")  # scrolling these changes a value
TAB = re.compile(r"(?<![a-z])tab(?![a-z])")
LONGEST_LINE = 2000


def page_of(screen: Screen, mask: Callable[[str], str] = str) -> Page:
    """`mask` takes the secrets out of a text."""
    summary = cache(lambda row: (mask(title_of(row)[:LONGEST_LINE]), _state(row)))
    lines, controls, pending = [], [], False
    for element in screen.elements:
        if element.role == "field":
            controls.append(element.resource_id or mask(element.hint))
        elif element.label or (element.resource_id and element.clickable):
            row = row_of(element, screen)
            title, state = summary(row) if row else ("", _state(element) if element.checkable else "")
            texts = [mask(text[:LONGEST_LINE]) for text in dict.fromkeys((element.text, element.description)) if text]
            lines += [Line(text, title, state) for text in texts]
            controls += [] if row else [element.resource_id or "".join(texts[:1])]
            commits = any(COMMITS.fullmatch(text.strip()) for text in texts if title in ("", text))
            pending |= commits and not _is_among_tabs(element)
    titles = headings(screen)
    return Page(
        package=screen.package,
        heading=mask(next((one.element.label for one in titles if not one.owner.selected), "")),
        tab=mask(next((title_of(e) for e in screen.elements if e.role == "tab" and e.selected), "")),
        dialog=screen.dialog or _is_a_question(lines),
        inner=is_inner(screen),
        scrolls=main_list(screen) is not None,
        pending=pending,
        controls=sorted(set(controls) - {""}),
        lines=lines,
        drafts=[_draft(field, screen, mask) for field in screen.fields if not (is_empty(field) or field.password)],
    )


def same_page(one: Page, other: Page) -> bool:
    """Whatever its content, and however it is scrolled."""
    if (one.package, one.dialog, one.tab) != (other.package, other.dialog, other.tab):
        return False
    shared, sizes = len(set(one.controls) & set(other.controls)), (len(one.controls), len(other.controls))
    if one.heading and other.heading:
        return re.sub(r"[\W\d]", "", one.heading) == re.sub(r"[\W\d]", "", other.heading) and shared >= 0.4 * min(sizes)
    return shared >= 0.55 * max(sizes)


def main_list(screen: Screen) -> Element | None:
    area = max((element.box.area for element in screen.elements), default=0)
    lists = [element for element in screen.elements if element.box.area > area / 4 and is_list(element, screen)]
    upright = [element for element in lists if not is_sideways(element)]
    return max(reversed(upright), key=lambda element: element.box.area, default=None)


def is_list(element: Element, screen: Screen) -> bool:
    """Whether it scrolls, and that only changes what is in view."""
    return element.scrollable and not (CHOOSERS.search(element.class_name) or is_wheel(element, screen))


def is_inner(screen: Screen) -> bool:
    corner = (e for e in screen.elements if e.box.right < screen.width / 4 and e.box.bottom < screen.height / 6)
    return screen.dialog or any(WAY_UP.search(f"{element.label} {element.resource_id}") for element in corner)


def field_names(field: Element) -> str:
    return " ".join([field.hint, field.description, field.resource_id, *(e.label for e in field.subtree()[1:])])


def _draft(field: Element, screen: Screen, mask: Callable[[str], str]) -> Draft:
    is_message = MESSAGE_FIELD.search(field_names(field)) or screen.is_composer(field)
    return Draft(
        mask(field.text[:LONGEST_LINE]), "search" if is_search_field(field) else "message" if is_message else "other"
    )


def _is_a_question(lines: list[Line]) -> bool:
    """A dialog that the app draws itself, in no window of its own."""
    texts = [line.text.strip() for line in lines]
    return len(texts) <= 6 and any(text.endswith(("?", "？")) for text in texts) and any(map(LEAVES.fullmatch, texts))


def _is_among_tabs(element: Element) -> bool:
    """The "Create" of a navigation bar is on every page, and saves nothing."""
    bars = (outer for outer in [*element.ancestors()][:3] if len(outer.children) > 2)
    return any(sum(one.role == "tab" or bool(TAB.search(one.resource_id)) for one in bar.children) > 1 for bar in bars)


def _state(row: Element) -> str:
    switch = next((part for part in row.subtree() if part.checkable), None)
    return "" if not switch else "on" if switch.checked else "off"
