"""Rendering the record's templates, for the console and for exports alike."""

import time
from typing import Any

from ..console.render import frame_url, render
from .trace import ACTIVITIES


def page(template: str, **context: Any) -> str:
    """`picture(run_id, frame_id)` gives a frame's address; an export passes its own."""
    return render(template, **{"picture": frame_url, "when": when, "ACTIVITIES": ACTIVITIES} | context)


def when(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(at))
