"""The closed loop: plan once, then act and verify on the device, and return to the planner only after a setback."""

from .. import events as ev
from ..agent import RunContext
from ..control import Halt
from ..step.attempt import Attempt
from ..step.context import Context
from ..step.tracker import ScreenTracker
from .proposals import Proposals
from .routines import routine_from
from .strategy import STRATEGIES, Strategy


class ClosedLoop:
    """Implements Agent."""

    def __init__(self, run: RunContext, strategy: Strategy | None = None) -> None:
        self._strategy = strategy = strategy or STRATEGIES[run.request.profile or "ladder"]
        run.gate.policy.review_reason = strategy.review_reason
        self._context = Context(
            **vars(run),
            tracker=ScreenTracker(run.phone, run.privacy, run.control.emit),
            executor=strategy.executor(run.grounder, run.judge),
            observer=strategy.observer(run.judge),
        )
        self._state, self._proposals = run.state, Proposals(self._context)

    def turn(self, stale: bool) -> None:
        context, state = self._context, self._state
        if stale:
            context.tracker.forget()
        if not state.plan:
            self._proposals.begin()
        elif state.current and state.current.action:
            self._attempt(state.finished - 1).judge_again()
        elif state.setback:
            if self._proposals.after(state.setback):
                self._take_step(state.finished - 1)
        elif state.finished < len(context.steps):
            self._take_step(state.finished)
        else:
            self._end()

    def _attempt(self, index: int) -> Attempt:
        return Attempt(self._context, index, self._strategy.recovery(self._context, index))

    def _take_step(self, index: int) -> None:
        if index >= self._context.max_steps:
            raise Halt("failed", f"The limit of {index} steps is reached. Split the task, or raise max_steps.")
        self._attempt(index).run()
        if self._state.setback or index + 1 < len(self._context.steps):
            self._context.control.end_step()

    def _end(self) -> None:
        ended = self._conclusion()
        if ended.status == "succeeded":
            self._keep_routine()
        self._context.emit(ended)

    def _keep_routine(self) -> None:
        """A routine that ran as it was saved is left alone."""
        adopted, routines = self._state.adopted, self._context.routines
        if routines and adopted and adopted.author != "routine" and (routine := routine_from(self._context)):
            saved = routines.find(routine.task)
            if not (routine.demo and saved and not saved.demo):
                routines.save(routine)

    def _conclusion(self) -> ev.RunEnded:
        steps, fill = self._context.steps, self._context.privacy.vault.fill
        results = [self._state.steps[index] for index in range(len(steps))]
        given = [s for s, result in zip(steps, results, strict=True) if s.action == "answer" and result.carried_out]
        answer = fill(given[-1].text or "") if given else None
        if results[-1].verdict == "pass":
            return ev.RunEnded(status="succeeded", reason="The last expectation passed.", answer=answer)
        if results[-1].verdict == "fail":
            return ev.RunEnded(status="failed", reason="The last step failed.")
        reason = "The steps are done, but the end could not be confirmed. Check the phone."
        return ev.RunEnded(status="unverified", reason=reason, answer=answer)
