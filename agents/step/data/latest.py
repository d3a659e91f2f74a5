"""Reads the latest of several values, such as the newest code in a chat."""

from ... import events as ev
from ...findings import Location, Row
from ...perception.matching import row_of, texts_of
from ...perception.reading import read_all
from ...plans import Target
from ..context import Context, StepFailed
from ..recovery import Recovery


def latest(context: Context, index: int, recovery: Recovery, target: Target) -> Location:
    """By the dates and times of their rows. Without those, a chat's last and any other list's first."""
    tracker = context.tracker
    is_a_chat = any(map(tracker.screen.is_composer, tracker.screen.fields))
    recovery.scroll_until(lambda: False, ["down" if is_a_chat else "up"])

    def fitting() -> list[Location]:
        return sorted(
            read_all(context.executor, target, tracker.view), key=lambda one: (one.point and one.point.y) or 0
        )

    if not (fitting() or recovery.scroll_until(lambda: bool(fitting()), ["up" if is_a_chat else "down"])):
        raise StepFailed("the target is not on the screen, so nothing was read")
    found = fitting()[:: -1 if is_a_chat else 1]
    holders = [one.point and tracker.screen.element_at(one.point) for one in found]
    rows = [holder and row_of(holder, tracker.screen) for holder in holders]
    dated = context.parser.rows([Row(cells=texts_of(row) if row else []) for row in rows])
    if not is_a_chat and all(row.date for row in dated):
        found = [found[max(range(len(found)), key=lambda at: (dated[at].date or "", dated[at].time or ""))]]
    context.emit(ev.TargetSought(step=index, frame=tracker.frame, location=found[0]))
    return found[0]
