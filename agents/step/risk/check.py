"""The risk of one step on one screen."""

from collections.abc import Sequence

from ....device.screen import Screen
from ...findings import Location
from ...plans import Step, Target
from .fields import risk_of_enter, risk_of_replacing
from .kinds import MARKED, UNKNOWN, worded
from .meaning import NoModel
from .taps import risk_of_tap

TOUCHES = ("tap", "long_press", "double_tap", "drag", "set", "swipe")


def risk_of(
    step: Step,
    screen: Screen,
    location: Location | None,
    types_secret: bool = False,
    typed_into: Target | None = None,
    typed: Sequence[str] = (),
) -> str | None:
    """Such as: send ("Send SMS"). `typed` is all that the run has typed, last of all into `typed_into`."""
    try:
        found = _found(step, screen, location, types_secret, typed_into, typed)
    except NoModel:
        found = f"{UNKNOWN} (the model that reads captions could not be loaded)"
    if found or not step.risky:
        return found
    return worded(MARKED, step.target.say if step.target else step.action)


def _found(
    step: Step,
    screen: Screen,
    location: Location | None,
    types_secret: bool,
    typed_into: Target | None,
    typed: Sequence[str],
) -> str | None:
    element = screen.element_at(location.point) if location and location.point else None
    if step.action == "enter":
        return risk_of_enter(screen, typed_into)
    if step.action in ("type", "clear", "append"):
        field = element or screen.focused_field or (screen.fields[0] if len(screen.fields) == 1 else None)
        if types_secret and not (field and field.password):
            return "type a secret into a field that shows it"
        if field and field.role == "field":
            return None if step.action == "append" else risk_of_replacing(field, step.typed, typed)
    elif step.action not in TOUCHES:
        return None
    if not location:
        return None
    if step.action == "swipe" and step.direction in ("left", "right") and element and element.role == "item":
        return "swipe a row, which can delete it"
    described = [step.target.say, *step.target.labels] if step.target else []
    return risk_of_tap(screen, element, location.text, described)
