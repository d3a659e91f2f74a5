"""One step, from finding its target to its verdict."""

from collections.abc import Callable

from ...device.errors import PhoneError, PhoneLost, UserError
from ...device.screen.frame import is_secure
from .. import events as ev
from ..control import Halt
from ..findings import Judgement, Location
from ..perception.reading import read
from ..plans import Step, Target
from .actions import PHONE_ACTIONS, ActionResult, act
from .approval import Declined, clear_to_act
from .context import Context, StepFailed
from .recovery import Recovery
from .verifier import StepVerifier

TARGET_PATIENCE = 0.6  # seconds for a target to appear before the list is scrolled
MAX_RELOCATIONS = 5


class Attempt:
    """`planned` holds placeholders, as the cloud wrote it. `step` is the same with the values put back."""

    def __init__(self, context: Context, index: int, recovery: Recovery) -> None:
        self.context, self.index, self.tracker = context, index, context.tracker
        self.planned = self.step = context.steps[index]
        self.recovery = recovery
        self.verifier = StepVerifier(context, index, self.recovery)

    def run(self) -> None:
        self.tracker.refresh()
        self.tracker.remember()
        self.context.emit(ev.StepStarted(step=self.index, frame=self.tracker.frame))
        self._judged(self._perform)

    def judge_again(self) -> None:
        """For an action that was begun before the phone or the process was lost. It is never repeated."""
        self.tracker.refresh()
        self._judged(self._judge_unknown)

    def _judged(self, work: Callable[[], ev.StepJudged]) -> None:
        try:
            judged = work()
        except Declined:
            judged = self.verifier.skipped()
        except StepFailed as failure:
            self.tracker.require_unlocked()
            judged = self.verifier.event(Judgement(verdict="fail", evidence=failure.evidence), failure.reason)
        self.context.emit(judged)
        if self.step.expect and self.tracker.view.frame and not judged.skipped:
            final = self.index == len(self.context.steps) - 1
            self.context.opinions.offer(judged, self.step.expect.say, self.tracker.view.frame, final)

    def _judge_unknown(self) -> ev.StepJudged:
        self.step = self._filled(self.planned)
        begun = self.context.state.steps[self.index].action
        before = self.tracker.view if begun and begun.screen == self.tracker.screen.signature else None
        return self.verifier.after(self.step, ActionResult(before, outcome_known=False))

    def _perform(self) -> ev.StepJudged:
        if self.planned.skip:
            raise Declined
        names_values = self.planned.action in ("read", "reveal")  # rather than using them
        blanks = {"text": None, "expect": None} if names_values else {}
        self.step = step = self._filled(self.planned.model_copy(update=blanks))
        if step.action not in PHONE_ACTIONS:
            return self._perform_on_this_side(step)
        if step.optional and step.target and not self._turns_up(step.target):
            return self.verifier.not_needed(step)

        for _ in range(MAX_RELOCATIONS):
            location = self._find(step.target) if step.target and step.action != "open_app" else None
            if already := self.verifier.already_done(step, location):
                return already
            if cleared := clear_to_act(self.context, self.index, step, location):
                started, location = cleared
                break
        else:
            raise StepFailed("the screen kept changing, so the action was not taken")

        try:
            result = act(self.context, started, step, location)
            return self.verifier.after(step, result)
        except PhoneLost:
            raise
        except PhoneError as error:
            raise StepFailed(str(error)) from error

    def _perform_on_this_side(self, step: Step) -> ev.StepJudged:
        vault = self.context.privacy.vault
        match step.action:
            case "wait":
                return self.verifier.waited(step)
            case "read":
                assert step.target
                found = self._find(step.target, reading=True)
                token = next(iter(vault.placeholders_in(self.planned.text or "")), None)
                try:
                    vault.keep(token, found.text) if token else vault.hide(found.text, "VALUE", "read", "read")
                except UserError as error:
                    raise StepFailed(str(error)) from error
                return self.verifier.was_read(self._filled(self.planned.model_copy(update={"text": None})), found)
            case "ask":
                self._hand_over(step.text or "")
                return self.verifier.handed_back(step)
            case "reveal":
                return self.verifier.event(self._release(vault.placeholders_in(self.planned.text or "")))
            case "give_up":
                raise Halt("failed", f"The planner gave up: {step.text}")
            case "look":
                self.recovery.wait_until_idle()
                return self.verifier.event(Judgement(verdict="pass", evidence="The planner asked to see this screen."))
        return self.verifier.answered(step)

    def _filled(self, step: Step) -> Step:
        try:
            return step.rewrite(self.context.privacy.vault.fill)
        except UserError as error:
            raise StepFailed(str(error)) from error

    def _turns_up(self, target: Target) -> bool:
        def there() -> bool:
            found = self.context.executor.locate(target, self.tracker.view, use_model=False)
            return bool(found.point) or found.ambiguous

        return self.recovery.wait_until(there, TARGET_PATIENCE)

    def _find(self, target: Target, reading: bool = False) -> Location:
        """The tree and OCR first, then waiting and scrolling, and only then the vision model."""
        context, executor = self.context, self.context.executor
        found = Location(evidence="")

        def search(use_model: bool = False) -> bool:
            nonlocal found
            view = self.tracker.view
            found = context.control.abandonable(
                lambda: read(executor, target, view) if reading else executor.locate(target, view, use_model)
            )
            return bool(found.point)

        if target.nth and target.nth < 0:  # the last one may lie below what is shown
            self.recovery.scroll_until(lambda: False, ways=["down"])
        if not self.recovery.wait_until(search, TARGET_PATIENCE):
            self.tracker.require_unlocked()
            if not found.ambiguous:
                self.recovery.scroll_until(lambda: search() or found.ambiguous)
        if not found.point and found.by != "model":
            search(use_model=True)
        if not found.point and is_secure(self.tracker.view):
            self._hand_over(f"This screen is secure, and {target.say} cannot be found on it. Go past it.")
            if not search():
                raise Declined

        self.context.emit(ev.TargetSought(step=self.index, frame=self.tracker.frame, location=found))
        if not found.point:
            why = "several elements fit the target" if found.ambiguous else "the target is not on the screen"
            raise StepFailed(f"{why}, so nothing was done", found.evidence)
        return found

    def _hand_over(self, message: str) -> None:
        control = self.context.control
        if control.ask("handover", message, "approve", "reject", step=self.index).choice == "reject":
            raise Halt("stopped", "The operator declined to take over.")
        control.wait_until_resumed()
        self.tracker.look()

    def _release(self, tokens: list[str]) -> Judgement:
        vault = self.context.privacy.vault
        withheld = [item for item in vault.placeholders() if item.token in tokens and not item.released]
        for item in withheld:
            if item.value is not None:
                message = f"The planner asks to see the value of {item.token}. Send it to the cloud?"
                ask = self.context.control.ask
                if ask("release", message, "approve", "reject", step=self.index, detail=item.value).choice == "approve":
                    vault.release(item.token)
        released = [item.token for item in vault.placeholders() if item.token in tokens and item.released]
        verdict = "pass" if len(released) == len(tokens) else "unsure"
        return Judgement(verdict=verdict, by="operator", evidence=f"Released: {', '.join(released) or 'nothing'}")
