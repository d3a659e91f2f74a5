"""What the parts of the loop share during one run."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from ...device.phone import Phone
from ..control import Control
from ..events import Event
from ..perception.executor import Executor
from ..perception.observer import Observer
from ..plans import Step
from ..privacy import Privacy
from ..request import RunRequest
from ..state import RunState
from .opinions import Opinions
from .tracker import ScreenTracker

T = TypeVar("T")
Telling = Generator[Event, None, T]  # yields events on the way to its result


class StepFailed(Exception):
    """`reason` goes to the cloud, so it never quotes the screen. `evidence` may."""

    def __init__(self, reason: str, evidence: str = "") -> None:
        self.reason, self.evidence = reason, evidence or reason


@dataclass
class Context:
    request: RunRequest
    state: RunState
    control: Control
    phone: Phone
    tracker: ScreenTracker
    privacy: Privacy
    executor: Executor
    observer: Observer
    opinions: Opinions
    max_steps: int
    max_replans: int
    recovers: bool = True  # whether to wait, scroll and dismiss pop-ups before giving a step up

    @property
    def steps(self) -> list[Step]:
        return self.state.plan.steps if self.state.plan else []
