"""Numbers with their units: 30% is not 30 seconds, and 6:45 AM is not 6:45 PM."""

import re

from .words import phrase

UNITS = {
    "%": "%|percent|％",
    "second": "s|secs?|seconds?|秒",
    "minute": "m|mins?|minutes?|分钟?",
    "hour": "h|hrs?|hours?|小时",
    "day": "d|days?|天",
    "am": r"a\.?m\.?",
    "pm": r"p\.?m\.?",
    "degree": "°[cf]?|degrees?|度",
    "$": "dollars?|usd",
    "€": "€|euros?|eur",
    "£": "pounds?|gbp",
    "¥": "元|块|yuan",
    **{unit: unit for unit in ("kb", "mb", "gb", "km", "kg", "ml")},
}
QUANTITY = re.compile(
    rf"(?:(?P<sign>[$€£¥￥]) ?)?(?P<number>\d+(?:[.,:]\d+)*)\s?(?:(?P<unit>{'|'.join(UNITS.values())})(?![a-z]))?", re.I
)


def units_in(text: str) -> dict[str, set[str]]:
    """For each number, the units that it has there. "" stands for none."""
    found: dict[str, set[str]] = {}
    for one in QUANTITY.finditer(text):
        named = (unit for unit, words in UNITS.items() if re.fullmatch(words, one["unit"] or "", re.I))
        found.setdefault(phrase(one["number"]).key, set()).add(
            (one["sign"] or "").replace("￥", "¥") or next(named, "")
        )
    return found


def has_another_unit(label: str, text: str, contexts: tuple[str, ...] = ()) -> bool:
    """Whether the text has one of the label's numbers only with another unit. A context may give the label's."""
    shown = units_in(text)
    for number in units_in(label).keys() & shown.keys():
        wanted = next(filter(None, (units_in(words).get(number, {""}) - {""} for words in (label, *contexts))), None)
        if wanted and not shown[number] & {"", *wanted}:
            return True
    return False
