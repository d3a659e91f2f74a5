"""Finds a step's target on the phone: on this screen, after a wait, further along a list or further up in the app."""

from ...device.screen.frame import is_secure
from .. import events as ev
from ..findings import Location
from ..perception.pages import same_page
from ..perception.reading import read
from ..plans import Target
from .approval import Declined, hand_over
from .choice import ONLY_MENTIONED, RowChoice
from .context import Context, StepFailed
from .controls import Notation, locate_control
from .navigation import go_to_page
from .recovery import MAX_SCROLLS, Recovery
from .sideways import SidewaysSearch
from .text_input import first_box
from .uncovering import uncover

TARGET_PATIENCE = 0.6  # seconds for a target to appear before the list is scrolled
LATE_PATIENCE = 2.5  # since the last action, before a target is given up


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
        context, target, recovery = self._context, self._target, self._recovery
        if target.page and self._search() and self._found.text not in target.labels and not target.at:
            go_to_page(context, recovery, target.page)  # what fits here only resembles it
        self._go_to_counting_end()
        if not recovery.wait_until(self._search, TARGET_PATIENCE, splash=True):
            self._tracker.require_unlocked()
            if not (self._found.ambiguous or self._look_further()):
                recovery.wait_until(self._settled, LATE_PATIENCE - self._tracker.since_action)
        if not (self._found.point or self._found.covered) and self._found.by != "model":
            self._search(use_model=True)
        if not (self._found.point or self._found.covered) and is_secure(self._tracker.view):
            hand_over(
                context, self._index, f"This screen is secure, and {target.say} cannot be found on it. Go past it."
            )
            if not self._search():
                raise Declined
        self._uncover()
        self._choose_row()

        context.emit(ev.TargetSought(step=self._index, frame=self._tracker.frame, location=self._found))
        if not self._found.point:
            raise StepFailed(self._why_not(), self._found.evidence)
        return self._found

    def here(self, use_model: bool = False) -> Location:
        """On the present screen."""
        executor, target, view = self._context.executor, self._target, self._tracker.view
        if self._reading:
            return read(executor, target, view)
        found = executor.locate(target, view, use_model)
        return first_box(found, view.screen) if target.role == "field" else found

    def _search(self, use_model: bool = False) -> bool:
        self._found = self._context.control.abandonable(lambda: self.here(use_model))
        return bool(self._found.point or self._found.covered)

    def _choose_row(self) -> None:
        if not self._reading:
            self._found = RowChoice(self._context, self._index, self._recovery, self._target).settle(self._found)
            self._uncover()

    def _settled(self) -> bool:
        return self._search() or self._found.ambiguous

    def _uncover(self) -> None:
        if self._found.covered:
            self._found = uncover(self._context, self._recovery, self._found, self._target, self.here)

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

    def _look_further(self) -> bool:
        recovery, target = self._recovery, self._target
        if recovery.close_keyboard() and self._settled():
            return True
        if target.page:
            go_to_page(self._context, recovery, target.page)
            if self._settled():
                return True
        elif self._context.may_go_up(self._index - 1) and recovery.go_up(self._settled):
            return True
        if abs(target.nth or 1) > 1 and not target.near:  # a count that began further down would be another count
            return False
        sideways = SidewaysSearch(self._tracker, recovery, self._settled)
        if target.role == "tab" and sideways.in_view():
            return True
        return recovery.scroll_until(lambda: sideways.note() or self._settled()) or sideways.anywhere()

    def _why_not(self) -> str:
        found, screen = self._found, self._tracker.screen
        elements = [element for point in found.rivals if (element := screen.element_at(point))]
        listed = self._context.privacy.describe_elements(screen, elements)
        if found.covered:
            return "something lies over the target and would take the touch, so nothing was done"
        if found.ambiguous:
            return f"several elements fit the target, so nothing was done: {listed}"
        if self._recovery.cut_short:
            return f"the target was not within {MAX_SCROLLS} scrolls, and the list goes on"
        if elements:
            return ONLY_MENTIONED + listed
        return "the target is not on the screen, so nothing was done"


class ControlLocator(Locator):
    """For a `set`, whose target is a control that can take the value, and may be many elements."""

    def __init__(self, context: Context, index: int, recovery: Recovery, target: Target, value: str) -> None:
        super().__init__(context, index, recovery, target)
        self._value, self._notation = value, Notation(context.phone.locale())

    def here(self, use_model: bool = False) -> Location:
        return locate_control(self._target, self._value, self._notation, self._tracker.view)

    def _uncover(self) -> None:
        if self._found.covered:
            self._found = uncover(self._context, self._recovery, self._found, None, self.here)

    def _choose_row(self) -> None:
        pass

    def _go_to_counting_end(self) -> None:
        pass

    def _why_not(self) -> str:
        if self._found.covered or self._found.ambiguous:
            return super()._why_not()
        return "no slider, wheel, picker or switch by that name takes such a value. If a tap opens one, tap first"
