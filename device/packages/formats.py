"""What a resource can look like on a screen, and whether a label is one of those with its arguments filled in.

A pattern is a folded text in which TEXT and NUMBER stand for the arguments.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from .folding import fold, origins

TEXT, NUMBER = "\0", "\1"
SLOT = re.compile("([\0\1])")
MAX_SLOTS = 12
MAX_VARIANTS = 64
MAX_CHOICES = 8  # plurals and selects in one string

MARKUP = re.compile(r"[<&%{^\0\1]")
LINE_BREAK = re.compile(r"<(?:br|/?p|/?li|/?div)\s*/?>", re.IGNORECASE)
TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
CHOICE = re.compile(r"\{\s*\w+\s*,\s*(plural|selectordinal|select)\s*,")
ARGUMENT = re.compile(
    r"%(?:\d{1,2}\$|<)?[-+#,(]{0,3}\d{0,3}(?:\.\d{1,2})?(?P<conversion>[sSdf%n]|(?<=\$)[bcxX]|(?<=\$)[tT][a-zA-Z])"
    r"|\{\{\w+\}\}|\{\s*\w+\s*(?:,\s*(?P<kind>\w+)\s*(?:,[^{}]*)?)?\}|\^\d"
)
CONVERSIONS = {"d": NUMBER, "f": NUMBER, "%": "%", "n": " "}
FIGURES = re.compile(r"[-+−]?\d(?:\d|[.,'’٫٬](?=\d)| (?=\d{3}(?!\d))){0,30}")

Slots = tuple[tuple[int, int], ...]


def readings(resource: str) -> set[str]:
    """The texts that a resource may be shown as: as it is, without its tags, and with slots for its arguments."""
    if not MARKUP.search(resource):
        return {resource}
    resource = SLOT.sub("", resource)
    texts = {resource, html.unescape(TAG.sub("", LINE_BREAK.sub(" ", resource)))}
    variants = [variant for text in texts for variant in islice(_variants(text, MAX_CHOICES), MAX_VARIANTS)]
    return texts | {_with_slots(variant) for variant in variants}


def is_usable(pattern: str) -> bool:
    return any(map(str.isalpha, pattern)) and len(SLOT.findall(pattern)) <= MAX_SLOTS


def literals(pattern: str) -> list[str]:
    return SLOT.split(pattern)[::2]


def find_slots(pattern: str, label: str) -> Slots | None:
    """Where the pattern's arguments stand in the label, if it is the whole label. Linear in the label's length."""
    folded, (first, *parts) = fold(label), SLOT.split(pattern)
    if not (folded.startswith(first) and folded.endswith(parts[-1])):
        return None
    sources = origins(label)
    reached: dict[int, Slots] = {len(first): ()}  # each place that the pattern so far can end at, with its slots
    for kind, literal in zip(parts[::2], parts[1::2], strict=True):
        starts = [start for start in sorted(reached) if _is_edge(folded, sources, start)]
        before, reached = reached, {}
        for start in starts[:1] if kind == TEXT else starts:
            for end in _ends(folded, start, kind):
                if folded.startswith(literal, end) and _is_edge(folded, sources, end):
                    stop = sources[end] if end < len(folded) else sources[-1] + 1
                    reached.setdefault(end + len(literal), (*before[start], (sources[start], stop)))
    return reached.get(len(folded))


def _ends(text: str, start: int, kind: str) -> list[int] | range:
    if kind == TEXT:
        return range(start + 1, len(text) + 1)
    figures = FIGURES.match(text, start)
    return [end for end in range(start + 1, figures.end() + 1) if text[end - 1].isdecimal()] if figures else []


def _is_edge(text: str, sources: list[int], at: int) -> bool:
    """A slot does not cut a character in two, nor a word of a script with capitals: "Adam" is not "%sm"."""
    if not 0 < at < len(text):
        return True
    if sources[at - 1] == sources[at] or unicodedata.combining(text[at]):
        return False
    return not (text[at].islower() and (text[at - 1].islower() or unicodedata.combining(text[at - 1])))


def _with_slots(text: str) -> str:
    def slot(argument: re.Match[str]) -> str:
        return NUMBER if argument["kind"] == "number" else CONVERSIONS.get(argument["conversion"], TEXT)

    return re.sub("[\0\1]{2,}", lambda run: TEXT if TEXT in run[0] else NUMBER, ARGUMENT.sub(slot, text))


def _variants(text: str, depth: int) -> Iterator[str]:
    """The text with one branch of each ICU plural or select."""
    choice = CHOICE.search(text)
    if not choice or not depth:
        yield text
        return
    branches, level, opened = [], 0, 0
    for brace in re.compile("[{}]").finditer(text, choice.end()):
        level += 1 if brace[0] == "{" else -1
        if brace[0] == "{" and level == 1:
            opened = brace.end()
        elif level == 0:
            branch = text[opened : brace.start()]
            branches.append(branch if choice[1] == "select" else branch.replace("#", NUMBER))
        elif level < 0 and branches:
            for branch in branches:
                whole = text[: choice.start()] + branch + text[brace.end() :]
                yield from _variants(whole.replace("''", "'"), depth - 1)
            return
    yield text
