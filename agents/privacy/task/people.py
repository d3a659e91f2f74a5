"""Names of people, places and organisations in English text."""

import re
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..vault.placeholders import Span
from ..vocabulary import (
    APPS,
    GRAMMAR,
    HAN,
    INTERFACE,
    NAMES,
    RELATIVES,
    is_english,
    is_imperative,
    is_interface_word,
    lemmas,
)
from .recogniser import Recogniser

_WORD = re.compile(rf"[^\W\d_{HAN}]+(?:['’](?!(?:s|t|d|m|ll|re|ve|mon)\b)[^\W\d_{HAN}]+)?", re.IGNORECASE)
_TITLE = r"(?:mr|mrs|ms|miss|mx|dr|prof|sir|madam|uncle|aunt|auntie)\b\.?"
_INTRODUCTION = re.compile(
    rf"(?:\b{_TITLE}|\b(?:sur|nick|first |last |maiden |my |his |her )name(?: is| was|:)|\bname:|\bcalls? me"
    r"|\bnamed (?:him|her))\s+$",
    re.IGNORECASE,
)
_BEFORE_A_PERSON = re.compile(r"\b(?:to|with|from|for|and|cc|contact|add|find|block|delete) $", re.IGNORECASE)
_INSIDE_A_NAME = re.compile(r"[ -]| (?:[^\W\d_]\.? |(?:van|von|der?|den|d[aiou]s?|del|l[ae]|bin|al|el)[ -])+")
_BEFORE_AN_APP = re.compile(r"(?:\b(?:open|launch|install|uninstall|use|using|via)|(?:^|\. )in) (?:the )?$", re.I)
_AFTER_AN_APP = re.compile(r"(?: [A-Z]\w+){0,2} (?:app|application|browser|launcher)\b")
_OWNED = re.compile(r"['’]s\b|(?: [A-Z]\w+){0,2} (?:chat|contact|conversation|note|list|folder|file|album|playlist)")


def named_things(text: str, recogniser: Recogniser | None) -> list[Span]:
    """What the model finds, and every word that no dictionary knows, since the model misses rare names."""
    words = list(_WORD.finditer(text))
    common = {word[0].lower() for word in words if _is_common(word[0].lower(), recogniser)}
    entities = recogniser.entities(_recased(text, common)) if recogniser else []
    kinds = {at: kind for start, end, kind in entities for at in range(start, end)}
    spans: list[Span] = []
    for word in words:
        follows = bool(spans and _INSIDE_A_NAME.fullmatch(text, spans[-1].end, word.start()))
        kind = _kind(word, kinds.get(word.start()), word[0].lower() in common, follows)
        if kind and follows:
            spans[-1] = Span(spans[-1].start, word.end(), kind if spans[-1].label == "TEXT" else spans[-1].label)
        elif kind:
            spans.append(Span(*word.span(), kind))
    return spans


def recipient_at(text: str, start: int, surely: bool) -> Span | None:
    """The name that begins here. After "call" it is `surely` one, even if it is "plumber"; after "send" it may be."""
    end = start
    for count, word in enumerate(_words_from(text, start)):
        lower = word[0].lower()
        name_like = not is_english(lower) or (word[0].istitle() and not is_interface_word(lower))
        if count == 0 or re.fullmatch(_TITLE, text[start:end], re.IGNORECASE):
            name_like |= lower in NAMES or lower in RELATIVES or (surely and not is_interface_word(lower))
        else:
            name_like |= lower in NAMES and (
                word[0].istitle() or (text[start].islower() and not is_interface_word(lower))
            )
            name_like &= text[start:end].lower() not in RELATIVES or word[0].istitle()
        if not name_like or count > 3:
            break
        end = word.end()
    return Span(start, end, "PERSON") if end > start else None


