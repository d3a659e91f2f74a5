"""Turns a step into gestures on the phone."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..device.errors import OutcomeUnknown, PhoneLost
from ..device.frame import View
from ..device.gestures import scroll_path, swipe_path
from ..device.screen import Box, Point, Screen
from . import events as ev
from .context import Context, StepFailed, Telling
from .findings import Location
from .plan import Action, Step
from .recovery import Recovery, main_list

FOCUS_PATIENCE = 0.8
PHONE_ACTIONS: frozenset[Action] = frozenset(
    {"tap", "long_press", "type", "clear", "scroll", "swipe", "enter", "back", "home", "open_app"}
)


@dataclass
class Deed:
    """What the verdict needs to know of an action."""

    before: View | None
    point: Point | None = None  # where it landed, or the field that was typed into
    package: str | None = None  # the app that was opened
    risky: bool = False
    outcome_known: bool = True


def act(
    context: Context, started: ev.ActionStarted, step: Step, location: Location | None, recovery: Recovery
) -> Telling[Deed]:
    phone, sight = context.phone, context.sight
    deed = Deed(sight.view, location and location.point, risky=bool(started.risk))
    with context.control.hands:
        yield started
        try:
            match step.action:
                case "tap" | "long_press":
                    assert deed.point
                    (phone.tap if step.action == "tap" else phone.long_press)(deed.point)
                case "type" | "clear":
                    yield from _type(context, deed, step.text or "" if step.action == "type" else "", recovery)
                case "scroll":
                    phone.swipe(*scroll_path(_scrolled_area(sight.screen, deed.point), step.direction or "down"))
                case "swipe":
                    assert step.direction
                    phone.swipe(*swipe_path(_swiped_area(sight.screen, location), step.direction))
                case "enter" | "back" | "home":
                    phone.press(step.action)
                case _:
                    deed.package = phone.open_app(step.app)
        except OutcomeUnknown:
            deed.outcome_known = False
        except PhoneLost:  # nothing reached the phone, so the step may begin afresh
            yield ev.StepStarted(step=started.step, frame=sight.frame)
            raise
        yield from sight.look(after=sight.screen)
    return deed


def _type(context: Context, deed: Deed, text: str, recovery: Recovery) -> Iterator[ev.Event]:
    if deed.point:
        yield from _focus(context, deed.point, recovery)
    elif not context.sight.screen.focused_field:
        raise StepFailed("the step names no field, and none has the focus")
    if field := context.sight.screen.focused_field:
        deed.point = field.box.centre
    under = field or (deed.point and context.sight.screen.element_at(deed.point))
    if text and under and under.password:
        context.privacy.vault.hide(text, "SECRET", "typed into a password field", "operator")
    context.control.sleep(0)  # a stop that came while focusing still prevents the typing
    context.phone.replace_text(text)


def _focus(context: Context, point: Point, recovery: Recovery) -> Iterator[ev.Event]:
    """Typing replaces the text of whichever field has the focus, so it must have moved."""
    sight = context.sight
    before, other = sight.screen, sight.screen.focused_field
    if other and other.box.contains(point):
        return
    context.phone.tap(point)
    yield from sight.look(after=before)

    def moved() -> bool:
        return sight.screen.focused_field is not None and sight.screen.signature != before.signature

    if any(element.role == "field" for element in before.elements) or sight.screen.signature != before.signature:
        if not (yield from recovery.wait_until(moved, FOCUS_PATIENCE)) and sight.screen.signature == before.signature:
            yield from recovery.touch("Tap the field again", context.phone.tap, point)
        if other and not moved():
            raise StepFailed("the field did not take the focus, so nothing was typed")


def _whole(screen: Screen) -> Box:
    return Box(0, 0, screen.width, screen.height)


def _scrolled_area(screen: Screen, point: Point | None) -> Box:
    around = [e for e in screen.elements if point and e.scrollable and e.box.contains(point)]
    scrollable = min(around, key=lambda element: element.box.area, default=None) or main_list(screen)
    return scrollable.box if scrollable else _whole(screen)


def _swiped_area(screen: Screen, location: Location | None) -> Box:
    """A row is swiped along its whole width, though its label was the target."""
    element = screen.element_at(location.point) if location and location.point else None
    return element.box if element else _whole(screen)
