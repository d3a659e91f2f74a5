"""Numbers, times and dates as plans write them and as controls show them."""

import datetime
import re
from functools import cache
from typing import NamedTuple

from ...data.parsing import Day, Parser

NUMBER = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[.,]\d+|[\xa0\u202f']\d{3})*")
THOUSANDS = re.compile(r"(?<!^0)[.,\xa0\u202f'](?=\d{3}(?!\d))")
CLOCK = re.compile(r"(\d{1,2})[:：]([0-5]\d)(?:[:：]([0-5]\d))?")
LONGEST_NAME = 12  # of a month or of a half of the day


class Time(NamedTuple):
    """Of the day, from 0:00 to 23:59, or a timer's length."""

    hour: int
    minute: int
    second: int | None = None


def number_in(text: str) -> float | None:
    """Its only number, whatever it counts. A mark before three digits groups thousands."""
    if len(found := NUMBER.findall(text)) != 1:
        return None
    digits = THOUSANDS.sub("", found[0]).replace(",", ".").replace("−", "-")
    return float(digits) if digits.count(".") < 2 else None


def unit_in(text: str) -> str:
    return NUMBER.sub("", text).replace("％", "%").strip().casefold()


class Notation:
    """Reads the names of months and of the halves of the day, in the phone's language and in other common ones."""

    def __init__(self, locale: str) -> None:
        self._parser = Parser(locale, datetime.date.today())
        self.day, self._is_known = cache(self._day), bool(locale)

    @property
    def order(self) -> str | None:
        """Of the day and the month in a date of figures, if the phone has said where it is."""
        return ("dmy" if self.day("1/2/2000").month == 2 else "mdy") if self._is_known else None

    def time(self, text: str) -> Time | None:
        """As in "07:45", "7:45 PM" or "0:05:30"."""
        is_a_figure = not re.search(r"[:：]|[^\W\d]", text) or not re.search(r"\d", text)
        found = None if is_a_figure else CLOCK.fullmatch(text.strip()) or CLOCK.fullmatch(self._parser.time(text) or "")
        return Time(int(found[1]), int(found[2]), int(found[3]) if found[3] else None) if found else None

    def date(self, text: str) -> datetime.date | None:
        year, month, day, _ = self.day(text) if re.search(r"\d{4}", text) else Day()
        return datetime.date(year, month, day) if year and month and day else None

    def month(self, text: str) -> int | None:
        """Where the text is a month's name and no more."""
        day = self.day(text) if len(text) <= LONGEST_NAME else Day()
        return None if day.day or day.year else day.month

    def is_after_noon(self, text: str) -> bool | None:
        """Whether it says PM or AM. None if it says neither."""
        if len(text) > LONGEST_NAME or not any(map(str.isalpha, text)) or any(map(str.isdigit, text)):
            return None
        times = {self._parser.time(form.format(text)) for form in ("3:00 {}", "{} 3:00", "12:30 {}", "{} 12:30")}
        return True if "15:00" in times else False if "00:30" in times else None

    def _day(self, text: str) -> Day:
        """A name on its own is not looked up in other languages, so it is tried with a year too."""
        day = self._parser.day(text)
        if not day.month and text.strip(". ").isalpha():
            day = self._parser.day(f"{text} 2000")._replace(year=None)
        return day
