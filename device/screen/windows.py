"""Decides what a person can see and reach, from windows that a dump lists in no stable order."""

import re

from .elements import Box, Element, Screen

KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime\b|\.input(\b|_)")
KEYBOARD_AREA = "inputArea"  # Android's own frame around every vendor's keyboard
DIALOG_IDS = {"parentPanel", "alertTitle", "design_bottom_sheet", "touch_outside", "grant_dialog"}
SHADE_ID = re.compile(r"qs_|quick_settings|keyguard")
MAX_WINDOWS = 32
MAX_COVERS = 8


def arrange(windows: list[Element]) -> Screen:
    windows = sorted((window for window in windows if window.box.area), key=_depth)[-MAX_WINDOWS:]
    if not windows:
        return Screen([], 0, 0, "")
    display = Box(0, 0, max(w.box.right for w in windows), max(w.box.bottom for w in windows))
    keyboards = [window for window in windows if _is_keyboard(window, windows)]
    keyboard = _content_box(keyboards[0]) if keyboards else None
    apps = [window for window in windows if window not in keyboards and not _is_system_bar(window, display)]
    apps = [window for window in apps if not _floats(window, apps[-1])]
    apps = [window for window in apps if _content_box(window)] or apps[-1:]
    if not apps:
        return Screen([], display.right, display.bottom, "", keyboard=keyboard)
    top = apps[0]
    beside = [window for window in apps[1:] if not window.box.overlap(top.box) or _drops_down(top, window)]
    shown = [*beside, top]
    elements = [element for window in shown for element in _uncovered(window, display)]
    floating = top.box.area < 0.7 * display.area or (top.box.left > 0 and top.box.top > 0)
    dialog = not beside and not _is_system(top) and floating and not _above(top, keyboard)
    dialog = dialog or _has_dialog_frame(top)
    return Screen(elements, display.right, display.bottom, top.package, dialog, keyboard)


def _depth(window: Element) -> tuple:
    """Nearest first: the system's windows, then smaller ones, then dialogs, then plainer ones."""
    inside = window.subtree()
    contents = [(element.box, element.label) for element in inside]
    return not _is_system(window), window.box.area, not _has_dialog_frame(window), len(inside), window.package, contents


def _has_dialog_frame(window: Element) -> bool:
    return any(element.resource_id in DIALOG_IDS for element in window.subtree())


def _is_system(window: Element) -> bool:
    return "systemui" in window.package


def _above(window: Element, keyboard: Box | None) -> bool:
    """An ordinary page that has shrunk to make room for the keyboard."""
    return keyboard is not None and window.box.left == window.box.top == 0


def _content_box(window: Element) -> Box | None:
    boxes = [element.box for element in window.subtree() if element.label or element.clickable]
    return Box.around(boxes) if boxes else None


def _is_keyboard(window: Element, windows: list[Element]) -> bool:
    inside = window.subtree()
    if any(element.resource_id == KEYBOARD_AREA for element in inside):
        return True
    others = [other for other in windows if other.package != window.package and not _is_system(other)]
    if not others or _is_system(window):
        return False  # a keyboard app's own settings, or a keypad that belongs to the page
    has_keys = sum(len(element.label) == 1 for element in inside) >= 9
    lies_low = any(window.box.top > other.box.top + other.box.height / 4 for other in others)
    return bool(KEYBOARD_PACKAGE.search(window.package)) or (has_keys and lies_low)


def _is_system_bar(window: Element, display: Box) -> bool:
    """The status and navigation bars, a volume panel or a passing notification; not the open shade."""
    if not _is_system(window):
        return False
    content = _content_box(window)
    if not content or window.box.height < display.height / 6 or window.box.width < display.width / 4:
        return True
    inside = window.subtree()
    if all(element.box.bottom < display.height / 12 for element in inside if element.label):
        return True
    passing = content.bottom < display.height / 4
    return passing and not any(SHADE_ID.search(element.resource_id) for element in inside)


def _floats(window: Element, page: Element) -> bool:
    """A text handle, a chat bubble, a task bar or a picture in picture: it blocks nothing."""
    share = 1 if _has_dialog_frame(window) else window.box.area / page.box.area
    return share < 0.01 or (share < 0.1 and window.package != page.package and not _is_system(window))


def _drops_down(popup: Element, page: Element) -> bool:
    """Suggestions that hang from the field being typed in."""
    if popup.package != page.package or _has_dialog_frame(popup):
        return False
    fields = (element.box for element in page.subtree() if element.role == "field" and element.focused)
    return any(min(abs(popup.box.top - box.bottom), abs(popup.box.bottom - box.top)) < box.height / 4 for box in fields)


def _uncovered(window: Element, display: Box) -> list[Element]:
    """The window's elements, less those with no area and those behind a drawer, a sheet or another page."""
    drawn = window.subtree(as_drawn=True)
    hidden: set[Element] = set()
    covers = [(index, area) for index, element in enumerate(drawn) if (area := _covered_area(element, display))]
    for index, area in covers[-MAX_COVERS:]:
        holders = set(drawn[index].ancestors())
        hidden.update(e for e in drawn[:index] if e not in holders and e.box.overlap(area) >= 0.9 * e.box.area)
    for element in reversed(drawn):
        element.children = [c for c in element.children if c.children or (c.box.area and c not in hidden)]
    return window.subtree()


def _covered_area(element: Element, display: Box) -> Box | None:
    """A dump does not say what is opaque, so only a large panel that takes touches and has content counts."""
    parent = element.parent
    if not parent or element is parent.children[0] or element.box.area < 0.25 * display.area:
        return None
    is_drawer = "DrawerLayout" in parent.class_name and element.box.width < parent.box.width
    if not (is_drawer or element.clickable) or sum(bool(inner.label) for inner in element.subtree()) < 2:
        return None
    return parent.box if is_drawer else element.box
