"""The gestures of an action that takes several, each followed by a look at where things came to rest."""

import contextlib
from collections.abc import Callable

from ...device.errors import OutcomeUnknown
from ...device.screen import Element, Point, Screen
from ...device.screen.covers import is_covered, spot_on
from ...device.screen.gestures import inner_box
from .context import Context, StepFailed
from .recovery import Recovery

COVERED = "something lies over the target and would take the touch"
REST_SECONDS = 0.12  # between two looks at a wheel that may still be turning
MAX_RESTS = 15


class Fingers:
    """A lost reply is passed over, because what a gesture did is always read from the screen."""

    def __init__(self, context: Context, index: int) -> None:
        self.context, self.index, self._tracker = context, index, context.tracker
        self.recovery = Recovery(context, index, asks=False)
        self._screens = [self._tracker.screen]

    @property
    def screen(self) -> Screen:
        if self._screens[-1] is not self._tracker.screen:
            self._screens.append(self._tracker.screen)
        return self._tracker.screen

    def find(self, element: Element) -> Element | None:
        """An element of any screen that this action has seen, as it is now."""
        now = self.screen
        earlier = next(screen for screen in reversed(self._screens) if element.window in screen.windows)
        return element if earlier is now else now.counterpart(element, earlier)

    def again(self, element: Element) -> Element:
        if not (found := self.find(element)):
            raise StepFailed("the control left the screen before it had the value")
        return found

    def tap(self, element: Element, at: Point | None = None) -> None:
        point = at or spot_on(element, self.screen).point
        if not point or is_covered(point, element, self.screen):
            raise StepFailed(COVERED)
        self.do(self.context.phone.tap, point)

    def slide(self, element: Element, start: Point, end: Point) -> None:
        self.swipe(element, start, end, self.context.phone.slide)

    def swipe(self, element: Element, start: Point, end: Point, gesture: Callable[..., object] | None = None) -> None:
        """It begins on the element and may end beyond it."""
        inner = inner_box(self.screen)
        if start.y == end.y:
            start = start._replace(x=min(max(start.x, inner.left), inner.right))
        if is_covered(start, element, self.screen):
            raise StepFailed(COVERED)
        self.do(gesture or self.context.phone.swipe, start, end)
        for _ in range(MAX_RESTS):
            self.context.control.sleep(REST_SECONDS)
            if not self._tracker.has_changed():
                break
            self._tracker.look()

    def do(self, gesture: Callable[..., object], *arguments: object) -> None:
        before = self.screen
        self.context.control.proceed()
        with contextlib.suppress(OutcomeUnknown):
            gesture(*arguments)
        self._tracker.look(after=before)
