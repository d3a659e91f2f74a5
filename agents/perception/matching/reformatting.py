"""Whether a field shows what was typed, though it may lay it out in its own way."""

import re
import unicodedata
from decimal import Decimal

import regex

BEYOND_BMP = re.compile("[\U00010000-\U0010ffff]")
DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# A currency's sign or code, or a unit. Letters that touch the end of a number may multiply it, as in "5k".
AMOUNT = regex.compile(
    r"(?P<minus>[-−])?(?:\p{L}{0,3}\p{Sc}|\p{L}{1,3}\.?\s)?\s?(?P<minus>[-−])?"
    r"(?P<number>\d(?:[\d.,'’\s]*\d)?[.,]?|[.,]\d+)(?:\s?[\p{Sc}%元円원]|\s(?![kKmM]$)[\p{Latin}°]{1,3}\.?)?"
)
AMOUNT_PARTS = re.compile(r"[\d\s.,'’−-]")
GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?P<mark>[.,'’\s])(?:\d{2,3}(?P=mark))*\d{3}")
SEPARATORS = re.compile(r"[\s()\-–/:._]")
SHORTEST_PHONE_NUMBER = 7
SHORTEST_CODE = 6  # in a shorter text, a separator that was lost changes the meaning: 1/2 is not 12


def same_text(typed: str, shown: str) -> bool:
    """A dump turns an emoji into "..". An amount must keep its value, and any other number or code its characters."""
    typed, shown = (
        DIRECTION_MARKS.sub("", unicodedata.normalize("NFC", text)).replace("\r\n", "\n").strip()
        for text in (typed, shown)
    )
    if shown in (typed, BEYOND_BMP.sub("..", typed)):
        return True
    if not any(map(str.isdigit, typed)) or max(len(typed), len(shown)) > 64:
        return False
    meant, held = _amounts(typed), _amounts(shown)
    if not (meant and held):
        return _same_characters(typed, shown)
    if typed.isdigit() and typed.startswith("0") and not re.search(r"[.,]", shown):
        return typed == re.sub(r"\D", "", shown)  # a code's zeros count
    units = [AMOUNT_PARTS.sub("", text).casefold() for text in (typed, shown)]
    return meant[0] in (held if meant[0] % 1 == 0 else held[:1]) and (units[0] == units[1] or not all(units))


def _amounts(text: str) -> list[Decimal]:
    """Its possible values, the likeliest first: "1.234" has two."""
    if not (found := AMOUNT.fullmatch(text)):
        return []
    number, values = found["number"], []
    split = re.fullmatch(r"(.*)([.,])(\d*)", number)
    if GROUPED.fullmatch(number):
        values.append(re.sub(r"\D", "", number))
    if split and split[2] not in split[1] and GROUPED.fullmatch(split[1] or "0"):
        values.insert(0 if split[2] == "." else len(values), re.sub(r"\D", "", split[1]) + "." + (split[3] or "0"))
    return [-Decimal(value) if found["minus"] else Decimal(value) for value in values]


def _same_characters(typed: str, shown: str) -> bool:
    """A phone number, a card, a date or a code. A field may add the country, and drop the 0 that it replaces."""
    meant, held = (SEPARATORS.sub("", text).casefold() for text in (typed, shown))
    if AMOUNT.fullmatch(typed) and re.search(r"^[-−]|^[^.,]*[.,]\d{1,2}\D*$", typed):
        return False
    if meant == held:
        is_prose = len(re.findall(r"[^\W\d]{4,}", typed)) > 1
        return not is_prose and (len(meant) >= SHORTEST_CODE or meant == typed.casefold() or typed.count(" ") > 0)
    is_a_phone_number = meant.isdigit() and len(meant) >= SHORTEST_PHONE_NUMBER
    return is_a_phone_number and bool(re.fullmatch(rf"\+\d{{1,3}}0?{meant.removeprefix('0')}", held))
