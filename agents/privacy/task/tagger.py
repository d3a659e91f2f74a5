"""Finds the owner's values in a task, in any language, with the encoder's `tagger` adapter."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..model.encoder import Encoder, softmax
from ..model.tokens import Token
from ..vault.search import UNSPACED

# A token's logits: whether it is outside a value, begins one or continues one, and then the value's kind.
OUTSIDE, BEGINS, CONTINUES = range(3)
KINDS = ("TEXT", "PERSON", "PLACE", "ADDRESS", "ORG", "PHONE", "EMAIL", "URL", "FILE", "ID", "AMOUNT", "DATE", "SECRET")
WINDOW, MARGIN = 256, 32  # tokens; a long text is read in windows, and their edges are used only as context
MAY_BE_SECRET = 0.15
_WORD_GOES_ON = re.compile(rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963]){{2}}")


class Word(NamedTuple):
    start: int
    end: int
    private: float  # how likely it is to be part of a value
    continues: bool  # if it is, then of the same value as the word before
    kinds: np.ndarray  # probabilities of KINDS

    @property
    def secret(self) -> float:
        """If it is part of a value, how likely that is a password."""
        return self.kinds[KINDS.index("SECRET")]


def tag(encoder: Encoder, texts: Iterable[str]) -> dict[str, list[Word]]:
    """Each text's words. In scripts without spaces, each of the encoder's tokens is one."""
    tokens, stride = {text: encoder.tokenize(text) for text in texts}, WINDOW - 2 * MARGIN
    windows = [(text, at, max(0, at - MARGIN)) for text, own in tokens.items() for at in range(0, len(own), stride)]
    rows = encoder.run(
        [[one.id for one in tokens[text][first : first + WINDOW]] for text, _, first in windows], "tagger"
    )
    logits: dict[str, list[np.ndarray]] = {text: [] for text in tokens}
    for (text, at, first), own in zip(windows, rows, strict=True):
        logits[text].append(own[at - first :][:stride])
    return {text: _words(text, tokens[text], np.concatenate(own)) if own else [] for text, own in logits.items()}


def kind_of(words: list[Word]) -> str:
    if np.mean([word.secret for word in words]) >= MAY_BE_SECRET:
        return "SECRET"
    return KINDS[np.mean([word.kinds for word in words], 0).argmax()]


def _words(text: str, tokens: list[Token], logits: np.ndarray) -> list[Word]:
    places, kinds = softmax(logits[:, :3]), softmax(logits[:, 3:])
    firsts = [n for n in range(len(tokens)) if not (n and _goes_on(text, tokens[n - 1], tokens[n]))]
    words = []
    for first, last in zip(firsts, [*firsts[1:], len(tokens)], strict=True):
        private, continues = 1 - places[first:last, OUTSIDE].mean(), places[first, CONTINUES] > places[first, BEGINS]
        words.append(Word(tokens[first].start, tokens[last - 1].end, private, continues, kinds[first:last].mean(0)))
    return words


def _goes_on(text: str, before: Token, token: Token) -> bool:
    return before.end == token.start and bool(_WORD_GOES_ON.fullmatch(text, token.start - 1, token.start + 1))
