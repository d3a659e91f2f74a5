"""Text fields as controls. A date or a time is typed in the form that the field's hint or its present text has."""

import datetime
import re
from functools import partial

from ....device.screen import Element, Screen
from ...findings import Judgement
from ...perception.observer import reads_back
from ..context import StepFailed
from ..fingers import Fingers
from ..text_input import type_into
from .control import Control
from .notation import Notation
from .wheels import on_wheels

THREE_PARTS = re.compile(r"(?<!\w)(\w{1,4})([-/.] ?)(\w{1,4})[-/.] ?(\w{1,4})(?!\w)")
MONTH_LETTERS = "mмμ月"


def fields(screen: Screen, value: str, notation: Notation) -> list[Control]:
    spun, set_one = on_wheels(screen), partial(_set, value=value, notation=notation)
    return [Control("field", [one], partial(set_one, field=one)) for one in screen.fields if one not in spun]


def takes_a_date(field: Element) -> bool:
    return any(THREE_PARTS.search(text) for text in (field.hint, field.text))


def _set(fingers: Fingers, field: Element, value: str, notation: Notation) -> Judgement:
    date, time = notation.date(value), notation.time(value)
    if date and not time:
        value = _written(date, field, notation)
    elif time and not date and time.second is None:
        is_12h = re.search(r"(?i)\b[ap]\.?m\b", field.text)
        half = f"{time.hour % 12 or 12}:{time.minute:02} {'PM' if time.hour >= 12 else 'AM'}"
        value = half if is_12h else f"{time.hour:02}:{time.minute:02}"
    typed = type_into(fingers.context, fingers.index, field.box.centre, value)
    return reads_back(typed.text, *typed.alone(fingers.context.tracker.view))


def _written(date: datetime.date, field: Element, notation: Notation) -> str:
    if not (samples := [found for text in (field.hint, field.text) if (found := THREE_PARTS.search(text))]):
        return date.isoformat()
    for sample in samples:
        parts = [sample[1], sample[3], sample[4]]
        if order := _order(parts) or (notation.order if sample is samples[-1] else None):
            numbers = {"y": date.year, "m": date.month, "d": date.day}
            numbers["y"] %= 100 if len(parts[order.index("y")]) == 2 else 10_000
            return sample[2].join(f"{numbers[kind]:02}" for kind in order)
    raise StepFailed("the field does not show whether the day or the month comes first; type the date in its form")


def _order(parts: list[str]) -> str | None:
    """Of year, month and day."""
    first, second, _ = (part.casefold() for part in parts)
    if len(first) == 4 or first == "yy":
        return "ymd"
    if first[0] in MONTH_LETTERS or (second.isdecimal() and int(second) > 12):
        return "mdy"
    return "dmy" if second[0] in MONTH_LETTERS or (first.isdecimal() and int(first) > 12) else None
