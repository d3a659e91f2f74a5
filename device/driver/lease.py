"""One run a phone, across processes. The system frees the lock of a process that is killed."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import UserError
from .adb import endpoint


class PhoneBusy(UserError):
    """Another run has the phone."""


@contextmanager
def lease(address: str, serial: str) -> Iterator[None]:
    lock = FileLock(_lock_file(address, serial), mode=0o666, thread_local=False)
    try:
        lock.acquire(timeout=0.1)
    except (Timeout, PermissionError):
        raise PhoneBusy(f"The phone {serial} is busy with another run. Wait for that run to end, or stop it.") from None
    try:
        yield
    finally:
        lock.release()


def is_leased(address: str, serial: str) -> bool:
    if not _lock_file(address, serial).exists():
        return False
    try:
        with lease(address, serial):
            return False
    except PhoneBusy:
        return True


def _lock_file(address: str, serial: str) -> Path:
    """Not in the data folder: two consoles with folders of their own still share the phone."""
    name = hashlib.sha256(repr((endpoint(address), serial)).encode()).hexdigest()[:16]
    return Path(tempfile.gettempdir()) / f"ecoagent-phone-{name}.lock"
