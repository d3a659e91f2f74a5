"""The `drag` action. In a list it is a reordering, which goes on across scrolls and is read back from the order."""

import re
from dataclasses import dataclass
from typing import Literal

from ...device.screen import Element, Point, Screen
from ...device.screen.covers import spot_on
from ...device.screen.gestures import OPPOSITE, SCROLL_SHARE, free_area
from ...device.screen.scrollers import is_sideways
from ..findings import Judgement, Location
from ..perception.matching import row_of, title_of
from ..plans import Direction, Step, Target
from .context import Context, StepFailed
from .fingers import COVERED, Fingers
from .locator import Locator
from .recovery import Recovery
from .risk import risk_of
from .uncovering import element_of

GRIP = re.compile(r"(?i)drag|handle|reorder|grip|^[≡☰⠿]$")
MAX_MOVES = 60  # scrolls and drags
MAX_DROPS = 3  # at the place itself, as a row may land one off
OVERSHOOT = 0.3  # of a row: lists swap two rows only once one has passed the other

Side = Literal["before", "after"]
SIDES: dict[str, Side] = {"above": "before", "left": "before", "below": "after", "right": "after"}


@dataclass
class Destination:
    """Where a drag ends, as found before its target was."""

    target: Target
    title: str  # of its row, if it is one
    side: Side | None  # of that row; with none, the dragged one takes its place
    recovery: Recovery  # which went on to look for the target

    @property
    def way(self) -> Direction | None:
        """In which it lies, if it is out of view."""
        return self.recovery.last_way and OPPOSITE[self.recovery.last_way]

    def risk(self, context: Context, source: Location) -> str | None:
        """Letting go on something is as risky as tapping it. Only a list that is meant for sorting is safe to cross."""
        there, screen = self.on(context), context.tracker.screen
        row, other = _row_at(source, screen), _row_at(there, screen)
        if there.point and not (row and other and row.parent is other.parent):
            return risk_of(Step(action="tap", target=self.target), screen, there)
        is_sorted = self.side or self.target.nth or (row and _grip(row, by_name=True))
        return None if there.point or is_sorted else "put it down on other rows on its way, which may take it in"

    def on(self, context: Context) -> Location:
        """Counting would give another row after a scroll, so a row is known by its title."""
        view = context.tracker.view
        rows = _rows_titled(self.title, view.screen)
        if len(rows) == 1:
            return Location(evidence="", point=spot_on(rows[0], view.screen).point, box=rows[0].box, text=self.title)
        if self.target.nth and self.title and not rows:
            return Location(evidence="it is out of view")
        return context.executor.locate(self.target, view, use_model=False)


def find_destination(context: Context, index: int, recovery: Recovery, step: Step) -> Destination:
    assert step.to
    to = step.to
    side = SIDES.get(to.side or "") if to.near and not to.nth and to.labels in ([], [to.near]) else None
    to = Target(say=to.near, labels=[to.near]) if side and to.near else to
    try:
        found = Locator(context, index, recovery, to).find()
    except StepFailed as failure:
        raise StepFailed(f"where to drag it: {failure.reason}", failure.evidence) from None
    row = _row_at(found, context.tracker.screen)
    recovery.last_way = None
    return Destination(to, title_of(row) if row else "", side, recovery)


def drag(context: Context, index: int, source: Location, to: Destination) -> Judgement:
    fingers, screen = Fingers(context, index), context.tracker.screen
    row, there = _row_at(source, screen), to.on(context)
    other = _row_at(there, screen)
    is_known = row and len(_rows_titled(title_of(row), screen)) == 1 and to.title
    if row and is_known and (other.parent is row.parent if other else not there.point):
        return Reordering(fingers, title_of(row), to).run()
    if not (source.point and there.point):
        raise StepFailed("the target and where it should go are not in one list or on one screen, so nothing was done")
    fingers.do(context.phone.drag, source.point, there.point)
    return Judgement(verdict="unsure", evidence="it was dragged there, and no order shows the result")


