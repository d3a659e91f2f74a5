"""Brings a step's result into view for the verifier: by waiting, scrolling and closing the keyboard."""

from ..findings import Judgement
from ..perception.matching import checks_of, mentions, phrase, row_of
from ..perception.pages import same_page
from ..plans import Check, Expectation, Step
from .actions import TOUCHES, ActionResult
from .context import Context
from .loading import is_busy
from .recovery import MAX_SCROLLS, Recovery, harmless_dismissal
from .tracker import Snapshot
from .verifier import StepVerifier

CHANGE_PATIENCE = 2.5  # seconds for a screen that has not reacted at all
CONTENT_PATIENCE = 0.8  # seconds for one that has, but is not yet as expected
LATE_PATIENCE = 5.5  # since the action, before one that has not left its page is a failure
WAIT_PATIENCE = 10.0
PLAIN_WAIT = 1.0


class Confirmation:
    """For one attempt at one step. `judged_on` is the screen that the latest judgement was made on."""

    def __init__(self, context: Context, index: int, recovery: Recovery, verifier: StepVerifier) -> None:
        self._context, self._index, self._recovery, self._verifier = context, index, recovery, verifier
        self._tracker = context.tracker
        self._found = Judgement(verdict="unsure", evidence="")
        self.judged_on: Snapshot | None = None

    def after_action(self, step: Step, result: ActionResult) -> Judgement:
        recovery, tracker, judged = self._recovery, self._tracker, dict[str, Judgement]()

        def settled() -> bool:
            if tracker.frame not in judged or result.toast:  # a vision model's verdict takes seconds
                judged[tracker.frame] = self._verifier.after(step, result, final=False)
            self._found = judged[tracker.frame]
            if is_under_way():
                return False
            if self._found.verdict == "unsure" and not (self.is_unchanged(result) or is_busy(tracker.screen)):
                # Without checks to say otherwise, the dialog may be what the step was to open.
                return not (step.expect and step.expect.checks and harmless_dismissal(tracker.screen))
            return self._found.verdict == "pass"

        def is_under_way() -> bool:
            return self._verifier.is_under_way(step, result)

        def stays() -> bool:
            return same_page(result.page, tracker.page)

        def toast() -> str:
            result.toast = result.toast or (self._context.phone.toast() if step.action in TOUCHES and stays() else "")
            return result.toast

        if result.read_back and result.read_back.verdict != "unsure":
            self.judged_on = tracker.latest
            return result.read_back
        reacts = step.action in TOUCHES | {"enter", "back", "open_app", "open_link"}
        is_silent = reacts and self.is_unchanged(result)
        is_over = recovery.wait_until(settled, CONTENT_PATIENCE, splash=reacts and not is_silent)
        if not is_over and is_silent and not toast():
            is_over = recovery.wait_until(settled, CHANGE_PATIENCE - CONTENT_PATIENCE)
        if not is_over and reacts and self._found.verdict == "fail" and stays() and not toast():
            is_over = recovery.wait_until(settled, LATE_PATIENCE - tracker.since_action)
        if not is_over and is_under_way():
            is_over = recovery.wait_until(lambda: not is_under_way(), WAIT_PATIENCE) and settled()
        if not is_over:
            self._tracker.require_unlocked()
            if not toast() and self._repeat(step, result):
                recovery.wait_until(settled, CONTENT_PATIENCE)
            if self._found.verdict == "fail" and self._is_behind_keyboard(step) and recovery.close_keyboard():
                settled()
            if self._found.verdict == "fail" and self._context.may_go_up(self._index):
                recovery.go_up(settled)
            if self._may_be_off_screen(step) and not self.is_unchanged(result):
                recovery.scroll_until(settled)
            if self._found.verdict == "fail" and reacts:  # a page may fill in after it has opened
                recovery.wait_until(settled, CHANGE_PATIENCE - tracker.since_action)
        if self._found.verdict != "pass" and self._found.by != "model":
            self._found = self._verifier.after(step, result, final=True)
        return self._over_the_whole_list(step)

    def after_wait(self, step: Step) -> Judgement:
        def holds() -> bool:
            return self._judge(step) != "fail" and not is_busy(self._tracker.screen)

        if step.seconds or not (step.expect and step.expect.checks):
            self._context.control.sleep(step.seconds or PLAIN_WAIT)
            self._tracker.look()
        self._recovery.wait_until(holds, WAIT_PATIENCE)
        return self.as_it_stands(step)

    def as_it_stands(self, step: Step) -> Judgement:
        """For a step that does nothing on the phone."""
        if self._judge(step) == "fail" and self._may_be_off_screen(step):
            self._recovery.scroll_until(lambda: self._judge(step) == "pass")
        if self._found.verdict == "unsure" and self._found.by != "model":
            self._found = self._verifier.expectation(step)
        return self._over_the_whole_list(step)

    def is_unchanged(self, result: ActionResult) -> bool:
        return result.before is not None and result.before.screen.signature == self._tracker.screen.signature

    def _judge(self, step: Step) -> str:
        self._found = self._verifier.expectation(step, final=False)
        return self._found.verdict

    def _repeat(self, step: Step, result: ActionResult) -> bool:
        """Once, and only what cannot have acted: a Back that closed the keyboard, or a tap that opens something."""
        phone, tracker, before = self._context.phone, self._tracker, result.before
        if self._found.verdict != "fail" or not (before and step.expect and result.outcome_known):
            return False
        if step.action == "back" and before.screen.keyboard and not tracker.screen.keyboard:
            if is_same := same_page(result.page, tracker.page):
                self._recovery.touch("Go back again, as that only closed the keyboard", phone.press, "back")
            return is_same
        element = tracker.screen.element_at(result.point) if result.point and step.action == "tap" else None
        if not element or result.risky or self._recovery.popups or self._found.by != "tree":
            return False
        checks = checks_of(step.expect)
        is_a_row = row_of(element, tracker.screen) is element and any(part.text for part in element.subtree())
        leads_on = (is_a_row or any(check.kind == "field" and not check.any for check in checks)) and self._goes_on()
        opens = leads_on or element.role in ("tab", "field")
        toggles = any(part.checkable for part in element.subtree()) or any(c.kind in ("on", "off") for c in checks)
        if was_swallowed := opens and not toggles and self.is_unchanged(result):
            self._recovery.touch("Tap again, as nothing happened", phone.tap, result.point)
        return was_swallowed

    def _goes_on(self) -> bool:
        """Whether the plan goes on elsewhere than on this page, so that the tap was only to lead there."""
        following = next((step for step in self._context.steps[self._index + 1 :] if not step.skip), None)
        return bool(following and following.target) and not self._verifier.has_next_target(self._tracker.view)

    def _failed_checks(self, step: Step) -> list[Check]:
        checks, index = checks_of(step.expect) if step.expect else [], self._found.failed_check
        return [] if self._found.verdict != "fail" else checks if index is None else [checks[index]]

    def _is_behind_keyboard(self, step: Step) -> bool:
        return any(check.kind == "field" and check.any for check in self._failed_checks(step))

    def _may_be_off_screen(self, step: Step) -> bool:
        """A result, such as a new row or a switch, can lie outside the visible part of its list."""
        failed = self._failed_checks(step)
        later = self._context.steps[self._index + 1 :]
        is_last = all(other.action in ("answer", "back", "home") for other in later)
        is_result = is_last or (step.action != "open_app" and any(map(self._names_a_value, failed)))
        return is_result and bool(failed) and all(check.kind in ("shown", "on", "off") for check in failed)

    def _names_a_value(self, check: Check) -> bool:
        values = [phrase(one.value) for one in self._context.state.placeholders.values() if one.value]
        task = phrase(self._context.request.task)
        labels = [phrase(label) for label in check.any]
        return any(task.contains(label) for label in labels if label.digits) or any(
            label.contains(value) for label in labels for value in values
        )

    def _over_the_whole_list(self, step: Step) -> Judgement:
        """A row is gone only if no part of its list has it."""
        found, tracker, recovery = self._found, self._tracker, self._recovery
        self.judged_on = tracker.latest
        checks = checks_of(step.expect) if step.expect and found.verdict == "pass" and tracker.page.scrolls else []
        rows = {index: c for index, c in enumerate(checks) if c.kind == "gone" and self._may_be_a_row(c, checks)}
        if not (rows and step.expect):
            return found
        absent = step.model_copy(update={"expect": Expectation(say=step.expect.say, checks=[*rows.values()])})
        if recovery.scroll_until(lambda: self._judge(absent) == "fail"):
            self.judged_on, index = tracker.latest, self._found.failed_check
            own_index = [*rows][index] if step.expect.checks and index is not None else None
            return self._found.model_copy(update={"failed_check": own_index})
        if recovery.cut_short:
            return found.revised("unsure", f"{found.evidence}, but the list goes on beyond {MAX_SCROLLS} scrolls")
        return found.model_copy(update={"evidence": f"{found.evidence}, from the whole list"})

    def _may_be_a_row(self, check: Check, beside: list[Check]) -> bool:
        """Not a dialog's or a form's wording, nor a guess at an error that other checks rule out."""
        lines = [line for page in self._context.state.pages for line in page.lines]
        seen = [line for line in lines if any(mentions(label, line.text) > 0.8 for label in check.any)]
        stands_alone = all(other.kind == "gone" for other in beside)
        in_task = any(phrase(self._context.request.task).contains(phrase(label)) for label in check.any)
        return self._names_a_value(check) or (any(line.row for line in seen) if seen else stands_alone or in_task)
