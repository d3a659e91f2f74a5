"""The strings of a phone's apps, read in the background and once for each version."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from ..packages import AppStrings
from ..packages.cache import Cache
from ..packages.index import Index, Unreadable
from ..packages.labels import Labels
from ..packages.strings import SYSTEM
from ..packages.unpacked import Unpacked
from .adb import AdbPhone
from .locale import read_locale
from .package_files import FETCH_FAULTS, PackageFiles

RECHECK = 60.0  # seconds until the phone is asked again which version it has
RETRY = 10.0  # the same after a fault of the connection, doubled for each one in a row


@dataclass
class _App:
    loaded: tuple[str, Index] | None = None  # with its version
    unreadable: str = ""  # a version that is not fetched again
    faults: int = 0
    due: float = 0.0
    thread: threading.Thread | None = None
    strings: tuple[object, AppStrings] | None = None  # with what it was made of


class PackageStrings:
    """`on_labels` is told the package and the labels of each app that is read."""

    def __init__(
        self, adb: AdbPhone, cache: Cache, stop: threading.Event, on_labels: Callable[[str, Labels], None]
    ) -> None:
        self._adb = adb
        self._cache = cache
        self._stop = stop
        self._on_labels = on_labels
        self._files = PackageFiles(adb, stop)
        self._apps: dict[str, _App] = {}
        self._lock = threading.Lock()
        self._fetching = threading.Semaphore(2)
        self._locale = ""

    def get(self, package: str, wait: float) -> AppStrings | None:
        deadline = time.monotonic() + wait
        app, system = self._started(package), self._started(SYSTEM)
        for each in (app, system):
            if each.thread and not each.loaded and (each is app or app.loaded):
                each.thread.join(max(0.0, deadline - time.monotonic()))
        with self._lock:
            own, shared, locale = parts = app.loaded, system.loaded, self._locale
            if not own:
                return None
            if not app.strings or app.strings[0] != parts:
                app.strings = parts, AppStrings(package, *own, shared[1] if shared else None, locale)
            return app.strings[1]

    def join(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        for app in [*self._apps.values()]:
            if app.thread:
                app.thread.join(max(0.0, deadline - time.monotonic()))

    def _started(self, package: str) -> _App:
        with self._lock:
            app = self._apps.setdefault(package, _App())
            if app.thread and app.thread.is_alive():
                return app
            damaged = app.loaded is not None and app.loaded[1].damaged
            if damaged:
                app.loaded = None
            if (damaged or time.monotonic() >= app.due) and not self._stop.is_set():
                thread = threading.Thread(target=self._load, args=(package, app, damaged), name="strings", daemon=True)
                thread.start()
                app.thread = thread
            return app

    def _load(self, package: str, app: _App, afresh: bool) -> None:
        version, pause = "", RECHECK
        try:
            installed = self._files.find(package)
            version = installed.version
            self._locale = read_locale(lambda *command: self._adb.shell(command))
            if version == app.unreadable or (app.loaded and app.loaded[0] == version):
                return
            app.loaded = None
            index = None if afresh else self._cache.index(package, version)
            if not index:
                with self._fetching, self._cache.scratch() as folder:
                    self._files.fetch(installed, unpacked := Unpacked(folder))
                    index = self._cache.keep_index(package, version, unpacked.build(stop=self._stop))
            self._on_labels(package, index.labels)
            app.loaded, app.faults = (version, index), 0
        except Unreadable:
            app.loaded, app.unreadable = None, version
        except FETCH_FAULTS:
            pause, app.faults = RETRY * 2 ** min(app.faults, 6), app.faults + 1
        finally:
            app.due = time.monotonic() + pause
