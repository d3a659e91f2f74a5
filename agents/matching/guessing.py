"""The last resort for plain words: weigh every clue, and take the thing that is clearly likelier than any other."""

import re
import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from ...device.screen import Screen
from ..plan import Target
from ..risk import risk_in
from .clues import Weighing, anchors_for, weigh, words_found
from .hints import LONGEST_SENTENCE, Hints
from .specifics import bears_specifics, is_drawn_number, respelled
from .target_words import compile_words
from .targets import Match, find
from .things import Thing, things_of

WEIGHTS = Path(__file__).with_name("weights.toml")
LIKELY = 0.35  # the least probability of a thing that may be tapped
LEAD = 1.3  # times the probability of its rival, which may be "not here"
MOST_THINGS = 400


def guess(target: Target, screen: Screen) -> Match | None:
    """A planner's hints are never second-guessed, and nothing risky is guessed at."""
    if target.labels or target.near or target.nth or target.side or len(target.say) > LONGEST_SENTENCE:
        return None
    if not 0 < len(things_of(screen)) <= MOST_THINGS:
        return None
    say = respelled(target.say, screen)
    match = find(target.model_copy(update={"say": say}), screen)
    hints = compile_words(say)
    if not match.thing:
        match = likeliest(weigh(hints, say, screen), _weights(), match.things)
    if not (match and (thing := match.thing)) or (target.role in ("field", "switch") and thing.shape != target.role):
        return None
    return match if is_harmless(hints, thing, screen) else None


def likeliest(weighing: Weighing, weights: dict[str, float], tied: tuple[Thing, ...]) -> Match | None:
    things, shares = weighing.things, weighing.probabilities(weights)
    best = things[int(np.argmax(shares[:-1]))]
    same = np.array([*(thing.is_one_with(best) for thing in things), False])
    share = shares[same].sum()
    has_twin = best in tied and any(t is not best and t.element.label == best.element.label != "" for t in tied)
    if has_twin or share < max(LIKELY, LEAD * shares[~same].max()):
        return None
    return Match(f"{best.title}, as the likeliest fit ({share:.0%})", (best,))


def is_harmless(hints: Hints, thing: Thing, screen: Screen) -> bool:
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


@cache
def _weights() -> dict[str, float]:
    return tomllib.loads(WEIGHTS.read_text("utf-8"))
