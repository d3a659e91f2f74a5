"""A finger on the screen. Every gesture is its going down, moving and lifting, read as Android reads them."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from ..screen import Point
from .display import Display
from .view import DENSITY, Placed

# Times are in seconds, lengths in dp, and speeds in dp a second.
STEP = 0.005  # of a uiautomator gesture
LONG_PRESS, DOUBLE_TAP = 0.4, 0.3
SLOP, THUMB_REACH = 8, 10
SPEED_WINDOW, STOPPED_AFTER = 0.1, 0.04
SLOWEST_FLING, FASTEST_FLING = 50, 8000
PULL_TO_REFRESH = 128
SWIPE_LENGTH, SWIPE_SPEED = 140, 500  # either one completes a swipe


class Sample(NamedTuple):
    time: float
    point: Point


def stroke(points: Sequence[Point], steps: int, hold: float = 0, rest: float = 0) -> Iterator[Sample]:
    """The events of a uiautomator swipe, which may wait before it moves and before it lifts."""
    yield Sample(0, points[0])
    time, steps = hold, max(steps, 1)
    for start, end in pairwise(points):
        for step in range(1, steps + 1):
            time += STEP
            yield Sample(time, Point(*(a + (b - a) * step // steps for a, b in zip(start, end, strict=True))))
    yield Sample(time + rest, points[-1])


def fling_distance(speed: float) -> float:
    """How far a list glides on, by the curve of Android's OverScroller."""
    if abs(speed) < SLOWEST_FLING:
        return 0
    friction, rate = 0.015 * 9.80665 * 39.37 * 160 * 0.84, math.log(0.78) / math.log(0.9)
    return math.copysign(friction * (0.35 * min(abs(speed), FASTEST_FLING) / friction) ** (rate / (rate - 1)), speed)


class Finger:
    def __init__(self, display: Display, down: Sample, live: bool = False) -> None:
        """A live finger's events arrive one by one, so the screen is seen to follow it."""
        self._display, self._system, self._page, self._live = display, display.system, display.system.top, live
        self._trail = [down]
        self._window = display.window_at(down.point)
        self._views = self._window.root.touched(down.point) if self._window else []
        if self._window not in (display.drop_down, display.keyboard):
            self._page.suggesting = False
        self._pressed = True  # until it leaves the view that it went down on
        self._gesture: Callable[[bool], object] | None = None  # called at each move, and with True as it lifts

    def wait(self, time: float) -> None:
        if self._gesture or not self._pressed or not self._views or time - self._trail[0].time < LONG_PRESS:
            return
        node = self._views[0].node
        if drag := node.drag:
            self._gesture = lambda lifted: drag(self._moved[1], lifted)
            self._gesture(False)
        elif node.hold and node.enabled and self._page is self._system.top:
            self._gesture = lambda _: None
            node.hold()

    def move(self, sample: Sample) -> None:
        self.wait(sample.time)
        self._trail.append(sample)
        self._gesture = self._gesture or self._claim()
        if self._gesture:
            self._gesture(False)
        elif max(map(abs, self._moved)) > SLOP:
            self._pressed &= bool(self._views) and self._views[0].visible.contains(sample.point)

    def lift(self, sample: Sample) -> None:
        self.move(sample)
        if self._gesture:
            self._gesture(True)
        elif self._pressed and self._page is self._system.top:
            self._tap()

    @property
    def _moved(self) -> tuple[float, float]:
        start, end = self._trail[0].point, self._trail[-1].point
        return (end.x - start.x) / DENSITY, (end.y - start.y) / DENSITY

    def _speed(self, axis: int) -> float:
        """As it lifts. A finger that has rested has none."""
        last, lift = self._trail[-2:]
        first = next(sample for sample in self._trail if last.time - sample.time <= SPEED_WINDOW)
        if first.time == last.time or lift.time - last.time > STOPPED_AFTER:
            return 0
        return (last.point[axis] - first.point[axis]) / DENSITY / (last.time - first.time)

    def _claim(self) -> Callable[[bool], object] | None:
        """The innermost view that wants such a movement takes the rest of the touch."""
        across, down = self._moved
        if max(abs(across), abs(down)) <= SLOP:
            return None
        if self._window and self._window is self._display.keyboard:
            return self._glide
        axis = int(abs(down) >= abs(across))
        direction = (("left", "right"), ("up", "down"))[axis][self._moved[axis] > 0]
        for view in self._views:
            if view.node.slide and abs(across) > SLOP:
                return partial(self._slide, view)
            if action := (view.node.swipes or {}).get(direction):
                return partial(self._swipe, axis, math.copysign(1, self._moved[axis]), action)
            if view.node.scrolls and abs(down) > SLOP:
                start = min(self._page.scrolled.get(view.node.id, 0), view.overflow)
                return partial(self._scroll, view, start, math.copysign(SLOP, down))
        return None

    def _tap(self) -> None:
        system, node = self._system, self._views[0].node if self._views else None
        if not self._window and self._page.dialog:
            system.close()
        elif not node or not node.enabled:
            return
        elif node.entry:
            system.focus(node.entry.key)
        elif node.slide:
            self._slide(self._views[0], True)
        elif node.double_tap:
            previous, self._page.tapped = self._page.tapped, (node.id, system.now())
            if previous and previous[0] == node.id and self._trail[0].time - previous[1] <= DOUBLE_TAP:
                self._page.tapped = None
                node.double_tap()
        elif node.tap:
            node.tap()

    def _slide(self, slider: Placed, _lifted: bool) -> None:
        """A finger that lands on the thumb carries it along; elsewhere, the thumb jumps to it."""
        slide, padding = slider.node.slide, slider.node.inset * DENSITY
        assert slide
        left, track = slider.box.left + padding, slider.box.width - 2 * padding
        grip = left + slide.share * track - self._trail[0].point.x
        x = self._trail[-1].point.x + (grip if abs(grip) <= THUMB_REACH * DENSITY else 0)
        slide.move(min(max((x - left) / track, 0), 1))

    def _glide(self, lifted: bool) -> None:
        """A swipe on the keyboard types the letters that it passes."""
        if lifted and self._window:
            touched = (self._window.root.touched(sample.point) for sample in self._trail)
            keys = (key for key, _ in groupby(views[0].node.description for views in touched if views))
            if word := "".join(key for key in keys if len(key) == 1 and key.isalpha()):
                self._display.edit(word)
                self._system.data.mishaps.append("typed by a swipe on the keyboard")

    def _swipe(self, axis: int, sign: float, action: Callable[[], object], lifted: bool) -> None:
        if lifted and (sign * self._moved[axis] >= SWIPE_LENGTH or sign * self._speed(axis) >= SWIPE_SPEED):
            action()

    def _scroll(self, view: Placed, start: float, slop: float, lifted: bool) -> None:
        sign, scrolled = 1 if view.node.scrolls == "from_end" else -1, self._page.scrolled
        pulled = start + sign * (self._moved[1] - slop)
        dragged = min(max(pulled, 0), view.overflow)
        glide = sign * fling_distance(self._speed(1)) if lifted else 0
        scrolled[view.node.id] = end = min(max(dragged + glide, 0), view.overflow)
        if lifted:
            self._system.move("scroll", (0, (dragged if self._live else start) - end))
            if view.node.refresh and pulled <= -PULL_TO_REFRESH:
                view.node.refresh()