class Reordering:
    """A row that has far to go is put down at the edge of the view, and picked up again after a scroll."""

    def __init__(self, fingers: Fingers, title: str, to: Destination) -> None:
        self._fingers, self._title, self._to = fingers, title, to
        self._side = to.side
        self._way: Direction | None = to.way

    def run(self) -> Judgement:
        drops, to = 0, self._to
        if to.title == self._title:
            return Judgement(verdict="pass", evidence=f'"{self._title}" is in that place already')
        for _ in range(MAX_MOVES):
            rows = self._rows()
            titles = [*map(title_of, rows)]
            if self._title not in titles:
                if drops:
                    return Judgement(verdict="unsure", evidence="it was let go there, and has left the list")
                raise StepFailed("the row left the list when it was put down on the way")
            here = titles.index(self._title)
            if to.title not in titles:
                self._approach(rows, here)
                continue
            there = titles.index(to.title)
            self._side = self._side or ("after" if here < there else "before")
            goal = there + (self._side == "after") - (here < there)
            if goal == here:
                return Judgement(verdict="pass", evidence=f'"{self._title}" stands directly {self._side} "{to.title}"')
            if drops >= MAX_DROPS:
                break
            drops, before = drops + 1, self._fingers.screen
            if not self._move(rows, here, goal):
                is_the_same = self._fingers.screen.signature == before.signature
                return Judgement(verdict="fail" if is_the_same else "unsure", evidence="the order is as it was")
        raise StepFailed("the row did not come to rest in that place")

    def _rows(self) -> list[Element]:
        """The dragged row and those beside it that a finger can reach, in their order."""
        screen = self._fingers.screen
        own = _rows_titled(self._title, screen)
        rows = [row for row in own[0].parent.children if title_of(row)] if own and own[0].parent else []
        return sorted((row for row in rows if spot_on(row, screen).point), key=lambda row: (row.box.top, row.box.left))

    def _approach(self, rows: list[Element], here: int) -> None:
        """Scroll as far as keeps the row in view. Where that is no way at all, move the row first."""
        fingers, row = self._fingers, rows[here]
        way: Direction | None = self._way
        area = free_area(row.scroller, fingers.screen) if row.scroller else None
        if not (way and area):
            raise StepFailed("where it should go is no longer in the list")
        room = {
            "down": (row.box.top - area.top) / area.height,
            "up": (area.bottom - row.box.bottom) / area.height,
            "right": (row.box.left - area.left) / area.width,
            "left": (area.right - row.box.right) / area.width,
        }[way]
        if room < 0.3:
            whole = [place for place, one in enumerate(rows) if one.box.area > 0.8 * row.box.area]
            if not self._move(rows, here, whole[-1] if way in ("down", "right") else whole[0]):
                raise StepFailed("the row did not follow the drag")
        elif not fingers.recovery.scroll(row.scroller, way, min(SCROLL_SHARE, 0.6 * room)):
            raise StepFailed("where it should go is no longer in the list")
        elif not self._rows():  # the list ran on
            fingers.recovery.scroll_until(lambda: bool(self._rows()), [OPPOSITE[way]])

    def _move(self, rows: list[Element], here: int, goal: int) -> bool:
        """Returns whether the order changed."""
        fingers, row, place = self._fingers, rows[here], rows[goal].box
        if not (start := spot_on(_grip(row) or row, fingers.screen).point):
            raise StepFailed(COVERED)
        x, y = (start[axis] + place.centre[axis] - row.box.centre[axis] for axis in (0, 1))
        beyond = OVERSHOOT * (1 if goal > here else -1)
        if place.is_level_with(row.box) or (row.parent and is_sideways(row.parent)):
            x += round(beyond * place.width)
        else:
            y += round(beyond * place.height)
        end = Point(min(max(x, place.left), place.right - 1), min(max(y, place.top), place.bottom - 1))
        fingers.do(fingers.context.phone.drag, start, end)
        return [*map(title_of, self._rows())] != [*map(title_of, rows)]


def _row_at(location: Location, screen: Screen) -> Element | None:
    element = element_of(location, screen) if location.point else None
    return _entry(element, screen) if element else None


def _entry(element: Element, screen: Screen) -> Element | None:
    """A list's row, or else one of several like things side by side."""
    around = [element, *element.ancestors()][:3]
    alike = (one for one in around if one.parent and sum(_is_like(one, e) for e in one.parent.children) > 2)
    return row_of(element, screen) or next(alike, None)


def _is_like(one: Element, other: Element) -> bool:
    return (one.class_name, one.box.width, one.box.height) == (other.class_name, other.box.width, other.box.height)


def _rows_titled(title: str, screen: Screen) -> list[Element]:
    rows = dict.fromkeys(_entry(element, screen) for element in screen.elements if title and title in element.label)
    return [row for row in rows if row and title_of(row) == title]


def _grip(row: Element, by_name: bool = False) -> Element | None:
    """The handle that some lists are dragged by: one that says so, or an icon at the row's end that takes no tap."""
    parts = [part for part in row.subtree()[1:] if part.box.width < row.box.width / 3]
    named = [part for part in parts if any(map(GRIP.search, (part.resource_id, part.label)))]
    ends = [p for p in parts if p.role == "image" and p.box.left > row.box.right - row.box.width / 4 and not by_name]
    return next(iter(named or ends[-1:]), None)
