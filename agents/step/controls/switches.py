"""Switches, check boxes and radio buttons."""

from functools import partial

from ....device.screen import Element, Screen
from ...findings import Judgement
from ..fingers import Fingers
from ..notices import under_way
from ..recovery import BUSY_SECONDS
from .control import Control

STATES = {"on": True, "true": True, "checked": True, "off": False, "false": False, "unchecked": False}
SWITCH_PATIENCE = 2.5  # seconds; a radio takes a while to come on


def state_in(value: str) -> bool | None:
    return STATES.get(value.strip().casefold())


def switches(screen: Screen, value: str) -> list[Control]:
    if (wanted := state_in(value)) is None:
        return []
    found = [e for e in screen.elements if e.role == "switch" and not any(p.role == "switch" for p in e.subtree()[1:])]
    return [Control("switch", [switch], partial(_set, switch=switch, wanted=wanted)) for switch in found]


def _set(fingers: Fingers, switch: Element, wanted: bool) -> Judgement:
    """One tap at most: a second would undo a first that was only slow."""

    def is_settled() -> bool:
        now = fingers.find(switch)
        return not now or now.checked == wanted

    if not is_settled():
        before = fingers.screen
        fingers.tap(switch)
        if not fingers.recovery.wait_until(is_settled, SWITCH_PATIENCE) and under_way(before, fingers.screen):
            fingers.recovery.wait_until(lambda: is_settled() or not under_way(before, fingers.screen), BUSY_SECONDS)
    if not (now := fingers.find(switch)):
        return Judgement(verdict="unsure", evidence="the switch is no longer on the screen")
    evidence = f"the switch is {'on' if now.checked else 'off'}"
    return Judgement(verdict="pass" if now.checked == wanted else "fail", evidence=evidence)
