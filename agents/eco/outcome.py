"""Whether a run whose steps are done has succeeded. It is decided here alone, from the run's record."""

from collections.abc import Iterator

from .. import events as ev
from ..intent import Intent, intent_of
from ..perception.matching import mentions, phrase
from ..privacy import Vault
from ..state import RunState
from ..step.actions import TOUCHES, TYPING
from ..step.context import intent_of_run
from ..step.risk import deed_in
from .computed import about_data, answer_of, entered_results, nothing_was_needed
from .evidence import NAVIGATION_KEYS, Evidence
from .moves import Move, moves_of


def conclude(state: RunState) -> ev.RunEnded:
    """It has succeeded if the phone gave evidence of the result, and nothing that the result depends on is in doubt."""
    assert state.started
    moves, task = moves_of(state), state.started.task
    if moves[-1].result.verdict == "fail":
        return ev.RunEnded(status="failed", reason="The last step failed.")
    intent = intent_of_run(state)
    evidence = Evidence(moves, task, intent)
    proofs = {move: found for move in moves if (found := evidence.of(move))}
    answer = next((move for move in reversed(moves) if move.step.action == "answer" and move.result.carried_out), None)
    text, data = answer_of(state, answer) if answer else (None, None)

    doubts = [*_about_steps(moves, proofs, evidence), *_about_the_rest(moves, proofs, intent)]
    doubts += [*_about_all(state, moves, intent), *about_data(state, moves)]
    proof, lack = _result(moves, proofs, answer, intent, task)
    if lack and not intent.question and (needless := nothing_was_needed(moves)):
        proof, lack = needless, ""
    if doubt := next(iter(doubts), lack):
        return ev.RunEnded(status="unverified", reason=f"{doubt} Check the phone.", answer=text, data=data)
    return ev.RunEnded(status="succeeded", reason=proof, answer=text, data=data)


def _result(
    moves: list[Move], proofs: dict[Move, str], answer: Move | None, intent: Intent, task: str
) -> tuple[str, str]:
    """What proves the result, and what is lacking. One of them is empty."""
    effect = next((move for move in reversed(moves) if move.kind in ("input", "change")), None)
    latest = next((move for move in reversed(proofs) if not effect or move.index >= effect.index), None)
    if answer and not answer.passed and (intent.question or not latest or phrase(answer.step.text or "").digits):
        return "", f"{_evidence(answer).capitalize().rstrip('.')}."
    if intent.question and not answer:
        return "", "The task asks a question, and no step answered it."
    must_prove = effect and (not answer or not answer.passed or any(_is_a_deed(move) for move in moves[effect.index :]))
    if answer and answer.passed and not must_prove and (intent.question or intent.shows or not effect):
        return _evidence(answer), ""
    if latest:
        return f"Step {latest.index + 1} proves it: {proofs[latest].rstrip('.')}.", ""
    if shown := _page_shown(moves, effect, intent, task):
        return f"Step {shown.index + 1} shows what was asked for: {_evidence(shown).rstrip('.')}.", ""
    if stop := _only_stops(moves, task):
        return f"Step {stop.index + 1} proves it: {_evidence(stop)}.", ""
    if not effect:
        return "", "The steps only moved about, and nothing on the phone shows the task's result."
    if effect.kind == "input":
        return "", f"The text of step {effect.index + 1} was typed, but nothing shows that it was sent or saved."
    if effect.result.verdict == "pass" and not effect.passed:
        return "", f"Step {effect.index + 1} rests on the operator's word alone."
    return "", f"Nothing new on the phone shows that step {effect.index + 1} had its effect."


def _page_shown(moves: list[Move], effect: Move | None, intent: Intent, task: str) -> Move | None:
    """Where the task asks only to see something, the page that the run ends on is the result."""
    last = next((move for move in reversed(moves) if move.step.action not in ("answer", "look")), None)
    if not (intent.shows and last and last.passed) or (effect and _is_a_deed(effect)):
        return None
    leads = next((move for move in moves[last.index :: -1] if move.result.action), last)
    if leads.step.action == "open_app" and _names_only(leads.step.text or "", task):
        return last
    if last.step.action != "read" and (leads.step.action in NAVIGATION_KEYS or (leads is not last and not last.checks)):
        return None
    assert last.result.judged
    # "Open dark mode" can mean its switch, in Chinese above all.
    names_a_switch = any(line.state == "off" and phrase(task).contains(phrase(line.text)) for line in last.after.lines)
    is_old = last.result.judged.judgement.held_before and (last.stays or not mentions(last.tapped, last.after.heading))
    return None if names_a_switch or is_old else last


def _only_stops(moves: list[Move], task: str) -> Move | None:
    """Where the task is no more than to stop an app, or to start it afresh."""
    if not all(move.passed and move.step.action in NAVIGATION_KEYS for move in moves):
        return None
    stops = (move for move in moves if move.step.action == "stop_app")
    return next((move for move in stops if _names_only(move.step.app, task, verbs=2)), None)


def _names_only(app: str, task: str, verbs: int = 1) -> bool:
    """Whether the task is a verb and the app's name."""
    rest = set(phrase(task).terms) - set(phrase(f"me the {app} app").terms)
    return phrase(task).contains(phrase(app)) and len(rest) <= verbs


