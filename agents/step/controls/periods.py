"""AM and PM beside a time: two buttons, or one control that swaps them or offers both."""

from ....device.screen import Element
from ..context import StepFailed
from ..fingers import Fingers
from .notation import LONGEST_NAME, Notation
from .wheels import on_wheels


class Periods:
    """`parts` are those of the picker that they stand by."""

    def __init__(self, fingers: Fingers, parts: list[Element], notation: Notation) -> None:
        self._fingers, self._notation = fingers, notation
        reach = fingers.screen.height / 10
        self._top, self._bottom = min(p.box.top for p in parts) - reach, max(p.box.bottom for p in parts) + reach

    @property
    def exist(self) -> bool:
        return bool(self._controls())

    def choose(self, after_noon: bool) -> bool:
        """Returns whether the screen confirms it."""
        controls = self._controls()
        if self._chosen() != after_noon and controls:
            self._fingers.tap(controls.get(after_noon) or controls[not after_noon])
            offered = self._named(self._fingers.screen.elements)
            if len(controls) == 1 and len(offered) == 2:
                self._fingers.tap(offered[after_noon])
        if self._chosen() == (not after_noon):
            raise StepFailed("the picker did not take the half of the day")
        return self._chosen() is not None

    def _named(self, elements: list[Element]) -> dict[bool, Element]:
        return {said: one for one in elements if (said := self._notation.is_after_noon(one.label)) is not None}

    def _controls(self) -> dict[bool, Element]:
        """By whether it says that it is after noon."""
        screen = self._fingers.screen
        near = [e for e in screen.elements if self._top < e.box.centre.y < self._bottom]
        spun = on_wheels(screen)
        found = self._named([element for element in near if element not in spun])
        choices = [e for e in near if e.checkable and "Switch" not in e.class_name and 0 < len(e.label) <= LONGEST_NAME]
        if len(found) < 2 and len(choices) == 2 and not any(map(str.isdigit, choices[0].label + choices[1].label)):
            return dict(zip((False, True), choices, strict=True))  # in any language, the morning comes first
        is_usable = any(one.clickable or (one.parent and one.parent.clickable) for one in found.values())
        return found if len(found) == 2 or is_usable else {}

    def _chosen(self) -> bool | None:
        if len(controls := self._controls()) < 2:
            return next(iter(controls), None)
        marked = [half for half, button in controls.items() if _is_marked(button, controls[not half])]
        return marked[0] if len(marked) == 1 else None


def _is_marked(button: Element, other: Element) -> bool:
    own = [one for one in (button, button.parent) if one and other not in one.subtree()]
    return any(one.checked or one.selected for one in own)
