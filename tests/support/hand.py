"""A hand on a demo phone: the stock uiautomator2 client, aimed by the words in its dumps."""

import re
from xml.etree import ElementTree

import adbutils
import uiautomator2
from ecoagent.device.demo.automation import Automation


def connect(server, phone):
    host, port = server.address.split(":")
    return uiautomator2.connect(adbutils.AdbClient(host, int(port)).device(phone.serial))


def bounds(node):
    return tuple(map(int, re.findall(r"-?\d+", node.get("bounds"))))


def centre(node):
    left, top, right, bottom = bounds(node)
    return (left + right) // 2, (top + bottom) // 2


class Hand:
    """`call(method, *params)` sends one JSON-RPC request to the phone."""

    def __init__(self, call, phone=None):
        self.call, self.phone = call, phone

    @classmethod
    def on(cls, phone):
        """Without the socket and the animations, for speed."""
        phone.transition = 0
        server = Automation(phone)
        return cls(lambda name, *params: server.answer({"id": 1, "method": name, "params": params})["result"], phone)

    def windows(self):
        return list(ElementTree.fromstring(self.call("dumpWindowHierarchy", False, 50).encode()))

    def nodes(self):
        """The nodes of the front window, which starts furthest in. Bars, keyboards and drop-downs do not count."""
        large = [
            window
            for window in self.windows()
            for left, top, right, bottom in [bounds(window)]
            if right - left > 96 and bottom - top > 64 and "inputmethod" not in window.get("package")
            if not any(re.search("taskbar|autofill", node.get("resource-id")) for node in (window, window[0]))
        ]
        return list(max(large, key=lambda window: bounds(window)[0]).iter())

    def texts(self):
        return [node.get("text") for node in self.nodes() if node.get("text")]

    def find(self, words):
        """The last node with this text, description or id, scrolling down to it if need be."""
        for _ in range(5):
            for node in reversed(self.nodes()):
                if words in (node.get("text"), node.get("content-desc"), node.get("resource-id").rpartition("/")[2]):
                    return node
            self.drag((360, 900), (360, 300), hold=False)
        raise AssertionError(f"no {words!r} among {self.texts()}")

    def tap(self, *labels):
        for words in labels:
            self.call("click", *centre(self.find(words)))
        return self

    def hold(self, words):
        self.call("click", *centre(self.find(words)), 600)
        return self

    def drag(self, start, end, hold=True):
        """The finger rests before it lifts, so nothing glides on."""
        if hold:
            self.call("drag", *start, *end, 20)
        else:
            self.call("swipePoints", [*start, *end, *end], 25)
        return self

    def type(self, words, text):
        self.tap(words)
        self.call("clearInputText")
        self.call("setClipboard", None, text)
        self.call("pasteClipboard")
        return self

    def press(self, key):
        self.call("pressKey", key)
        return self

    def open(self, app):
        return self.press("home").tap(app)
