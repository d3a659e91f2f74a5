"""The last resort for plain words: weigh every clue, and take the candidate that is clearly likelier than any other."""

import re

from ....device.screen import Screen
from ...plans import Target
from ...step.risk import risk_in
from .candidates import Candidate, candidates_of
from .clues import anchors_for, weigh, words_found
from .hints import LONGEST_SENTENCE, Hints
from .lexicon import Weights, odds, weights
from .specifics import bears_specifics, is_drawn_number, respelled
from .target_words import compile_words
from .targets import Match, find

LIKELY = 0.25  # the least probability of a candidate that may be tapped
LEAD = 1.15  # times the probability of its rival, which may be "not here"
MOST_THINGS = 400


def guess(target: Target, screen: Screen, fitted: Weights | None = None) -> Match | None:
    """A planner's hints are never second-guessed, and neither is a tie between candidates with the same label."""
    if target.labels or target.near or target.nth or target.side or len(target.say) > LONGEST_SENTENCE:
        return None
    if not 0 < len(candidates_of(screen)) <= MOST_THINGS:
        return None
    say = respelled(target.say, screen)
    hints, match = compile_words(say), find(target.model_copy(update={"say": say}), screen)
    if not match.candidate and (likely := _likeliest(hints, say, screen, fitted or weights("locate"))):
        best, chance = likely
        if sum(candidate.element.label == best.element.label != "" for candidate in match.candidates) < 2:
            match = Match(f"{best.title}, as the likeliest fit ({chance:.0%})", (best,))
    if not (candidate := match.candidate) or (target.role in ("field", "switch") and candidate.shape != target.role):
        return None
    return match if _is_harmless(hints, candidate, screen) else None


def _likeliest(hints: Hints, say: str, screen: Screen, fitted: Weights) -> tuple[Candidate, float] | None:
    candidates, choices = weigh(hints, say, screen)
    *shares, absent = (odds(clues, fitted) for clues in choices)
    chances = dict(zip(candidates, shares, strict=True))
    best = max(candidates, key=chances.__getitem__)
    share = sum(chances[candidate] for candidate in candidates if candidate.is_one_with(best))
    rival = max([absent, *(chances[candidate] for candidate in candidates if not candidate.is_one_with(best))])
    chance = share / (sum(shares) + absent)
    return (best, chance) if chance >= LIKELY and share >= LEAD * rival else None


def _is_harmless(hints: Hints, candidate: Candidate, screen: Screen) -> bool:
    """Not risky, not under another name, and not by a neighbour whose name is missing."""
    captions = (hints.about, candidate.id_words.raw, *(part.label for part in candidate.owner.subtree()))
    if any(map(risk_in, captions)) or not bears_specifics(hints, candidate, screen):
        return False
    is_captioned = candidate.element.text and candidate.shape != "field" and not hints.is_purpose
    if (
        hints.is_named
        and (is_captioned or "switch" in (candidate.shape, hints.kind))
        and words_found(hints, candidate) <= 0.5
    ):
        return False
    near = hints.near
    if not (near and near.is_named) or anchors_for(near, screen) or is_drawn_number(near.about, screen):
        return True
    is_unseen = hints.near_is_context or near.kind in ("icon", "image", "button")
    return is_unseen and not near.labels and not re.search(r"[A-Z\d]", near.about)
