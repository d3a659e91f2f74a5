"""What the device tries by itself before it asks for a replan: waiting, scrolling, dismissing and going up."""

import contextlib
import re
import time
from collections.abc import Callable, Sequence

from ...device.errors import OutcomeUnknown
from ...device.screen import Element, Point, Screen
from ...device.screen.gestures import scroll_path
from .. import events as ev
from ..perception.pages import main_list, same_page
from ..plans import Direction
from .context import Context, StepFailed
from .risk import puts_something_at_stake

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
BUSY = re.compile(r"loading|please wait|加载中|正在加载|请稍", re.I)
POLL_SECONDS = 0.1
BUSY_SECONDS = 10.0
MAX_SCROLLS = 50  # in one direction
MAX_LEVELS = 6  # of pages inside pages
MAX_POPUPS = 3


def harmless_dismissal(screen: Screen) -> Element | None:
    """The "Not now" of a dialog that asks for no permission, consent or input."""
    if not screen.dialog:
        return None
    words = " ".join(element.label for element in screen.elements)
    if CONSENT.search(words):
        return None
    if any(element.role == "field" or WAY_BACK.fullmatch(element.label.strip()) for element in screen.elements):
        return None
    buttons = [element for element in screen.elements if DECLINE.fullmatch(element.label.strip())]
    prose = " ".join(element.label for element in screen.elements if element not in buttons).casefold()
    found = next((button for button in buttons if button.label.strip().casefold() not in prose), None)
    return None if not found or puts_something_at_stake(screen) else found


def is_busy(screen: Screen) -> bool:
    return any(
        (element.class_name.endswith("ProgressBar") and element.box.width < 2 * element.box.height)
        or BUSY.match(element.label)
        for element in screen.elements
    )  # fmt: skip


def _contents(screen: Screen) -> list[tuple[object, ...]]:
    """Of the main list alone, since a clock or a player beside it never rests."""
    scrollable = main_list(screen)
    return [(element.box, element.label) for element in (scrollable.subtree() if scrollable else [])]


class Recovery:
    """For one attempt at one step."""

    def __init__(self, context: Context, step: int, asks: bool = True) -> None:
        self._asks = asks and context.request.mode == "step"
        self._context, self._tracker, self._step = context, context.tracker, step
        self._approved: set[str] = set()
        self.popups = 0
        self.cut_short = False  # a list went on beyond the limit of a search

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
        tracker = self._tracker
        for direction in ways:
            for _ in range(MAX_SCROLLS):
                if not (scrollable := main_list(tracker.screen)):
                    return False
                before = _contents(tracker.screen)
                path = scroll_path(scrollable.box, direction)
                self.touch(f"Scroll {direction} to look", self._context.phone.swipe, *path)
                while self.dismiss_popup():
                    pass
                is_end = _contents(tracker.screen) == before
                tracker.scrolled = [page for page in tracker.scrolled if not same_page(page, tracker.page)]
                tracker.scrolled += [] if is_end and direction == "up" else [tracker.page]
                if done():
                    return True
                if is_end:
                    break
            else:
                self.cut_short = True
        return False

    def scroll(self, scrollable: Element, direction: Direction, share: float = 0.45) -> None:
        self.touch(
            f"Scroll {direction} to look", self._context.phone.swipe, *scroll_path(scrollable.box, direction, share)
        )
        while self.dismiss_popup():
            pass

    def brings_up_more_rows(self) -> bool:
        """One scroll, even where no list says that it scrolls: a header that collapses can hide rows too."""
        tracker, known = self._tracker, {line.row for page in self._context.state.pages for line in page.lines}
        if tracker.page.pending or len({line.row for line in tracker.page.lines} - {""}) < 2:
            return False
        known |= {line.row for line in tracker.page.lines}
        area = main_list(tracker.screen) or tracker.screen
        self.touch("Scroll down to look", self._context.phone.swipe, *scroll_path(area.box, "down"))
        return any(line.row not in known for line in tracker.page.lines)

    def close_keyboard(self) -> bool:
        if not self._tracker.screen.keyboard:
            return False
        self.touch("Close the keyboard", self._context.phone.press, "back")
        return True

    def go_up(self, done: Callable[[], bool]) -> bool:
        """From the page on which an app was left, towards the one on which it begins."""
        tracker, package = self._tracker, self._tracker.screen.package
        for _ in range(MAX_LEVELS):
            before = tracker.screen
            if not tracker.page.inner:
                break
            self.touch("Go back towards the app's first screen", self._context.phone.press, "back")
            if tracker.screen.package != package:  # that was its first screen
                self.touch("Open the app again", self._context.phone.open_app, package)
                return done()
            if done():
                return True
            if tracker.screen.signature == before.signature or (tracker.screen.dialog and not before.dialog):
                break  # such as "Discard the changes?", which is not for the device to answer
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
            context.mapper.before(
                gesture.__name__, before, next((at for at in arguments if isinstance(at, Point)), None)
            )
            with contextlib.suppress(OutcomeUnknown):
                gesture(*arguments)
            self._tracker.look(after=before)


class NoRecovery(Recovery):
    """Takes the screen as it finds it."""

    def wait_until(self, done: Callable[[], bool], seconds: float) -> bool:
        return done()

    def scroll_until(self, done: Callable[[], bool], ways: Sequence[Direction] = ()) -> bool:
        self.cut_short |= self._tracker.page.scrolls
        return False

    def touch(self, how: str, gesture: Callable[..., object], *arguments: object) -> None:
        pass
