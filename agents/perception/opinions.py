"""The vision model's verdicts and reasons, made beside the loop so that they never hold up a step."""

import contextlib
import queue
import threading
from collections.abc import Callable

from ...device.errors import UserError
from ...device.screen.frame import View
from .. import events as ev
from ..findings import Judgement
from .vision import VisionJudge


class Opinions:
    def __init__(self, judge: VisionJudge, report: ev.Report, attended: bool) -> None:
        self._judge, self._report, self._attended = judge, report, attended
        self._waiting: queue.Queue[Callable[[], None]] = queue.Queue()
        self._turn = threading.Lock()

    def offer(self, judged: ev.StepJudged, statement: str, view: View, final: bool) -> None:
        """A fast model judges every step. A slow one judges failed and final steps, if anyone is there to read it."""
        notable = final or judged.judgement.verdict == "fail" or judged.judgement.by == "model"
        if self._judge.reliable and (self._judge.fast or (notable and self._attended)):
            self.request(judged, statement, view)

    def request(self, judged: ev.StepJudged, statement: str, view: View) -> None:
        if not self._judge.ready:
            raise UserError("No vision model is ready. Download or choose one under Setup.")
        self._waiting.put(lambda: self._give(judged, statement, view))
        threading.Thread(target=self._work, daemon=True).start()

    def finish(self) -> None:
        """Wait for what a fast model still has to say."""
        if self._judge.fast:
            self._waiting.join()

    def _work(self) -> None:
        with self._turn, contextlib.suppress(UserError):  # the run may have been deleted meanwhile
            try:
                self._waiting.get()()
            finally:
                self._waiting.task_done()

    def _give(self, judged: ev.StepJudged, statement: str, view: View) -> None:
        def say(judgement: Judgement, explanation: str = "") -> None:
            self._report(
                ev.ModelJudged(step=judged.step, frame=judged.frame, judgement=judgement, explanation=explanation)
            )

        try:
            known = judged.judgement.by == "model"
            judgement = judged.judgement if known else self._judge.judge(statement, view, background=True)
            say(judgement)
            say(judgement, self._judge.explain(statement, view))
        except UserError as error:
            say(Judgement(verdict="unsure", by="model", model=self._judge.name, evidence=str(error)))
