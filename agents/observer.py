"""The Observation Agent: did the step do what was expected?"""

from typing import Any

from ..device.frame import View
from ..device.screen import Point
from .findings import Judgement
from .matching import named
from .plan import Expectation, Target


class Observer:
    def __init__(self, judge: Any = None, models_only: bool = False) -> None:
        self.model, self.models_only = judge, models_only

    def judge(
        self,
        expect: Expectation,
        view: View,
        before: View | None = None,
        next_target: Target | None = None,
        use_model: bool = True,
    ) -> Judgement:
        for index, check in enumerate(expect.checks):
            if check.any and bool(named(check.any, view.screen)) == (check.kind == "gone"):
                return Judgement(verdict="fail", evidence=f"not {check.kind}", failed_check=index)
        return Judgement(verdict="pass" if expect.checks else "unsure", evidence="labels compared")

    def already_holds(self, expect: Expectation, view: View) -> bool:
        return False


def reads_back(text: str, view: View, field: Point | None) -> Judgement:
    held = any(element.role == "field" and element.text == text for element in view.screen.elements)
    return Judgement(verdict="pass" if held else "fail", evidence="the field was read back")
