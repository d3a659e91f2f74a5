"""A clock's face, on which a tap chooses the hour or the minute."""

import math
import re

from ....device.screen import Element, Point, Screen
from ..context import StepFailed
from ..fingers import Fingers
from .notation import number_in

MODE_ID = re.compile(r"mode|toggle|keyboard", re.I)


def dial_on(screen: Screen) -> list[Element]:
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


def dial_in(fingers: Fingers, figure: Element, number: int, is_hour: bool) -> None:
    """A tap snaps to a mark, so a minute between two is reached by sliding from one."""

    def marks() -> dict[float | None, Element]:
        return {number_in(mark.label): mark for mark in dial_on(fingers.screen)}

    if (55 in marks()) == is_hour:
        fingers.tap(figure)
    if mark := marks().get(number) or (marks().get(24) if is_hour and not number else None):
        fingers.tap(mark)
    elif not is_hour and (mark := marks().get((number // 5 * 5 - 5) % 60)):
        (x, y), radius = _circle(dial_on(fingers.screen))
        angle = math.tau * number / 60
        end = Point(round(x + radius * math.sin(angle)), round(y - radius * math.cos(angle)))
        fingers.slide(mark, mark.box.centre, end)


def mode_button(screen: Screen, figures: list[Element]) -> Element:
    """The icon that swaps the dial for fields: by its id, or as the only icon below the dial."""
    floor = max(part.box.bottom for part in (*figures, *dial_on(screen)))
    icons = [e for e in screen.elements if e.clickable and not any(part.text for part in e.subtree())]
    below = [icon for icon in icons if icon.box.top >= floor and icon.box.width < screen.width / 4 and screen.dialog]
    named = [icon for icon in icons if MODE_ID.search(icon.resource_id)]
    if len(found := named or below) != 1:
        raise StepFailed("the dial does not give that time, and the picker has no keyboard mode")
    return found[0]
