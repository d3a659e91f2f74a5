"""What the operator asks of one run."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..device.errors import UserError
from .events import Author, Mode
from .plans import Plan
from .plans.routine import Routine

MAX_TASK = 10_000


@dataclass(frozen=True)
class RunRequest:
    task: str
    mode: Mode = "supervised"
    plan: Plan | None = None  # run this instead of asking the planner for a first plan
    plan_author: Author = "operator"
    routine: Routine | None = None  # run this, whatever the task's wording
    values: Mapping[str, str] = field(default_factory=dict)  # for the placeholders of the plan or routine
    allow_risky: bool = False
    hold: bool = False  # show each request before it is sent
    first_screenshot: bool = False
    attended: bool = True  # whether anyone is there to answer a question
    today: datetime.date = field(default_factory=datetime.date.today)
    dwell: float = 0.0  # seconds for which a target is shown before it is tapped

    def __post_init__(self) -> None:
        if not self.task.strip():
            raise UserError('The task is empty. Say what the phone should do, such as "Turn on Bluetooth".')
        if len(self.task) > MAX_TASK:
            raise UserError(f"The task has {len(self.task):,} characters. Shorten it to {MAX_TASK:,} or fewer.")
