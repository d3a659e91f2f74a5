"""Which control a `set` step means: of those that can take its value, the one that its target names."""

from dataclasses import replace

from ....device.screen import Element, Screen
from ....device.screen.covers import spot_on
from ....device.screen.frame import View
from ...findings import Judgement, Location
from ...perception.matching import find, phrase
from ...perception.matching.candidates import Candidate
from ...plans import Target
from ..context import Context, StepFailed
from ..fingers import Fingers
from .control import Control
from .dates import date_pickers
from .fields import fields, takes_a_date
from .notation import Notation
from .sliders import sliders
from .switches import state_in, switches
from .times import time_pickers
from .wheels import wheels

KINDS = phrase("the slider seek bar wheel picker switch toggle control value number")  # a plan's words for any one


def locate_control(target: Target, value: str, notation: Notation, view: View) -> Location:
    screen = view.screen
    controls = _controls(screen, value, notation)
    named, fitting = _named(target, screen, controls, screen)
    if not fitting:  # the page's title may bear the name too
        captions = [e for e in screen.elements if e.label and _named_by(e, e, controls, screen)]
        named, fitting = _named(target, replace(screen, elements=captions), controls, screen)
    if not fitting or (target.nth and len(fitting) == 1 and fitting[0].role == "wheel"):
        fitting = [
            one for one in controls if _needs_no_name(one, target, screen, bool(notation.date(value)))
        ] or fitting
    if not fitting and screen.dialog and [one.role for one in controls if one.role != "field"] == ["wheel"]:
        fitting = [one for one in controls if one.role == "wheel" and not screen.fields[1:]]  # the dialog is its own
    if target.nth and len(fitting) >= abs(target.nth):
        fitting = [fitting[target.nth - (target.nth > 0)]]
    elif target.side in ("left", "right") and not target.near and fitting:
        fitting = [(min if target.side == "left" else max)(fitting, key=lambda control: control.box.left)]
    if not fitting or (target.nth and len(fitting) > 1):
        return Location(evidence="no control that takes such a value fits")
    if len(fitting) > 1:
        rivals = [control.parts[0].box.centre for control in fitting]
        return Location(evidence=f"{len(fitting)} controls fit equally", ambiguous=True, rivals=rivals)
    control = fitting[0]
    point, is_clear = spot_on(control.parts[0], screen)
    text = next((node.element.label for node in named if node.element.role != "field"), "")
    evidence = f"the {control.role} by {named[0].title}" if named else f"the {control.role} that takes such a value"
    return Location(
        evidence=evidence, point=point, box=control.parts[0].box, text=text, role=control.role, covered=not is_clear
    )


def is_set(value: str, location: Location, screen: Screen) -> bool:
    """Only a switch is known to be right before it is touched."""
    switch = _control_at(location, switches(screen, value))
    return switch is not None and switch.parts[0].checked == state_in(value)


def set_control(context: Context, index: int, value: str, location: Location) -> Judgement:
    controls = _controls(context.tracker.screen, value, Notation(context.phone.locale()))
    if not (control := _control_at(location, controls)):
        raise StepFailed("the control left the screen, so nothing was done")
    if not control.parts[0].enabled and control.role != "picker":
        raise StepFailed("the control is greyed out, so nothing was done")
    return control.set(Fingers(context, index))


def _controls(screen: Screen, value: str, notation: Notation) -> list[Control]:
    if state_in(value) is not None:
        return switches(screen, value) + wheels(screen, value, notation)
    dated, timed = date_pickers(screen, value, notation), time_pickers(screen, value, notation)
    if notation.date(value) and notation.time(value):  # a picker for only one of them would pass with half of the value
        return [_both(one, other) for one in dated for other in timed][:1] + fields(screen, value, notation)
    taken = {part for picker in dated + timed for part in picker.parts}
    if dated or timed:
        return dated + timed + [field for field in fields(screen, value, notation) if field.parts[0] not in taken]
    return sliders(screen, value) + wheels(screen, value, notation) + fields(screen, value, notation)


def _both(date: Control, time: Control) -> Control:
    def set_both(fingers: Fingers) -> Judgement:
        first, second = time.set(fingers), date.set(fingers)
        return (
            first if first.verdict != "pass" else second.revised(second.verdict, f"{second.evidence}; {first.evidence}")
        )

    return Control("picker", date.parts + time.parts, set_both)


def _control_at(location: Location, controls: list[Control]) -> Control | None:
    return next((one for one in controls if (one.role, one.parts[0].box) == (location.role, location.box)), None)


def _named(
    target: Target, among: Screen, controls: list[Control], screen: Screen
) -> tuple[tuple[Candidate, ...], list[Control]]:
    """What bears the target's name, and the controls that it belongs to."""
    match = find(target.model_copy(update={"nth": None}), among)
    named = match.candidates if match.is_by_name or target.near else ()
    nearest = (_named_by(node.element, node.owner, controls, screen) for node in named)
    return named, [*dict.fromkeys(filter(None, nearest))]


def _named_by(label: Element, owner: Element, controls: list[Control], screen: Screen) -> Control | None:
    """The control that the label is a part of, or that stands on its line or just below it."""
    gaps = {one: gap for one in controls if (gap := _gap(label, owner, one, screen)) is not None}
    return min(gaps, key=gaps.__getitem__, default=None)


def _gap(label: Element, owner: Element, control: Control, screen: Screen) -> float | None:
    box, at = control.box, label.box
    across = max(box.left - at.right, at.left - box.right, 0)
    if box.contains(at.centre) or label in control.parts:
        return 0
    if box.is_level_with(at):
        is_before = at.right <= box.left  # a wheel's unit follows it, and any other name comes first
        return 1 + across / 10 + 5 * (is_before == (control.role == "wheel"))
    if owner.box.contains(box.centre) and owner.box.height < screen.height / 4:
        return 150
    below = box.top - at.bottom
    reach = screen.height / (40 if control.role == "switch" else 12)
    if -at.height / 2 <= below < reach and (control.role == "switch" or not across):
        return 200 + below + abs(box.centre.x - at.centre.x) / 10
    is_a_caption = control.role in ("wheel", "field") and not across and 0 <= at.top - box.bottom < at.height
    return 400 if is_a_caption else None


def _needs_no_name(control: Control, target: Target, screen: Screen, is_a_date: bool) -> bool:
    """A picker is known by the kind of its value. Any other control with a name of its own is not what was meant."""
    if control.role == "field":
        return is_a_date and screen.dialog and takes_a_date(control.parts[0])
    if control.role == "picker" or target.nth or (target.side and not target.near):
        return True
    is_general = not target.labels and set(phrase(target.say).terms) <= set(KINDS.terms)
    worded = [e for e in screen.elements if sum(map(str.isalpha, e.text)) > 1 and e.box.top > screen.height / 10]
    inside = set(control.parts[0].subtree())
    has_a_name = any(_gap(e, e, control, screen) is not None for e in worded if e not in inside)
    return is_general or not (has_a_name or any(map(str.isalpha, control.parts[0].description)))
