"""Memory: what the planner is told of a run, as text that holds only placeholders."""

import json
import re

from ..events import ScreenDescribed
from ..plans import Plan
from ..step.context import Context
from ..step.tracker import Snapshot

RELATIVE_DATE = re.compile(
    r"\b(today|tonight|tomorrow|yesterday|(next|last|this) (week|month|year|\w+day)|in \d+ (days?|weeks?))\b"
    r"|[今明昨后]天|今晚|[下上本这]个?(周|星期|月)",
    re.I,
)
RECALLED_STEPS = 20
OUTCOMES = {"pass": "ok", "unsure": "unconfirmed", "fail": "FAILED"}


class Memory:
    def __init__(self, context: Context) -> None:
        self._context = context

    def recall(self, rejected: Plan | None = None, hint: str = "") -> str:
        context, tracker = self._context, self._context.tracker
        assert context.state.started
        task = context.state.started.cloud_task
        lines = [f"Task: {task}"]
        if RELATIVE_DATE.search(task):
            lines.append(f"Today: {context.request.today:%A %Y-%m-%d}")

        now = tracker.latest
        earlier = {
            snapshot.frame: snapshot
            for snapshot in tracker.trail
            if snapshot.view.screen.signature != tracker.screen.signature
        }
        finished = range(context.state.finished)[-RECALLED_STEPS:]
        if finished:
            lines.append("So far:")
        for index in finished:
            if snapshot := earlier.get(context.state.steps[index].started.frame):
                lines.append(f"On screen: {self._description(snapshot)}")
            lines.append(self._outcome(index))

        lines += self._released()
        if rejected:
            lines.append(f"The owner rejected: {'; '.join(step.summary for step in rejected.steps)}")
            lines.append(f"The owner says: {hint}")
        lines.append(f"Screen now: {self._description(now)}")
        return "\n".join(lines)

    def _description(self, snapshot: Snapshot) -> str:
        context = self._context
        text = context.control.abandonable(lambda: context.observer.describe(snapshot.view, context.privacy))
        self._context.emit(ScreenDescribed(frame=snapshot.frame, text=text))
        return text

    def _outcome(self, index: int) -> str:
        step, judged = self._context.steps[index], self._context.state.steps[index].judged
        assert judged
        verdict = judged.judgement.verdict
        line = (
            f"{index + 1}. {step.summary}: {'skipped' if judged.skipped and verdict != 'pass' else OUTCOMES[verdict]}"
        )
        if verdict == "fail":
            line += f", {judged.reason}" + (f" (expected: {step.expect.say})" if step.expect else "")
        return line

    def _released(self) -> list[str]:
        """The answers to `reveal` steps."""
        context, vault = self._context, self._context.privacy.vault
        asked = " ".join(step.text or "" for step in context.steps[: context.state.finished] if step.action == "reveal")
        return [
            f"{item.token} is {json.dumps(item.value, ensure_ascii=False) if item.released else 'refused: do without'}"
            for item in vault.placeholders()
            if item.token in vault.placeholders_in(asked)
        ]
