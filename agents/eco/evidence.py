"""Evidence: something that the phone shows, and would not show had the task not been done."""

from collections import Counter
from collections.abc import Sequence

from ..findings import BETWEEN_CELLS, Line, Page
from ..intent import Intent
from ..perception.matching import mentions, phrase
from ..perception.pages import COMMITS, same_page
from ..plans import Check
from ..step import data
from .moves import Move

NAVIGATION_KEYS = ("open_app", "stop_app", "back", "home")


class Evidence:
    """Each method that takes a move says what its passed expectation proves, or returns None."""

    def __init__(self, moves: Sequence[Move], task: str, intent: Intent) -> None:
        self._moves, self._task, self._intent = moves, phrase(task), intent

    def of(self, move: Move) -> str | None:
        if not move.passed or move.step.action in ("read", "answer", "look", "reveal", *data.ACTIONS):
            return None
        if move.reads_back:
            assert move.result.judged
            return None if move.is_unsaved else move.result.judged.judgement.evidence
        cause = self._cause(move)
        if not cause and move.step.action in NAVIGATION_KEYS:
            return None
        found = (self._of_check(check, move, cause) for check in move.checks)
        return next(filter(None, found), None) or self._typed(move) or (self._effect(move, cause) if cause else None)

    def has_landed(self, typed: Move) -> bool:
        """Whether its text later stood outside any field, where it had not stood before."""
        check = Check.model_validate({"is": "shown", "any": [typed.step.typed]})
        return any(self._is_new(check, page, typed.earlier) for page in typed.later)

    def saving_of(self, setting: Move) -> Move | None:
        """The step that saved the form or the dialog in which something was set."""
        for move in self._moves[setting.index + 1 :]:
            saves = move.kind == "change" and move.step.action not in ("set", "drag") and move.role != "switch"
            if saves and same_page(move.before, setting.after) and (not move.stays or COMMITS.fullmatch(move.tapped)):
                return move
        return None

    def _cause(self, move: Move) -> Move | None:
        """The latest step, up to this one, that entered or changed something."""
        return next((one for one in self._moves[move.index :: -1] if one.kind in ("input", "change")), None)

    def _of_check(self, check: Check, move: Move, cause: Move | None) -> str | None:
        page = move.after
        if check.kind in ("on", "off", "selected"):
            is_a_tab = check.kind == "selected" and (move.role == "tab" or _lines(check, [Line(page.tab)]))
            is_offered = check.kind == "selected" and move.kind == "navigation" and move.role != "row"
            is_result = not (is_a_tab or is_offered or page.pending) and self._is_about(check, move, cause)
            return f"{_named(check, page)} is {check.kind}" if is_result else None
        if not cause:
            return None
        if check.kind == "gone":
            looks = [one for one in cause.earlier if same_page(one, page) or (cause.risky and self._is_given(check))]
            is_collected = move.step.item and any(BETWEEN_CELLS in label for label in check.any)
            was_there = (is_collected or any(_lines(check, one.lines) for one in looks)) and cause.kind == "change"
            return f"{_named(check, page)} was there before, and is gone" if was_there else None
        if check.kind == "field":
            held = [draft for draft in page.drafts if draft.field == "other" and _lines(check, [Line(draft.text)])]
            was_reopened = move.kind == "navigation" and not move.stays and self._is_given(check)
            return f"{_named(check, page)} is kept" if held and was_reopened else None
        if self._is_unsent(check, move):
            return None
        is_known_page = any(same_page(one, page) for one in cause.earlier)
        is_its_effect = self._follows(move, cause) and not _held_before(move)
        if self._is_new(check, page, cause.earlier) and (
            is_known_page or is_its_effect or self._was_typed(check, move)
        ):
            is_unsaved = (
                page.pending and cause.stays and not (cause.risky or cause.is_asked or COMMITS.fullmatch(cause.tapped))
            )
            if is_unsaved and same_page(cause.after, page) and not self._was_typed(check, move):
                return None
            is_a_value = self._is_given(check) or self._was_typed(check, move)
            if is_a_value or (cause.kind == "change" and not self._states_an_old_value(move, cause)):
                return f"{_named(check, page)} is shown, and was not before"
        return None

    def _is_new(self, check: Check, page: Page, earlier: list[Page]) -> bool:
        """Compared with the earlier looks at the same page or, on a first visit, with every page of the app."""
        before: Counter[Line] = Counter()
        of_the_app = [one for one in earlier if one.package == page.package]
        for look in [one for one in earlier if same_page(one, page)] or of_the_app or earlier:
            before |= Counter(_lines(check, look.lines))
        return bool(Counter(_lines(check, page.lines)) - before)

    def _is_about(self, check: Check, move: Move, cause: Move | None) -> bool:
        """A state is a result where it was set, or looked at since, or is what the task names."""
        return cause is not None or move.kind == "nothing" or self._is_given(check)

    def _is_given(self, check: Check) -> bool:
        return any(self._task.contains(phrase(label)) for label in check.any)

    def _was_typed(self, check: Check, move: Move) -> bool:
        return bool(self._typing_of(check, move))

    def _typing_of(self, check: Check, move: Move) -> list[Move]:
        inputs = [one for one in self._moves[: move.index + 1] if one.kind == "input" and one.step.typed]
        return [one for one in inputs if any(_overlap(label, one.step.typed) for label in check.any)]

    def _is_unsent(self, check: Check, move: Move) -> bool:
        """A message that nothing has sent shows in a list of chats too, as a draft."""
        last = self._typing_of(check, move)[-1:]
        drafts = [one for one in last if one.draft and one.draft.field == "message"]
        return any(not any(m.kind == "change" for m in self._moves[one.index : move.index + 1]) for one in drafts)

    def _states_an_old_value(self, move: Move, cause: Move) -> bool:
        """Where the checks state a figure or a typed text and that is old, nothing beside it stands in for it."""
        stated = [
            check
            for check in move.checks
            if check.kind == "shown"
            and (self._was_typed(check, move) or (self._is_given(check) and phrase(check.any[0]).digits))
        ]
        return bool(stated) and not cause.stays and not any(self._is_new(c, move.after, cause.earlier) for c in stated)

    def _follows(self, move: Move, cause: Move) -> bool:
        """Whether the phone is still where the change left it."""
        between = self._moves[cause.index + 1 : move.index + 1]
        return cause.kind == "change" and all(one.kind == "nothing" for one in between) and not move.after.pending

    def _typed(self, move: Move) -> str | None:
        """Text in a field is a result where nothing is left to save or send it, or where the task only asks to type."""
        if move.kind != "input":
            return None
        is_message = move.draft is not None and move.draft.field == "message"
        is_final = self._intent.drafts if is_message else self._intent.types or not move.after.pending
        return ("the field holds the text" if move.step.typed else "the field is empty") if is_final else None

    def _effect(self, move: Move, cause: Move) -> str | None:
        """What no line of text shows: an id, a picture or a vision model's verdict, or a switch's form being saved."""
        assert move.result.judged
        judgement, previous = move.result.judged.judgement, self._moves[max(cause.index - 1, 0)]
        if not self._follows(move, cause):
            return None
        has_words = any(_lines(check, move.after.lines) for check in move.checks) and judgement.by == "tree"
        sees_something = judgement.by == "model" or any(check.kind == "shown" for check in move.checks)
        if sees_something and not (
            has_words or judgement.held_before or (cause.returns and not cause.stays and judgement.by == "tree")
        ):
            return judgement.evidence
        saved = [one for one in self._moves[: cause.index] if one.reads_back and self.saving_of(one) is cause]
        if (
            saved
            and saved[-1].result.judged
            and COMMITS.fullmatch(cause.tapped)
            and not self._states_an_old_value(move, cause)
        ):
            return f"{saved[-1].result.judged.judgement.evidence}, and that was saved"
        states = [check for check in previous.checks if check.kind in ("on", "off") and previous.passed]
        was_saved = COMMITS.fullmatch(cause.tapped) and not cause.stays and not self._states_an_old_value(move, cause)
        return (
            f"{_named(states[0], previous.after)} was set {states[0].kind} and saved" if states and was_saved else None
        )


def _held_before(move: Move) -> bool:
    return bool(move.result.judged and move.result.judged.judgement.held_before)


def _lines(check: Check, lines: list[Line]) -> list[Line]:
    return [line for line in lines if any(mentions(label, line.text) for label in check.any)]


def _overlap(one: str, other: str) -> bool:
    return phrase(one).contains(phrase(other)) or phrase(other).contains(phrase(one))


def _named(check: Check, page: Page) -> str:
    shown = (label for label in check.any if any(mentions(label, line.text) for line in page.lines))
    return f'"{next(shown, check.any[0])}"'
