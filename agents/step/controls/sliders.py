"""Sliders. The value may be the slider's own text, its description, a label beside it, or nowhere."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ....device.screen import Element, Point, Screen
from ....device.screen.scrollers import is_wheel
from ...findings import Judgement
from ...perception.matching import phrase
from ..context import StepFailed
from ..fingers import Fingers
from .control import Control, reads
from .notation import number_in, unit_in

ENDS = {"min": 0.0, "minimum": 0.0, "max": 1.0, "maximum": 1.0}
INSET = 0.04  # of the screen's shorter side: the 16 dp that a track usually keeps from each end
MAX_MOVES = 10
NAMED_STOPS = 9  # places at which a slider with words for values is read
RAW = re.compile(r"-?\d+\.\d+(E-?\d+)?")  # how the dump gives the app's own number, in a range that it does not give
NO_SUCH_VALUE = "the slider has no such value, and was left at the nearest"

Readout = tuple[str, int]  # where a value may stand: "text", "description" or "label", and which of the labels


class Reading(NamedTuple):
    place: float  # along the track, from 0 to 1
    value: float


def sliders(screen: Screen, value: str) -> list[Control]:
    found = [element for element in screen.elements if element.is_slider and not is_wheel(element, screen)]
    return [Control("slider", [one], partial(_set, element=one, value=value.strip())) for one in found]


def _set(fingers: Fingers, element: Element, value: str) -> Judgement:
    slider, number = Slider(fingers, element), number_in(value)
    if (end := ENDS.get(value.casefold())) is not None:
        return slider.to_end(end)
    if number is None:
        return slider.to_word(value)
    return slider.to_share(number) if unit_in(value) == "%" else slider.to_number(number, unit_in(value))


class Slider:
    def __init__(self, fingers: Fingers, element: Element) -> None:
        self._fingers, self._element = fingers, element
        self._first = self._texts()
        self._live: set[Readout] = {key for key in self._first if key[0] == "text"}  # those known to follow it
        self._thumb: float | None = None
        self._moves = 0
        self._way: Callable[[float], None] | None = None  # once a move has changed something that can be read
        self._seen = [self._first]

    def to_share(self, percent: float) -> Judgement:
        if not 0 <= percent <= 100:
            return self.to_number(percent, "%")
        shares = {key: number_in(text) for key, text in self._first.items() if "%" in unit_in(text)}
        if [*shares.values()] == [percent]:
            return reads("slider", self._first[next(iter(shares))])
        self._thumb = next((share / 100 for share in shares.values() if share is not None and share <= 100), None)
        self._move(percent / 100)
        if shares and not self._readout("%"):
            self._probe()
        if key := self._readout("%"):
            return self._home_in(key, percent, slope=100)
        if percent in (0, 100):
            return self.to_end(percent / 100)
        return self._by_proportion(percent / 100)

    def to_number(self, number: float, unit: str) -> Judgement:
        numbers = {key: n for key, text in self._first.items() if (n := _number(key, text)) is not None}
        shown = [key for key in numbers if key[0] != "text"] or [*numbers]
        if len(shown) == 1 and numbers[shown[0]] == number:
            return reads("slider", self._first[shown[0]])
        if numbers:
            self._move(0.3)
            if not self._way:
                self._probe()
        if not (key := self._readout(unit) or self._readout()):
            raise StepFailed("the slider shows no number, so it can only be set to a percentage, min or max")
        return self._home_in(key, number)

    def to_end(self, end: float) -> Judgement:
        """The finger goes past the end of the track, so a slider that follows it is there."""
        if self._thumb != end or not self._moves:
            self._move(end)
        if self._first and not self._way:
            self._probe()
            self._move(end)
        if not self._way:
            return self._unread(end)
        key = self._readout() or min(self._live & self._texts().keys(), default=("text", 0))
        *others, last = (_number(key, texts.get(key, "")) for texts in self._seen)
        if last is not None and any(one is not None and (one > last if end else one < last) for one in others):
            self._move(1 - end)  # it runs the other way, as in a language that is written from the right
        return reads("slider", f"{self._texts().get(key, '')}, at its end")

    def to_word(self, word: str) -> Judgement:
        def shown() -> str | None:
            live = (text for key, text in self._texts().items() if key in self._live)
            return next((text for text in live if phrase(word).key in (phrase(text).key, *phrase(text).clauses)), None)

        for stop in range(NAMED_STOPS if self._first else 0):
            self._move(stop / (NAMED_STOPS - 1))
            if text := shown():
                return reads("slider", text)
        if self._moves:  # the first stop could not yet be told from a label that never changes
            self._move(0)
        if text := shown():
            return reads("slider", text)
        raise StepFailed("the slider shows no such value anywhere along its track; give a percentage, min or max")

    def _home_in(self, key: Readout, wanted: float, slope: float | None = None) -> Judgement:
        """By the line through the readings nearest to the value, one from each side where there are such."""
        readings: list[Reading] = []
        while True:
            text = self._texts().get(key, "")
            if (value := _number(key, text)) is None or self._thumb is None:
                return Judgement(verdict="unsure", evidence="the slider stopped showing a number")
            if abs(value - wanted) < 1e-6 or (RAW.fullmatch(text) and abs(value - wanted) <= abs(wanted) / 400):
                return reads("slider", text)
            readings.append(Reading(self._thumb, value))
            place = _next_place(readings, wanted, slope)
            is_tried = any(abs(place - one.place) * self._track()[1] < 1 for one in readings)
            if is_tried or self._moves >= MAX_MOVES:
                nearest = min(reversed(readings), key=lambda one: abs(one.value - wanted))
                if nearest.value != value:
                    self._move(nearest.place)
                if len({one.value for one in readings}) == 1 and not self._way:
                    raise StepFailed("the slider did not follow the finger")
                raise StepFailed(NO_SUCH_VALUE, f"the nearest that the slider gives is {nearest.value:g}")
            self._move(place)

    def _by_proportion(self, share: float) -> Judgement:
        """A number with no unit. Its range is worked out from two places, as the top end could be deafening."""
        key = self._readout()
        whole = _number(key, self._texts()[key]) if key else None
        if not (key and whole):
            return self._unread(share)
        for scale in (100, 1):
            if abs(whole / scale - share) < 0.025 and (scale > 1 or whole < 1):
                return self._home_in(key, round(share * scale, 4), slope=scale)
        self._move(share / 2)
        half = _number(key, self._texts().get(key, "")) or 0
        self._move(share)
        whole = _number(key, self._texts().get(key, "")) or 0
        if not half < whole or abs(whole - 2 * half) > max(1, 0.03 * whole / share):
            return self._unread(share)
        return reads("slider", f"{whole:g} of about {whole / share:.0f}")

    def _unread(self, place: float) -> Judgement:
        evidence = f"the slider was moved to {place:.0%} of its track, but shows no value that confirms it"
        return Judgement(verdict="unsure", evidence=evidence)

    def _readout(self, unit: str | None = None) -> Readout | None:
        """Of the numbers that follow the slider, the one that a person sees rather than the app's own."""
        texts = self._texts()
        live = [key for key in texts if key in self._live and _number(key, texts[key]) is not None]
        fitting = [key for key in live if unit is None or (unit and unit in unit_in(texts[key]))]
        return min(fitting, key=lambda key: key[0] == "text", default=None)

    def _texts(self) -> dict[Readout, str]:
        slider, screen = self._fingers.again(self._element), self._fingers.screen
        own = {("text", 0): slider.text, ("description", 0): slider.description}
        labels = {("label", place): label.label for place, label in enumerate(_labels_by(slider, screen))}
        return {key: text for key, text in (own | labels).items() if text}

    def _track(self) -> tuple[float, float]:
        """Where it begins and how long it is."""
        box, screen = self._fingers.again(self._element).box, self._fingers.screen
        inset = min(INSET * min(screen.width, screen.height), max(box.width, box.height) / 8)
        inset *= "RatingBar" not in self._element.class_name
        return (box.left + inset, box.width - 2 * inset) if box.width >= box.height else (inset, box.height - 2 * inset)

    def _point(self, place: float, beyond: bool = False) -> Point:
        """`beyond`: an end is overshot, as far as the slider reaches."""
        box, (start, length) = self._fingers.again(self._element).box, self._track()
        along = round(start + place * length + (2 * place - 1) * length * (beyond and place in (0, 1)))
        if box.width >= box.height:
            return Point(min(max(along, box.left), box.right - 1), box.centre.y)
        return Point(box.centre.x, min(max(box.bottom - along, box.top), box.bottom - 1))

    def _probe(self) -> None:
        """Nothing changed, so it may have been there already. A move elsewhere shows which text follows it."""
        place = self._thumb or 0
        self._move(place - 0.25 if place > 0.25 else place + 0.25)

    def _move(self, place: float) -> None:
        """By the first way that the slider answers to. Most jump to the finger, some must be grabbed, some tapped."""
        before = self._texts()
        for way in [self._way] if self._way else [self._sweep, self._grab, self._tap][: 3 if before else 1]:
            way(place)
            if changed := {key for key, text in self._texts().items() if before.get(key) != text}:
                self._live, self._way = self._live | changed, way
                break
        self._thumb, self._moves = place, self._moves + 1
        self._seen.append(self._texts())

    def _sweep(self, place: float) -> None:
        """It begins away from the thumb: a touch on that keeps its distance from it, and a short move is ignored."""
        starts = [place + gap for gap in (-0.15, -0.27, 0.15, 0.27) if 0.02 < place + gap < 0.98]
        self._slide(next(start for start in starts if abs(start - (self._thumb or -1)) > 0.05), place)

    def _grab(self, place: float) -> None:
        if (thumb := self._thumb) is not None and abs(thumb - place) < 0.06:
            self._slide(thumb, thumb := place + (0.15 if place < 0.5 else -0.15))
        if thumb is not None:
            self._slide(thumb, place)

    def _tap(self, place: float) -> None:
        self._fingers.tap(self._fingers.again(self._element), self._point(place, beyond=True))

    def _slide(self, start: float, place: float) -> None:
        self._fingers.slide(self._fingers.again(self._element), self._point(start), self._point(place, beyond=True))


