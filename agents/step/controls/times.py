"""Time pickers: several wheels, a dial, or a field for each part."""

import re
from functools import partial

from ....device.screen import Element, Screen
from ...findings import Judgement
from ..context import StepFailed
from ..fingers import Fingers
from ..text_input import type_into
from .control import Control, reads
from .dates import date_wheels
from .dials import dial_in, dial_on, mode_button
from .notation import Notation, Time, number_in
from .periods import Periods
from .wheels import Goal, Wheel, lines_of_wheels, on_wheels, turn_all

FIGURE = re.compile(r"\d{1,2}")
UNMARKED = Judgement(
    verdict="unsure", evidence="the picker has the time, but does not say which half of the day is chosen"
)


def time_pickers(screen: Screen, value: str, notation: Notation) -> list[Control]:
    if not (time := notation.time(value)):
        return []
    lines = [line for line in lines_of_wheels(screen) if len(_figure_wheels(line)) > 1]
    found = [Control("picker", line, partial(_set_wheels, line=line, time=time, notation=notation)) for line in lines]
    for figures in _displays(screen):
        parts = [*figures, *dial_on(screen)]
        found.append(Control("picker", parts, partial(_set_display, figures=figures, time=time, notation=notation)))
    return found


def _figure_wheels(line: list[Element]) -> list[Element]:
    """The hour, the minute and perhaps the second."""
    counting = [wheel for wheel in line if all(number_in(label) is not None for label in Wheel(wheel).labels)]
    dated = date_wheels(line)
    return [wheel for wheel in counting if wheel not in dated and not _has_words(wheel)][-3:]


def _has_words(wheel: Element) -> bool:
    """Such as "Tue 9 March", beside the wheels of the time."""
    return len(re.findall(r"[^\W\d]+", Wheel(wheel).value)) > 1 and wheel.box.width > wheel.box.height / 2


def _set_wheels(fingers: Fingers, line: list[Element], time: Time, notation: Notation) -> Judgement:
    figures = _figure_wheels(line)
    if time.second is None and len(figures) == 3:
        raise StepFailed("the picker has hours, minutes and seconds, so nothing was done; give all three, as 0:05:00")
    if time.second is not None and len(figures) == 2:
        raise StepFailed("the picker has two wheels, so nothing was done; give two parts, as 05:30")
    halves = next((one for one in line if _is_of_periods(one, notation)), None)
    periods = Periods(fingers, line, notation)
    is_12h = bool(halves) or periods.exist
    numbers = [Goal(part, period=60) for part in time[1:] if part is not None]
    hour = Goal(time.hour % 12, _on_a_clock, 12) if is_12h else Goal(time.hour, period=24 * (time.hour < 24))
    goals = dict(reversed([*zip(figures, [hour, *numbers], strict=True)]))
    if halves:
        labels = Wheel(halves).labels
        said = [label for label in labels if notation.is_after_noon(label) == (time.hour >= 12)]
        by_place = Goal(words=(said or [labels[-(time.hour >= 12)]])[0])
        goals[halves] = by_place if len(labels) > 1 else Goal(time.hour >= 12, notation.is_after_noon)
    found = turn_all(fingers, goals)
    return found if halves or not is_12h or periods.choose(time.hour >= 12) else UNMARKED


def _on_a_clock(label: str) -> float | None:
    number = number_in(label)
    return None if number is None else number % 12


def _is_of_periods(wheel: Element, notation: Notation) -> bool:
    labels = set(Wheel(wheel).labels)
    is_known = (
        all(notation.is_after_noon(label) is not None for label in labels) if len(labels) == 1 else len(labels) == 2
    )
    return is_known and not any(map(str.isdigit, "".join(labels)))


def _displays(screen: Screen) -> list[list[Element]]:
    """Two or three figures side by side that can be tapped or typed in."""
    taken = on_wheels(screen) | set(dial := dial_on(screen))
    figures = [
        element
        for element in screen.elements
        if element not in taken and element.box.width < 0.45 * screen.width
        if (FIGURE.fullmatch(element.text) and element.takes_touches)
        or (element.role == "field" and element.text in ("", element.hint))
    ]
    lines = dict.fromkeys(tuple(e for e in figures if e.box.is_level_with(one.box)) for one in figures)
    lines = [sorted(line, key=lambda figure: figure.box.left) for line in lines if 1 < len(line) <= 3]
    return [line for line in lines if dial or any(figure.role == "field" for figure in line)]


def _set_display(fingers: Fingers, figures: list[Element], time: Time, notation: Notation) -> Judgement:
    """By the dial, and by the keyboard where there is no dial or it does not give the value."""
    screen = fingers.screen
    is_12h = Periods(fingers, figures, notation).exist
    wanted = [(time.hour % 12 or 12) if is_12h else time.hour, *(part for part in time[1:] if part is not None)]
    if len(wanted) != len(figures):
        raise StepFailed(f"the picker takes a time in {len(figures)} parts, so nothing was done")
    place = _displays(screen).index(figures)

    def now() -> list[Element]:
        displays = _displays(fingers.screen)
        if len(displays) <= place or len(displays[place]) != len(wanted):
            raise StepFailed("the picker left the screen before it had the time")
        return displays[place]

    def wrong() -> list[int]:
        return [part for part, figure in enumerate(now()) if number_in(figure.text) != wanted[part]]

    if dial_on(screen):
        for part in wrong():
            dial_in(fingers, now()[part], wanted[part], is_hour=not part)
        if wrong():
            fingers.tap(mode_button(fingers.screen, now()))
    for part in range(len(wanted)):
        if part in wrong() and not dial_on(fingers.screen):
            text = f"{wanted[part]:02}" if part or not is_12h else str(wanted[part])
            type_into(fingers.context, fingers.index, now()[part].box.centre, text)
    is_confirmed = not is_12h or Periods(fingers, now(), notation).choose(time.hour >= 12)
    shown = ":".join(figure.text for figure in now())
    if wrong():
        raise StepFailed("the picker did not take that time", f'the picker reads "{shown}"')
    return reads("picker", shown, *["PM" if time.hour >= 12 else "AM"] * is_12h) if is_confirmed else UNMARKED
