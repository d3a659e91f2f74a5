"""What the device tries by itself before it asks for a replan: waiting, scrolling, dismissing and going up."""

import contextlib
import re
import time
from collections.abc import Callable, Sequence

from ...device.errors import OutcomeUnknown
from ...device.screen import Element, Point, Screen
from ...device.screen.covers import spot_on
from ...device.screen.gestures import OPPOSITE, SCROLL_SHARE, SWIPE_SHARE, free_area, free_path
from ...device.screen.scrollers import is_pager
from .. import events as ev
from ..perception.ocr import with_ocr
from ..perception.pages import main_list, same_page
from ..plans import Direction
from .context import Context, StepFailed
from .loading import is_bare, is_busy
from .risk import puts_something_at_stake
from .scrolling import contents, has_moved, rise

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
POLL_SECONDS = 0.1
BUSY_SECONDS = 10.0
SPLASH_SECONDS = 7.0  # after an action, for a page that is still bare
MAX_SCROLLS = 50  # in one direction
MAX_SIDEWAYS = 15  # likewise, for one strip or pager
STRIDE = 0.7  # of its height, that a list should move at each scroll of a search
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


class Recovery:
    """For one attempt at one step."""

    def __init__(self, context: Context, step: int, asks: bool = True) -> None:
        self._asks = asks and context.request.mode == "step"
        self._context, self._tracker, self._step = context, context.tracker, step
        self._approved: set[str] = set()
        self.popups = 0
        self.last_way: Direction | None = None  # in which a list last moved
        self.cut_short = False  # a list went on beyond the limit of a search

    def dismiss_popup(self) -> bool:
        button = harmless_dismissal(self._tracker.screen)
        point = spot_on(button, self._tracker.screen).point if button else None
        if not (button and point and self.popups < MAX_POPUPS):
            return False
        self.popups += 1
        self.touch(f'Dismiss a pop-up with "{button.label}"', self._context.phone.tap, point)
        return True

    def wait_until(self, done: Callable[[], bool], seconds: float, splash: bool = False) -> bool:
        """Watch for `seconds`, or for longer while the app is busy or, with `splash`, while its page is bare.

        Pop-ups are dismissed meanwhile. However long `done` takes, the phone is looked at again before giving up.
        """
        tracker, started, is_last_look = self._tracker, time.monotonic(), False

        def is_over() -> bool:
            patience = max(seconds, BUSY_SECONDS) if is_busy(tracker.screen) else seconds
            may_be_a_splash = splash and tracker.since_action < SPLASH_SECONDS and is_bare(tracker.screen)
            return time.monotonic() - started > patience and not may_be_a_splash

        while not done():
            if self.dismiss_popup():
                continue
            if is_last_look and is_over():
                return False
            while True:
                if not (is_last_look := is_over()):
                    self._context.control.sleep(POLL_SECONDS)
                if tracker.has_redrawn():
                    break
                if is_last_look:
                    return False
            tracker.look()
        return True

    def wait_until_idle(self) -> bool:
        """Until the page can be described."""

        def is_idle() -> bool:
            screen = self._tracker.screen
            return not (is_busy(screen) or harmless_dismissal(screen) or is_bare(with_ocr(self._tracker.view)))

        return self.wait_until(is_idle, 0, splash=True)

    def scroll(self, list_element: Element | None, direction: Direction, share: float = SCROLL_SHARE) -> bool:
        """Towards what lies that way in a list, or on the screen. Returns whether it moved.

        The finger travels `share` of the list's free extent. It pulls less far where the list may be at its start.
        """
        tracker, screen = self._tracker, self._tracker.screen
        if direction == "up":
            looks = (page for page in self._context.state.pages if page.drafts and same_page(page, tracker.page))
            is_a_form = len(screen.fields) > 1 or any(one.field == "other" for page in looks for one in page.drafts)
            share = tracker.headroom.limit(list_element, screen, share, is_a_form)
        if not (path := free_path(list_element, screen, OPPOSITE[direction], share)):
            return False
        before = contents(list_element, screen)
        self.touch(f"Scroll {direction} to look", self._context.phone.swipe, *path)
        while self.dismiss_popup():
            pass
        after = contents(list_element and tracker.screen.counterpart(list_element, screen), tracker.screen)
        if moved := has_moved(before, after):
            self.last_way = direction
        if direction in ("up", "down"):
            tracker.headroom.note(before, after, path[0].y - path[1].y, screen)
            tracker.scrolled = [page for page in tracker.scrolled if not same_page(page, tracker.page)]
            tracker.scrolled += [tracker.page] * (moved or direction == "down")
        return moved

    def scroll_until(self, done: Callable[[], bool], ways: Sequence[Direction] = ("down", "up")) -> bool:
        """To the end of the main list, then back to its start, in strides that skip no row."""
        tracker, share = self._tracker, SCROLL_SHARE
        for direction in ways:
            for _ in range(MAX_SCROLLS):
                screen = tracker.screen
                if not (scrollable := main_list(screen)):
                    return False
                moved = self.scroll(scrollable, direction, share)
                after = contents(main_list(tracker.screen), tracker.screen)
                if done():
                    return True
                if not moved and not self._loads_more():
                    break
                if not moved and done():
                    return True
                if moved and direction == "down" and (area := free_area(scrollable, screen)):
                    risen = abs(rise(contents(scrollable, screen), after) or area.height)
                    share = min(max(share * min(STRIDE * area.height / risen, 1.25), SCROLL_SHARE / 2), STRIDE)
            else:
                self.cut_short = True
        return False

    def scroll_sideways_until(self, strip: Element, done: Callable[[], bool]) -> bool:
        """To both ends of a tab strip, a carousel or a pager. If that does not help, it is put back."""
        tracker, screen, place = self._tracker, self._tracker.screen, 0

        def turn(direction: Direction) -> bool:
            now = tracker.screen.counterpart(strip, screen)
            return bool(now) and self.scroll(now, direction, SWIPE_SHARE if is_pager(strip) else SCROLL_SHARE)

        first = contents(strip, screen)
        for step in (1, -1):
            while step * place < MAX_SIDEWAYS and turn("right" if step > 0 else "left"):
                place += step
                if done():
                    return True
        while place < 0 and contents(tracker.screen.counterpart(strip, screen), screen) != first and turn("right"):
            place += 1
        return False

    def _loads_more(self) -> bool:
        """At what seems the end of a list, a spinner may promise more."""
        tracker, before = self._tracker, self._tracker.screen
        if not is_busy(before):
            return False
        self.wait_until(lambda: not is_busy(tracker.screen), 0)
        return has_moved(contents(main_list(before), before), contents(main_list(tracker.screen), tracker.screen))

    def brings_up_more_rows(self) -> bool:
        """One scroll, even where no list says that it scrolls: a header that collapses can hide rows too."""
        tracker, known = self._tracker, {line.row for page in self._context.state.pages for line in page.lines}
        if tracker.page.pending or len({line.row for line in tracker.page.lines} - {""}) < 2:
            return False
        known |= {line.row for line in tracker.page.lines}
        self.scroll(main_list(tracker.screen), "down")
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
            if gesture != context.phone.swipe:
                self._tracker.note_action()
            self._tracker.look(after=before)


class NoRecovery(Recovery):
    """Takes the screen as it finds it."""

    def wait_until(self, done: Callable[[], bool], seconds: float, splash: bool = False) -> bool:
        return done()

    def scroll_until(self, done: Callable[[], bool], ways: Sequence[Direction] = ()) -> bool:
        self.cut_short |= self._tracker.page.scrolls
        return False

    def touch(self, how: str, gesture: Callable[..., object], *arguments: object) -> None:
        pass
