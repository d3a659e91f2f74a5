"""The phone-side automation server: the JSON-RPC methods that the uiautomator2 client calls."""

import base64
from collections.abc import Callable
from typing import Any

from ..screen import Point
from .apps import shade
from .display import Display
from .dump import dump
from .phone import Call, DemoPhone
from .touch import LONG_PRESS, stroke
from .view import DENSITY

ACTIONS = {
    *("click", "swipe", "swipePoints", "drag", "injectInputEvent", "openNotification", "openQuickSettings"),
    *("pressKey", "pressKeyCode", "pasteClipboard", "clearInputText", "setText"),
}
KEY_CODES = {3: "home", 4: "back", 26: "power", 66: "enter", 67: "delete", 224: "wakeup"}
ACTION_DOWN, ACTION_UP, ACTION_MOVE = range(3)
CLICK_MS = 100


class JavaError(Exception):
    """Its message is the class of what Android would throw."""


class Automation:
    def __init__(self, phone: DemoPhone) -> None:
        self.phone = phone
        self.methods: dict[str, Callable[..., Any]] = {
            "deviceInfo": self.device_info,
            "dumpWindowHierarchy": self.hierarchy,
            "takeScreenshot": self.screenshot,
            "click": self.click,
            "swipe": lambda x1, y1, x2, y2, steps: self.swipe([x1, y1, x2, y2], steps),
            "swipePoints": self.swipe,
            "drag": self.drag,
            "injectInputEvent": self.inject,
            "openNotification": self.open_shade,
            "openQuickSettings": self.open_shade,
            "pressKey": phone.press,
            "pressKeyCode": lambda code, _meta=0: phone.press(KEY_CODES.get(code, "")),
            "wakeUp": lambda: phone.press("wakeup"),
            "getLastToast": lambda: phone.display().system.toast,
            "clearLastToast": lambda: setattr(phone.system, "toast", None),
            "getClipboard": lambda: phone.clipboard,
            "setClipboard": self.set_clipboard,
            "pasteClipboard": lambda: phone.touch(lambda display: display.edit(phone.clipboard)),
            "clearInputText": lambda: phone.touch(Display.replace),
            "setText": self.set_text,
        }

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        call, reply = Call(request["method"], list(request["params"])), {"jsonrpc": "2.0", "id": request["id"]}
        self.phone.calls.append(call)
        if call.method not in self.methods:
            return reply | {"error": {"code": -32601, "message": "method not found"}}
        try:
            reply["result"] = self.methods[call.method](*call.params)
        except JavaError as error:
            return reply | {"error": {"code": -32001, "message": str(error), "data": f"{error}\n\tat {call.method}"}}
        if call.method in ACTIONS:
            self.phone.actions.append(call)
        return reply

    def device_info(self) -> dict[str, Any]:
        display, faults = self.phone.display(), self.phone.faults
        return {
            "currentPackageName": display.front.package,
            "displayWidth": display.screen.width,
            "displayHeight": display.screen.height,
            "displayRotation": int(faults.rotated),
            "displaySizeDpX": display.screen.width // DENSITY,
            "displaySizeDpY": display.screen.height // DENSITY,
            "productName": "demo",
            "naturalOrientation": not faults.rotated,
            "screenOn": not faults.screen_off,
            "sdkInt": 34,
        }

    def hierarchy(self, *_options: object) -> str:
        if self.phone.faults.empty_dumps:
            self.phone.faults.empty_dumps -= 1
            return dump([], rotation=0)
        return self.phone.hierarchy()

    def screenshot(self, scale: float, quality: int) -> str | None:
        if self.phone.faults.null_screenshots:
            self.phone.faults.null_screenshots -= 1
            return None
        return base64.b64encode(self.phone.screenshot(min(scale, 1), quality)).decode()

    def click(self, x: float, y: float, milliseconds: int = CLICK_MS) -> bool:
        if x < 0 or y < 0:
            return False
        if self.phone.disturbances.swallowed_tap and self.phone.system.schedule.swallows():
            return True
        return self.phone.play(stroke(_points([x, y]), 0, rest=milliseconds / 1000))

    def swipe(self, coordinates: list[float], steps: int) -> bool:
        return len(coordinates) > 1 and self.phone.play(stroke(_points(coordinates), steps))

    def drag(self, x1: float, y1: float, x2: float, y2: float, steps: int) -> bool:
        """A swipe that holds first, and rests before it lets go."""
        return self.phone.play(stroke(_points([x1, y1, x2, y2]), steps, 1.5 * LONG_PRESS, CLICK_MS / 1000))

    def inject(self, action: int, x: float, y: float, _meta: int) -> bool:
        point = Point(int(x), int(y))
        if action == ACTION_DOWN:
            return self.phone.finger_down(point)
        return action in (ACTION_UP, ACTION_MOVE) and self.phone.finger_to(point, lift=action == ACTION_UP)

    def open_shade(self) -> bool:
        return self.phone.touch(lambda display: shade.pull_down(display.system))

    def set_clipboard(self, _label: str | None, text: str) -> None:
        if self.phone.faults.clipboard_refused:
            raise JavaError("java.lang.SecurityException")
        self.phone.clipboard = text

    def set_text(self, selector: dict[str, Any], text: str | None) -> bool:
        """Only the selector for the focused field is understood."""
        if not selector.get("focused") or not self.phone.display().entry:
            raise JavaError("androidx.test.uiautomator.UiObjectNotFoundException")
        return self.phone.touch(lambda display: display.replace(text or ""))


def _points(coordinates: list[float]) -> list[Point]:
    return [Point(int(x), int(y)) for x, y in zip(coordinates[::2], coordinates[1::2], strict=False)]
