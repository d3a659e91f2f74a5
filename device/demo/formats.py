"""Dates, times and numbers, as Android writes them in the current language."""

import re
from datetime import date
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
    months: tuple[str, ...]
    short_months: tuple[str, ...]
    month_and_year: str
    short_date: str
    long_date: str
    money: str
    comma: str = ", "
    point: str = "."
    thousands: str = ","
    percent: str = "%"


MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
GERMAN_MONTHS = (
    "Januar", "Februar", "März", "April", "Mai", "Juni",
    "Juli", "August", "September", "Oktober", "November", "Dezember",
)  # fmt: skip
CHINESE_MONTHS = tuple(f"{number}月" for number in range(1, 13))
CONVENTIONS = {
    "en": Conventions(
        "{digits} {period}",
        ("AM", "PM"),
        "Tue, Mar 16",
        DAYS,
        tuple(day[:3] for day in DAYS),
        "SMTWTFS",
        MONTHS,
        tuple(month[:3] for month in MONTHS),
        "{month} {year}",
        "{month} {day}",
        "{month} {day}, {year}",
        "${}",
    ),
    "de": Conventions(
        "{digits}",
        (),
        "Di., 16. März",
        ("Sonntag", "Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag"),
        ("So.", "Mo.", "Di.", "Mi.", "Do.", "Fr.", "Sa."),
        "SMDMDFS",
        GERMAN_MONTHS,
        ("Jan.", "Feb.", "März", "Apr.", "Mai", "Juni", "Juli", "Aug.", "Sept.", "Okt.", "Nov.", "Dez."),
        "{month} {year}",
        "{day}. {month}",
        "{day}. {month} {year}",
        "{}\N{NO-BREAK SPACE}$",
        point=",",
        thousands=".",
        percent="\N{NO-BREAK SPACE}%",
    ),
    "zh": Conventions(
        "{period}{digits}",
        ("上午", "下午"),
        "3月16日周二",
        tuple(f"星期{day}" for day in "日一二三四五六"),
        tuple(f"周{day}" for day in "日一二三四五六"),
        "日一二三四五六",
        CHINESE_MONTHS,
        CHINESE_MONTHS,
        "{year}年{month}",
        "{month}{day}日",
        "{year}年{month}{day}日",
        "US${}",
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


def month_and_year(day: date) -> str:
    return local().month_and_year.format(month=local().months[day.month - 1], year=day.year)


def short_date(day: date) -> str:
    return local().short_date.format(month=local().short_months[day.month - 1], day=day.day)


def long_date(day: date) -> str:
    return local().long_date.format(month=local().months[day.month - 1], day=day.day, year=day.year)


def money(cents: int, signed: bool = False, decimals: int = 2) -> str:
    marks = {ord(","): local().thousands, ord("."): local().point}
    sign = "-" if cents < 0 else "+" if signed else ""
    return sign + local().money.format(f"{abs(cents) / 100:,.{decimals}f}".translate(marks))
