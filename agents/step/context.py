"""What the parts of a step share."""

from dataclasses import dataclass

from ..agent import RunContext
from ..events import Event
from ..perception.executor import Executor
from ..perception.observer import Observer
from ..plans import Step
from .tracker import ScreenTracker


class StepFailed(Exception):
    """`reason` goes to the cloud, so it never quotes the screen. `evidence` may."""

    def __init__(self, reason: str, evidence: str = "") -> None:
        self.reason, self.evidence = reason, evidence or reason


@dataclass
class Context(RunContext):
    tracker: ScreenTracker
    executor: Executor
    observer: Observer

    @property
    def steps(self) -> list[Step]:
        return self.state.plan.steps if self.state.plan else []

    def emit(self, event: Event) -> None:
        self.control.emit(event)
