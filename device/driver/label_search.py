"""Reads the labels of a phone's apps in the background, only while a name is wanted, and remembers them."""

import threading
from collections.abc import Collection
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from ..packages.cache import Cache
from ..packages.index import Index, Unreadable
from ..packages.labels import Labels
from ..packages.unpacked import Unpacked
from .adb import AdbPhone
from .mentions import name_key
from .package_files import FETCH_FAULTS, PackageFiles

SEARCH_BYTES = 64 << 20  # a search ends when it has fetched this much
TOTAL_BYTES = 256 << 20  # and there are no more after this, until the phone is connected again


class Names(BaseModel, frozen=True):
    """What is remembered of one phone. Names are held as keys."""

    labels: dict[str, Labels] = {}  # by package
    icons: dict[str, str] = {}  # the package that an icon of this name opened


class LabelSearch:
    def __init__(self, adb: AdbPhone, cache: Cache, stop: threading.Event) -> None:
        self._cache = cache
        self._stop = stop
        self._files = PackageFiles(adb, stop)
        self._subject = f"phone {adb.serial}"
        self.names = Names()  # replaced, never changed
        with suppress(ValidationError):
            self.names = Names.model_validate(cache.notes(self._subject))
        self._lock = threading.Lock()
        self._queue: list[str] = []
        self._tried: set[str] = set()
        self._until = ""
        self._limit = 0
        self._thread: threading.Thread | None = None

    def is_unread(self, package: str) -> bool:
        return package not in self._tried and package not in self.names.labels

    def start(self, packages: Collection[str], until: str = "") -> None:
        """Read these in turn, in place of any earlier search, until one has a label with the key `until`."""
        with self._lock:
            self._queue, self._until = [*packages], until
            self._limit = min(self._files.fetched + SEARCH_BYTES, TOTAL_BYTES)
            if packages and not self._thread:
                self._thread = threading.Thread(target=self._run, name="labels", daemon=True)
                self._thread.start()

    def join(self, timeout: float) -> None:
        with self._lock:
            thread = self._thread
        if thread:
            thread.join(timeout)

    def note_labels(self, package: str, labels: Labels) -> None:
        keys = {owner: sorted(set(map(name_key, texts)) - {""}) for owner, texts in labels.items()}
        with self._lock:
            if any(self._until in found for found in keys.values()):
                self._queue = []
            self._keep(Names(labels=self.names.labels | {package: keys}, icons=self.names.icons))

    def note_icon(self, key: str, package: str) -> None:
        with self._lock:
            self._keep(Names(labels=self.names.labels, icons=self.names.icons | {key: package}))

    def _keep(self, names: Names) -> None:
        if names != self.names:
            self.names = names
            self._cache.keep_notes(self._subject, names.model_dump())

    def _run(self) -> None:
        while package := self._next():
            with suppress(*FETCH_FAULTS):
                self.note_labels(package, self._read(package))

    def _next(self) -> str | None:
        with self._lock:
            if not self._queue or self._files.fetched >= self._limit or self._stop.is_set():
                self._thread = None
                return None
            self._tried.add(self._queue[0])
            return self._queue.pop(0)

    def _read(self, package: str) -> Labels:
        with suppress(Unreadable), self._cache.scratch() as folder:
            installed = self._files.find(package)
            if index := self._cache.index(package, installed.version):
                return index.labels
            self._files.fetch(installed, unpacked := Unpacked(folder), max_pull=SEARCH_BYTES)
            return Index(unpacked.build(with_strings=False, stop=self._stop), in_memory=True).labels
        return {}
