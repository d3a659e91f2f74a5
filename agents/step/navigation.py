"""Gets to a page of an app's map, by taps that have led there before."""

from ..maps import Control
from ..plans import Step
from .context import Context
from .recovery import MAX_LEVELS, Recovery
from .risk import risk_of


def go_to_page(context: Context, recovery: Recovery, page_id: str) -> None:
    """It stops where the map is out of date, and the step's target is then not found."""
    tracker, taken = context.tracker, set()
    package = tracker.screen.package
    for _ in range(2 * MAX_LEVELS):
        if tracker.screen.package != package or not (known := context.mapper.page_of(tracker.screen)):
            return
        app_map, here = known
        route = app_map.routes([here] if here else [], walking=True).get(page_id)
        if route == [] or (tracker.page.pending and tracker.page.drafts) or tracker.screen.signature in taken:
            return  # it is there, or leaving could lose what was typed, or the map leads in a circle
        taken.add(tracker.screen.signature)
        if route:
            if not _tap(context, recovery, route[0][1]):
                return
        elif tracker.page.inner and not tracker.screen.dialog and app_map.may_walk_to(page_id):
            recovery.touch("Go back to a page on the app's map", context.phone.press, "back")
        else:
            return


def _tap(context: Context, recovery: Recovery, control: Control) -> bool:
    tracker, step = context.tracker, Step(action="tap", target=control.target)

    def is_in_sight() -> bool:
        return bool(context.executor.locate(control.target, tracker.view, use_model=False).point)

    if not (is_in_sight() or (control.listed and recovery.scroll_until(is_in_sight))):
        return False
    found = context.executor.locate(control.target, tracker.view, use_model=False)
    if not found.point or risk_of(step, tracker.screen, found, False, None):
        return False
    recovery.touch(f'Follow the app\'s map by "{control.target.say}"', context.phone.tap, found.point)
    return True
