"""Finds a step's target on the phone: on this screen, after a wait, further along a list or further up in the app."""

from collections.abc import Callable

from ...device.screen import Element
from ...device.screen.frame import View, is_secure
from ...device.screen.scrollers import is_pager, is_sideways
from .. import events as ev
from ..findings import Location
from ..perception.matching import row_of, title_of
from ..perception.pages import is_list, same_page
from ..perception.reading import read
from ..plans import Target
from .approval import Declined, hand_over
from .choice import RowChoice
from .context import Context, StepFailed
from .navigation import go_to_page
from .recovery import MAX_SCROLLS, Recovery
from .sideways import SidewaysSearch
from .text_input import first_box
from .uncovering import element_of, uncover
from .controls import NO_CONTROL

TARGET_PATIENCE = 0.6  # seconds for a target to appear before the list is scrolled
LATE_PATIENCE = 2.5  # since the last action, before a target is given up



Finder = Callable[[View], Location]


class Locator:
    """A `finder` takes the executor's place, for a target that is more than one element."""

    def __init__(
        self,
        context: Context,
        index: int,
        recovery: Recovery,
        target: Target,
        reading: bool = False,
        finder: Finder | None = None,
    ) -> None:
        self._context, self._index, self._recovery, self._tracker = context, index, recovery, context.tracker
        self._target, self._reading, self._finder = target, reading, finder
        self._found = Location(evidence="")

    def turns_up(self) -> bool:
        """Without scrolling, for a step that is optional."""
        return self._recovery.wait_until(self._settled, TARGET_PATIENCE)

    def find(self) -> Location:
        """The tree and OCR first, then waiting and moving about, and only then the vision model."""
        context, target, recovery = self._context, self._target, self._recovery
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
        if not (self._reading or self._finder):
            self._found = RowChoice(context, self._index, recovery, target).settle(self._found)
            self._uncover()

        context.emit(ev.TargetSought(step=self._index, frame=self._tracker.frame, location=self._found))
        if not self._found.point:
            raise StepFailed(self._why_not(), self._found.evidence)
        return self._found

    def _search(self, use_model: bool = False) -> bool:
        executor, target, view = self._context.executor, self._target, self._tracker.view

        def search() -> Location:
            if self._finder:
                return self._finder(view)
            if self._reading:
                return read(executor, target, view)
            return first_box(executor.locate(target, view, use_model), view.screen)

        self._found = self._context.control.abandonable(search)
        return bool(self._found.point or self._found.covered)

    def _settled(self) -> bool:
        return self._search() or self._found.ambiguous

    def _uncover(self) -> None:
        """Once it has moved, a target in a list is known by its row: counting would now give another."""
        context, screen, first = self._context, self._tracker.screen, self._found
        if not first.covered:
            return
        element = element_of(first, screen)
        row = row_of(element, screen) if element and not self._finder else None

        def again() -> Location:
            now = self._tracker.view
            if now.screen is screen:
                return first
            rows = dict.fromkeys(row_of(one, now.screen) for one in now.screen.elements if row and one.label)
            same = [one for one in rows if one and row and title_of(one) == title_of(row)]
            if len(same) == 1:
                return context.executor.locate_in(same[0], self._target, now)
            if self._target.nth and row:
                return first.model_copy(update={"point": None, "box": None})
            self._search()
            return self._found

        self._found = uncover(context, self._recovery, first, again)

    def _go_to_counting_end(self) -> None:
        """The first and the last are those of the whole list."""
        nth, tracker = self._target.nth, self._tracker
        if not nth or self._finder or self._target.near or self._target.role in ("tab", "field"):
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
        if found.role == NO_CONTROL:
            return "no slider, wheel, picker or switch there takes such a value. If a tap opens one, tap first"
        if found.ambiguous:
            return f"several elements fit the target, so nothing was done: {listed}"
        if self._recovery.cut_short:
            return f"the target was not within {MAX_SCROLLS} scrolls, and the list goes on"
        if elements:
            return f"no row has the target as its title, so nothing was done. These only mention it: {listed}"
        return "the target is not on the screen, so nothing was done"
