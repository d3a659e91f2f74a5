"""Time pickers: several wheels, a dial, or a field for each part."""

import math
import re
from functools import partial

from ....device.screen import Element, Point, Screen
from ...findings import Judgement
from ..context import StepFailed
from ..fingers import Fingers
from ..text_input import type_into
from .control import Control, reads
from .dates import date_wheels
from .notation import Time, is_after_noon, number_in, time_in
from .wheels import Goal, Wheel, lines_of_wheels, turn_all, wheels_on

FIGURE = re.compile(r"\d{1,2}")
MODE_ID = re.compile(r"mode|toggle|keyboard", re.I)
UNMARKED = Judgement(verdict="unsure", evidence="the picker has the time, but does not say which half of the day is chosen")


def time_pickers(screen: Screen, value: str) -> list[Control]:
    if not (time := time_in(value)):
        return []
    lines = [line for line in lines_of_wheels(screen) if len(_figure_wheels(line)) > 1]
    found = [Control("picker", line, partial(_set_wheels, line=line, time=time)) for line in lines]
    for figures in _displays(screen):
        parts = [*figures, *_dial(screen)]
        found.append(Control("picker", parts, partial(_set_display, figures=figures, time=time)))
    return found


def _figure_wheels(line: list[Element]) -> list[Element]:
    """The hour, the minute and perhaps the second."""
    counting = [wheel for wheel in line if all(number_in(label) is not None for label in Wheel(wheel).labels)]
    dated = date_wheels(line)
    return [wheel for wheel in counting if wheel not in dated and not _has_words(wheel)][-3:]


def _has_words(wheel: Element) -> bool:
    """Such as "Tue 9 March", beside the wheels of the time."""
    return len(re.findall(r"[^\W\d]+", Wheel(wheel).value)) > 1 and wheel.box.width > wheel.box.height / 2


def _set_wheels(fingers: Fingers, line: list[Element], time: Time) -> Judgement:
    figures = _figure_wheels(line)
    if time.second is None and len(figures) == 3:
        raise StepFailed("the picker has hours, minutes and seconds, so nothing was done; give all three, as 0:05:00")
    if time.second is not None and len(figures) == 2:
        raise StepFailed("the picker has two wheels, so nothing was done; give two parts, as 05:30")
    halves = next((one for one in line if _is_of_periods(one)), None)
    is_12h = bool(halves or _period_buttons(fingers.screen, line) or _period_menu(fingers.screen, line))
    numbers = [Goal(part, period=60) for part in time[1:] if part is not None]
    hour = Goal(time.hour % 12, _on_a_clock, 12) if is_12h else Goal(time.hour, period=24 * (time.hour < 24))
    goals = dict(reversed([*zip(figures, [hour, *numbers], strict=True)]))
    if halves:
        labels = Wheel(halves).labels
        said = [label for label in labels if is_after_noon(label) == (time.hour >= 12)]
        by_place = Goal(words=(said or [labels[-(time.hour >= 12)]])[0])
        goals[halves] = by_place if len(labels) > 1 else Goal(time.hour >= 12, is_after_noon)
    found = turn_all(fingers, goals)
    return found if halves or not is_12h or _set_period(fingers, line, time) else UNMARKED


def _on_a_clock(label: str) -> float | None:
    number = number_in(label)
    return None if number is None else number % 12


def _is_of_periods(wheel: Element) -> bool:
    labels = set(Wheel(wheel).labels)
    is_known = all(is_after_noon(label) is not None for label in labels) if len(labels) == 1 else len(labels) == 2
    return is_known and not any(map(str.isdigit, "".join(labels)))


def _displays(screen: Screen) -> list[list[Element]]:
    """Two or three figures side by side that can be tapped or typed in."""
    taken = {part for wheel in wheels_on(screen) for part in wheel.subtree()} | set(dial := _dial(screen))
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


def _dial(screen: Screen) -> list[Element]:
    """The numbers that stand in a ring or two, with none in the middle."""
    for face in screen.elements:
        marks = [e for e in face.children if number_in(e.label) is not None] if len(face.children) >= 12 else []
        if len(marks) >= 12:
            centre, radius = _circle(marks)
            distances = [math.dist(mark.box.centre, centre) for mark in marks]
            if min(distances) > radius / 3 and sum(d > 0.9 * radius for d in distances) >= 12:
                return marks
    return []


