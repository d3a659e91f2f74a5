"""How alike two pieces of text are: to the letter, or in meaning. Scores run from 0 to 1."""

import re
import unicodedata
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from .lexicon import NEGATIONS, STOP_WORDS, WIDGET_WORDS, synonym_lines

TOKEN = re.compile(r"\d+(?:[.:]\d+)*|[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+")
CLAUSE_BREAK = re.compile(r"\n|[,.;:!] | [-–—|·•/] |[，。|(（]")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
LONGEST_SYNONYM = 4
PHONE_DIGITS = 7


class Term(NamedTuple):
    """A word or set phrase, with the lines of the synonym table that it stands on."""

    stem: str
    meanings: frozenset[int]

    def likeness(self, other: "Term") -> float:
        return 1.0 if self.stem == other.stem else 0.85 if self.meanings & other.meanings else 0.0


class Phrase:
    """Text without its letter case, spacing, punctuation, emoji and plurals."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        folded = re.sub(r"(?<=\d),(?=\d{3}\b)|['’]", "", unicodedata.normalize("NFKC", raw).casefold())
        self.words: list[str] = TOKEN.findall(re.sub(r"\b0(?=\d:\d\d)", "", folded)) or folded.split()
        parts = [f"#{word}" if word[0].isdigit() else _singular(word) for word in self.words]
        self.key = "".join(parts)
        self.breaks = {0, *accumulate(map(len, parts))}

    def __bool__(self) -> bool:
        return bool(self.key)

    def contains(self, part: "Phrase", as_prefix: bool = False) -> bool:
        """As whole words and not denied: "No results" does not contain "results"."""
        start = self.key.find(part.key) if part else -1
        while start >= 0:
            if start in self.breaks and (as_prefix or start + len(part.key) in self.breaks) and not self._denied(start):
                return True
            start = self.key.find(part.key, start + 1)
        return len(part.digits) >= PHONE_DIGITS and part.is_number and self.digits.endswith(part.digits)

    def _denied(self, start: int) -> bool:
        return any(self.key.endswith(word, 0, start) and start - len(word) in self.breaks for word in NEGATIONS)

    @cached_property
    def digits(self) -> str:
        return re.sub(r"\D", "", self.key)

    @cached_property
    def is_number(self) -> bool:
        return all(word[0].isdigit() for word in self.words)

    @cached_property
    def is_denial(self) -> bool:
        return any(term.stem in NEGATIONS for term in self.terms[:1])

    @cached_property
    def clauses(self) -> list[str]:
        """A description often joins a label and its state: "Cast. Disconnected"."""
        return [phrase(clause).key for clause in CLAUSE_BREAK.split(self.raw)]

    @cached_property
    def terms(self) -> list[Term]:
        stems, found, start = [*map(_stem, self.words)], [], 0
        while start < len(stems):
            lengths = range(min(LONGEST_SYNONYM, len(stems) - start), 1, -1)
            length = next((n for n in lengths if "".join(stems[start : start + n]) in _meanings()), 1)
            stem = "".join(stems[start : start + length])
            if length > 1 or self.words[start] not in STOP_WORDS or len(stems) == 1 or _meanings().get(stem):
                found.append(Term(stem, _meanings().get(stem, frozenset())))
            start += length
        return found


@lru_cache(maxsize=8192)
def phrase(text: str) -> Phrase:
    return Phrase(text)


@lru_cache(maxsize=4096)
def id_phrase(resource_id: str, whole: bool = False) -> Phrase:
    """The words of an id, by default without those that only name a widget: "search_voice_btn" is "search voice"."""
    words = re.split(r"[\W_]+", CAMEL_HUMP.sub(" ", resource_id.rpartition("id/")[2]))
    return Phrase(" ".join(word for word in words if whole or word.lower() not in WIDGET_WORDS))


def quote(text: str) -> str:
    """For evidence. Whole or not at all, since a secret that is cut short can no longer be found and masked."""
    return f'"{text}"' if len(text) <= 160 else f"(a text of {len(text)} characters)"


def spelled_alike(label: Phrase, text: Phrase) -> float:
    if not (label and text):
        return 0.0
    if label.key == text.key:
        return 1.0
    if text.contains(label):
        if label.key in text.clauses or (label.is_number and text.is_number and len(label.digits) >= PHONE_DIGITS):
            return 0.9 if label.key == text.clauses[0] else 0.85 if len(text.key) < 4 * len(label.key) else 0.7
        return 0.5 + 0.3 * len(label.key) / len(text.key) + 0.08 * text.key.startswith(label.key)
    if len(label.terms) > 1 and label.terms == text.terms:  # "Message my doctor" for "Messaging a doctor"
        return 0.8
    cut_short = text.raw.endswith(("…", "...")) and len(text.key) >= 12 and label.key.startswith(text.key)
    return 0.85 if cut_short else 0.0


def means_alike(wanted: Phrase, text: Phrase, leading: int = 0) -> float:
    """A name must be there in full. Of a purpose ("clears the query"), one of the `leading` words is enough."""
    if not (wanted and text and wanted.terms and text.terms):
        return 0.0
    found = [max(term.likeness(other) for other in text.terms) for term in wanted.terms]
    if not any(found) or (text.is_denial and not wanted.is_denial):
        return 0.0
    recall = sum(found) / len(found)
    precision = sum(max(term.likeness(other) for other in wanted.terms) for term in text.terms) / len(text.terms)
    if all(found):
        return 0.25 + 0.3 * recall + 0.4 * precision**0.5
    if any(found[:leading]):
        return 0.33 + 0.3 * recall + 0.32 * precision**0.5
    return 0.15 + 0.3 * recall + 0.25 * precision


def is_far_fetched(wanted: Phrase, text: Phrase) -> bool:
    """Only a synonym is shared, and the text says more: "close" does not mean "Leave group"."""
    likeness = [max((term.likeness(other) for other in wanted.terms), default=0) for term in text.terms]
    return bool(likeness) and min(likeness) == 0 and 0 < max(likeness) < 1


def _singular(word: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?:(?<=[^su])s|(?<=ch|sh|ss)es)$", "", word) if len(word) > 3 else word


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    if word in ("news", "settings", "setting"):
        return word.replace("settings", "setting")
    stem = re.sub(r"(?<=[a-z]{3})(?:ing|ed|e)$", "", _singular(word))
    return re.sub(r"(?<=[a-z]{2})(?:[iy]|([bgmnpt])\1)$", lambda end: end[1] or "i", stem)


@cache
def _meanings() -> dict[str, frozenset[int]]:
    table: dict[str, frozenset[int]] = {}
    for number, line in enumerate(synonym_lines()):
        for entry in line:
            stem = "".join(map(_stem, Phrase(entry).words))
            table[stem] = table.get(stem, frozenset()) | {number}
    return table
