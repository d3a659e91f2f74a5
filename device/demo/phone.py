"""One demo phone: its data, its screen, and what it has been asked to do."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from . import paint
from .apps import APPS, overlays
from .data import PhoneData, invent
from .display import Display
from .dump import dump
from .faults import Disturbances, Faults
from .resources import LANGUAGES, in_language
from .system import System
from .view import Window

LOG_LENGTH = 1000


class Call(NamedTuple):
    method: str  # a JSON-RPC method, or "shell" with the command's words
    params: list[Any]


class DemoPhone:
    def __init__(self, serial: str, language: str = "en") -> None:
        self.serial = serial
        self.disturbances = Disturbances()
        self.faults = Faults()
        self.transition = 0.15  # seconds
        self.lock = threading.RLock()
        self.calls: deque[Call] = deque(maxlen=LOG_LENGTH)
        self.actions: deque[Call] = deque(maxlen=LOG_LENGTH)  # the calls that touched, typed or launched
        self.files: dict[str, tuple[int, str]] = {}  # the size and MD5 of what was pushed
        self.properties: dict[str, str] = {}  # those that were set from the shell
        self.server: threading.Event | None = None  # the automation server runs until this is set
        self._start(0, language)

    def reset(self, seed: int = 0) -> None:
        """Fresh data, the home screen and empty logs. The language, disturbances and faults stay as they are."""
        self._start(seed, self.language)

    def _start(self, seed: int, language: str) -> None:
        with self.lock:
            self.data: PhoneData = invent(seed)
            self.language = language
            self.system = System(self.data, APPS, overlays.home, seed, lambda: self.disturbances)
            self.clipboard = ""
            self.calls.clear()
            self.actions.clear()

    @property
    def language(self) -> str:
        with self.lock:
            return self.data.settings["language"]

    @language.setter
    def language(self, language: str) -> None:
        if language not in LANGUAGES:
            raise ValueError(f"The demo phone has no language {language!r}. Choose from {', '.join(LANGUAGES)}.")
        self.data.settings["language"] = language

    @property
    def server_running(self) -> bool:
        return self.server is not None and not self.server.is_set()

    def kill_server(self) -> None:
        if self.server:
            self.server.set()

    @property
    def locked(self) -> bool:
        return self.faults.locked or self.faults.screen_off

    def display(self) -> Display:
        with self.lock, in_language(self.language):
            return Display(self.system, self.faults.rotated, self.transition, self.locked)

    def touch(self, gesture: Callable[[Display], None]) -> bool:
        with self.lock, in_language(self.language):
            if not self.locked:
                gesture(self.display())
        return True

    def press(self, key: str) -> bool:
        if key in ("power", "wakeup"):
            self.faults.screen_off = key == "power" and not self.faults.screen_off
            return True
        keys: dict[str, Callable[[Display], None]] = {
            "home": lambda display: display.system.home(),
            "back": lambda display: display.system.back(),
            "enter": Display.enter,
            "delete": Display.backspace,
        }
        return key in keys and self.touch(keys[key])

    def hierarchy(self) -> str:
        display = self.display()
        # Android keeps its windows in a hash set, so their order says nothing.
        displays: list[list[Window]] = [sorted(display.windows, key=lambda w: hash((w.root.box, len(self.actions))))]
        if self.faults.second_display:
            with in_language(self.language):
                displays.append([display.window(overlays.COVER, overlays.second_display())])
        return dump(displays, rotation=int(self.faults.rotated))

    def screenshot(self, scale: float = 1, quality: int = 80) -> bytes:
        """A JPEG, all black for a secure page."""
        with self.lock:
            display = self.display()
            black = self.faults.screen_off or (self.system.shown[0].secure and not self.locked)
        return paint.screenshot(
            [] if black else display.windows, display.screen, self.data.settings["dark_theme"], scale, quality
        )
