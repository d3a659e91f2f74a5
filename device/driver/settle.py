"""Waits for the screen to stop changing. The phone's server never waits for that itself."""

import re
import time

from ..phone import Phone
from ..screen import Screen
from .waiting import POLL

QUIET = 0.06  # seconds without a change that count as stable
CHANGE_WAIT = 0.6  # a dump straight after a tap may still show the screen before it
DIGITS_WAIT = 0.25  # changed digits are either the tap's effect or only a clock's
LIMIT = 2.0  # for screens that never rest

DIGITS = re.compile(r"\d+")


def settle(phone: Phone, before: Screen | None = None) -> Screen:
    """The screen once it is stable. With `before`, a change from it is given a short while to begin."""
    started = time.monotonic()
    old_shape = before and _shape(before)
    shape, since = None, started
    while True:
        asked = time.monotonic()
        screen = phone.dump()
        previous, shape = shape, _shape(screen)
        if shape != previous:
            since = asked
        patience = 0.0
        if before and shape == old_shape:
            patience = CHANGE_WAIT if screen.signature == before.signature else DIGITS_WAIT
        stable = asked - since >= QUIET and asked - started >= patience
        if stable or asked - started >= LIMIT:
            return screen
        until_quiet = since + QUIET - time.monotonic()
        time.sleep(POLL if asked - since >= QUIET else max(min(POLL, until_quiet), 0))


def _shape(screen: Screen) -> list[tuple[object, ...]]:
    """What is on the screen, less the digits of clocks, counters and players, and the room that they take."""
    shape = []
    for element in screen.elements:
        words, numbers = DIGITS.subn("0", element.text + element.description)
        place = element.box.top if numbers else element.box
        shape.append((place, words, element.checked, element.selected, element.focused, element.enabled))
    return shape
