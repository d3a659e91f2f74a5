"""Gets a target out from under a bar, the keyboard, a drop-down or a passing message."""

from collections.abc import Callable

from ...device.screen import Element, Screen
from ...device.screen.covers import covers_of
from ...device.screen.gestures import SCROLL_SHARE, free_area
from ...device.screen.scrollers import is_pager, is_sideways
from ..findings import Location
from ..perception.matching import row_of, texts_of
from ..perception.pages import is_list
from ..plans import Target
from .context import Context
from .recovery import Recovery

MAX_TRIES = 4
COVER_PATIENCE = 11.0  # seconds; a long snackbar stays for ten


def uncover(
    context: Context, recovery: Recovery, found: Location, target: Target | None, here: Callable[[], Location]
) -> Location:
    """Where it is afterwards. `here` finds it on the present screen, but a `target` in a row is followed there."""
    tracker, first, screen = context.tracker, found, context.tracker.screen
    meant = element_of(found, screen)
    row = row_of(meant, screen) if meant and target else None

    def again() -> Location:
        """Counting would now give another row."""
        if tracker.screen is screen:
            return first
        if not (row and target):
            return here()
        rows = dict.fromkeys(row_of(one, tracker.screen) for one in tracker.screen.elements if one.label)
        same = [one for one in rows if one and texts_of(one)[: len(texts_of(row))] == texts_of(row)]
        if len(same) == 1:
            return context.executor.locate_in(same[0], target, tracker.view)
        return first.model_copy(update={"point": None, "box": None}) if target.nth else here()

    for _ in range(MAX_TRIES):
        if not (found.covered and (element := element_of(found, tracker.screen))):
            return found
        if _is_under_a_drop_down(element, tracker.screen):
            recovery.touch("Close the suggestions", context.phone.press, "back")
        elif not _scroll_clear(element, tracker.screen, recovery):
            keyboard = tracker.screen.keyboard
            if not (keyboard and keyboard.overlap(element.box) and recovery.close_keyboard()):
                break
        found = again()
    if not found.point:
        recovery.wait_until(lambda: bool(again().point), COVER_PATIENCE)
    return again()


def element_of(found: Location, screen: Screen) -> Element | None:
    """Unlike the element at its point, this is the one that was meant."""
    there = [element for element in screen.elements if element.box == found.box]
    named = (element for element in there if any(part.label == found.text for part in element.subtree()))
    return next(named, there[0] if there else None)


def _is_under_a_drop_down(element: Element, screen: Screen) -> bool:
    top = screen.windows[-1] if screen.windows else element.window
    return top is not element.window and bool(top.box.overlap(element.box))


def _scroll_clear(element: Element, screen: Screen, recovery: Recovery) -> bool:
    """Towards the middle of what is free of its list, or else a little way. Returns whether it moved."""
    lists = [outer for outer in element.ancestors() if is_list(outer, screen) and not is_pager(outer)]
    if not (lists and covers_of(element, screen)):
        return False
    scroller = next((outer for outer in lists if not is_sideways(outer)), lists[0])
    if not (area := free_area(scroller, screen)):
        return False
    (x, y), middle = element.box.centre, area.centre
    if is_sideways(scroller):
        return recovery.scroll(scroller, "right" if x > middle.x else "left", SCROLL_SHARE / 2)
    share = min(max(abs(y - middle.y), 1.5 * element.box.height) / area.height, SCROLL_SHARE / 2)
    return recovery.scroll(scroller, "down" if y > middle.y else "up", share)
