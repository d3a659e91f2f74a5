"""Reads a uiautomator hierarchy dump into a Screen."""

import re

from lxml import etree

from .screen import Box, Element, Role, Screen

SYSTEM_WINDOWS = re.compile(r"systemui|inputmethod")


def parse_screen(xml: bytes) -> Screen:
    windows = [_element(node, None) for node in etree.fromstring(xml)]
    width = max((window.box.right for window in windows), default=0)
    height = max((window.box.bottom for window in windows), default=0)
    apps = [window for window in windows if not SYSTEM_WINDOWS.search(window.package)] or windows
    if not apps:
        return Screen([], width, height, "")
    top = min(apps, key=lambda window: window.box.area)
    return Screen(top.subtree(), width, height, top.package, dialog=top.box.area < 0.7 * width * height)


def _element(node: etree._Element, parent: Element | None) -> Element:
    def flag(name: str) -> bool:
        return node.get(name) == "true"

    text = node.get("text", "")
    element = Element(
        Box(*map(int, re.findall(r"-?\d+", node.get("bounds", "[0,0][0,0]")))),
        _role(node),
        text="•" * len(text) if flag("password") else text,
        description=node.get("content-desc", ""),
        hint=node.get("hint", ""),
        resource_id=node.get("resource-id", "").rpartition("/")[2],
        class_name=node.get("class", ""),
        package=node.get("package", ""),
        clickable=flag("clickable"),
        long_clickable=flag("long-clickable"),
        scrollable=flag("scrollable"),
        checkable=flag("checkable"),
        checked=flag("checked"),
        selected=flag("selected"),
        focused=flag("focused"),
        enabled=node.get("enabled") != "false",
        password=flag("password"),
        parent=parent,
    )
    element.children = [_element(child, element) for child in node]
    return element


def _role(node: etree._Element) -> Role:
    name = node.get("class", "")
    if "EditText" in name or "AutoComplete" in name:
        return "field"
    if node.get("checkable") == "true":
        return "switch"
    if node.get("scrollable") == "true":
        return "list"
    if node.get("clickable") == "true" or "Button" in name:
        return "item" if len(node) else "button"
    return "image" if "Image" in name else "text" if node.get("text") else "group"
