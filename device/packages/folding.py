"""One spelling for texts that differ only in case, Unicode form, white space or invisible marks."""

import re
import unicodedata
from functools import lru_cache

INVISIBLE = re.compile("[\xad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]")
# The marks that capitals gain or lose in Turkish and Greek.
SPARE_MARKS = re.compile(r"(?<=i)\u0307|(?<=[α-ω])[\u0301\u0308]+")


def fold(text: str) -> str:
    if not text.isascii():
        text = SPARE_MARKS.sub("", _decomposed(text))
    return " ".join(text.lower().split())


def origins(text: str) -> list[int]:
    """For each character of `fold(text)`, the index in `text` of the one that it came from."""
    sources = [index for index, character in enumerate(text) for _ in _decomposed_character(character)]
    decomposed = _decomposed(text)
    spare = {index for marks in SPARE_MARKS.finditer(decomposed) for index in range(*marks.span())}
    kept: list[int] = []
    for word in re.finditer(r"\S+", decomposed):
        kept += [index for index in range(word.start(), word.end() + 1) if index not in spare]  # with one space
    return [sources[index] for index in kept[:-1]]


def _decomposed(text: str) -> str:
    text = unicodedata.normalize("NFKD", INVISIBLE.sub("", text))
    return unicodedata.normalize("NFKD", text.casefold()).replace("ı", "i")


_decomposed_character = lru_cache(4096)(_decomposed)
