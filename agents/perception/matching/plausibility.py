"""The last resort for a description that no rule settles: how likely is it, by its words and the screen's parts?"""

import re
from collections.abc import Callable
from math import log

from ....device.screen import Screen
from ...findings import Judgement
from ...plans import Expectation
from .candidates import candidates_of, is_empty, is_search_field
from .clues import likeness
from .expectation_words import LONGEST_SENTENCE, WORDS
from .expectations import Reading, read_claims
from .facts import is_app
from .layout import series
from .lexicon import GRAMMAR, Weights, odds, weights, whole_words
from .meaning import closeness
from .objections import objection
from .words import id_phrase, phrase

LIKELY, UNLIKELY = 0.8, 0.12
LEAST_LABELS = 2  # a screen with fewer has too little to go by

# How to see each of the [parts] in grammar.toml.
HAS_PART: dict[str, Callable[[Screen], bool]] = {
    "overlay": lambda screen: screen.dialog,
    "field": lambda screen: any(element.role == "field" for element in screen.elements),
    "search": lambda screen: any(map(is_search_field, screen.elements)),
    "list": lambda screen: any(
        len(group) > 2 for group in series([t for t in candidates_of(screen) if t.element.text])
    ),
    "query": lambda screen: any(is_search_field(element) and not is_empty(element) for element in screen.elements),
}


def estimate(
    expect: Expectation, screen: Screen, drafts_are_old: bool = False, fitted: Weights | None = None
) -> Judgement | None:
    """A likelihood never stands in for a name, a number or a state."""
    say = expect.say
    if expect.checks or len(say) > LONGEST_SENTENCE or sum(bool(t.names) for t in candidates_of(screen)) < LEAST_LABELS:
        return None
    chance = 1 - 1 / (1 + odds(signs(say, screen), fitted or weights("verify")))
    if chance <= UNLIKELY:
        return Judgement(verdict="fail", evidence=f"the screen does not look as described ({chance:.0%} likely)")
    readings = read_claims(say, screen, drafts_are_old)
    if chance < LIKELY or not all(_may_pass(reading, screen) for reading in readings):
        return None
    if objection(say, [pair for reading in readings for pair in reading.tested], screen):
        return None
    return Judgement(verdict="pass", evidence=f"the screen looks as described ({chance:.0%} likely)")


def _may_pass(reading: Reading, screen: Screen) -> bool:
    return reading.outcome.verdict == "pass" or not (reading.claim.is_exact or _missing(reading, screen))


def _missing(reading: Reading, screen: Screen) -> int:
    """An app seldom shows its own name."""
    unseen = (check.any[0] for check, outcome in reading.tested if outcome.verdict == "fail")
    return sum(not any(is_app(word, screen) for word in label.split()) for label in unseen)


def signs(say: str, screen: Screen) -> dict[str, float]:
    """The named signs for and against the words."""
    readings = read_claims(say, screen)
    seen = sum(outcome.verdict == "pass" for reading in readings for _, outcome in reading.tested)
    missing = sum(_missing(reading, screen) for reading in readings)
    found = {"prior": 1, "labels_seen": log(1 + seen), "labels_missing": log(1 + missing)}
    found["clause_holds"] = any(reading.outcome.verdict == "pass" for reading in readings)
    affirmed = "" if whole_words(WORDS["denial"]).search(say.lower()) else say.lower()
    for part, words in GRAMMAR["parts"].items():
        is_said, is_there = bool(whole_words(words).search(affirmed)), HAS_PART[part](screen)
        found |= {f"{part}_as_said": is_said and is_there, f"{part}_lacking": is_said and not is_there}
    found["overlay_unsaid"] = screen.dialog and not found["overlay_as_said"]
    return found | _by_words(say, screen)


def _by_words(say: str, screen: Screen) -> dict[str, float]:
    content = whole_words(f"{WORDS['glue']}|{WORDS['describing']}").sub(" ", say.lower())
    wanted = [term for term in phrase(content).terms if not is_app(term.stem, screen)]
    candidates = candidates_of(screen)
    there = {term for candidate in candidates for name in candidate.names for term in name.terms[:60]}
    there |= {term for element in screen.elements for term in id_phrase(element.resource_id, whole=True).terms}
    missing = sum(not any(likeness(term, other) > 0.5 for other in there) for term in wanted)
    text = " ".join(dict.fromkeys(re.sub(r"[^ -~]", "", candidate.element.label[:60]) for candidate in candidates))
    return {"words_missing": log(1 + missing), "meaning": 3 * (closeness(say, [text]).get(text, 0.3) - 0.3)}
