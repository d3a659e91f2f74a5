"""Numbers, times and dates as plans write them and as pickers show them. Names come from CLDR, in many languages."""

import datetime
import re
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale

# Where two languages give one name to different months, the first counts.
LANGUAGES = (
    "en zh es hi ar pt ru ja de fr ko it tr vi id th pl nl uk fa bn ta te mr ur ms fil sv da nb fi el he cs hu ro "
    "bg sk sr sl lt lv et ca sw hr"
)
NUMBER = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[.,]\d+)*")
TIME = re.compile(r"(?<![\d:])(\d{1,2})(?:[:：](\d\d))(?:[:：](\d\d))?(?![\d:])")
NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4})[-/.] ?(\d{1,2})(?:[-/.] ?(\d{1,2}))?(?!\d)")


class Time(NamedTuple):
    """Of the day, from 0:00 to 23:59, or a timer's length."""

    hour: int
    minute: int
    second: int | None = None


class DateParts(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None


def number_in(text: str) -> float | None:
    """Its only number. A comma before three digits groups thousands, and any other is a decimal point."""
    if len(found := NUMBER.findall(text)) != 1:
        return None
    digits = re.sub(r",(?=\d{3}(?!\d))", "", found[0]).replace(",", ".").replace("−", "-")
    return float(digits.replace(".", "") if digits.count(".") > 1 else digits)


def unit_in(text: str) -> str:
    return NUMBER.sub("", text).replace("％", "%").strip().casefold()


def time_in(text: str) -> Time | None:
    """As in "07:45", "7:45 PM", "7 pm" or "0:05:30"."""
    found = TIME.search(text) or re.fullmatch(r"(?i)\s*(\d{1,2})()()(?=\s?[ap]\.?m)\s?[apm.]+\s*", text)
    if not found:
        return None
    hour, minute, second = int(found[1]), int(found[2] or 0), int(found[3]) if found[3] else None
    words = re.sub(r"[\d:：]", " ", text).strip()
    after_noon = is_after_noon(words) if any(map(str.isalpha, words)) else None
    if after_noon is not None and 0 < hour <= 12:
        hour = hour % 12 + 12 * after_noon
    return Time(hour, minute, second) if minute < 60 and (second or 0) < 60 else None


def is_after_noon(text: str) -> bool | None:
    """Whether it says PM or AM. None if it says neither."""
    key = _key(text)
    for languages in ("en", LANGUAGES):
        periods = _periods(languages)
        if said := next((word for word in (key, *map(_key, text.split())) if word in periods), None):
            return periods[said]
    return None


def date_in(text: str) -> datetime.date | None:
    year, month, day = date_parts(text) if re.search(r"\d{4}", text) else DateParts()
    try:
        return datetime.date(year, month, day) if year and month and day else None
    except ValueError:
        return None


def date_parts(text: str) -> DateParts:
    """What it tells of a date, by a month's name or by numbers that begin with the year."""
    if numeric := NUMERIC_DATE.search(text):
        return DateParts(int(numeric[1]), int(numeric[2]), int(numeric[3]) if numeric[3] else None)
    months, pattern = _months()
    text = TIME.sub(" ", text.casefold())
    # A weekday may be short for a month in another language, and comes first.
    name = max(reversed([*pattern.finditer(text)]), key=lambda found: len(found[0]), default=None)
    numbers = re.findall(r"\d+", f"{text[: name.start()]} {text[name.end() :]}" if name else text)
    years, days = [int(n) for n in numbers if len(n) == 4], [int(n) for n in numbers if len(n) <= 2]
    return DateParts(years[0] if years else None, months[name[0]] if name else None, days[0] if days else None)


def month_named(text: str) -> int | None:
    return _months()[0].get(text.casefold().strip().rstrip("."))


@cache
def _months() -> tuple[dict[str, int], "regex.Pattern[str]"]:
    names: dict[str, int] = {}
    for locale in map(Locale.parse, LANGUAGES.split()):
        for use in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in locale.months[use][width].items():
                    if not (name := name.casefold().rstrip(".")).isdigit():
                        names.setdefault(name, number)
    either = "|".join(map(regex.escape, sorted(names, key=len, reverse=True)))
    spaced = r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Devanagari}]"
    return names, regex.compile(rf"(?<!{spaced})(?!(?<=\d)\d)(?:{either})(?!(?<=\d)\d)(?!{spaced})")


@cache
def _periods(languages: str) -> dict[str, bool]:
    names: dict[str, bool] = {}
    for locale in map(Locale.parse, languages.split()):
        for period, name in locale.day_periods["format"]["abbreviated"].items():
            if period.startswith(("am", "pm", "morning", "afternoon", "evening")):
                names.setdefault(_key(name), period.startswith(("pm", "afternoon", "evening")))
    return names


def _key(text: str) -> str:
    return re.sub(r"[\s.]", "", text.casefold())
