"""What the kinds of control share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ....device.screen import Box, Element
from ...findings import Judgement
from ..fingers import Fingers


@dataclass(eq=False)
class Control:
    """Something on the screen that can take the step's value. `set` raises StepFailed if it cannot after all."""

    role: Literal["slider", "wheel", "picker", "switch", "field"]
    parts: list[Element]
    set: Callable[[Fingers], Judgement]

    @property
    def box(self) -> Box:
        return Box.around(part.box for part in self.parts)


def reads(role: str, *shown: str) -> Judgement:
    return Judgement(verdict="pass", evidence=f'the {role} reads "{" ".join(shown)}"')
