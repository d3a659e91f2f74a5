"""Turns a step into gestures on the phone."""

from dataclasses import dataclass

from ...device.errors import OutcomeUnknown, PhoneLost
from ...device.screen import Box, Point, Screen
from ...device.screen.frame import View
from ...device.screen.gestures import scroll_path, swipe_path
from .. import events as ev
from ..control import Interrupted
from ..findings import Location, Page
from ..perception.pages import main_list
from ..plans import Action, Step
from .context import Context
from .text_input import type_into

PHONE_ACTIONS: frozenset[Action] = frozenset(
    {"tap", "long_press", "type", "clear", "scroll", "swipe", "enter", "back", "home", "open_app"}
)


@dataclass
class ActionResult:
    """What the verdict needs to know of an action."""

    before: View | None
    page: Page  # the one that it was taken on
    point: Point | None = None  # where it landed, or the field that was typed into
    package: str | None = None  # the app that was opened
    risky: bool = False
    outcome_known: bool = True


def act(context: Context, started: ev.ActionStarted, step: Step, location: Location | None) -> ActionResult:
    phone, tracker = context.phone, context.tracker
    result = ActionResult(tracker.view, tracker.page, location and location.point, risky=bool(started.risk))
    with context.control.phone_lock:
        context.emit(started)
        context.mapper.before(step.action, tracker.screen, result.point)
        try:
            match step.action:
                case "tap" | "long_press":
                    assert result.point
                    (phone.tap if step.action == "tap" else phone.long_press)(result.point)
                case "type" | "clear":
                    result.point = type_into(context, started.step, result.point, step.typed)
                    return result
                case "scroll":
                    phone.swipe(*scroll_path(_scrolled_area(tracker.screen, result.point), step.direction or "down"))
                case "swipe":
                    assert step.direction
                    phone.swipe(*swipe_path(_swiped_area(tracker.screen, location), step.direction))
                case "enter" | "back" | "home":
                    phone.press(step.action)
                case _:
                    result.package = phone.open_app(step.app, context.control.proceed)
        except OutcomeUnknown:
            result.outcome_known = False
        except (PhoneLost, Interrupted):  # the action did not land or is safe to redo, so the step begins afresh
            context.emit(ev.StepStarted(step=started.step, frame=tracker.frame))
            raise
        tracker.look(after=tracker.screen)
        tracker.scrolled += [tracker.page] if step.action in ("scroll", "swipe") else []
    return result


def _scrolled_area(screen: Screen, point: Point | None) -> Box:
    around = [e for e in screen.elements if point and e.scrollable and e.box.contains(point)]
    scrollable = min(around, key=lambda element: element.box.area, default=None) or main_list(screen)
    return scrollable.box if scrollable else screen.box


def _swiped_area(screen: Screen, location: Location | None) -> Box:
    """A row is swiped along its whole width, though its label was the target."""
    element = screen.element_at(location.point) if location and location.point else None
    return element.box if element else screen.box
