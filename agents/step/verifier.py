"""Reaches a step's verdict from the observer's judgements and from what the loop knows of the action."""

import json
import re

from ...device.screen.frame import View
from .. import events as ev
from ..findings import Judgement, Location
from ..perception.matching import checks_of
from ..perception.observer import reads_back
from ..plans import Step, Target
from ..privacy import UnknownPlaceholder
from ..privacy.screen.wording import is_launcher
from .actions import ActionResult
from .context import Context
from .recovery import Recovery, harmless_dismissal, is_busy

CHANGE_PATIENCE = 2.5  # seconds for a screen that has not reacted at all
CONTENT_PATIENCE = 0.8  # seconds for one that has, but is not yet as expected
WAIT_PATIENCE = 10.0
PLAIN_WAIT = 1.0
APP_IS_OPEN = {
    "the",
    "app",
    "is",
    "are",
    "has",
    "open",
    "opens",
    "opened",
    "shown",
    "screen",
    "running",
    "已打开",
    "应用已打开",
}
ADMISSION = re.compile(
    r"\b(cannot|could ?not|unable|failed|not (found|possible))\b|(ca|could)n['’]t\b|无法|未能|找不到", re.I
)
CHECK_FAILURES = {
    "shown": "none of {} is shown",
    "gone": "one of {} is still shown",
    "field": "no text field holds {}",
    "selected": "{} is not selected",
    "on": "{} is not on",
    "off": "{} is not off",
}


