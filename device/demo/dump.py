"""Writes windows as the hierarchy dump that uiautomator gives."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

from .view import DECOR, Placed, Window

CLASSES = {
    "View": "android.view.View",
    "ViewGroup": "android.view.ViewGroup",
    "WebView": "android.webkit.WebView",
    "CardView": "androidx.cardview.widget.CardView",
    "RecyclerView": "androidx.recyclerview.widget.RecyclerView",
}
NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd]")


def dump(displays: list[list[Window]], rotation: int) -> str:
    root = Element("hierarchy", rotation=str(rotation))
    for display, windows in enumerate(displays):
        for window in windows:
            _add(root, window.root, window, display)
    return "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n" + tostring(root, encoding="unicode")


def _add(parent: Element, placed: Placed, window: Window, display: int) -> None:
    node, box = placed.node, placed.visible
    clickable = bool(node.tap or node.double_tap or node.entry)
    flags = {
        "checkable": node.checked is not None,
        "checked": node.checked,
        "clickable": clickable,
        "enabled": node.enabled,
        "focusable": clickable or node.scrolls,
        "focused": node.entry and node.entry.key == window.focus,
        "scrollable": placed.overflow or node.refresh,
        "long-clickable": node.hold or node.entry,
        "password": node.entry and node.entry.password,
        "selected": node.selected,
        "visible-to-user": True,
    }
    is_root = placed is window.root
    attributes = {
        "index": "0" if is_root else str(len(parent)),
        "text": _plain(node.text or node.hint),  # an empty field reports its hint as its text
        "resource-id": node.id if ":" in node.id or not node.id else f"{window.package}:id/{node.id}",
        "class": CLASSES.get(node.kind, f"android.widget.{node.kind}"),
        "package": window.package,
        "content-desc": _plain(node.description),
        **{name: "true" if value else "false" for name, value in flags.items()},
        "bounds": f"[{box.left},{box.top}][{box.right},{box.bottom}]",
        "drawing-order": "0" if is_root else str(len(parent) + 1),
        "hint": node.hint,
        "display-id": str(display),
    }
    element = SubElement(parent, "node", attributes)
    for child in placed.children:
        if child.node.kind != DECOR:
            _add(element, child, window, display)


def _plain(text: str) -> str:
    """The dumper writes a dot for each UTF-16 unit that XML cannot hold, so an emoji becomes two."""
    return NOT_IN_XML.sub(lambda found: ".." if found[0] > "\uffff" else ".", text)
