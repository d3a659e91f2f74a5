"""Judges an expectation on one screen: by its checks, or else by what its words compile to."""

import re
from typing import NamedTuple

from ....device.screen import Screen
from ...findings import Judgement
from ...plans import Check, Expectation
from .candidates import candidates_of
from .checks import Outcome, TypedText, run_check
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


def evaluate(expect: Expectation, screen: Screen, drafts_are_old: bool = False) -> Judgement:
    """`drafts_are_old`: the fields held their text before the action, so it does not show that anything happened."""
    if expect.checks:
        typed = _typed_text(expect.say, drafts_are_old)
        tested = [(check, run_check(check, screen, typed)) for check in expect.checks]
        outcomes = [outcome for _, outcome in tested]
    else:
        readings = read_claims(expect.say, screen, drafts_are_old)
        tested = [pair for reading in readings for pair in reading.tested]
        outcomes = [reading.outcome for reading in readings]
    if screen.dialog and tested and all(check.kind == "gone" for check, _ in tested):
        outcomes.append(Outcome("unsure", "a dialog covers the page"))
    found = _together(outcomes)
    failed = outcomes.index(found) if found.verdict == "fail" and expect.checks else None
    if found.verdict == "pass":
        found = objection(expect.say[:LONGEST_SENTENCE], tested, screen) or found
    return Judgement(verdict=found.verdict, evidence=found.evidence, failed_check=failed)


def checks_of(expect: Expectation) -> list[Check]:
    """Its own checks, or those that say all that its words say."""
    claims = compile_claims(expect.say)
    is_complete = all((claim.checks or claim.clues) and not _beyond_glue(claim.rest) for claim in claims)
    return expect.checks or [check for claim in claims if is_complete for check in claim.checks + claim.clues]


def names_a_page(expect: Expectation) -> bool:
    """Whether plain words only say where the phone is, which the app may call otherwise."""
    return not expect.checks and all(claim.fact in ("page", "form", "app") for claim in compile_claims(expect.say))


def read_claims(say: str, screen: Screen, drafts_are_old: bool = False) -> list[Reading]:
    return [_read(claim, screen, _typed_text(say, drafts_are_old)) for claim in compile_claims(say)]


def _typed_text(say: str, drafts_are_old: bool) -> TypedText:
    sentence = Sentence.of(say[:LONGEST_SENTENCE])
    if sentence.find(WORDS["about_an_item"]):
        return "ignored"
    if sentence.find(WORDS["about_a_field"]):
        return "counts"
    return "ignored" if drafts_are_old else "unless searched for"


def _together(outcomes: list[Outcome]) -> Outcome:
    """The first failure, or else the first doubt, or else all the evidence."""
    worst = (outcome for verdict in ("fail", "unsure") for outcome in outcomes if outcome.verdict == verdict)
    return next(worst, Outcome("pass", "; ".join(dict.fromkeys(outcome.evidence for outcome in outcomes))))


def _read(claim: Claim, screen: Screen, typed: TypedText) -> Reading:
    """A clue that is not found may only be worded differently, unless the claim is of nothing else."""
    if claim.fact:
        return Reading(claim, [], TESTS[claim.fact](claim, screen))
    labels, rest = _labels_in(claim.rest, screen)
    clues = (*claim.clues, *(check_for("shown", label) for label in labels))
    tested = [(check, run_check(check, screen, typed)) for check in claim.checks + clues]
    is_explained = bool(tested) and not _beyond_glue(rest)
    outcomes = [UNEXPLAINED] * (not is_explained)
    for check, outcome in tested:
        is_firm = check in claim.checks or outcome.witnesses or (is_explained and check.kind == "shown")
        outcomes.append(outcome if is_firm or outcome.verdict != "fail" else Outcome("unsure", outcome.evidence))
    return Reading(claim, tested, _together(outcomes))


def _labels_in(words: str, screen: Screen) -> tuple[list[str], str]:
    """The screen's labels that the words use without quotation marks or capitals, and what is left of the words."""
    said, labels = phrase(words), []
    names = {name.raw.strip() for candidate in candidates_of(screen) for name in candidate.names if said.contains(name)}
    for name in sorted(filter(_beyond_glue, names), key=lambda name: (-len(name), name)):
        words, uses = whole_words(f"(?i:{re.escape(name)})").subn(",", words)
        labels += [name] * bool(uses)
    return labels, words


def _beyond_glue(words: str) -> bool:
    return bool(re.search(r"\w", whole_words(f"{WORDS['glue']}|{CLASS}").sub("", words)))
