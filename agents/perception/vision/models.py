"""The process's observer and executor models, as the console shows them and as a run uses them."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ....device.screen.frame import Frame
from ...cloud.gate import Gate
from ...findings import Judgement
from . import sample
from .backend import ModelError
from .catalogue import ModelChoice, Role
from .consent import Consent
from .grounding import FORMATS, Fractions, Grounder
from .judge import DESCRIBE, WHY, Judge, VisionJudge
from .slot import Slot, Status

T = TypeVar("T")


class VisionModels:
    def __init__(self, data_dir: Path) -> None:
        self._consent = Consent(data_dir)
        self._slots: dict[Role, Slot] = {}

    def configure(
        self, observer: ModelChoice | None, executor: ModelChoice | None, trusted_hosts: Collection[str] = ()
    ) -> None:
        """Returns at once. A run that is under way changes to the new models, and to the new trust."""
        choices: dict[Role, ModelChoice | None] = {"observer": observer, "executor": executor}
        for role, choice in choices.items():
            hosts = frozenset(trusted_hosts if choice and choice.url else ())
            if (slot := self._slots.get(role)) and (slot.choice, slot.trusted_hosts) != (choice, hosts):
                self._slots.pop(role).cancelled.set()
            if choice and role not in self._slots:
                self._slots[role] = Slot(role, choice, hosts, self._consent)

    def status(self, role: Role) -> Status:
        slot = self._slots.get(role)
        return slot.status if slot else Status(role, "", "off", "Vision models are switched off.")

    def download(self, role: Role) -> None:
        """The operator's consent, which is remembered. Also tries a failed model again."""
        if slot := self._slots.get(role):
            slot.answer(allowed=True)

    def decline(self, role: Role) -> None:
        if slot := self._slots.get(role):
            slot.answer(allowed=False)

    def wait(self, role: Role, timeout: float | None = None) -> Status:
        """Until it is ready or cannot be."""
        slot = self._slots.get(role)
        return slot.wait(timeout) if slot else self.status(role)

    def test(self, role: Role) -> str:
        """Put one question about the sample screen, and say how it went. Raises ModelError, and starts no download."""
        slot = self._slots.get(role)
        if slot and slot.choice.url:
            slot.advance()
        status = self.status(role) if self.status(role).state == "downloading" else self.wait(role)
        if not (slot and slot.backend):
            remedy = " Download it from the console's set-up page." if status.state == "absent" else ""
            raise ModelError(status.message + remedy)
        started = time.perf_counter()
        if slot.judge:
            found = slot.judge.judge(sample.TRUE[0], sample.sample_frame())
            right = found.verdict != "fail" and not slot.judge.flaw
            fault = f"{status.model} cannot judge screens. {slot.judge.flaw or found.evidence} Choose another observer."
        else:
            point = FORMATS[slot.choice.format].locate(slot.backend, sample.BUTTON, sample.sample_frame(), None)
            right = point is not None and sample.on_button(*point)
            fault = f"{status.model} missed a button on a sample screen. Check that executor_format fits the model."
        if not right:
            raise ModelError(fault)
        return f"{status.model} answered rightly on {slot.backend.place} in {time.perf_counter() - started:.1f} s."

    def for_run(self, gate: Gate) -> tuple[VisionJudge, Grounder]:
        for slot in list(self._slots.values()):
            if slot.choice.url:  # its server may have come up since
                slot.advance()
        return RunJudge(self._slots, "observer", gate), RunGrounder(self._slots, "executor", gate)


@dataclass(frozen=True)
class RunModel:
    """A run's view of whichever model fills a role. A failing model shows in its status, and never ends the run."""

    slots: dict[Role, Slot]
    role: Role
    gate: Gate

    @property
    def slot(self) -> Slot | None:
        return self.slots.get(self.role)

    @property
    def name(self) -> str:
        return slot.choice.model if (slot := self.slot) else ""

    @property
    def ready(self) -> bool:
        """It is on this computer or a server. The first question waits while it loads."""
        return bool((slot := self.slot) and slot.status.state in ("idle", "loading", "ready"))


class RunJudge(RunModel):
    @property
    def fast(self) -> bool:
        return bool((slot := self.slot) and slot.backend and slot.backend.fast)

    def judge(self, statement: str, frame: Frame, background: bool = False) -> Judgement:
        try:
            return self._ask(lambda judge: judge.judge(statement, frame, background, self.gate))
        except ModelError as error:
            return Judgement(by="model", model=self.name, verdict="unsure", evidence=str(error))

    def explain(self, statement: str, frame: Frame) -> str:
        return self._write(WHY.format(statement), frame, background=True)

    def describe(self, frame: Frame, background: bool = False) -> str:
        return self._write(DESCRIBE, frame, background)

    def _write(self, request: str, frame: Frame, background: bool) -> str:
        try:
            return self._ask(lambda judge: judge.write(request, frame, background, self.gate))
        except ModelError:
            return ""

    def _ask(self, question: Callable[[Judge], T]) -> T:
        slot = self.slot
        if not (slot and self.ready and slot.wait().state == "ready" and slot.judge):
            raise ModelError("No vision model is ready.")
        with slot.asking():
            return question(slot.judge)


class RunGrounder(RunModel):
    def locate(self, words: str, frame: Frame) -> Fractions | None:
        slot = self.slot
        if slot and self.ready and slot.wait().state == "ready" and slot.backend:
            with suppress(ModelError), slot.asking():
                return FORMATS[slot.choice.format].locate(slot.backend, words, frame, self.gate)
        return None
