"""Which runs are alive. A running run holds a file lock, which the system frees when its process dies."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


class Claims:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: dict[str, FileLock] = {}

    def take(self, run_id: str, wait: float = 0) -> bool:
        """False when a live process has the run, be it this one."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self._folder / f"{run_id}.lock", mode=0o600, thread_local=False)
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            return False
        self._held[run_id] = lock
        return True

    def release(self, run_id: str) -> None:
        if lock := self._held.pop(run_id, None):
            with suppress(OSError):  # Windows cannot remove an open file
                Path(lock.lock_file).unlink()
            lock.release()

    def release_all(self) -> None:
        for run_id in list(self._held):
            self.release(run_id)
