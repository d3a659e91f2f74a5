"""What can be made to go wrong: on the screen (disturbances) and at the wire (faults)."""

import random
from dataclasses import dataclass, fields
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
    # The hazards of real phones and apps.
    button_bar: bool = False  # Back, Home and Overview, in a window of the launcher's
    edge_panel: bool = False  # its handle is another
    edge_to_edge: bool = False  # apps draw under the navigation bar
    sticky_bar: bool = False  # it covers the end of a list, and a tap on it subscribes
    drop_downs: bool = False  # suggestions in a window of their own cover a form's next field
    splash_screens: bool = False
    skeletons: bool = False
    late_results: bool = False  # a search says "No results" at first
    keyboard_over_lists: bool = False  # pages are not resized for it
    late_buttons: bool = False
    toast_only_buttons: bool = False
    pull_to_refresh: bool = False
    reformatting_fields: bool = False
    split_fields: bool = False  # each box takes a few characters and passes the focus on

    @classmethod
    def draw(cls, seed: str) -> "Disturbances":
        """The first four, and half of the hazards."""
        return cls(**dict.fromkeys([*ANNOYANCES, *random.Random(seed).sample(HAZARDS, len(HAZARDS) // 2)], True))

    @property
    def names(self) -> list[str]:
        return [name for name, on in vars(self).items() if on]


ANNOYANCES = ("popups", "slow_screens", "swallowed_tap", "renamed_buttons")
HAZARDS = tuple(field.name for field in fields(Disturbances) if field.name not in ANNOYANCES)


class Schedule:
    """When each disturbance strikes, if it is switched on. The seed decides."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(f"schedule {seed}")
        self._pages_to_popup = self._random.randint(1, 2)
        self._pages_to_delay = self._random.randint(1, 2)
        self._taps_to_swallow = self._random.randint(1, 3)
        self.names = dict(self._random.sample(sorted(NEW_NAMES.items()), 7))
        self._waits = random.Random(f"waits {seed}")
        self._pages_to_skeleton = self._waits.randint(1, 2)

    def popup(self) -> int | None:
        """For a page that opens: a number that picks its pop-up, if it gets one."""
        self._pages_to_popup -= 1
        return None if self._pages_to_popup % 6 else self._random.randrange(1000)

    def delay(self) -> float:
        """For a page that opens: the seconds that it spends loading."""
        self._pages_to_delay -= 1
        return 0 if self._pages_to_delay % 3 else self._random.uniform(0.8, 1.8)

    def skeleton(self) -> bool:
        """Whether a page that opens shows one. Every other page does."""
        self._pages_to_skeleton -= 1
        return self._pages_to_skeleton % 2 == 0

    def long_wait(self) -> float:
        """The seconds of a splash screen or a skeleton."""
        return self._waits.uniform(1, 5)

    def short_wait(self) -> float:
        """The seconds by which results, or a button's answer, are late."""
        return self._waits.uniform(1.5, 3)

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
