"""The Execution Agent's eyes: where is a target?"""

from typing import Any

from ..device.frame import View
from .findings import Location
from .matching import named
from .plan import Target


class Executor:
    def __init__(self, grounder: Any = None, judge: Any = None, models_only: bool = False) -> None:
        self.grounder, self.judge, self.models_only = grounder, judge, models_only

    def locate(self, target: Target, view: View, use_model: bool = True) -> Location:
        for element in named(target.labels or [target.say], view.screen):
            return Location(point=element.box.centre, box=element.box, text=element.label, evidence=element.label)
        return Location(evidence="nothing on the screen has such a label")

    def read(self, target: Target, view: View) -> Location:
        return self.locate(target, view)