def _words_from(text: str, position: int) -> Iterator[re.Match[str]]:
    """The words that follow one another from here."""
    while (word := _WORD.match(text, position)) and not re.match(r"[\d@_]|\.\w", text[word.end() : word.end() + 2]):
        yield word
        position = word.end() + (2 if re.fullmatch(_TITLE, word[0], re.I) and text.startswith(". ", word.end()) else 1)
        if text[position - 1 : position] not in (" ", "-"):
            return


def _is_common(word: str, recogniser: Recogniser | None) -> bool:
    """Whether a word is English, or a slip such as "setings"."""
    if is_english(word) or not (recogniser and word.isascii()):
        return is_english(word)
    if recogniser.knows(word) or recogniser.knows(word.title()):
        return len(word) > 4 and recogniser.knows(word)
    stem = word.removesuffix("s") if len(word) > 6 else word
    near = process.extract(stem, INTERFACE, scorer=OSA.distance, score_cutoff=1, limit=None)
    return any(len(word) > 6 or (len(word) > 3 and sorted(word) == sorted(meant)) for meant, *_ in near)


def _recased(text: str, common: set[str]) -> str:
    """The model reads capitals, and people type without them. The length stays the same."""

    def recase(word: re.Match[str]) -> str:
        lower = word[0].lower()
        is_name = lower not in common or (lower in NAMES and not is_interface_word(lower) and text.islower())
        better = lower.title() if is_name else lower if word[0].isupper() and len(lower) > 3 else word[0]
        return better if len(better) == len(word[0]) else word[0]

    return _WORD.sub(recase, text)


def _kind(word: re.Match[str], entity: str | None, common: bool, follows_a_name: bool) -> str | None:
    spelling, lower = word[0], word[0].lower()
    before, after = word.string[max(0, word.start() - 30) : word.start()], word.string[word.end() : word.end() + 40]
    if lower in GRAMMAR or lower in APPS or len(lower) < 2 or re.fullmatch(_TITLE, lower):
        return None
    if not before and is_imperative(lower) and (lower not in NAMES or " as " in word.string):  # "Warn Dad"
        return None
    if re.search(r"(?:\d|\w['’])$", before) or re.match(r"['’]t\b", after):  # "5th", "we'll", "didn't"
        return None
    if (
        lower in ("will", "may")
        and re.match(r" (?:i|you|my|it|the|this|be|not|have)\b", after, re.I)
        and not _BEFORE_A_PERSON.search(before)
    ):
        return None
    if _INTRODUCTION.search(before) or lower in RELATIVES:
        return "PERSON" if lower in NAMES or spelling.istitle() or not is_interface_word(lower) else None
    if is_interface_word(lower):
        in_a_name = follows_a_name or entity == "PERSON" or (lower in NAMES and after.startswith(("'s", "’s")))
        if lower in NAMES and in_a_name and (spelling.istitle() or entity == "PERSON"):
            return "PERSON"
        return entity if spelling.istitle() and (follows_a_name or (lower, entity) == ("new", "PLACE")) else None
    if _AFTER_AN_APP.match(after) or (entity != "PERSON" and _BEFORE_AN_APP.search(before) and not _OWNED.match(after)):
        return None
    if common:
        if entity in ("PERSON", "PLACE") and (is_english(lower) or follows_a_name or not spelling.islower()):
            return entity
        if lower in NAMES and (spelling.istitle() or follows_a_name or _BEFORE_A_PERSON.search(before)):
            return "PERSON"
        ends_a_name = spelling.istitle() or ("NOUN" in lemmas(lower) and re.match(r" \+?\d{4}|['’]s", after))
        return (entity or "TEXT") if follows_a_name and ends_a_name else None
    if entity in ("TEXT", "ORG") and not follows_a_name and re.search("(?:[ce]an|[^aeiou]ian|ish|ese)$", lower):
        return None  # "European", "Polish"
    if entity != "PERSON" and not follows_a_name and re.fullmatch("[A-Z]{2,4}|[a-z]{2}", spelling):
        return None  # "HDMI"
    return entity or "TEXT"