class StepVerifier:
    def __init__(self, context: Context, index: int, recovery: Recovery) -> None:
        self._context, self._index, self._recovery, self._tracker = context, index, recovery, context.tracker

    def event(self, judgement: Judgement, reason: str = "", skipped: bool = False) -> ev.StepJudged:
        if judgement.verdict == "fail" and not reason:
            reason = self._reason(judgement)
        frame = self._tracker.frame
        return ev.StepJudged(step=self._index, frame=frame, judgement=judgement, reason=reason, skipped=skipped)

    def skipped(self) -> ev.StepJudged:
        return self.event(Judgement(verdict="unsure", by="operator", evidence="Skipped."), skipped=True)

    def already_done(self, step: Step, location: Location | None) -> ev.StepJudged | None:
        """Only a step that sets a state, on the element that has it: tapping a right switch would set it wrong."""
        context, view = self._context, self._tracker.view
        if not (step.expect and location and context.observer.already_holds(step.expect, view)):
            return None
        if step.action == "type":
            following = self._following()
            needs_focus = following and following.action in ("enter", "type", "clear") and not following.target
            done = not needs_focus and reads_back(step.typed, view, location.point).verdict == "pass"
        else:
            named = [Target(say=check.any[0], labels=check.any) for check in step.expect.checks if check.any]
            holders = [context.executor.locate(target, view, use_model=False) for target in named]
            done = step.action == "tap" and any(_same_row(location, holder) for holder in holders)
        if not done:
            return None
        return self.event(Judgement(verdict="pass", evidence="This already held, so nothing was done."), skipped=True)

    def not_needed(self, step: Step) -> ev.StepJudged:
        judgement = self._expectation(step, None, use_model=True)
        evidence = f"its target did not appear, so nothing was done; {judgement.evidence}"
        return self.event(judgement.model_copy(update={"evidence": evidence}))

    def after(self, step: Step, result: ActionResult) -> ev.StepJudged:
        judgement = Judgement(verdict="unsure", evidence="")

        def settled() -> bool:
            nonlocal judgement
            judgement = self._judge(step, result, use_model=False)
            if judgement.verdict == "unsure" and not (self._unchanged(result) or is_busy(self._tracker.screen)):
                # Without checks to say otherwise, the dialog may be what the step was to open.
                return not (step.expect and step.expect.checks and harmless_dismissal(self._tracker.screen))
            return judgement.verdict == "pass"

        if not self._recovery.wait_until(settled, self._patience(step, result)):
            self._tracker.require_unlocked()
            if step.action == "tap" and result.point and self._was_swallowed(step, result, judgement):
                self._recovery.touch("Tap again, as nothing happened", self._context.phone.tap, result.point)
                self._recovery.wait_until(settled, CONTENT_PATIENCE)
            if self._may_be_off_screen(step, result, judgement):
                self._recovery.scroll_until(settled)
        if judgement.verdict == "unsure" and judgement.by != "model":
            judgement = self._judge(step, result, use_model=True)
        if judgement.verdict == "unsure" and not result.outcome_known:
            judgement = self._ask_outcome(step)
        unchanged = judgement.verdict == "fail" and self._unchanged(result)
        return self.event(judgement, f"the screen did not change; {self._reason(judgement)}" if unchanged else "")

    def waited(self, step: Step) -> ev.StepJudged:
        def holds() -> bool:
            return self._expectation(step, None, use_model=False).verdict != "fail" and not is_busy(
                self._tracker.screen
            )

        if step.seconds or not (step.expect and step.expect.checks):
            self._context.control.sleep(step.seconds or PLAIN_WAIT)
            self._tracker.look()
        self._recovery.wait_until(holds, WAIT_PATIENCE)
        return self.event(self._expectation(step, None, use_model=True))

    def handed_back(self, step: Step) -> ev.StepJudged:
        judgement = self._expectation(step, None, use_model=True)
        if judgement.verdict == "unsure":
            judgement = Judgement(verdict="pass", by="operator", evidence="The operator says that it is done.")
        return self.event(judgement)

    def was_read(self, step: Step, found: Location) -> ev.StepJudged:
        judgement = self._expectation(step, None, use_model=True) if step.expect and step.expect.checks else None
        if not judgement or judgement.verdict == "pass":
            judgement = Judgement(verdict="pass", by=found.by, evidence=f'read "{found.text}"')
        return self.event(judgement)

    def answered(self, step: Step) -> ev.StepJudged:
        """An answer stands on its own checks, or on values from the phone, or on the step before it."""
        context = self._context
        if step.expect and step.expect.checks:
            return self.event(self._expectation(step, None, use_model=True))
        vault, quoted = context.privacy.vault, context.steps[self._index].text or ""
        from_phone = {item.token for item in vault.placeholders() if item.origin in ("read", "screen")}
        if from_phone.intersection(vault.placeholders_in(quoted)):
            return self.event(Judgement(verdict="pass", evidence="The answer quotes the phone's screen."))
        for index in reversed(range(self._index)):
            action, verdict = context.steps[index].action, context.state.steps[index].verdict
            if verdict != "pass" or action == "read" or ADMISSION.search(quoted):
                break
            if action not in ("look", "reveal"):
                return self.event(Judgement(verdict="pass", evidence=f"it rests on step {index + 1}, which passed"))
        return self.event(Judgement(verdict="unsure", evidence="Nothing on the phone confirms this answer."))

    def _judge(self, step: Step, result: ActionResult, use_model: bool) -> Judgement:
        view = self._tracker.view
        types = step.action in ("type", "clear")
        if types and (read_back := self._context.observer.read_back(step.typed, view, result.point)):
            expected = self._expectation(step, None, use_model and read_back.verdict != "pass")
            if expected.verdict == "unsure" or (read_back.verdict == "fail" and expected.verdict == "pass"):
                return read_back
            if read_back.verdict == "pass" and expected.verdict == "fail" and step.expect and not step.expect.checks:
                return expected.model_copy(update={"verdict": "unsure"})
            return expected
        if view.screen.package == result.package and _expects_only(step, step.app):
            return Judgement(verdict="pass", evidence=f"{result.package} is in front")
        if step.action == "home" and is_launcher(view.screen) and _expects_only(step, "home"):
            return Judgement(verdict="pass", evidence="the home screen is in front")
        # Opening an app or going home needs no change: the phone may have been there already.
        return self._expectation(step, None if step.action in ("open_app", "home") else result.before, use_model)

    def _expectation(self, step: Step, before: View | None, use_model: bool) -> Judgement:
        if not (expect := step.expect):
            return Judgement(verdict="unsure", evidence="The step has no expectation.")
        context, view, following = self._context, self._tracker.view, self._next_target()
        found = context.control.abandonable(lambda: context.observer.judge(expect, view, before, following, use_model))
        if found.verdict == "pass" and is_busy(view.screen) and {check.kind for check in checks_of(expect)} == {"gone"}:
            return Judgement(verdict="unsure", evidence="the app is still busy, so what is gone may come back")
        return found

    def _following(self) -> Step | None:
        return next((step for step in self._context.steps[self._index + 1 :] if not step.skip), None)

    def _next_target(self) -> Target | None:
        following = self._following()
        if not (following and following.target) or following.action == "open_app":
            return None
        try:
            return following.target.rewrite(self._context.privacy.vault.fill)
        except UnknownPlaceholder:
            return None

    def _unchanged(self, result: ActionResult) -> bool:
        return result.before is not None and result.before.screen.signature == self._tracker.screen.signature

    def _patience(self, step: Step, result: ActionResult) -> float:
        reacts = step.action in ("tap", "long_press", "enter", "back", "open_app")
        return CHANGE_PATIENCE if reacts and self._unchanged(result) else CONTENT_PATIENCE

    def _was_swallowed(self, step: Step, result: ActionResult, judgement: Judgement) -> bool:
        """Only a tap that opens a row, a tab or a form. A slow switch or "Add to cart" would act twice."""
        element = self._tracker.screen.element_at(result.point) if result.point else None
        if not (element and step.expect and result.outcome_known) or result.risky or self._recovery.popups:
            return False
        checks = checks_of(step.expect)
        opens = element.role in ("item", "tab") or any(check.kind == "field" and not check.any for check in checks)
        toggles = any(part.checkable for part in element.subtree()) or any(c.kind in ("on", "off") for c in checks)
        no_effect = judgement.verdict == "fail" and judgement.by == "tree" and self._unchanged(result)
        return opens and no_effect and not toggles

    def _may_be_off_screen(self, step: Step, result: ActionResult, judgement: Judgement) -> bool:
        """The task's own result, such as a new row, can lie outside the visible part of its list."""
        if not step.expect or judgement.verdict != "fail" or self._unchanged(result):
            return False
        checks = checks_of(step.expect)
        failed = checks if judgement.failed_check is None else [checks[judgement.failed_check]]
        final = self._index == len(self._context.steps) - 1
        return final and bool(failed) and all(check.kind in ("shown", "on", "off") for check in failed)

    def _ask_outcome(self, step: Step) -> Judgement:
        message = f"Neither the phone nor its screen confirms it. Did this happen: {step.summary}?"
        worked = self._context.control.ask("outcome", message, "overrule", "reject", step=self._index).choice
        if worked == "overrule":
            return Judgement(verdict="pass", by="operator", evidence="The operator saw that it worked.")
        return Judgement(verdict="fail", by="operator", evidence="The operator saw that it did not work.")

    def _reason(self, judgement: Judgement) -> str:
        """From the plan's own words, never the screen's."""
        planned = self._context.steps[self._index]
        if planned.expect and planned.expect.checks and judgement.failed_check is not None:
            check = planned.expect.checks[judgement.failed_check]
            if not check.any:
                return "no text field is shown" if check.kind == "field" else "a check failed"
            return CHECK_FAILURES[check.kind].format(json.dumps(check.any, ensure_ascii=False))
        if planned.action in ("type", "clear"):
            return "the field does not hold the text"
        return "the expectation does not hold"


def _expects_only(step: Step, app: str) -> bool:
    """Such as "The Clock app is open"."""
    if not step.expect:
        return True
    words = set(re.findall(r"\w+", step.expect.say.casefold().replace(app.casefold(), " ")))
    return not step.expect.checks and words <= APP_IS_OPEN


def _same_row(one: Location, other: Location) -> bool:
    return bool(one.box and other.box and one.box.top < other.box.bottom and other.box.top < one.box.bottom)
