"""Typing, which replaces the text of whichever field has the focus, and so must be sure which one that is."""

from ...device.screen import Element, Point, Screen
from ..perception.matching import same_text
from ..privacy.screen.frames import is_password_field
from .context import Context, StepFailed
from .recovery import Recovery

FOCUS_PATIENCE = 0.8


def type_into(context: Context, index: int, point: Point | None, text: str) -> Point:
    """Returns where the field is now. Ends with a look at the result."""
    tracker = context.tracker
    if point:
        _focus(context, index, point)
    before = tracker.screen
    point = before.focused_field.box.centre if before.focused_field else point or _implied_field(context, index)
    field = before.focused_field or before.element_at(point)
    if text and field and is_password_field(field):
        context.privacy.vault.hide(text, "SECRET", "typed into a password field", "operator")
    context.control.proceed()
    context.phone.replace_text(text, context.privacy.vault.holds_secret(text))
    tracker.look(after=before)

    if field and not before.focused_field and (stray := _overwritten(before, tracker.screen, field, text)):
        context.phone.replace_text("" if stray.text == stray.hint else stray.text)
        tracker.look(after=tracker.screen)
        raise StepFailed("the field did not take the focus, so the text was taken back")
    return point


def _focus(context: Context, index: int, point: Point) -> None:
    tracker, recovery = context.tracker, Recovery(context, index, asks=False)
    before, other = tracker.screen, tracker.screen.focused_field
    if other and other.box.contains(point):
        return
    context.phone.tap(point)
    tracker.look(after=before)

    def moved() -> bool:
        return tracker.screen.focused_field is not None and tracker.screen.signature != before.signature

    if before.fields or tracker.screen.signature != before.signature:
        if not recovery.wait_until(moved, FOCUS_PATIENCE) and tracker.screen.signature == before.signature:
            recovery.touch("Tap the field again", context.phone.tap, point)
        if other and not moved():
            raise StepFailed("the field did not take the focus, so nothing was typed")


def _implied_field(context: Context, index: int) -> Point:
    """Some apps never report the focus. Then it is the field that was just tapped, or the only one."""
    fields, previous = context.tracker.screen.fields, context.state.steps.get(index - 1)
    tapped = previous and previous.location and previous.location.point
    likely = [field for field in fields if tapped and field.box.contains(tapped)] or fields
    if len(likely) != 1:
        raise StepFailed("the step names no field, and none has the focus")
    return likely[0].box.centre


def _overwritten(before: Screen, after: Screen, meant: Element, text: str) -> Element | None:
    """Another field that took the text, as it was before."""
    if not text or len(before.fields) != len(after.fields) or meant not in before.fields:
        return None
    changed = [(old, new) for old, new in zip(before.fields, after.fields, strict=True) if old.text != new.text]
    if len(changed) == 1 and changed[0][0] is not meant and same_text(text, changed[0][1].text):
        return changed[0][0]
    return None
