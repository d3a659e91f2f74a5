"""How a placeholder is spelled, and the ways in which a planner misspells it."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

KINDS = frozenset({
    "PERSON", "PHONE", "EMAIL", "ADDRESS", "PLACE", "ORG", "CARD", "ACCOUNT", "ID", "URL", "DATE", "AMOUNT", "FILE",
    "TEXT", "PRIVATE", "SECRET", "VALUE", "ITEM", "TIME", "NUMBER", "DURATION",
})  # fmt: skip
PLACEHOLDER = re.compile(r"<[A-Z][A-Z_]*_\d+(?::first|:last)?>")
SECRET_NAME = re.compile(r"\{\{?\s*secret\s*:\s*([\w-]+)\s*\}\}?", re.IGNORECASE)

_BRACKETED = (
    r"(?:(?P<angle><|&lt;|＜|‹|⟨)|\{\{?|\[)\s*(?P<kind>[a-z]+(?:_[a-z]+)*)(?P<joint>\\?[_ -]?)(?P<number>\d{0,6})"
    r"(?:[:._ ](?P<part>first|last))?\s*(?:>|&gt;|＞|›|⟩|\}\}?|\])"
)
_BARE = r"(?-i:(?<![A-Za-z0-9_])(?P<bare_kind>[A-Z]+)_(?P<bare_number>\d{1,6})(?![A-Za-z0-9_]|\.[a-z]))"
_MENTION = re.compile(f"{_BRACKETED}|{_BARE}", re.IGNORECASE)


class Span(NamedTuple):
    """A stretch of text, with its kind or with what replaces it."""

    start: int
    end: int
    label: str


class Mention(NamedTuple):
    start: int
    end: int
    token: str
    part: str | None  # "first" or "last", of a name


def mentions(text: str, known: Collection[str] = ()) -> Iterator[Mention]:
    """Whatever is meant as a placeholder, such as <EMAIL_1>, <email 1> or EMAIL_1, but not <h1> or IMG_1."""
    for found in _MENTION.finditer(text):
        kind, number = found["kind"] or found["bare_kind"], found["number"] or found["bare_number"]
        token = f"<{kind.upper()}_{int(number)}>" if number else f"<{kind}>"
        standard = kind.upper() in KINDS and (number or (found["angle"] and kind.isupper()))
        if standard or token in known or PLACEHOLDER.fullmatch(found[0]):
            yield Mention(*found.span(), token, found["part"] and found["part"].lower())


def kind_of(token: str) -> str:
    return token[1:].rpartition("_")[0]


def splice(text: str, spans: Collection[Span]) -> str:
    """Replace each span by its label. A span inside another goes with it; of two equal ones the earlier wins."""
    pieces, position = [], 0
    for start, end, label in sorted(spans, key=lambda span: (span.start, -span.end)):
        if end > position:
            pieces += [text[position:start], label]
            position = end
    return "".join([*pieces, text[position:]])
