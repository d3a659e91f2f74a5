"""Waiting for something to happen instead of sleeping."""

import time
from collections.abc import Callable

POLL = 0.03  # seconds


def wait_for(happened: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not happened():
        if time.monotonic() >= deadline:
            return False
        time.sleep(POLL)
    return True