def _number(key: Readout, text: str) -> float | None:
    return float(text) if key[0] == "text" and RAW.fullmatch(text) else number_in(text)


def _next_place(readings: list[Reading], wanted: float, slope: float | None) -> float:
    last = readings[-1]
    below, above = ([one for one in readings if sign * (wanted - one.value) > 0] for sign in (1, -1))
    if below and above:
        pairs = ((low, high) for low in below for high in above)
        one, other = min(pairs, key=lambda pair: abs(pair[0].place - pair[1].place))
        share = (wanted - one.value) / (other.value - one.value)
        is_slow = len(readings) > 3  # on a curve, the line keeps falling on one side
        return one.place + (min(max(share, 0.25), 0.75) if is_slow else share) * (other.place - one.place)
    if other := next((one for one in reversed(readings) if one.value != last.value), None):
        slope = (last.value - other.value) / (last.place - other.place or 1e-9)
    if not slope:
        return last.place + 0.3 if last.place <= 0.7 else last.place - 0.7
    repeats = sum(one.value == last.value for one in readings)
    return min(max(last.place + repeats * (wanted - last.value) / slope, 0), 1)


def _labels_by(slider: Element, screen: Screen) -> list[Element]:
    """The texts on its line or just above or below it, unless another slider lies nearer to them."""

    def gap(label: Element, one: Element) -> float:
        across = max(one.box.left - label.box.right, label.box.left - one.box.right, 0)
        above, below = one.box.top - label.box.bottom, label.box.top - one.box.bottom
        return max(above, 1.5 * below, 0) + across / 4

    rivals = [element for element in screen.elements if element.is_slider]
    labels = [e for e in screen.elements if e.label and not e.is_slider and gap(e, slider) < screen.height / 10]
    own = [label for label in labels if all(gap(label, slider) <= 2 * gap(label, rival) + 20 for rival in rivals)]
    return [label for label in own if label.box.area < screen.box.area / 8]
