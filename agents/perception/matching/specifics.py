"""Names, numbers and quotations, for which nothing similar will do, and ordinary words, which may be mistyped."""

import re
from functools import cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from ....device.screen import Screen
from ...privacy.vocabulary import NAMES, is_english
from .candidates import Candidate, candidates_of
from .hints import Hints
from .lexicon import GRAMMAR, synonym_lines
from .words import phrase

WORD = re.compile(r"[^\W\d_]+")


def is_ordinary(word: str) -> bool:
    """In lower case, in the dictionary, and not also a name."""
    return word.islower() and word not in NAMES and (word in _own_words() or is_english(word))


def bears_specifics(hints: Hints, candidate: Candidate, screen: Screen) -> bool:
    """Whether it has every name and number in the words. An unlabelled picture may be of anything in lower case."""
    own = [*candidate.names, candidate.id_words]
    if not all(any(name.contains(phrase(label)) for name in own) for label in hints.labels):
        return False
    words = [
        word for word in WORD.findall(hints.about) if not is_ordinary(word) and (candidate.names or word.istitle())
    ]
    numbers = [] if is_drawn_number(hints.about, screen) else re.findall(r"\d(?:[\d.:]*\d)?", hints.about)
    return all(any(name.contains(phrase(word)) for name in own) for word in (*words, *numbers))


def is_drawn_number(words: str, screen: Screen) -> bool:
    """Where the tree has no number at all, a number that a person sees is only drawn, and no other can pass for it."""
    return bool(phrase(words).digits) and not any(
        name.digits for candidate in candidates_of(screen) for name in candidate.names
    )


def respelled(say: str, screen: Screen) -> str:
    """With slips of the finger put right. A word is only ever corrected to an ordinary one, never to a name."""
    shown = {word for candidate in candidates_of(screen) for name in candidate.names for word in name.words}

    def correct(match: re.Match[str]) -> str:
        word = match["word"]
        if not word or word in shown or word in NAMES or is_ordinary(word):
            return match[0]
        known = sorted(other for other in shown | _own_words() if other[0] == word[0] and len(other) > 3)
        close = extractOne(word, known, scorer=OSA.distance, score_cutoff=1 + len(word) // 9)
        return close[0] if close and is_ordinary(close[0]) else word

    return re.sub(r"""["“][^"”]*["”]|\b(?P<word>[a-z]{5,})\b""", correct, say)


@cache
def _own_words() -> frozenset[str]:
    """Those of the grammar and the synonym table."""
    tables = (GRAMMAR[table].values() for table in ("target", "kinds", "sides", "regions", "ordinals"))
    return frozenset(re.findall("[a-z]{3,}", str([*map(list, tables), synonym_lines()])))
