"""The last resort for plain words: weigh every clue, and take the thing that is clearly likelier than any other."""

import re

from ....device.screen import Screen
from ...plans import Target
from ...step.risk import risk_in
from .candidates import Thing, things_of
from .clues import anchors_for, weigh, words_found
from .hints import LONGEST_SENTENCE, Hints
from .lexicon import Weights, odds, weights
from .specifics import bears_specifics, is_drawn_number, respelled
from .target_words import compile_words
from .targets import Match, find

LIKELY = 0.25  # the least probability of a thing that may be tapped
LEAD = 1.15  # times the probability of its rival, which may be "not here"
MOST_THINGS = 400


def guess(target: Target, screen: Screen, fitted: Weights | None = None) -> Match | None:
    """A planner's hints are never second-guessed, and neither is a tie between things with the same label."""
    if target.labels or target.near or target.nth or target.side or len(target.say) > LONGEST_SENTENCE:
        return None
    if not 0 < len(things_of(screen)) <= MOST_THINGS:
        return None
    say = respelled(target.say, screen)
    hints, match = compile_words(say), find(target.model_copy(update={"say": say}), screen)
    if not match.thing and (likely := _likeliest(hints, say, screen, fitted or weights("locate"))):
        best, chance = likely
        if sum(thing.element.label == best.element.label != "" for thing in match.things) < 2:
            match = Match(f"{best.title}, as the likeliest fit ({chance:.0%})", (best,))
    if not (thing := match.thing) or (target.role in ("field", "switch") and thing.shape != target.role):
        return None
    return match if _is_harmless(hints, thing, screen) else None


def _likeliest(hints: Hints, say: str, screen: Screen, fitted: Weights) -> tuple[Thing, float] | None:
    things, choices = weigh(hints, say, screen)
    *shares, absent = (odds(clues, fitted) for clues in choices)
    chances = dict(zip(things, shares, strict=True))
    best = max(things, key=chances.__getitem__)
    share = sum(chances[thing] for thing in things if thing.is_one_with(best))
    rival = max([absent, *(chances[thing] for thing in things if not thing.is_one_with(best))])
    chance = share / (sum(shares) + absent)
    return (best, chance) if chance >= LIKELY and share >= LEAD * rival else None


def _is_harmless(hints: Hints, thing: Thing, screen: Screen) -> bool:
    """Not risky, not under another name, and not by a neighbour whose name is missing."""
    captions = (hints.about, thing.id_words.raw, *(part.label for part in thing.owner.subtree()))
    if any(map(risk_in, captions)) or not bears_specifics(hints, thing, screen):
        return False
    is_captioned = thing.element.text and thing.shape != "field" and not hints.is_purpose
    if hints.is_named and (is_captioned or "switch" in (thing.shape, hints.kind)) and words_found(hints, thing) <= 0.5:
        return False
    near = hints.near
    if not (near and near.is_named) or anchors_for(near, screen) or is_drawn_number(near.about, screen):
        return True
    is_unseen = hints.near_is_context or near.kind in ("icon", "image", "button")
    return is_unseen and not near.labels and not re.search(r"[A-Z\d]", near.about)
