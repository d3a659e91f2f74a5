"""Measures how well tasks are redacted, on the labelled sentences beside this file."""

import re
import statistics
import time
from pathlib import Path

from ...agents.privacy import Privacy, warm_up
from ...agents.privacy.vault.placeholders import PLACEHOLDER
from ...agents.privacy.vault.search import UNSPACED
from ..settings import Settings

SENTENCES = Path(__file__).parent / "sentences"
_VALUE = re.compile(r"\[\[(.+?)\]\]")
_UNIT = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


def labelled_tasks(name: str) -> list[str]:
    text = (SENTENCES / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


def measure(settings: Settings) -> dict[str, float | str]:
    names = sorted(path.stem for path in SENTENCES.glob("*.txt"))
    return {f"{name}: {figure}": value for name in names for figure, value in score(name).items()}


def score(name: str) -> dict[str, float]:
    """A value has leaked when half of its words, or of its Chinese characters, can still be read."""
    warm_up()
    values, ordinary, seconds = [], [], []
    for labelled in labelled_tasks(name):
        task, privacy, began = _VALUE.sub(r"\1", labelled), Privacy(), time.perf_counter()
        redacted = privacy.redact(task)
        seconds.append(time.perf_counter() - began)
        readable = _readable(task, redacted)
        position = 0
        for index, part in enumerate(_VALUE.split(labelled)):
            units = [readable[position + unit.start()] for unit in _UNIT.finditer(part)]
            if index % 2:
                values.append(2 * sum(units) >= len(units))
            else:
                ordinary += units
            position += len(part)
    return {
        "tasks": len(seconds),
        "values": len(values),
        "leaked, %": round(100 * statistics.mean(values), 1),
        "ordinary words kept, %": round(100 * statistics.mean(ordinary), 1),
        "median, ms": round(1000 * statistics.median(seconds), 1),
    }


def _readable(task: str, redacted: str) -> list[bool]:
    """For each character of the task, whether it was left in place."""
    aligned = re.fullmatch(".+?".join(f"({re.escape(part)})" for part in PLACEHOLDER.split(redacted)), task)
    assert aligned, "redacting only ever replaces stretches of the task"
    return [any(start <= at < end for start, end in aligned.regs[1:]) for at in range(len(task))]
