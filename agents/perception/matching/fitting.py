"""Fits weights.toml to labelled cases: `python -m ecoagent.agents.matching.fitting CASES.jsonl...`.

A line has `ask`, `text` and `xml`. A `locate` line has the `boxes` that are right (none, if the target is absent) and
a `verify` line its `truth`. What becomes of the cases that the rules leave open is printed, cross-validated by app.
"""

import json
import sys
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....device.screen import Box, Screen
from ....device.screen.hierarchy import parse_screen
from ...plans import Expectation, Target
from .clues import weigh
from .expectations import evaluate
from .guessing import guess
from .lexicon import WEIGHTS, Weights
from .meaning import load_model
from .plausibility import estimate, signs
from .specifics import respelled
from .target_words import compile_words
from .targets import find

FOLDS = 5
SHRINKAGE = 0.4
CREDIT = "# Written by fitting.py, from model-labelled cases and UIBert's RefExp (Bai et al., 2021, CC BY 4.0).\n"


class Case(NamedTuple):
    choices: list[dict[str, float]]  # the strength of each clue, for each possible answer
    right: list[bool]
    outcome: Callable[[Weights], str]


def target_case(line: dict[str, Any], screen: Screen) -> Case:
    target, say = Target(say=line["text"]), respelled(line["text"], screen)
    candidates, choices = weigh(compile_words(say), say, screen)
    right = [any(Box(*box).contains(candidate.box.centre) for box in line["boxes"]) for candidate in candidates]

    def outcome(fitted: Weights) -> str:
        if find(target, screen).candidate:
            return "settled by rule"
        match = guess(target, screen, fitted)
        return "declined" if not match else "right" if right[candidates.index(match.candidates[0])] else "wrong"

    return Case(choices, [*right, not any(right)], outcome)


def expectation_case(line: dict[str, Any], screen: Screen) -> Case:
    """One that the rules settle offers no choice, and so teaches nothing."""
    expect = Expectation(say=line["text"])
    if (ruled := evaluate(expect, screen).verdict) != "unsure":
        return Case([{}], [True], lambda _: f"{ruled} by rule")
    return Case(
        [signs(expect.say, screen), {}],
        [line["truth"], not line["truth"]],
        lambda fitted: found.verdict if (found := estimate(expect, screen, fitted=fitted)) else "unsure",
    )


def fit(cases: list[Case]) -> Weights:
    """The weights under which the right answers are likeliest (a conditional logit), by short Newton steps."""
    choices = [choice for case in cases for choice in case.choices]
    names = sorted({name for choice in choices for name in choice})
    clues = np.array([[choice.get(name, 0) for name in names] for choice in choices], float)
    right = np.concatenate([case.right for case in cases])
    sizes = [len(case.right) for case in cases]

    def per_case(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, np.cumsum([0, *sizes[:-1]])).repeat(sizes, axis=0)

    fitted = np.zeros(len(names))
    for _ in range(30):
        odds = np.exp(clues @ fitted)
        shares, wanted = odds / per_case(odds), odds * right / per_case(odds * right)
        centred = clues - per_case(clues * shares[:, None])
        curvature = (centred.T * shares) @ centred + SHRINKAGE * np.eye(len(names))
        fitted += np.linalg.solve(curvature, clues.T @ (wanted - shares) - SHRINKAGE * fitted).clip(-0.6, 0.6)
    return dict(zip(names, fitted.round(2).tolist(), strict=True))


def fitted_table(ask: str, paths: list[Path]) -> str:
    folds: list[list[tuple[str, Case]]] = [[] for _ in range(FOLDS)]
    for path in paths:
        for line in map(json.loads, path.read_text("utf-8").splitlines()):
            if line["ask"] == ask:
                screen = parse_screen((path.parent / line["xml"]).read_bytes())
                case = (target_case if ask == "locate" else expectation_case)(line, screen)
                group = f"{ask}, {path.stem}, {'true' if line.get('boxes') or line.get('truth') else 'false'}:"
                folds[zlib.crc32((screen.package or line["xml"]).encode()) % FOLDS].append((group, case))
    count: Counter[tuple[str, str]] = Counter()
    for fold in folds:
        fitted = fit([case for other in folds if other is not fold for _, case in other])
        count.update((group, case.outcome(fitted)) for group, case in fold)
    for key, number in sorted(count.items()):
        print(*key, number)
    fitted = fit([case for fold in folds for _, case in fold])
    return f"\n[{ask}]\n" + "".join(f"{name} = {weight}\n" for name, weight in fitted.items())


if __name__ == "__main__":
    load_model()
    tables = [fitted_table(ask, [*map(Path, sys.argv[1:])]) for ask in ("locate", "verify")]
    WEIGHTS.write_text(CREDIT + "".join(tables), "utf-8")
