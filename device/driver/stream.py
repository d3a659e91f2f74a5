"""The live screen: one capture for all viewers of a phone, none without viewers, and nothing on disk."""

import logging
import threading
import time
from collections.abc import Callable

from ..phone import Phone
from ..screen.frame import Frame

SCALE, QUALITY = 0.5, 60
MOVING, STILL, LOST = 1 / 30, 0.2, 1.0  # seconds between captures
AFTERGLOW = 1.5  # seconds at the full rate after a change

Viewer = Callable[[Frame], None]
log = logging.getLogger(__name__)


class LiveStream:
    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        self._lock = threading.RLock()
        self._viewers: dict[object, Viewer] = {}
        self._latest: Frame | None = None
        self._capturing = False
        self._woken = threading.Event()
        self._lively_until = 0.0

    def watch(self, on_frame: Viewer) -> Callable[[], None]:
        """Pass on the current frame and each changed one, until the returned function is called. Must not block."""
        ticket = object()

        def stop() -> None:
            with self._lock:
                self._viewers.pop(ticket, None)

        with self._lock:
            if self._latest:
                on_frame(self._latest)
            self._viewers[ticket] = on_frame
            if not self._capturing:
                self._capturing = True
                threading.Thread(target=self._capture, name=f"stream {self._phone.serial}", daemon=True).start()
        return stop

    def wake(self) -> None:
        """The screen is about to move: capture at the full rate from its first frame."""
        self._lively_until = time.monotonic() + AFTERGLOW
        self._woken.set()

    def _capture(self) -> None:
        while self._watched():
            began = time.monotonic()
            self._woken.clear()
            frame = self._phone.screenshot(SCALE, QUALITY)
            if frame and not (self._latest and frame.data == self._latest.data):
                self._lively_until = began + AFTERGLOW
                self._publish(frame)
            if frame and began < self._lively_until:
                time.sleep(max(0.0, began + MOVING - time.monotonic()))
            else:
                self._woken.wait(STILL if frame else LOST)

    def _watched(self) -> bool:
        with self._lock:
            if not self._viewers:
                self._capturing, self._latest = False, None
            return self._capturing

    def _publish(self, frame: Frame) -> None:
        with self._lock:
            self._latest = frame
            for ticket, on_frame in list(self._viewers.items()):
                try:
                    on_frame(frame)
                except Exception:
                    log.exception("A viewer of the live screen failed and was dropped")
                    self._viewers.pop(ticket, None)
