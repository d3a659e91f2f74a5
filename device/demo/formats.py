"""Dates, times and numbers, as Android writes them in the current language."""

import re
from typing import NamedTuple

from .data import DAYS, NOW
from .resources import current_language


class Conventions(NamedTuple):
    time: str
    periods: tuple[str, ...]  # before and after noon; a 24-hour clock has none
    today: str
    days: tuple[str, ...]
    short_days: tuple[str, ...]
    day_letters: str
    comma: str = ", "
    point: str = "."
    percent: str = "%"


CONVENTIONS = {
    "en": Conventions(
        "{digits} {period}", ("AM", "PM"), "Tue, Mar 16", DAYS, tuple(day[:3] for day in DAYS), "SMTWTFS"
    ),
    "de": Conventions(
        "{digits}",
        (),
        "Di., 16. März",
        ("Sonntag", "Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag"),
        ("So.", "Mo.", "Di.", "Mi.", "Do.", "Fr.", "Sa."),
        "SMDMDFS",
        point=",",
        percent="\N{NO-BREAK SPACE}%",
    ),
    "zh": Conventions(
        "{period}{digits}",
        ("上午", "下午"),
        "3月16日周二",
        tuple(f"星期{day}" for day in "日一二三四五六"),
        tuple(f"周{day}" for day in "日一二三四五六"),
        "日一二三四五六",
        comma="、",
    ),
}


def local() -> Conventions:
    return CONVENTIONS[current_language()]


def hour_figure(hour: int) -> str:
    return str(hour % 12 or 12) if local().periods else f"{hour:02}"


def clock_digits(hour: int = NOW[0], minute: int = NOW[1]) -> str:
    return f"{hour_figure(hour)}:{minute:02}"


def time_of_day(hour: int = NOW[0], minute: int = NOW[1]) -> str:
    periods = local().periods
    return local().time.format(digits=clock_digits(hour, minute), period=periods[hour >= 12] if periods else "")


def weekdays(days: frozenset[str]) -> str:
    return local().comma.join(short for day, short in zip(DAYS, local().short_days, strict=True) if day in days)


def moment(english: str) -> str:
    """A day such as "Mon" or a time such as "8:12 AM". Anything else stays as it is."""
    if found := re.fullmatch(r"(\d+):(\d\d) ([AP])M", english):
        return time_of_day(int(found[1]) % 12 + 12 * (found[3] == "P"), int(found[2]))
    return dict(zip(CONVENTIONS["en"].short_days, local().short_days, strict=True)).get(english, english)


def percent(share: int) -> str:
    return f"{share}{local().percent}"
