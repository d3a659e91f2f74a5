"""Fits weights.toml to labelled targets: `python -m ecoagent.agents.matching.fitting CASES.jsonl...`.

A case is a `locate` line with `text`, `xml` and the `boxes` that count as right (none, if the target is absent).
"""

import json
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...device.hierarchy import parse_screen
from ...device.screen import Box, Screen
from ..plan import Target
from .clues import Weighing, weigh
from .guessing import WEIGHTS, is_harmless, likeliest
from .meaning import load_model
from .specifics import respelled
from .target_words import compile_words
from .targets import find

FOLDS = 5
SHRINKAGE = 0.3


class Case(NamedTuple):
    source: str
    fold: int  # the cases of one screen share a fold
    say: str
    screen: Screen
    weighing: Weighing
    right: list[bool]  # for each thing, and last for "not here"


def read_cases(path: Path) -> Iterator[Case]:
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        if case["ask"] == "locate":
            screen = parse_screen((path.parent / case["xml"]).read_bytes())
            say = respelled(case["text"], screen)
            weighing = weigh(compile_words(say), say, screen)
            right = [any(Box(*box).contains(thing.box.centre) for box in case["boxes"]) for thing in weighing.things]
            source = path.stem if case["boxes"] else f"{path.stem}, absent"
            fold = zlib.crc32(case["xml"].encode()) % FOLDS
            yield Case(source, fold, say, screen, weighing, [*right, not any(right)])


def fit(cases: list[Case]) -> dict[str, float]:
    """The weights under which the right things are likeliest (a conditional logit), by short Newton steps."""
    names = sorted({name for case in cases for name in case.weighing.names})
    clues = np.vstack([case.weighing.table(names) for case in cases])
    right = np.concatenate([case.right for case in cases])
    sizes = [len(case.right) for case in cases]

    def per_case(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, np.cumsum([0, *sizes[:-1]])).repeat(sizes, axis=0)

    weights = np.zeros(len(names))
    for _ in range(30):
        odds = np.exp(clues @ weights)
        shares, wanted = odds / per_case(odds), odds * right / per_case(odds * right)
        centred = clues - per_case(clues * shares[:, None])
        curvature = (centred.T * shares) @ centred + SHRINKAGE * np.eye(len(names))
        weights += np.linalg.solve(curvature, clues.T @ (wanted - shares) - SHRINKAGE * weights).clip(-0.6, 0.6)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def cross_validate(cases: list[Case]) -> Counter[tuple[str, str]]:
    """What becomes of the cases that the rules decline, with weights fitted on other screens."""
    count: Counter[tuple[str, str]] = Counter()
    for fold in range(FOLDS):
        weights = fit([case for case in cases if case.fold != fold])
        for case in (case for case in cases if case.fold == fold):
            if not (ruled := find(Target(say=case.say), case.screen)).thing:
                match, outcome = likeliest(case.weighing, weights, ruled.things), "declined"
                if match and match.thing and is_harmless(compile_words(case.say), match.thing, case.screen):
                    outcome = "right" if case.right[case.weighing.things.index(match.thing)] else "wrong"
                count[case.source, outcome] += 1
    return count


if __name__ == "__main__":
    load_model()
    labelled = [case for name in sys.argv[1:] for case in read_cases(Path(name)) if case.weighing.things]
    for key, number in sorted(cross_validate(labelled).items()):
        print(*key, number)
    lines = [f"{name} = {weight}\n" for name, weight in fit(labelled).items()]
    credit = "# Written by fitting.py, from model-labelled targets and UIBert's RefExp (Bai et al., 2021, CC BY 4.0).\n"
    WEIGHTS.write_text(credit + "".join(lines), "utf-8")
