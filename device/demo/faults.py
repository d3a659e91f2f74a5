"""What can be made to go wrong: on the screen (disturbances) and at the wire (faults)."""

import random
from dataclasses import dataclass
from typing import Literal

NEW_NAMES = {
    "Save": "Done",
    "OK": "Confirm",
    "Delete": "Remove",
    "Add alarm": "Create alarm",
    "Create contact": "New contact",
    "Edit contact": "Change details",
    "Start chat": "New chat",
    "Send SMS": "Send message",
    "New note": "Write a note",
    "More options": "More actions",
}


@dataclass
class Disturbances:
    popups: bool = False
    slow_screens: bool = False
    swallowed_tap: bool = False
    renamed_buttons: bool = False

    @classmethod
    def all(cls) -> "Disturbances":
        return cls(popups=True, slow_screens=True, swallowed_tap=True, renamed_buttons=True)


class Schedule:
    """When each disturbance strikes, if it is switched on. The seed decides."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(f"schedule {seed}")
        self._pages_to_popup = self._random.randint(1, 2)
        self._pages_to_delay = self._random.randint(1, 2)
        self._taps_to_swallow = self._random.randint(1, 3)
        self.names = dict(self._random.sample(sorted(NEW_NAMES.items()), 7))

    def popup(self) -> int | None:
        """For a page that opens: a number that picks its pop-up, if it gets one."""
        self._pages_to_popup -= 1
        return None if self._pages_to_popup % 6 else self._random.randrange(1000)

    def delay(self) -> float:
        """For a page that opens: the seconds that it spends loading."""
        self._pages_to_delay -= 1
        return 0 if self._pages_to_delay % 3 else self._random.uniform(0.8, 1.8)

    def swallows(self) -> bool:
        self._taps_to_swallow -= 1
        return self._taps_to_swallow == 0


@dataclass
class Faults:
    unplugged: bool = False
    unauthorised: bool = False
    hung: bool = False  # accepts connections and answers nothing
    locked: bool = False
    screen_off: bool = False
    rotated: bool = False
    second_display: bool = False
    clipboard_refused: bool = False
    empty_dumps: int = 0  # so many of the next dumps
    null_screenshots: int = 0  # so many of the next screenshots
    lost_reply: Literal["dropped", "http_500"] | None = None  # the next action lands, and this happens to its reply
