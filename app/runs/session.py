"""One run on its own thread, with the operator's controls."""

import logging
import threading
import traceback
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from ...agents import events as ev
from ...agents.cloud.client import Cloud, PastedCloud
from ...agents.cloud.gate import Gate
from ...agents.control import Control, Halt
from ...agents.eco.loop import Loop
from ...agents.eco.memory import Memory
from ...agents.eco.planner import Model, Planner
from ...agents.eco.proposals import Proposals
from ...agents.eco.routines import routine_from
from ...agents.perception.vision import VisionModels
from ...agents.plans import Plan
from ...agents.plans.routine import Routines
from ...agents.privacy import Privacy
from ...agents.request import RunRequest
from ...agents.step.context import Context
from ...agents.step.opinions import Opinions
from ...agents.step.tracker import ScreenTracker, Snapshot
from ...db.store import Store, StoreError
from ...device.errors import UserError
from ...device.phone import Phone
from ...device.screen.frame import Frame
from ..demo.cloud import DemoCloud
from ..settings import Settings, revealed
from ..setup.wiring import make_eyes
from .journal import Journal

log = logging.getLogger(__name__)


class Session:
    def __init__(
        self,
        run_id: str,
        request: RunRequest,
        phone: Phone,
        privacy: Privacy,
        *,
        settings: Settings,
        store: Store,
        models: VisionModels,
        routines: Routines | None,
        demo_cloud: DemoCloud | None,
        past: Sequence[ev.Event] = (),
    ) -> None:
        self.id, self._settings, self._store, self._routines = run_id, settings, store, routines
        self._demo_cloud = demo_cloud
        journal = Journal(store, run_id, privacy.vault, past)
        self.events, self.publish, self.snapshot = journal.events, journal.publish, journal.snapshot
        self.follow, self.subscribe = journal.follow, journal.subscribe

        self.control = Control(journal.state, journal.publish, journal.changed, request.attended)
        self.pause, self.resume, self.stop = self.control.pause, self.control.resume, self.control.stop
        executor, observer, self._judge = make_eyes(settings, models, journal.publish)
        self.context = Context(
            request,
            journal.state,
            self.control,
            phone,
            ScreenTracker(phone, privacy),
            privacy,
            executor,
            observer,
            Opinions(self._judge, journal.publish, request.attended),
            settings.max_steps,
            settings.max_replans,
            recovers=settings.profile != "paper",
        )
        self._thread: threading.Thread | None = None

    @property
    def ended(self) -> bool:
        return self.context.state.ended is not None

    def start(self, started: ev.RunStarted, held: ExitStack) -> None:
        """Takes over what `held` holds, and lets it go as the run ends, even if a slow call is still out."""
        proposals = Proposals(self.context, self._planner(), Memory(self.context, self._describe), self._routines)
        self.publish(started)
        release = held.pop_all().close
        self.subscribe(lambda: release() if self.ended else None)
        self._thread = threading.Thread(target=self._work, args=[Loop(self.context, proposals)], daemon=True)
        self._thread.start()

    def join(self, timeout: float | None = None) -> None:
        if self._thread:
            self._thread.join(timeout)

    def single_step(self) -> None:
        self.resume(single_step=True)

    def decide(self, decision: ev.Decision) -> None:
        proposal = self.context.state.proposal
        if decision.plan and not (proposal and decision.plan == proposal.plan):
            decision = decision.model_copy(update={"plan": self._protected(decision.plan)})
        elif proposal and decision.text:  # a hint may hold a password, which must be known before it is stored
            self.context.privacy.redact(decision.text, "operator")
        self.control.decide(decision)

    def edit(self, plan: Plan) -> None:
        self.control.edit(self._protected(plan))

    def ask_model(self, step: int) -> None:
        """Have the vision model judge a finished step. Its verdict comes as an event."""
        result = self.context.state.steps.get(step)
        if not (result and result.judged and (expect := self.context.steps[step].expect)):
            raise UserError("Only a finished step with an expectation can be judged.")
        if not (jpeg := self._store.frame(self.id, result.judged.frame)):
            raise UserError("No screenshot was kept for this step, so the model has nothing to judge.")
        self.context.opinions.request(result.judged, self.context.privacy.vault.fill(expect.say), Frame(jpeg))

    def _work(self, loop: Loop) -> None:
        try:
            for event in loop.run():
                if isinstance(event, ev.RunEnded) and event.status == "succeeded":
                    self._keep_routine()
                self.publish(event)
        except StoreError:
            pass  # the journal has ended the run and said why
        except Exception as error:
            log.error("Run %s hit a bug:\n%s", self.id, self.context.privacy.vault.mask(traceback.format_exc()))
            with suppress(StoreError):
                self.stop("failed", f"EcoAgent hit a bug ({type(error).__name__}). Its log has the details.")

    def _keep_routine(self) -> None:
        """A routine that ran as it was saved is left alone."""
        adopted = self.context.state.adopted
        if self._routines and adopted and adopted.author != "routine" and (routine := routine_from(self.context)):
            saved = self._routines.find(routine.task)
            if not (routine.demo and saved and not saved.demo):
                self._routines.save(routine)

    def _protected(self, plan: Plan) -> Plan:
        """The operator's values become placeholders, in the steps that are not yet locked."""
        state = self.context.state
        if not (rest := plan.keeping(lambda index, _: index >= state.finished)):
            return plan
        before = state.proposal.plan if state.proposal else state.plan
        protected = self.context.privacy.protect_plan(Plan(thought=plan.thought, goals=rest), before)
        return plan.continued(state.finished, protected)

    def _describe(self, snapshot: Snapshot) -> str:
        privacy, view = self.context.privacy, snapshot.view
        if self._settings.profile == "paper" and view.frame:
            return privacy.redact(self._judge.describe(view.frame), "screen")
        return privacy.describe(view)

    def _planner(self) -> Planner | None:
        settings, request, vault = self._settings, self.context.request, self.context.privacy.vault
        gate = Gate(vault, self.publish, self._review, self.control.stopped, first_screenshot=request.first_screenshot)
        model: Model | None = PastedCloud(gate, self._paste) if request.attended else None
        if settings.has_provider:
            key = revealed(settings.api_key)
            model = Cloud(
                gate, base_url=settings.base_url, api_key=key, model=settings.model, timeout=settings.cloud_timeout
            )
        elif self._demo_cloud:
            model = self._demo_cloud.model(gate, otherwise=model)
        return Planner(model) if model else None

    def _review(self, body: str, destination: str) -> str | None:
        why = self.context.privacy.degraded or ""
        if self._settings.profile == "paper":
            why = "It holds a vision model's own sentences, which no filter can vouch for."
        if not (why or self.context.request.hold):
            return None
        message = f"Send this request ({destination})? {why}".strip()
        decision = self.control.ask("send", message, "approve", "mask", "reject", detail=body)
        if decision.choice == "reject":
            raise Halt("stopped", "The operator refused to send the request.")
        return decision.text if decision.choice == "mask" else None

    def _paste(self, request: str) -> str:
        message = "No provider is set up. Copy this into a chat assistant and paste its reply, or write the plan."
        decision = self.control.ask("paste", message, "approve", "reject", detail=request)
        if decision.choice == "reject":
            raise Halt("stopped", "The operator gave no plan.")
        return decision.text
