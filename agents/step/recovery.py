"""What the device tries by itself before it asks for a replan: waiting, scrolling and dismissing pop-ups."""

import contextlib
import re
import time
from collections.abc import Callable, Sequence

from ...device.errors import OutcomeUnknown
from ...device.screen import Element, Screen
from ...device.screen.gestures import scroll_path
from .. import events as ev
from ..plans import Direction
from .context import Context, StepFailed
from .risk import PERMISSION_APPS, RISKS

DECLINE = re.compile(
    r"not now|no,? thanks?( you)?|(maybe |remind me )?later|dismiss|close|skip|got it"
    r"|以后再说|稍后(再说)?|下次再说|暂不\w*|我?知道了|跳过|关闭",
    re.I,
)
# A dialog with one of these puts a choice, so its "Close" or "Skip" is the deed rather than the way out.
WAY_BACK = re.compile(r"cancel|no|keep.*|stay.*|go back|back|取消|否|保留|返回|再想想", re.I)
CONSENT = re.compile(
    r"permission|consent|privacy|terms|cookie|access|track|location|licen[cs]e|unsaved|changes|权限|隐私|协议|条款|访问|位置",
    re.I,
)
VALUE_WHEELS = re.compile(r"Picker|Wheel|SeekBar|Spinner|Horizontal")  # scrolling these changes a value or a page
BUSY = re.compile(r"loading|please wait|加载中|正在加载|请稍", re.I)
POLL_SECONDS = 0.1
BUSY_SECONDS = 10.0
MAX_SCROLLS = 15
MAX_POPUPS = 3


def harmless_dismissal(screen: Screen) -> Element | None:
    """The "Not now" of a dialog that asks for no permission, consent or input."""
    if not screen.dialog or PERMISSION_APPS.search(screen.package):
        return None
    words = " ".join(element.label for element in screen.elements)
    if CONSENT.search(words) or any(RISKS[kind].search(words) for kind in ("grant a permission", "delete")):
        return None
    if any(element.role == "field" or WAY_BACK.fullmatch(element.label.strip()) for element in screen.elements):
        return None
    buttons = [element for element in screen.elements if DECLINE.fullmatch(element.label.strip())]
    prose = " ".join(element.label for element in screen.elements if element not in buttons).casefold()
    return next((button for button in buttons if button.label.strip().casefold() not in prose), None)


def main_list(screen: Screen) -> Element | None:
    area = max((element.box.area for element in screen.elements), default=0)
    lists = [
        element
        for element in screen.elements
        if element.scrollable and element.box.area > area / 4 and not VALUE_WHEELS.search(element.class_name)
    ]
    return max(reversed(lists), key=lambda element: element.box.area, default=None)


def is_busy(screen: Screen) -> bool:
    return any(
        (element.class_name.endswith("ProgressBar") and element.box.width < 2 * element.box.height)
        or BUSY.match(element.label)
        for element in screen.elements
    )  # fmt: skip


class Recovery:
    """For one attempt at one step."""

    def __init__(self, context: Context, step: int, asks: bool = True) -> None:
        self._asks = asks and context.request.mode == "step"
        self._context, self._tracker, self._step = context, context.tracker, step
        self._approved: set[str] = set()
        self.popups = 0

    def dismiss_popup(self) -> bool:
        button = harmless_dismissal(self._tracker.screen)
        if not (button and self.popups < MAX_POPUPS):
            return False
        self.popups += 1
        self.touch(f'Dismiss a pop-up with "{button.label}"', self._context.phone.tap, button.box.centre)
        return True

    def wait_until(self, done: Callable[[], bool], seconds: float) -> bool:
        """Watch for `seconds`, or for longer while the app shows that it is busy. Pop-ups are dismissed meanwhile."""
        started = time.monotonic()
        while not done():
            if self.dismiss_popup():
                continue
            patience = max(seconds, BUSY_SECONDS) if is_busy(self._tracker.screen) else seconds
            while True:
                if time.monotonic() - started > patience:
                    return False
                self._context.control.sleep(POLL_SECONDS)
                if self._tracker.has_changed():
                    break
            self._tracker.look()
        return True

    def wait_until_idle(self) -> bool:
        return self.wait_until(
            lambda: not (is_busy(self._tracker.screen) or harmless_dismissal(self._tracker.screen)), 0
        )

    def scroll_until(self, done: Callable[[], bool], ways: Sequence[Direction] = ("down", "up")) -> bool:
        """To the end of the main list, then back to its start."""
        for direction in ways:
            for _ in range(MAX_SCROLLS):
                before = self._tracker.screen
                if not (scrollable := main_list(before)):
                    return False
                path = scroll_path(scrollable.box, direction)
                self.touch(f"Scroll {direction} to look", self._context.phone.swipe, *path)
                while self.dismiss_popup():
                    pass
                if done():
                    return True
                if self._tracker.screen.signature == before.signature:
                    break
        return False

    def touch(self, how: str, gesture: Callable[..., object], *arguments: object) -> None:
        context, before = self._context, self._tracker.screen
        if self._asks and how not in self._approved:
            decision = context.control.ask("action", f"{how}?", "approve", "reject", step=self._step)
            if decision.choice == "reject":
                raise StepFailed("the operator did not let the device look further")
            self._approved.add(how)
            context.control.wait_until_resumed()
            if self._tracker.has_changed():
                self._tracker.look()
                return
        with context.control.phone_lock:
            context.emit(ev.Recovering(step=self._step, how=how))
            with contextlib.suppress(OutcomeUnknown):
                gesture(*arguments)
            self._tracker.look(after=before)


class NoRecovery(Recovery):
    """Takes the screen as it finds it."""

    def wait_until(self, done: Callable[[], bool], seconds: float) -> bool:
        return done()

    def scroll_until(self, done: Callable[[], bool], ways: Sequence[Direction] = ()) -> bool:
        return False

    def touch(self, how: str, gesture: Callable[..., object], *arguments: object) -> None:
        pass
