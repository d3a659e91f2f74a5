"""The agent's latest look at the phone."""

import time
from typing import NamedTuple

from ...device.driver.settle import settle
from ...device.errors import PhoneLost
from ...device.phone import Phone
from ...device.screen import Screen
from ...device.screen.frame import View, is_secure
from .. import events as ev
from ..findings import Page
from ..maps import Mapper
from ..perception.observer import changed
from ..perception.ocr import is_thin
from ..perception.pages import page_of
from ..privacy import Privacy
from .scrolling import Headroom

FRESH_SECONDS = 0.3


class Snapshot(NamedTuple):
    frame: str
    view: View
    page: Page = Page()


def seen(view: View, privacy: Privacy) -> ev.ScreenSeen:
    frame, screen, secure = privacy.storable_frame(view), view.screen, is_secure(view)
    return ev.ScreenSeen(
        jpeg=frame and frame.data,
        width=screen.width,
        height=screen.height,
        package=screen.package,
        secure=secure,
        page=None if secure else page_of(screen, privacy.vault.mask_secrets),
    )


class ScreenTracker:
    def __init__(self, phone: Phone, privacy: Privacy, mapper: Mapper, emit: ev.Report) -> None:
        self._phone, self._privacy, self._mapper, self._emit = phone, privacy, mapper, emit
        self.latest = Snapshot("", View(Screen([], 0, 0, "")))
        self._taken = float("-inf")
        self.scrolled: list[Page] = []  # the pages whose list may not stand at its start
        self.headroom = Headroom()
        self._acted = time.monotonic()

    @property
    def frame(self) -> str:
        return self.latest.frame

    @property
    def view(self) -> View:
        return self.latest.view

    @property
    def screen(self) -> Screen:
        return self.view.screen

    @property
    def page(self) -> Page:
        return self.latest.page

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() - self._taken < FRESH_SECONDS

    @property
    def since_action(self) -> float:
        """Seconds that the app has had to answer the last action, or since the run began."""
        return time.monotonic() - self._acted

    def note_action(self) -> None:
        self._acted = time.monotonic()

    def look(self, after: Screen | None = None) -> None:
        """Wait for a stable screen. `after` is the one that an action has just been taken on."""
        view = View(settle(self._phone, after), self._phone.screenshot())
        event = seen(view, self._privacy)
        self._emit(event)
        self._mapper.saw(view.screen)
        self.latest, self._taken = Snapshot(event.frame, view, event.page or Page()), time.monotonic()

    def refresh(self) -> None:
        """Look again, unless the last look has only just been taken."""
        if not self.is_fresh:
            self.require_unlocked()
            self.look()

    def forget(self) -> None:
        self._taken = float("-inf")

    def has_changed(self) -> bool:
        return self._phone.dump().signature != self.screen.signature

    def has_redrawn(self) -> bool:
        """Also by the picture, where an app draws what its tree does not have."""
        screen = self._phone.dump()
        frame = self._phone.screenshot() if screen.signature == self.screen.signature and is_thin(screen) else None
        return changed(self.view, View(screen, frame))

    def require_unlocked(self) -> None:
        if self._phone.is_locked():
            raise PhoneLost("The phone is locked or its display is off. Unlock it.")
