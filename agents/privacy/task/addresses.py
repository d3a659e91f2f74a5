"""Postal addresses, in any country's order: a run of numbers, street words and names."""

import re
from collections.abc import Iterator

from ..vault.placeholders import Span, blanked
from ..vocabulary import APPS, GRAMMAR, HAN, is_english, is_interface_word
from .patterns import without_times

_STREET = re.compile(
    r"st|street|rd|road|ave?|avenue|blvd|boulevard|ln|lane|dr|drive|way|ct|court|pl|place|sq|square|terrace|crescent"
    r"|close|gardens?|grove|mews|parade|parkway|pkwy|highway|hwy|circle|trail|alley|plaza|row|hill|park|heights|walk"
    r"|rue|via|viale|rua|calle|avda|avenida|piazza|strada|ul|str|\w*(?:stra(?:ss|ß)e|straat|gatan|weg|platz|gasse)",
    re.IGNORECASE,
)
_UNIT = re.compile(r"apt|apartment|suite|ste|flat|unit|floor|box|postbox|po|building|house", re.IGNORECASE)
_TOKEN = re.compile(rf"[^\W_{HAN}]+(?:['’/-][^\W_{HAN}]+)*")
_GAP = re.compile(r"\.?[\s,#()>?-]{1,8}|\.")
_LINKS = frozenset({"of", "and", "the", "de", "du", "la", "an", "am", "do", "upon"})
_LEAD = re.compile(r"(?:\b(?:at|to|on|of|from|in|near|is|address(?:es)?)\b|[:\n])[\s:]*$", re.IGNORECASE)
_CORNER = re.compile(r"\b(?:the )?corner of $", re.IGNORECASE)
# One letter a token: Number, Street word, Unit word, unknown word (X), Capitalised word, lower-case word,
# interface word, link.
_RUN = re.compile(r"(?:N[wC]{1,3}(?=S)|[NSUXC])(?:l{0,2}(?:N[wC]{1,3}(?=S)|w{1,2}(?=[NSX])|(?<=Sl)i|[NSUXC]))*")


def addresses(text: str, taken: list[Span]) -> Iterator[Span]:
    """`taken` are values that cannot be part of an address, such as a phone number on the next line."""
    text = blanked(without_times(text), taken)
    for tokens in _phrases(text):
        shape = "".join(_letter(token, first=token.start() == 0) for token in tokens)
        for run in _RUN.finditer(shape):
            start, end = tokens[run.start()].start(), tokens[run.end() - 1].end()
            before = text[max(0, start - 20) : start]
            corner = _CORNER.search(before)
            if _is_address(run[0], text[start:end], led=bool(_LEAD.search(before))) or (corner and "l" in run[0]):
                yield Span(start - len(corner[0]) if corner else start, end, "ADDRESS")


def _phrases(text: str) -> Iterator[list[re.Match[str]]]:
    """Tokens between which there is no end of a sentence."""
    phrase: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        gap = text[phrase[-1].end() : token.start()] if phrase else " "
        full_stop = gap[0] in ".?" and is_english(token[0].lower()) and not re.match(r"\d|.$", token[0])
        if not _GAP.fullmatch(gap) or (full_stop and not (_UNIT.fullmatch(token[0]) or _STREET.fullmatch(token[0]))):
            yield phrase
            phrase = []
        phrase.append(token)
    yield phrase


def _letter(token: re.Match[str], first: bool) -> str:
    word, lower = token[0], token[0].lower()
    if re.search(r"\d", word):
        return "-" if re.fullmatch(r"\d0s", word) else "N"
    if token.string.startswith(":", token.end()) or lower in APPS or lower.endswith(("'s", "’s")):
        return "-"
    if _STREET.fullmatch(word):
        return "S"
    if _UNIT.fullmatch(word):
        return "U"
    if lower in _LINKS:
        return "l"
    if lower.replace("’", "'") in GRAMMAR and not (word.isupper() and len(word) == 2):
        return "-"
    if not all(map(is_english, lower.split("-"))):
        return "X"
    if word[0].isupper() or len(word) == 1:
        return "-" if first else "C"
    return "w" if not is_interface_word(lower) or lower in ("high", "main", "station", "new") else "i"


def _is_address(shape: str, words: str, led: bool) -> bool:
    if "N" not in shape:
        return bool(re.search("[XC]S|SX", shape)) and bool(
            re.search(r"(?i)\b(?:street|road|avenue|lane|st|rd|rue)\b", words)
        )
    if re.search("N[wCX]{1,4}S|NN[wCX]*S|[XC]S.*N|S.*[XC].*N|N.*S.*[XC]|UN.*[XCSU]|[XCS].*UN", shape):
        return True
    numbers = shape.count("N")
    if re.fullmatch(r"\D*\b(?:in|of) (?:19|20)\d\d", words):
        return False
    if "X" in shape or re.search("[a-z]{3}(?:stra|gatan|weg|platz|gasse)", words):
        return led or numbers > 1 or len(shape) > 3
    return (
        led
        and bool(re.fullmatch("N+C+N*|C+N", shape))
        and not all(is_interface_word(word.lower()) for word in re.findall(r"[^\W\d]+", words))
    )
