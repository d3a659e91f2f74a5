"""Date pickers: three wheels, or a month's grid of days."""

import datetime
from functools import partial

from ....device.screen import Element, Screen
from ...findings import Judgement
from ..fingers import Fingers
from .control import Control
from .grids import grids
from .notation import Notation, number_in
from .wheels import Goal, Turning, Wheel, lines_of_wheels, turn_all


def date_pickers(screen: Screen, value: str, notation: Notation) -> list[Control]:
    if not (date := notation.date(value)):
        return []
    lines = [wheels for line in lines_of_wheels(screen) if (wheels := date_wheels(line))]
    found = [
        Control("picker", wheels, partial(_set_wheels, wheels=wheels, date=date, notation=notation)) for wheels in lines
    ]
    return found + grids(screen, date, notation)


def date_wheels(line: list[Element]) -> list[Element]:
    """The first three, if one of them is of years."""
    return line[:3] if len(line) >= 3 and any(map(_is_of_years, line[:3])) else []


def _is_of_years(wheel: Element) -> bool:
    return (number_in(Wheel(wheel).value) or 0) > 1000


def _set_wheels(fingers: Fingers, wheels: list[Element], date: datetime.date, notation: Notation) -> Judgement:
    year = next(filter(_is_of_years, wheels))
    month, day = (wheel for wheel in wheels if wheel is not year)

    def is_named(wheel: Element) -> bool:
        return bool(notation.month(Wheel(wheel).value)) or number_in(Wheel(wheel).value) is None

    def month_in(label: str) -> float | None:
        return notation.month(label) or number_in(label)

    def has_days(wheel: Element) -> bool:
        return any((number_in(label) or 0) > 12 for label in Wheel(wheel).labels)

    is_told = is_named(month) or has_days(day) or wheels[0] is year
    # With two bare numbers before the year, the one that goes on past 12 is the day.
    if is_named(day) or has_days(month) or (not is_told and not Turning(fingers, day, Goal(13)).run()):
        month, day = day, month
    return turn_all(fingers, {year: Goal(date.year), month: Goal(date.month, month_in), day: Goal(date.day)})
