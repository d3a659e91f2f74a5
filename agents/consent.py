"""Whether an action may start now, and why."""

import re

from ..device.screen import Screen
from . import events as ev
from .context import Context, Telling
from .control import Halt
from .findings import Location
from .plan import Step
from .risk import risk_of

CLOCK = re.compile(r"\d+:\d\d")


class Declined(Exception):
    """The operator skipped the step, or did it by hand."""


def clear_to_act(
    context: Context, index: int, step: Step, location: Location | None
) -> Telling[tuple[ev.ActionStarted, Location | None] | None]:
    """The action's record and where it lands now, or None when the screen has become another one meanwhile."""
    control, sight, order = context.control, context.sight, context.order
    screen = sight.screen
    risk = _risk(context, step, location)
    repeats = risk and any(
        earlier.action and earlier.action.risk == risk and earlier.verdict != "pass"
        for earlier in context.state.steps.values()
    )
    needs_consent = risk and (repeats or not order.allow_risky)
    asks = needs_consent or order.mode == "step"
    if asks:
        warning = f"This would {risk}{', which may already have happened' if repeats else ''}. " if risk else ""
        message = f"{warning}Go ahead and {step.summary}?"
        choice = control.ask("risky" if risk else "action", message, "approve", "skip", "reject", step=index).choice
        if choice == "skip":
            raise Declined
        if choice == "reject":
            raise Halt("stopped", f"The operator refused step {index + 1}.")
        control.wait_until_resumed()
        because = "the operator approved it"
    else:
        control.sleep(order.dwell if location else 0)
        because = "risky actions were allowed for this run" if risk else "it is not a risky action"

    if asks or not sight.is_fresh:
        sight.require_unlocked()
        if sight.has_changed() or (asks and location and location.by != "tree"):
            yield from sight.look()
            if _scene(sight.screen) != _scene(screen):
                return None
            if location and step.target:
                location = context.executor.locate(step.target, sight.view)
                yield ev.TargetSought(step=index, frame=sight.frame, location=location)
                if not location.point or _risk(context, step, location) != risk:
                    return None
    return ev.ActionStarted(step=index, action=step.action, allowed_because=because, risk=risk), location


def _risk(context: Context, step: Step, location: Location | None) -> str | None:
    text = step.text or ""
    return risk_of(step, context.sight.screen, location, context.privacy.vault.mask_secrets(text) != text)


def _scene(screen: Screen) -> tuple[str, list[tuple[str, bool]]]:
    """What an approval was given for: all that the screen says, wherever it stands and whatever the time."""
    return screen.package, [(CLOCK.sub("", e.label), e.checked) for e in screen.elements if e.label or e.checkable]
