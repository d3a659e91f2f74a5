"""Finds a step's target on the phone: on this screen, after a wait, further along a list or further up in the app."""

from ...device.screen.frame import is_secure
from .. import events as ev
from ..findings import Location
from ..perception.pages import same_page
from ..perception.reading import read
from ..plans import Target
from .approval import Declined, hand_over
from .choice import RowChoice
from .context import Context, StepFailed
from .navigation import go_to_page
from .recovery import MAX_SCROLLS, Recovery

TARGET_PATIENCE = 0.6  # seconds for a target to appear before the list is scrolled


class Locator:
    def __init__(self, context: Context, index: int, recovery: Recovery, target: Target, reading: bool = False) -> None:
        self._context, self._index, self._recovery, self._tracker = context, index, recovery, context.tracker
        self._target, self._reading = target, reading
        self._found = Location(evidence="")

    def turns_up(self) -> bool:
        """Without scrolling, for a step that is optional."""
        return self._recovery.wait_until(self._settled, TARGET_PATIENCE)

    def find(self) -> Location:
        """The tree and OCR first, then waiting and moving about, and only then the vision model."""
        context, target = self._context, self._target
        self._go_to_counting_end()
        if not self._recovery.wait_until(self._search, TARGET_PATIENCE):
            self._tracker.require_unlocked()
            if not self._found.ambiguous:
                self._look_further()
        if not self._found.point and self._found.by != "model":
            self._search(use_model=True)
        if not self._found.point and is_secure(self._tracker.view):
            hand_over(
                context, self._index, f"This screen is secure, and {target.say} cannot be found on it. Go past it."
            )
            if not self._search():
                raise Declined
        if not self._reading:
            self._found = RowChoice(context, self._index, self._recovery, target).settle(self._found)

        context.emit(ev.TargetSought(step=self._index, frame=self._tracker.frame, location=self._found))
        if not self._found.point:
            raise StepFailed(self._why_not(), self._found.evidence)
        return self._found

    def _search(self, use_model: bool = False) -> bool:
        executor, target, view = self._context.executor, self._target, self._tracker.view
        self._found = self._context.control.abandonable(
            lambda: read(executor, target, view) if self._reading else executor.locate(target, view, use_model)
        )
        return bool(self._found.point)

    def _settled(self) -> bool:
        return self._search() or self._found.ambiguous

    def _go_to_counting_end(self) -> None:
        """The first and the last are those of the whole list."""
        nth, tracker = self._target.nth, self._tracker
        if not nth or self._target.near or self._target.role in ("tab", "field"):
            return
        if nth < 0:
            self._recovery.scroll_until(lambda: False, ways=["down"])
            if self._recovery.cut_short:
                raise StepFailed(f"the list goes on beyond {MAX_SCROLLS} scrolls, so its end was not reached")
        elif any(same_page(page, tracker.page) for page in tracker.scrolled):
            self._recovery.scroll_until(lambda: False, ways=["up"])

    def _look_further(self) -> None:
        recovery, target = self._recovery, self._target
        if recovery.close_keyboard() and self._settled():
            return
        if target.page:
            go_to_page(self._context, recovery, target.page)
            if self._settled():
                return
        elif self._context.may_go_up(self._index - 1) and recovery.go_up(self._settled):
            return
        if abs(target.nth or 1) == 1 or target.near:  # a count that began further down would be another count
            recovery.scroll_until(self._settled)

    def _why_not(self) -> str:
        found, screen = self._found, self._tracker.screen
        elements = [element for point in found.rivals if (element := screen.element_at(point))]
        listed = self._context.privacy.describe_elements(screen, elements)
        if found.ambiguous:
            return f"several elements fit the target, so nothing was done: {listed}"
        if self._recovery.cut_short:
            return f"the target was not within {MAX_SCROLLS} scrolls, and the list goes on"
        if elements:
            return f"no row has the target as its title, so nothing was done. These only mention it: {listed}"
        return "the target is not on the screen, so nothing was done"
