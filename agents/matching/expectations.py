"""Judges an expectation on one screen: by its checks, or else by what its words compile to."""

from ...device.screen import Screen
from ..findings import Judgement
from ..plan import Check, Expectation
from .checks import Outcome, TypedText, run_check
from .expectation_words import LONGEST_SENTENCE, WORDS, Claim, compile_claim
from .objections import objection
from .sentence import Sentence
from .things import things_of
from .words import means_alike, phrase


def evaluate(expect: Expectation, screen: Screen) -> Judgement:
    say = expect.say[:LONGEST_SENTENCE]
    sentence, claim = Sentence.of(say), compile_claim(expect.say)
    typed: TypedText = "counts" if sentence.find(WORDS["about_a_field"]) else "unless searched for"
    typed = "ignored" if sentence.find(WORDS["about_an_item"]) else typed
    checks = expect.checks or claim.checks + claim.clues
    outcomes = [run_check(check, screen, typed) for check in checks]
    if not expect.checks:
        outcomes = _as_plain_words(claim, outcomes, screen)
    if screen.dialog and checks and all(check.kind == "gone" for check in checks):
        outcomes.append(Outcome("unsure", "a dialog covers the page"))
    for verdict in ("fail", "unsure"):
        for index, outcome in enumerate(outcomes):
            if outcome.verdict == verdict:
                failed = index if verdict == "fail" and expect.checks else None
                return Judgement(verdict=verdict, evidence=outcome.evidence, failed_check=failed)
    sightings = [
        outcome.witnesses
        for check, outcome in zip(checks, outcomes, strict=False)
        if check.kind == "shown" and any(phrase(say).contains(phrase(label)) for label in check.any)
    ]
    if doubt := objection(say, sightings, screen):
        return Judgement(verdict=doubt.verdict, evidence=doubt.evidence)
    return Judgement(verdict="pass", evidence="; ".join(dict.fromkeys(outcome.evidence for outcome in outcomes)))


def checks_of(expect: Expectation) -> list[Check]:
    """Its own checks, or those that say all that its words say."""
    claim = compile_claim(expect.say)
    return expect.checks or (claim.checks + claim.clues if claim.complete and not (claim.titles or claim.rest) else [])


def _as_plain_words(claim: Claim, outcomes: list[Outcome], screen: Screen) -> list[Outcome]:
    """A clue that is not found may only be worded differently, and a sentence may say more than its checks."""
    firm, clues = outcomes[: len(claim.checks)], outcomes[len(claim.checks) :]
    clues = [clue if clue.witnesses or clue.verdict != "fail" else Outcome("unsure", clue.evidence) for clue in clues]
    unexplained = not claim.complete or not all(_is_label(words, screen) for words in claim.rest)
    rest = [Outcome("unsure", "the words say more than the screen's labels can confirm")] * unexplained
    return firm + clues + [_titled(title, screen) for title in claim.titles] + rest


def _is_label(words: str, screen: Screen) -> bool:
    return any(means_alike(phrase(words), name) > 0.85 for thing in things_of(screen) for name in thing.names)


def _titled(title: str, screen: Screen) -> Outcome:
    """A page is named by its heading or its selected tab. The same word on a button only leads to it."""
    top = screen.elements[0].box.top if screen.dialog else 0
    for thing in things_of(screen):
        is_heading = thing.shape == "text" and not thing.owner.clickable and thing.box.top < top + screen.height / 6
        is_current = thing.owner.role == "tab" and thing.owner.selected
        if (is_heading or is_current) and any(means_alike(phrase(title), name) > 0.85 for name in thing.names):
            return Outcome("pass", f"the page is headed by {thing.title}")
    return Outcome("unsure", f'no heading says "{title}"')
