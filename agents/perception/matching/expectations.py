"""Judges an expectation on one screen: by its checks, or else by what its words compile to."""

import re
from typing import NamedTuple

from ....device.screen import Screen
from ....device.screen.frame import View
from ...findings import Judgement
from ...plans import Check, Expectation
from .candidates import candidates_of
from .checks import Outcome, Scope, TypedText, run_check
from .expectation_words import CLASS, LONGEST_SENTENCE, WORDS, Claim, check_for, compile_claims
from .facts import TESTS
from .lexicon import whole_words
from .objections import objection
from .sentence import Sentence
from .words import phrase

UNEXPLAINED = Outcome("unsure", "the words say more than the screen's labels can confirm")


class Reading(NamedTuple):
    """What the screen says about one claim."""

    claim: Claim
    tested: list[tuple[Check, Outcome]]
    outcome: Outcome


def evaluate(expect: Expectation, view: View, task: str = "", drafts_are_old: bool = False) -> Judgement:
    """`drafts_are_old`: the fields held their text before the action, so it does not show that anything happened."""
    screen, say = view.screen, expect.say[:LONGEST_SENTENCE]
    sentence = Sentence.of(say)
    is_about_text = sentence.find(WORDS["typed"]) and not sentence.find(WORDS["denial"])
    may_be_blank = (
        bool(expect.checks) and not is_about_text and bool(sentence.find(WORDS["blank"]) or expect.checks[1:])
    )
    scope = Scope(view, _typed_text(sentence, drafts_are_old), (say, task), may_be_blank)
    if expect.checks:
        tested = [(check, run_check(check, scope)) for check in expect.checks]
        outcomes = [outcome for _, outcome in tested]
    else:
        readings = [_read(claim, scope) for claim in compile_claims(expect.say)]
        tested = [pair for reading in readings for pair in reading.tested]
        outcomes = [reading.outcome for reading in readings]
    if screen.dialog and tested and all(check.kind == "gone" for check, _ in tested):
        outcomes.append(Outcome("unsure", "a dialog covers the page"))
    found = _together(outcomes)
    failed = outcomes.index(found) if found.verdict == "fail" and expect.checks else None
    if found.verdict == "pass":
        found = objection(say, task, tested, screen) or (_contradiction(say, scope) if expect.checks else None) or found
    return Judgement(verdict=found.verdict, evidence=found.evidence, failed_check=failed)


def checks_of(expect: Expectation) -> list[Check]:
    """Its own checks, or those that say all that its words say."""
    claims = compile_claims(expect.say)
    is_complete = all((claim.checks or claim.clues) and not _beyond_glue(claim.rest) for claim in claims)
    return expect.checks or [check for claim in claims if is_complete for check in claim.checks + claim.clues]


def names_a_page(expect: Expectation) -> bool:
    """Whether plain words only say where the phone is, which the app may call otherwise."""
    return not expect.checks and all(claim.fact in ("page", "form", "app") for claim in compile_claims(expect.say))


def _contradiction(say: str, scope: Scope) -> Outcome | None:
    """Checks can all hold while the screen shows the opposite of what the words state."""
    stated = (_read(claim, scope).outcome for claim in compile_claims(say) if claim.fact or not claim.checks)
    return next((outcome for outcome in stated if outcome.verdict == "fail" and outcome.witnesses), None)


def _typed_text(sentence: Sentence, drafts_are_old: bool) -> TypedText:
    if sentence.find(WORDS["about_an_item"]):
        return "ignored"
    if sentence.find(WORDS["about_a_field"]):
        return "counts"
    return "ignored" if drafts_are_old else "unless searched for"


def _together(outcomes: list[Outcome]) -> Outcome:
    """The first failure, or else the first doubt, or else all the evidence."""
    worst = (outcome for verdict in ("fail", "unsure") for outcome in outcomes if outcome.verdict == verdict)
    return next(worst, Outcome("pass", "; ".join(dict.fromkeys(outcome.evidence for outcome in outcomes))))


def _read(claim: Claim, scope: Scope) -> Reading:
    """A clue that is not found may only be worded differently, unless the claim is of nothing else."""
    if claim.fact:
        return Reading(claim, [], TESTS[claim.fact](claim, scope.screen))
    labels, rest = _labels_in(claim.rest, scope.screen)
    clues = (*claim.clues, *(check_for("shown", label) for label in labels))
    tested = [(check, run_check(check, scope)) for check in claim.checks + clues]
    is_explained = bool(tested) and not _beyond_glue(rest)
    outcomes = [UNEXPLAINED] * (not is_explained)
    for check, outcome in tested:
        is_firm = check in claim.checks or outcome.witnesses or (is_explained and check.kind == "shown")
        outcomes.append(outcome if is_firm or outcome.verdict != "fail" else Outcome("unsure", outcome.evidence))
    return Reading(claim, tested, _together(outcomes))


def _labels_in(words: str, screen: Screen) -> tuple[list[str], str]:
    """The screen's labels that the words use without quotation marks or capitals, and what is left of the words."""
    said, labels = phrase(words), []
    names = {name.raw.strip() for node in candidates_of(screen) for name in node.names if said.contains(name)}
    for name in sorted(filter(_beyond_glue, names), key=lambda name: (-len(name), name)):
        words, uses = whole_words(f"(?i:{re.escape(name)})").subn(",", words)
        labels += [name] * bool(uses)
    return labels, words


def _beyond_glue(words: str) -> bool:
    return bool(re.search(r"\w", whole_words(f"{WORDS['glue']}|{CLASS}").sub("", words)))
