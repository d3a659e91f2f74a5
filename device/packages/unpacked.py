"""The tables and the manifest of one app, in a scratch folder, on their way to an index."""

import os
import subprocess
import sys
import threading
import time
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .index import Unreadable

TABLE, MANIFEST = "resources.arsc", "AndroidManifest.xml"
LIMITS = {TABLE: 128 << 20, MANIFEST: 8 << 20}  # bytes, for all of an app's files together
SIGNATURES = {TABLE: b"\x02\x00\x0c\x00", MANIFEST: b"\x03\x00\x08\x00"}
SMALL = 128 << 10  # more than this is read by a process of its own, which keeps its time and memory from a run
BUILD_TIMEOUT = 180.0


def save(blocks: Iterable[bytes], path: Path, limit: int) -> int:
    """Returns the size."""
    with path.open("wb") as file:
        for block in blocks:
            if file.tell() + len(block) > limit:
                raise Unreadable
            file.write(block)
        return file.tell()


class Unpacked:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._tables: list[Path] = []
        self._sizes = dict.fromkeys(LIMITS, 0)

    def add(self, member: str, blocks: Iterable[bytes]) -> bool:
        """Whether the blocks were such a file. Raises EOFError if they were only the start of one."""
        path = self.folder / (f"{len(self._tables)}.arsc" if member == TABLE else member)
        size = save(blocks, path, LIMITS[member] - self._sizes[member])
        with path.open("rb") as file:
            header = file.read(8)
        if not header.startswith(SIGNATURES[member]):
            return False  # nothing, or an error message
        if int.from_bytes(header[4:], "little") > size:
            raise EOFError
        self._sizes[member] += size
        self._tables += [path] * (member == TABLE)
        return True

    def add_archive(self, path: Path, members: Iterable[str]) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                for member in set(members).intersection(archive.namelist()):
                    if archive.getinfo(member).file_size > LIMITS[member]:
                        raise Unreadable
                    with archive.open(member) as file:
                        self.add(member, iter(lambda file=file: file.read(1 << 16), b""))
        except Exception as fault:  # zipfile has a different error for each way of being malformed
            raise Unreadable from fault

    def build(self, with_strings: bool = True, stop: threading.Event | None = None) -> Path:
        """The index, in the scratch folder."""
        target, manifest = self.folder / "index", self.folder / MANIFEST
        if not self._tables:
            raise Unreadable
        if sum(self._sizes.values()) > SMALL:
            _run_builder([target, "strings" if with_strings else "labels", manifest, *self._tables], stop)
            return target
        from .build import build

        try:
            build(target, with_strings, manifest, self._tables)
        except Exception as fault:  # so has the table's parser
            raise Unreadable from fault
        return target


def _run_builder(arguments: list[Path | str], stop: threading.Event | None) -> None:
    command = [sys.executable, "-P", "-m", f"{__package__}.build", *arguments]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    deadline, nowhere = time.monotonic() + BUILD_TIMEOUT, subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere) as builder:
        while builder.poll() is None and time.monotonic() < deadline and not (stop and stop.is_set()):
            with suppress(subprocess.TimeoutExpired):
                builder.wait(0.05)
        builder.kill()
    if stop and stop.is_set():
        raise InterruptedError
    if builder.returncode:
        raise Unreadable
