"""The closed loop: plan once, then act and verify on the device, and return to the planner only after a setback."""

import time
from collections.abc import Iterator
from contextlib import closing

from ...device.errors import PhoneLost, UserError
from .. import events as ev
from ..cloud.errors import Stopped
from ..control import Halt, Interrupted
from ..step.attempt import Attempt
from ..step.context import Context, Telling
from .proposals import Proposals

RETURN_SECONDS = 10.0  # how long an unattended run waits for a lost phone


class Loop:
    """Each turn starts from the run's state alone, so a pause, an edit, a lost phone and a crash all resume alike."""

    def __init__(self, context: Context, proposals: Proposals) -> None:
        self._context, self._proposals = context, proposals
        self._state, self._control = context.state, context.control
        self._lost_since: float | None = None

    def run(self) -> Iterator[ev.Event]:
        """The caller stores each event and applies it to the state before it asks for the next."""
        while not self._state.ended:
            if self._control.begin_turn():
                self._context.tracker.forget()
            try:
                with closing(self._turn()) as turn:
                    for event in turn:
                        with self._control.admitting(event):
                            yield event
                self._lost_since = None
            except (Interrupted, Stopped):
                pass
            except PhoneLost as error:
                self._wait_for_phone(error)
            except Halt as halt:
                self._control.stop(halt.status, halt.reason)
            except UserError as error:
                self._control.stop("failed", str(error))

    def _turn(self) -> Telling[None]:
        context, state = self._context, self._state
        if not state.plan:
            yield from self._proposals.begin()
        elif state.current and state.current.action:
            yield from Attempt(context, state.finished - 1).judge_again()
        elif state.setback:
            if (yield from self._proposals.after(state.setback)):
                yield from self._attempt(state.finished - 1)
        elif state.finished < len(context.steps):
            yield from self._attempt(state.finished)
        else:
            yield self._conclusion()

    def _attempt(self, index: int) -> Iterator[ev.Event]:
        if index >= self._context.max_steps:
            raise Halt("failed", f"The limit of {index} steps is reached. Split the task, or raise max_steps.")
        yield from Attempt(self._context, index).run()
        if self._state.setback or index + 1 < len(self._context.steps):
            self._control.end_step()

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

    def _wait_for_phone(self, error: PhoneLost) -> None:
        self._context.tracker.forget()
        if self._lost_since is None:  # it may only have turned or blinked, so one more turn comes first
            self._lost_since = time.monotonic()
        elif self._control.attended:
            self._control.pause(f"{error} Then resume the run.")
        elif time.monotonic() - self._lost_since > RETURN_SECONDS:
            self._control.stop("needs_operator", str(error))
        else:
            self._control.stopped.wait(0.5)
