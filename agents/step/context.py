"""What the parts of a step share."""

from dataclasses import dataclass, field
from functools import cached_property

from ...device.errors import UserError
from ..agent import RunContext
from ..data.parsing import Parser
from ..events import Event
from ..intent import Intent, intent_of
from ..perception.executor import Executor
from ..perception.observer import Observer
from ..plans import Step
from ..privacy.vault.placeholders import kind_of
from ..state import RunState
from .tracker import ScreenTracker


class StepFailed(Exception):
    """`reason` goes to the cloud, so it never quotes the screen. `evidence` may."""

    def __init__(self, reason: str, evidence: str = "") -> None:
        self.reason, self.evidence = reason, evidence or reason


def intent_of_run(state: RunState) -> Intent:
    assert state.started
    withheld = (one for one in state.placeholders.values() if one.origin == "task" and kind_of(one.token) == "TEXT")
    return intent_of(state.started.task, tuple(one.value for one in withheld if one.value))


@dataclass
class Context(RunContext):
    tracker: ScreenTracker
    executor: Executor
    observer: Observer
    chosen: dict[str, str] = field(default_factory=dict)  # for each name that several rows fit, the operator's row

    @property
    def intent(self) -> Intent:
        return intent_of_run(self.state)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.phone.locale(), self.request.today)

    @property
    def steps(self) -> list[Step]:
        return self.state.plan.steps if self.state.plan else []

    def may_go_up(self, index: int) -> bool:
        """Whether that step opened an app which this run had not been in, on whatever page its owner left it.

        Going back could lose a half-filled form, so only a routine, which must begin where it did, leaves one.
        """
        opened, page = self.state.steps.get(index), self.tracker.page
        if not (opened and self.state.adopted and self.steps[index].action == "open_app"):
            return False
        visited = {self.state.page(self.state.steps[earlier].before).package for earlier in range(1, index + 1)}
        is_unsaved = page.pending and any(draft.field != "search" for draft in page.drafts)
        return page.package not in visited and (self.state.adopted.author == "routine" or not is_unsaved)

    def filled(self, step: Step) -> Step:
        """With its values put back. Its condition is left out, since a query binds its own."""
        try:
            return step.model_copy(update={"condition": None}).rewrite(self.privacy.vault.fill)
        except UserError as error:
            raise StepFailed(str(error)) from error

    def emit(self, event: Event) -> None:
        self.control.emit(event)
