"""The benchmark's figures, one row for each condition."""

from collections.abc import Sequence
from statistics import mean, median
from typing import get_args

from .trials import Condition, Trial

Row = dict[str, str | float]


def summarise(trials: Sequence[Trial]) -> list[Row]:
    groups = {condition: [t for t in trials if t.condition == condition] for condition in get_args(Condition)}
    groups["again, same redacted task"] = [trial for trial in trials if trial.same_task]
    return [{"condition": name, **_figures(group)} for name, group in groups.items() if group]


def _figures(trials: Sequence[Trial]) -> Row:
    return {
        "tasks": len(trials),
        "success %": round(100 * mean(trial.success for trial in trials), 1),
        "false claims %": round(100 * mean(trial.false_claim for trial in trials), 1),
        "side effects": sum(len(trial.side_effects) for trial in trials),
        "leaks": sum(trial.leaks for trial in trials),
        "calls": round(mean(trial.calls for trial in trials), 2),
        "tokens": round(mean(trial.tokens for trial in trials)),
        "bytes": round(mean(sum(trial.request_bytes) for trial in trials)),
        "largest first request": max(sum(trial.request_bytes[:1]) for trial in trials),
        "seconds a step": round(median([seconds for trial in trials for seconds in trial.step_seconds] or [0]), 3),
    }
