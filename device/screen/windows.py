"""Decides what a person can see and reach, from windows that a dump lists in no stable order."""

import re

from .elements import LAUNCHER, Box, Element, Screen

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
    keyboard = _keys(keyboards[0], display) if keyboards else None
    apps = [window for window in windows if window not in keyboards and not _is_system_bar(window, display)]
    apps = [window for window in apps if not _hugs_an_edge(window, apps, display)] or apps
    apps = [window for window in apps if not _floats(window, apps[-1], display)]
    apps = [window for window in apps if _content_box(window)] or apps[-1:]
    reaches = (_reach(window, display) for window in windows if window not in apps and window not in keyboards)
    overlays = [box for box in (keyboard, *reaches) if box]
    if not apps:
        return Screen([], display.right, display.bottom, "", keyboard=keyboard, overlays=overlays)
    top = apps[0]
    beside = [window for window in apps[1:] if not window.box.overlap(top.box) or _drops_down(top, window)]
    shown = [*beside, top]
    elements = [element for window in shown for element in _uncovered(window, display)]
    floating = top.box.area < 0.7 * display.area or (top.box.left > 0 and top.box.top > 0)
    dialog = not beside and not _is_system(top) and floating and not _above(top, keyboard)
    dialog = dialog or _has_dialog_frame(top)
    return Screen(elements, display.right, display.bottom, top.package, dialog, keyboard, overlays)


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


def _keys(window: Element, display: Box) -> Box | None:
    """A keyboard's window may be as large as the screen, and not every keyboard lists its keys."""
    frames = [element.box for element in window.subtree() if element is window or element.resource_id == KEYBOARD_AREA]
    boxes = [box for box in frames if box.area and box.top > display.height / 3]
    boxes += filter(None, [_content_box(window)])
    return Box.around(boxes) if boxes else None


def _reach(window: Element, display: Box) -> Box | None:
    """Where a bar or a bubble takes touches: in all of a small window, and at the content of a large one."""
    if window.box.area < display.area / 6:
        return window.box
    parts = [e.box for e in window.subtree() if (e.label or e.clickable) and e.box.area < display.area / 2]
    return Box.around(parts) if parts else None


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


def _hugs_an_edge(window: Element, apps: list[Element], display: Box) -> bool:
    """A navigation bar or a task bar that the launcher draws, or the handle of a side panel."""
    is_the_apps_own = any(other.package == window.package and other.box.area > window.box.area for other in apps)
    if (is_the_apps_own and not LAUNCHER.search(window.package)) or _has_dialog_frame(window):
        return False
    is_a_page = window.box.area >= display.area / 6 and any(element.text for element in window.subtree())
    if is_a_page or not (box := _reach(window, display)):
        return False
    margin = min(display.width, display.height) / 4
    return min(box.right, box.bottom, display.right - box.left, display.bottom - box.top) < margin


def _floats(window: Element, page: Element, display: Box) -> bool:
    """A text handle, a chat bubble, a task bar or a picture in picture: it blocks nothing."""
    if window is page or _has_dialog_frame(window):
        return False
    is_foreign = window.package != page.package and not _is_system(window)
    return window.box.area < (0.1 * display.area if is_foreign else 0.01 * page.box.area)


def _drops_down(popup: Element, page: Element) -> bool:
    """Suggestions that hang from the field being typed in."""
    if popup.package != page.package or _has_dialog_frame(popup):
        return False
    fields = (element.box for element in page.subtree() if element.role == "field" and element.focused)
    return any(min(abs(popup.box.top - box.bottom), abs(popup.box.bottom - box.top)) < box.height / 2 for box in fields)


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
    if _is_a_scrim(element, parent, display):
        return element.box
    is_drawer = "DrawerLayout" in parent.class_name and element.box.width < parent.box.width
    if not (is_drawer or element.clickable) or sum(bool(inner.label) for inner in element.subtree()) < 2:
        return None
    return parent.box if is_drawer else element.box


def _is_a_scrim(layer: Element, parent: Element, display: Box) -> bool:
    """An empty layer that takes the touches of the whole page, with a sheet rising from the bottom over it."""
    if not layer.clickable or layer.children or layer.box.area < 0.8 * display.area:
        return False
    return any(
        sheet.box.bottom >= layer.box.bottom
        and sheet.box.width >= 0.9 * layer.box.width
        and 0.2 * layer.box.height < sheet.box.height < layer.box.height
        and sum(bool(inner.label) for inner in sheet.subtree()) > 2
        for sheet in parent.children[parent.children.index(layer) + 1 :]
    )
