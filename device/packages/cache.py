"""The folder of indexes. A file appears in it whole or not at all, so processes need no lock to share it."""

import hashlib
import json
import os
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .index import FORMAT, Index, Unreadable

MAX_BYTES = 512 << 20
MAX_FILES = 2000
MAX_VERSIONS = 3  # of one app, since several phones may be in use
ABANDONED = 3600.0  # seconds after which a scratch folder is one that a crash left


def version_of(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


class Cache:
    """Without a folder, it lasts as long as this object."""

    def __init__(self, folder: Path | None = None) -> None:
        self._given = folder

    @cached_property
    def _folder(self) -> Path:
        if self._given:
            return self._given
        self._temporary = TemporaryDirectory(prefix="ecoagent-", ignore_cleanup_errors=True)
        return Path(self._temporary.name)

    def index(self, package: str, version: str) -> Index | None:
        path = self._path(package, version)
        with suppress(OSError, Unreadable):
            os.utime(path)
            return Index(path)
        return None

    def keep_index(self, package: str, version: str, built: Path) -> Index:
        path = self._path(package, version)
        with suppress(PermissionError):  # on Windows, while another process has its own copy open
            built.replace(path)
        index = Index(path)
        self._prune()
        return index

    def notes(self, subject: str) -> Any:
        with suppress(OSError, ValueError):
            return json.loads(self._path(subject, "notes").read_bytes())
        return None

    def keep_notes(self, subject: str, notes: Any) -> None:
        with suppress(OSError), self.scratch() as folder:
            (folder / "notes").write_text(json.dumps(notes))
            (folder / "notes").replace(self._path(subject, "notes"))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="scratch-", dir=self._folder, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def _path(self, subject: str, version: str) -> Path:
        return self._folder / f"{version_of(subject)}-{version}.v{FORMAT}"  # no name from a phone is a file's name

    def _prune(self) -> None:
        """What was used longest ago goes first."""
        files = []
        for path in self._folder.iterdir():
            with suppress(OSError):
                files.append((path.stat(), path))
        size, versions = 0, Counter[str]()
        for count, (status, path) in enumerate(sorted(files, key=lambda file: -file[0].st_mtime)):
            subject = path.name.partition("-")[0]
            versions[subject] += 1
            if subject == "scratch":
                if time.time() - status.st_mtime > ABANDONED:
                    shutil.rmtree(path, ignore_errors=True)
            elif versions[subject] > MAX_VERSIONS or size + status.st_size > MAX_BYTES or count >= MAX_FILES:
                with suppress(OSError):
                    path.unlink()
            else:
                size += status.st_size