def _circle(marks: list[Element]) -> tuple[Point, float]:
    xs, ys = zip(*(mark.box.centre for mark in marks), strict=True)
    centre = Point((min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2)
    return centre, max(math.dist(mark.box.centre, centre) for mark in marks)


def _set_display(fingers: Fingers, figures: list[Element], time: Time) -> Judgement:
    """By the dial, and by the keyboard where there is no dial or it does not give the value."""
    screen = fingers.screen
    is_12h = bool(_period_buttons(screen, figures) or _period_menu(screen, figures))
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

    if _dial(screen):
        for part in wrong():
            _dial_in(fingers, now()[part], wanted[part], is_hour=not part)
        if wrong():
            fingers.tap(_mode_button(fingers.screen, now()))
    for part in range(len(wanted)):
        if part in wrong() and not _dial(fingers.screen):
            text = f"{wanted[part]:02}" if part or not is_12h else str(wanted[part])
            type_into(fingers.context, fingers.index, now()[part].box.centre, text)
    is_confirmed = not is_12h or _set_period(fingers, now(), time)
    shown = ":".join(figure.text for figure in now())
    if wrong():
        raise StepFailed("the picker did not take that time", f'the picker reads "{shown}"')
    return reads("picker", shown, *["PM" if time.hour >= 12 else "AM"] * is_12h) if is_confirmed else UNMARKED


def _dial_in(fingers: Fingers, figure: Element, number: int, is_hour: bool) -> None:
    """A tap snaps to a mark, so a minute between two is reached by sliding from one."""

    def marks() -> dict[float | None, Element]:
        return {number_in(mark.label): mark for mark in _dial(fingers.screen)}

    if (55 in marks()) == is_hour:
        fingers.tap(figure)
    if mark := marks().get(number) or (marks().get(24) if is_hour and not number else None):
        fingers.tap(mark)
    elif not is_hour and (mark := marks().get((number // 5 * 5 - 5) % 60)):
        (x, y), radius = _circle(_dial(fingers.screen))
        angle = math.tau * number / 60
        end = Point(round(x + radius * math.sin(angle)), round(y - radius * math.cos(angle)))
        fingers.slide(mark, mark.box.centre, end)


def _mode_button(screen: Screen, figures: list[Element]) -> Element:
    """The icon that swaps the dial for fields: by its id, or as the only icon below the dial."""
    floor = max(part.box.bottom for part in (*figures, *_dial(screen)))
    icons = [e for e in screen.elements if e.clickable and not any(part.text for part in e.subtree())]
    below = [icon for icon in icons if icon.box.top >= floor and icon.box.width < screen.width / 4 and screen.dialog]
    named = [icon for icon in icons if MODE_ID.search(icon.resource_id)]
    if len(found := named or below) != 1:
        raise StepFailed("the dial does not give that time, and the picker has no keyboard mode")
    return found[0]


def _near(screen: Screen, parts: list[Element]) -> list[Element]:
    top, bottom = min(part.box.top for part in parts), max(part.box.bottom for part in parts)
    reach = screen.height / 10
    return [element for element in screen.elements if top - reach < element.box.centre.y < bottom + reach]


def _period_buttons(screen: Screen, parts: list[Element]) -> dict[bool, Element]:
    """AM and PM, by whether it is after noon."""
    spun = {part for wheel in wheels_on(screen) for part in wheel.subtree()}
    texts = [e for e in _near(screen, parts) if 0 < len(e.text) <= 12 and e not in spun and number_in(e.text) is None]
    buttons = {said: text for text in texts if (said := is_after_noon(text.text)) is not None}
    return buttons if len(buttons) == 2 else {}


def _period_menu(screen: Screen, parts: list[Element]) -> Element | None:
    """One control that shows AM or PM, and swaps them or offers both."""
    texts = (e for e in _near(screen, parts) if 0 < len(e.text) <= 12 and number_in(e.text) is None)
    usable = (e for e in texts if e.clickable or (e.parent and e.parent.clickable))
    return next((text for text in usable if is_after_noon(text.text) is not None), None)


def _set_period(fingers: Fingers, parts: list[Element], time: Time) -> bool:
    """Whether the screen confirms it."""
    after_noon = time.hour >= 12

    def chosen() -> bool | None:
        if buttons := _period_buttons(fingers.screen, parts):
            marked = [half for half, button in buttons.items() if _is_marked(button, buttons[not half])]
            return marked[0] if len(marked) == 1 else None
        menu = _period_menu(fingers.screen, parts)
        return is_after_noon(menu.text) if menu else None

    buttons = _period_buttons(fingers.screen, parts)
    if chosen() != after_noon and (control := buttons.get(after_noon) or _period_menu(fingers.screen, parts)):
        fingers.tap(control)
        offered = [e for e in fingers.screen.elements if 0 < len(e.text) <= 12 and is_after_noon(e.text) == after_noon]
        if not buttons and offered and chosen() != after_noon:
            fingers.tap(offered[-1])
    if chosen() == (not after_noon):
        raise StepFailed("the picker did not take the half of the day")
    return chosen() is not None


def _is_marked(button: Element, other: Element) -> bool:
    own = [one for one in (button, button.parent) if one and other not in one.subtree()]
    return any(one.checked or one.selected for one in own)
