"""Fetches the parts of an installed package that hold its strings, and as little else as the phone allows."""

import re
import shlex
import struct
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

import adbutils

from ..packages.cache import version_of
from ..packages.index import Unreadable
from ..packages.unpacked import MANIFEST, TABLE, Unpacked, save
from .adb import ADB_FAULTS, AdbPhone

FETCH_FAULTS = (*ADB_FAULTS, struct.error, AssertionError)  # adbutils asserts on a reply that is cut off
PACKAGE_NAME = re.compile(r"[A-Za-z][\w.]{0,254}", re.ASCII)
WITHOUT_STRINGS = re.compile(r"config\.(arm\w*|x86\w*|mips\w*|riscv\w*|\w*dpi)\.apk$")
MAX_SPLITS = 100
SMALL_FILE = 512 << 10  # one request for the whole is cheaper than two for its parts
MAX_PULL = 512 << 20
FIXED_DATES = 2010  # system images give all their files one date before this year


class PackageFile(NamedTuple):
    path: str
    size: int
    stamp: str


class Installed(NamedTuple):
    files: list[PackageFile]  # the base first

    @property
    def version(self) -> str:
        return version_of(*self.files)


class PackageFiles:
    """Raises Unreadable for a fault of the package, and one of FETCH_FAULTS for one of the connection."""

    def __init__(self, adb: AdbPhone, stop: threading.Event) -> None:
        self._adb = adb
        self._stop = stop
        self.fetched = 0  # bytes

    def find(self, package: str) -> Installed:
        listed = self._adb.shell(["pm", "path", package]) if PACKAGE_NAME.fullmatch(package) else ""
        paths = [path for path in re.findall(r"^package:(/[^\r\n]+)", listed, re.M) if not WITHOUT_STRINGS.search(path)]
        if not paths:
            raise Unreadable
        paths.sort(key=lambda path: PurePosixPath(path).name.startswith("split_"))
        return Installed([self._describe(path) for path in paths[:MAX_SPLITS]])

    def fetch(self, installed: Installed, into: Unpacked, max_pull: int = MAX_PULL) -> None:
        unzips = False
        for file in installed.files:
            members = (TABLE, MANIFEST) if file is installed.files[0] else (TABLE,)
            if 0 < file.size <= SMALL_FILE:
                with suppress(adbutils.AdbError):
                    self._pull(file, into, members, max_pull)
                    continue
            if into.add(TABLE, self._unzip(file, TABLE)):
                unzips = True
                if MANIFEST in members:
                    into.add(MANIFEST, self._unzip(file, MANIFEST))
            elif not unzips:  # otherwise it is a split that has no table
                self._pull(file, into, members, max_pull)
                max_pull -= file.size

    def _describe(self, path: str) -> PackageFile:
        status = self._adb.sync.stat(path)
        if status.mtime and status.mtime.year >= FIXED_DATES:
            return PackageFile(path, status.size, str(status.mtime.timestamp()))
        return PackageFile(path, status.size, self._adb.shell(["toybox", "md5sum", path]))

    def _pull(self, file: PackageFile, into: Unpacked, members: Iterable[str], limit: int) -> None:
        if not 0 < file.size <= limit:
            raise Unreadable
        copy = into.folder / "package.apk"
        save(self._counted(self._adb.sync.iter_content(file.path)), copy, file.size)
        into.add_archive(copy, members)

    def _unzip(self, file: PackageFile, member: str) -> Iterator[bytes]:
        return self._counted(self._adb.output(shlex.join(["unzip", "-p", file.path, member])))

    def _counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            if self._stop.is_set():
                raise ConnectionAbortedError
            self.fetched += len(block)
            yield block
