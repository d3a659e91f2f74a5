"""Signs that an app has not finished drawing a page."""

import re
from collections import Counter

from ...device.screen import Element, Screen

BUSY = re.compile(r"loading|please wait|加载中|正在加载|请稍", re.I)
SKELETON_ID = re.compile(r"shimmer|skeleton", re.I)
BARS = 1 / 8  # of the height, at each end
FEW_TEXTS = 3


def is_busy(screen: Screen) -> bool:
    """It shows a spinner or a skeleton, or says that it is loading."""
    return _is_a_skeleton(screen) or any(
        (element.class_name.endswith("ProgressBar") and element.box.width < 2 * element.box.height)
        or BUSY.match(element.label)
        for element in screen.elements
    )


def is_bare(screen: Screen) -> bool:
    """Between its bars it has a few words at most, and nothing to use: a splash, or a page before its content.

    A finished page can look the same, so this is only a reason to wait for something that is missing.
    """
    body = [element for element in _body(screen) if element.box.area < screen.box.area / 3]
    texts = [element for element in body if element.label]
    is_usable = any(e.role in ("field", "switch") or (e.clickable and _has_text(e)) or e.is_slider for e in body)
    return not (screen.dialog or screen.is_launcher or is_usable) and len(texts) <= FEW_TEXTS


def _is_a_skeleton(screen: Screen) -> bool:
    """Grey bars in the place of lines of text, by their ids or by being all that a page has."""
    mute = [element for element in _body(screen) if not _has_text(element) and not element.clickable]
    if any(SKELETON_ID.search(f"{element.resource_id} {element.class_name}") for element in mute):
        return True
    bars = [e.box for e in mute if not e.children and e.role == "group" and e.box.width > 3 * e.box.height > 60]
    return max(Counter(box.height for box in bars).values(), default=0) >= 3 and is_bare(screen)


def _body(screen: Screen) -> list[Element]:
    return [e for e in screen.elements if BARS < e.box.centre.y / max(screen.height, 1) < 1 - BARS]


def _has_text(element: Element) -> bool:
    return any(part.label for part in element.subtree())
