"""Wheels: columns whose middle cell is the value. How far one moves for a slide is learned as it is turned."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ....device.screen import Element, Point, Screen
from ....device.screen.gestures import SHORTEST, inner_box
from ....device.screen.scrollers import cells_of, is_wheel
from ...findings import Judgement
from ...perception.matching import phrase
from ..context import StepFailed
from ..fingers import Fingers
from ..text_input import type_into
from .control import Control, reads
from .notation import Notation, number_in, unit_in

MAX_TURNS = 30
MAX_STALLS = 3
MAX_VISITS = 4  # to one wrong value
FAR = 60  # cells, beyond which the value is typed where the wheel allows that
NO_SUCH_VALUE = "a wheel does not have that value"


class Goal(NamedTuple):
    """A cell is the one if its `rank` is `number`, or else if its words are `words`."""

    number: float | None = None
    rank: Callable[[str], float | None] = number_in
    period: int = 0  # after which the ranks may begin again
    words: str = ""

    def fits(self, label: str) -> bool:
        if self.words and phrase(self.words).key in (phrase(label).key, phrase(label).clauses[0]):
            return True
        units = unit_in(self.words), unit_in(label)
        is_alike = not all(units) or units[0][0] == units[1][0]
        return self.number is not None and self.rank(label) == self.number and is_alike


class Wheel:
    """As one screen shows it. Some list no cells, and only say their value."""

    def __init__(self, element: Element) -> None:
        self.element, self.cells = element, cells_of(element) or [element]
        box = element.box
        nearest = min(self.cells, key=lambda cell: (cell.role != "field", abs(cell.box.centre.y - box.centre.y)))
        self.middle, self.labels = self.cells.index(nearest), [cell.label for cell in self.cells]
        self.value = nearest.label
        gaps = [abs(cell.box.centre.y - nearest.box.centre.y) for cell in self.cells if cell is not nearest]
        self.pitch = max(min(gaps), min(nearest.box.height, box.height / 2)) if gaps else box.height / 3

    def step(self, goal: Goal) -> float | None:
        """How the rank changes from one cell to the next below it."""
        ranks = [goal.rank(label) for label in self.labels[max(self.middle - 1, 0) : self.middle + 2]]
        steps = [b - a for a, b in pairwise(ranks) if a is not None and b is not None and a != b]
        return min((_shorter(step, goal.period) for step in steps), key=abs, default=None)


def wheels_on(screen: Screen) -> list[Element]:
    """From the left."""
    found = [e for e in screen.elements if is_wheel(e, screen) and any(part.label for part in e.subtree())]
    innermost = [one for one in found if not any(one in {*other.ancestors()} for other in found)]
    return sorted(innermost, key=lambda wheel: wheel.box.left)


def on_wheels(screen: Screen) -> set[Element]:
    return {part for wheel in wheels_on(screen) for part in wheel.subtree()}


def lines_of_wheels(screen: Screen) -> list[list[Element]]:
    found = wheels_on(screen)
    lines = (tuple(other for other in found if other.box.is_level_with(wheel.box)) for wheel in found)
    return [[*line] for line in dict.fromkeys(lines)]


def wheels(screen: Screen, value: str, notation: Notation) -> list[Control]:
    set_one = partial(_set, value=value, notation=notation)
    return [Control("wheel", [wheel], partial(set_one, wheel=wheel)) for wheel in wheels_on(screen)]


def _set(fingers: Fingers, wheel: Element, value: str, notation: Notation) -> Judgement:
    goal = Goal(number_in(value), words=value)
    if not any(number_in(label) is not None for label in Wheel(wheel).labels) and notation.month(Wheel(wheel).value):
        goal = Goal(notation.month(value) or number_in(value), notation.month, 12)
    return turn_all(fingers, {wheel: goal}, "wheel")


def turn_all(fingers: Fingers, goals: dict[Element, Goal], role: str = "picker") -> Judgement:
    """In this order, and again while one carries another along, as the minutes do the hour."""

    def value(wheel: Element) -> str:
        return Wheel(fingers.again(wheel)).value

    gain = 1.0  # one picker's wheels glide alike
    for _ in range(3):
        for wheel, goal in goals.items():
            turning = Turning(fingers, wheel, goal, gain)
            is_there, gain = turning.run(), turning.gain
            if not is_there:
                raise StepFailed(NO_SUCH_VALUE, f'a wheel got no further than "{value(wheel)}"')
        if all(goal.fits(value(wheel)) for wheel, goal in goals.items()):
            return reads(role, *map(value, sorted(goals, key=lambda wheel: wheel.box.left)))
    raise StepFailed("the wheels do not keep that value; it may lie outside what the picker allows")


class Turning:
    """Straight to a value that is in view or can be counted to. Any other is looked for one way, and then the other."""

    def __init__(self, fingers: Fingers, element: Element, goal: Goal, gain: float = 1.0) -> None:
        self._fingers, self._element, self._goal = fingers, element, goal
        self.gain = gain  # cells moved for each cell's height that the finger travels
        self._step = 1.0
        self._period, self._way = goal.period, 1  # until the wheel turns out to have an end
        self._stalls = 0  # slides in a row that moved nothing
        self._may_tap = self._may_type = True

    @property
    def _wheel(self) -> Wheel:
        return Wheel(self._fingers.again(self._element))

    def run(self) -> bool:
        """Whether the wheel could be brought to the goal."""
        visits: Counter[str] = Counter()
        for _ in range(MAX_TURNS):
            wheel = self._wheel
            visits[wheel.value] += not self._stalls
            cells = self._cells_to_go(wheel)
            if not cells or visits[wheel.value] > MAX_VISITS or not self._move(wheel, cells):
                break
        return self._goal.fits(self._wheel.value)

    def _cells_to_go(self, wheel: Wheel) -> int:
        goal, self._step = self._goal, wheel.step(self._goal) or self._step
        if in_view := [place - wheel.middle for place, label in enumerate(wheel.labels) if goal.fits(label)]:
            return min(in_view, key=abs)
        if (rank := goal.rank(wheel.value)) is None or goal.number is None:
            return self._way * max(len(wheel.labels) - 1, 1)
        return round(_shorter(goal.number - rank, self._period) / self._step)

    def _move(self, wheel: Wheel, cells: int) -> bool:
        """False if nothing is left to try."""
        place = wheel.middle + (1 if cells > 0 else -1)
        beside = wheel.cells[place] if 0 <= place < len(wheel.cells) else None
        is_stuck = self._stalls >= MAX_STALLS
        if self._may_type and wheel.cells[wheel.middle].role == "field" and abs(cells) > (3 if is_stuck else FAR):
            self._may_type = False
            if self._goal.rank is number_in and self._goal.number is not None:
                _type(self._fingers, wheel, self._goal)
        elif self._may_tap and beside and beside.clickable and (abs(cells) == 1 or is_stuck):
            self._fingers.tap(beside)
            self._may_tap = self._wheel.value != wheel.value
        elif is_stuck or (self._stalls and not beside and len(wheel.cells) > 1):
            has_another_way = self._way > 0
            self._period, self._way, self._stalls, self.gain = 0, -1, 0, max(self.gain, 1)
            return has_another_way
        else:
            self._learn(wheel, _slide(self._fingers, wheel, cells / self.gain))
        return True

    def _learn(self, before: Wheel, travelled: float) -> None:
        after = self._wheel
        self._stalls = self._stalls + 1 if after.value == before.value else 0
        moved = _moved(before, after, self._goal, self._step, travelled)
        if self._stalls:
            self.gain /= 1.5
        elif moved is None:
            self.gain *= 1.5 if len(before.cells) > 1 else 1
        elif moved * travelled < 0 and len(before.cells) == 1:
            self._step = -self._step
        elif moved:
            self.gain = min(max(abs(moved / travelled), self.gain / 2, 0.4), 8)


def _slide(fingers: Fingers, wheel: Wheel, cells: float) -> float:
    """Returns the finger's travel, in cells. It begins on the wheel, and may go on as far as the screen does."""
    screen, box = fingers.screen, wheel.element.box
    inner, sign = inner_box(screen), 1 if cells > 0 else -1
    pixels = max(abs(cells) * wheel.pitch, SHORTEST * min(screen.width, screen.height))
    start = min(max(box.centre.y + sign * min(pixels / 2, 0.4 * box.height), inner.top), inner.bottom)
    end = min(max(start - sign * pixels, inner.top), inner.bottom)
    fingers.slide(wheel.element, Point(box.centre.x, round(start)), Point(box.centre.x, round(end)))
    return (start - end) / wheel.pitch


def _type(fingers: Fingers, wheel: Wheel, goal: Goal) -> None:
    """The wheel takes a typed value when its field is left, and only then do the cells around it follow."""
    type_into(fingers.context, fingers.index, wheel.cells[wheel.middle].box.centre, f"{goal.number:g}")
    now = Wheel(fingers.again(wheel.element))
    if set(now.labels) & set(wheel.labels):
        fingers.do(fingers.context.phone.press, "enter")


def _moved(before: Wheel, after: Wheel, goal: Goal, step: float, travelled: float) -> float | None:
    """By how many cells, going by a label that stayed in view or else by the ranks."""
    for place, label in enumerate(before.labels):
        if label in after.labels and len(before.labels) > 1:
            return (place - before.middle) - (after.labels.index(label) - after.middle)
    old, new = goal.rank(before.value), goal.rank(after.value)
    if old is None or new is None:
        return None
    cells = (new - old) / step
    if goal.period and cells * travelled < 0:
        cells += goal.period / abs(step) * (1 if travelled > 0 else -1)
    return cells


def _shorter(gap: float, period: int) -> float:
    """The shorter way round."""
    return (gap + period / 2) % period - period / 2 if period and abs(gap) > period / 2 else gap
