"""Judges an expectation on one screen: by its checks, or else by what its words compile to."""

from ...device.screen import Screen
from ..findings import Judgement
from ..plan import Check, Expectation
from .checks import Outcome, test
from .expectation_words import WORDS, Claim, compile_claim
from .sentence import Sentence
from .things import things_of
from .words import means_alike, phrase

STATES = ("on", "off", "selected")


def evaluate(expect: Expectation, screen: Screen) -> Judgement:
    sentence = Sentence.of(expect.say[:2000])
    fields_count = bool(sentence.find(WORDS["about_a_field"])) or not sentence.find(WORDS["about_an_item"])
    if not expect.checks:
        return _evaluate_claim(compile_claim(expect.say), screen, fields_count)
    outcomes = [test(check, screen, fields_count) for check in expect.checks]
    for verdict in ("fail", "unsure"):
        for index, outcome in enumerate(outcomes):
            if outcome.verdict == verdict:
                return Judgement(
                    verdict=verdict, evidence=outcome.evidence, failed_check=index if verdict == "fail" else None
                )
    return Judgement(verdict="pass", evidence="; ".join(outcome.evidence for outcome in outcomes))


def checks_of(expect: Expectation) -> list[Check]:
    """Its own checks, or those that say all that its words say."""
    claim = compile_claim(expect.say)
    return expect.checks or (claim.checks + claim.clues if claim.complete and not claim.titles else [])


def _evaluate_claim(claim: Claim, screen: Screen, fields_count: bool) -> Judgement:
    firm = [test(check, screen, fields_count) for check in claim.checks]
    clues = [(check, test(check, screen, fields_count)) for check in claim.clues]
    firm += [outcome for check, outcome in clues if check.kind in STATES and "not shown" not in outcome.evidence]
    if failed := next((outcome for outcome in firm if outcome.verdict == "fail"), None):
        return Judgement(verdict="fail", evidence=failed.evidence)
    outcomes = firm + [outcome for _, outcome in clues] + [_titled(title, screen) for title in claim.titles]
    if doubt := next((outcome for outcome in outcomes if outcome.verdict != "pass"), None):
        return Judgement(verdict="unsure", evidence=doubt.evidence)
    if not claim.complete:
        return Judgement(verdict="unsure", evidence="the words say more than the screen's labels can confirm")
    return Judgement(verdict="pass", evidence="; ".join(dict.fromkeys(outcome.evidence for outcome in outcomes)))


def _titled(title: str, screen: Screen) -> Outcome:
    """A page is named by its heading or its selected tab. The same word on a button only leads to it."""
    top = screen.elements[0].box.top if screen.dialog else 0
    for thing in things_of(screen):
        is_heading = thing.shape == "text" and not thing.owner.clickable and thing.box.top < top + screen.height / 6
        is_current = thing.owner.role == "tab" and thing.owner.selected
        if (is_heading or is_current) and any(means_alike(phrase(title), name) > 0.85 for name in thing.names):
            return Outcome("pass", f"the page is headed by {thing.title}")
    return Outcome("unsure", f'no heading says "{title}"')
