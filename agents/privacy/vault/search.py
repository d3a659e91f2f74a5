"""Finds a known value in a text, however it is spaced, cased or escaped."""

import json
import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts in which a word has no edge
LETTER = rf"[^\W\d_{UNSPACED}]"
NUMBER = re.compile(r"(?<![\d+])\+?\(?\d(?:[ \u00a0.()\u2010-\u2013-]{0,2}\d){6,}")
_PIECE = re.compile(r"([^\W_]+)")
_ESCAPE = re.compile(r"\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|\\u[0-9a-fA-F]{4}|\\[nrtbf\"'/\\]")


def digits(text: str) -> str:
    return "".join(str(unicodedata.decimal(digit)) for digit in re.findall(r"\d", text))


def plain(text: str) -> str:
    """Equal for two spellings that differ only in case, spacing or invisible marks."""
    return one_line(unicodedata.normalize("NFKC", text)).casefold().replace("’", "'")


def one_line(text: str) -> str:
    return " ".join(re.sub("[\u200b-\u200f\u202a-\u202e\u2066-\u2069]", "", text).split())


def same_number(one: str, other: str) -> bool:
    """Whether both are one phone or card number, give or take its grouping and a country's or trunk prefix."""
    if digits(one)[-7:] != digits(other)[-7:]:
        return False
    if not all(NUMBER.fullmatch(plain(text)) and not re.fullmatch(r"[^.]*\.\d\d?", text) for text in (one, other)):
        return False
    from phonenumbers import MatchType, is_number_match

    return digits(one) == digits(other) or is_number_match(plain(one), plain(other)) >= MatchType.SHORT_NSN_MATCH


class Haystack:
    """A text to search, which knows the way back to its source's offsets if it was decoded from one."""

    def __init__(self, source: "str | Haystack") -> None:
        self._source, self._marks, self._shifts = source, [0], [0]
        self.text = source if isinstance(source, str) else _ESCAPE.sub(self._decode, source.text)
        self.folded = self.text.casefold()

    @staticmethod
    def readings(text: str) -> "list[Haystack]":
        """The text, and the same with one, two and three layers of JSON escapes taken off."""
        readings = [Haystack(text)]
        while len(readings) < 4 and _ESCAPE.search(readings[-1].text):
            readings.append(Haystack(readings[-1]))
        return readings

    def around_digits(self, wanted: str) -> Iterator[tuple[int, int]]:
        """The stretches in which these digits, seven or more, follow one another with no other between them."""
        figures, places, starts = self._digits
        for start in starts.get(wanted[:7], ()):
            if figures.startswith(wanted, start):
                yield places[start], places[start + len(wanted) - 1] + 1

    @cached_property
    def _digits(self) -> tuple[str, list[int], dict[str, list[int]]]:
        """The text's digits, where each stands, and where among them each run of seven starts."""
        places = [digit.start() for digit in re.finditer(r"\d", self.text)]
        figures, starts = "".join(self.text[at] for at in places), defaultdict(list)
        for start in range(len(figures) - 6):
            starts[figures[start : start + 7]].append(start)
        return figures, places, starts

    def original(self, start: int, end: int) -> tuple[int, int]:
        if isinstance(self._source, str):
            return start, end
        start, end = (at + self._shifts[bisect_right(self._marks, at) - 1] for at in (start, end))
        return self._source.original(start, end)

    def _decode(self, escape: re.Match[str]) -> str:
        self._shifts.append(self._shifts[-1] + len(escape[0]) - 1)
        self._marks.append(escape.end() - self._shifts[-1])
        return "'" if escape[0] == r"\'" else json.loads(f'"{escape[0]}"')


@dataclass(frozen=True)
class Needle:
    value: str
    match_case: bool = False
    inside_words: bool = False

    def find(self, haystack: Haystack) -> Iterator[tuple[int, int]]:
        if self._number:  # it has no anchor, and a text may hold thousands
            matches = self._numbers_in(haystack)
        else:
            matches = self._pattern.finditer(haystack.text) if self._anchor in haystack.folded else ()
        return (haystack.original(*found.span()) for found in matches)

    def _numbers_in(self, haystack: Haystack) -> Iterator[re.Match[str]]:
        position = 0
        for start, end in haystack.around_digits(self._number):
            if start >= position and (found := self._pattern.search(haystack.text, max(position, start - 2), end + 1)):
                position = found.end()
                yield found

    @cached_property
    def _number(self) -> str:
        return "".join(re.findall(r"\d", self.value)) if NUMBER.fullmatch(self.value) else ""

    @cached_property
    def _anchor(self) -> str:
        """Part of every match, so that most patterns are never compiled."""
        unaccented = "".join(c if unicodedata.is_normalized("NFD", c) else " " for c in self._composed.casefold())
        return max(re.findall(r"[^\W\d_]+", unaccented), key=len, default="")

    @cached_property
    def _composed(self) -> str:
        return unicodedata.normalize("NFC", self.value.strip())

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        before, *pieces = _PIECE.split(self._composed)
        if not pieces or (self.inside_words and len(pieces) == 2):
            return re.compile(_accented_either_way(self._composed), re.IGNORECASE)
        *pieces, after = pieces
        if self._number:
            body = r"[\s.()-]{0,2}".join(self._number)
        else:
            body = "".join(
                rf"[\s,._'’{re.escape(gap)}-]++" if n % 2 else _accented_either_way(gap) for n, gap in enumerate(pieces)
            )
        left, right = ("", "") if self.inside_words else (_edge("<!", pieces[0][0]), _edge("!", pieces[-1][-1]))
        pattern = f"(?:{re.escape(before)})?{left}{body}{right}(?:{re.escape(after)})?"
        return re.compile(pattern, 0 if self.match_case else re.IGNORECASE)


def _accented_either_way(text: str) -> str:
    """An accent may be part of its letter or follow it."""
    spellings = (dict.fromkeys([re.escape(c), re.escape(unicodedata.normalize("NFD", c))]) for c in text)
    return "".join(f"(?:{'|'.join(ways)})" for ways in spellings)


def _edge(look: str, character: str) -> str:
    """A word may not go on in letters, nor a number in digits."""
    same_sort = next((sort for sort in (r"\d", LETTER) if re.match(sort, character)), None)
    return f"(?{look}{same_sort})" if same_sort else ""
