"""Writing a file so that it is whole, or as it was."""

import errno
import os
from functools import partial
from pathlib import Path

from ..agents.ids import new_id


def write_whole(path: Path, content: bytes, private: bool) -> None:
    """A private file is for its owner alone from its first byte. Any other is no more open than the one it replaces."""
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    mode = 0o600 if private else path.stat().st_mode & 0o666 if path.exists() else 0o666
    draft = path.with_name(f".{new_id()}.tmp")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