def _about_steps(moves: list[Move], proofs: dict[Move, str], evidence: Evidence) -> Iterator[str]:
    """Earlier parts of the result that were skipped or not confirmed, and that no later evidence covers."""
    for move in moves:
        subjects = _at_stake(move, moves, evidence)
        if subjects is None or move in proofs:
            continue
        following = (one.index for one in moves[move.index + 1 :] if one.kind in ("input", "change"))
        until = next(following, len(moves))
        is_covered = any(
            (one.index < until and move.result.action and not move.reads_back) or _speaks_of(one, subjects)
            for one in proofs
            if one.index > move.index
        )
        if not is_covered:
            how = "rests on the operator's word" if move.result.verdict == "pass" else "was not confirmed by the phone"
            how = "was not saved" if move.reads_back else how if move.result.action else "was skipped"
            yield f"Step {move.index + 1} {how}, and the result depends on it."


def _about_the_rest(moves: list[Move], proofs: dict[Move, str], intent: Intent) -> Iterator[str]:
    """One part's proof says nothing of another part of the task, whose page was only opened afterwards."""
    if not proofs or intent.shows or intent.question:
        return
    proved = moves[: max(move.index for move in proofs) + 1]
    known = [text for move in proved for text in (move.tapped, move.step.text, *_labels(move)) if text]
    for move in moves[len(proved) :]:
        is_a_part = move.is_asked and move.kind == "navigation" and move.role != "tab" and move.step.action == "tap"
        if is_a_part and not any(mentions(text, move.tapped) or mentions(move.tapped, text) for text in known):
            yield f"Step {move.index + 1} only opened what the task names, and nothing shows that it was changed."


def _labels(move: Move) -> list[str]:
    return [label for check in move.checks for label in check.any]


def _at_stake(move: Move, moves: list[Move], evidence: Evidence) -> list[str] | None:
    """The labels and texts by which later evidence could vouch for the move, or None if nothing depends on it."""
    result, step = move.result, move.step
    if result.not_needed or (step.item and result.judged and result.judged.skipped):  # a tally answers for those
        return None
    subjects = [move.tapped, step.typed, *_labels(move)]
    sets_a_state = move.role == "switch" or any(check.kind in ("on", "off") for check in move.checks)
    if result.judged and result.judged.skipped and not move.passed:
        is_last = not any(one.kind in ("input", "change") for one in moves[move.index :])
        acts = step.action in (*TOUCHES, "enter", "swipe", "ask") and not step.optional
        matters = step.action in (*TYPING, "set", "drag") or (
            acts and (is_last or sets_a_state or move.is_asked or deed_in(move.tapped))
        )
        return subjects if matters else None
    if step.action in ("set", "drag") and result.action and result.verdict != "fail":
        is_kept = move.passed and (not move.is_unsaved or evidence.saving_of(move))
        return None if is_kept else [*subjects, step.text or ""]
    if move.kind == "change" and move.returns and (typed := _saved_by(move, moves)):
        return None if any(map(evidence.has_landed, typed)) else [*subjects, *(one.step.typed for one in typed)]
    if move.passed or (result.verdict == "fail" and not result.action):
        return None
    if move.kind != "change":
        opens_by_its_words = not (move.stays or (step.expect and step.expect.checks))  # "对话已打开" is no switch
        sets_a_state &= not opens_by_its_words
        return subjects if sets_a_state and move.step.action != "answer" and result.verdict != "fail" else None
    retries = (one for one in moves[move.index + 1 :] if one.result.action and one.tapped == move.tapped)
    if move.stays and any(one.kind == "navigation" and not one.stays for one in retries):
        return None  # it was swallowed, and only opens a page
    is_picking = move.before.dialog and move.stays and not any(check.kind in ("on", "off") for check in move.checks)
    claims = any(check.kind in ("gone", "selected") for check in move.checks) and not move.after.pending
    if move.before.lines == move.after.lines and result.verdict == "unsure" and not move.after.pending:
        return subjects if sets_a_state or move.role != "text" else None  # such as a heart, whose colour no tree has
    return subjects if not is_picking and (sets_a_state or claims or move.is_asked or _is_a_deed(move)) else None


def _saved_by(move: Move, moves: list[Move]) -> list[Move]:
    """The steps whose text was in a field before this move, and is no longer."""
    left = {draft.text for draft in move.before.drafts} - {draft.text for draft in move.after.drafts}
    return [one for one in moves[: move.index] if one.kind == "input" and one.draft and one.draft.text in left]


def _speaks_of(move: Move, subjects: list[str]) -> bool:
    return any(mentions(label, subject) or mentions(subject, label) for label in _labels(move) for subject in subjects)


def _about_all(state: RunState, moves: list[Move], intent: Intent) -> Iterator[str]:
    """ "All" is a claim about a whole list. A plan that goes row by row can only have dealt with the rows it knew."""
    effects = [move for move in moves if move.kind == "change"]
    covers_all = (intent_of(move.tapped).says_all or move.step.action == "each" for move in moves)
    if not (intent.says_all and effects) or any(covers_all) or entered_results(moves):
        return
    page = next((move.after for move in reversed(moves) if move.step.action not in NAVIGATION_KEYS), moves[-1].after)
    fill = Vault(known=state.placeholders.values()).fill_known
    described = [fill(one.text) for exchange in state.exchanges.values() for one in exchange.described]
    known = phrase(" | ".join([*described, *(move.tapped for move in moves)]))
    rows = {line.row for line in page.lines if line.row}
    if rows and (page.scrolls or not all(known.contains(phrase(row)) for row in rows)):
        yield 'The task says "all", and the list has rows that the plan never saw.'


def _is_a_deed(move: Move) -> bool:
    """Whether it sent, paid, deleted or switched something. Granting a permission only clears the way."""
    risk = move.result.action and move.result.action.risk
    return move.kind == "change" and (move.role == "switch" or (move.risky and not str(risk).startswith("grant")))


def _evidence(move: Move) -> str:
    assert move.result.judged
    return move.result.judged.judgement.evidence
