"""Asking an observer model about a screen: a verdict from one pass, and sentences as separate calls."""

import math
import re
from typing import Protocol

from ....device.screen.frame import Frame, View
from ...cloud.gate import Gate
from ...findings import Judgement, Verdict
from . import sample
from .backend import Backend, ImageBudget, Prompt

BUDGET = ImageBudget(28, 64, 384)  # 364 x 812 for a phone, where body text is still about 12 pixels high
PASS_FROM, FAIL_UP_TO = 0.8, 0.2
MAX_TOKENS = 150  # the paper's limit for a description

# The statement comes last, so that all that comes before it is computed once a frame.
QUESTION = "This is a phone's screen. Is this statement true of it? Answer Yes or No.\nStatement: {}"
WHY = 'This is a phone\'s screen. In one sentence, say what on it shows whether this is true or false: "{}"'
DESCRIBE = "This is a phone's screen. In under 80 words, say which app and page it shows and what can be done on it."


class VisionJudge(Protocol):
    """Work that no step waits for is `background`, and gives way to the rest."""

    @property
    def name(self) -> str: ...

    @property
    def ready(self) -> bool: ...

    @property
    def reliable(self) -> bool:
        """It is ready, and has not failed its self-test."""
        ...

    @property
    def fast(self) -> bool:
        """It runs on a GPU or a server."""
        ...

    def judge(self, statement: str, view: View, background: bool = False) -> Judgement: ...

    def explain(self, statement: str, view: View) -> str: ...

    def describe(self, view: View, background: bool = False) -> str: ...


def yes_probability(first_words: dict[str, float]) -> float | None:
    """Of yes against no. None when the model would rather say something else."""
    mass = {"yes": 0.0, "no": 0.0}
    for text, probability in first_words.items():
        if answer := re.match(r"\W*(yes|no)\b", text.lower()):
            mass[answer[1]] += probability
    total = sum(mass.values())
    return mass["yes"] / total if total >= 0.5 else None


def verdict_for(probability: float | None) -> Verdict:
    if probability is None or FAIL_UP_TO < probability < PASS_FROM:
        return "unsure"
    return "pass" if probability >= PASS_FROM else "fail"


class Judge:
    """A loaded observer. Its methods raise ModelError."""

    def __init__(self, name: str, backend: Backend) -> None:
        self.name, self.backend = name, backend
        self.flaw = self._self_test()

    def judge(self, statement: str, frame: Frame, background: bool = False, gate: Gate | None = None) -> Judgement:
        words = self._ask(statement, frame, background, gate)
        probability = yes_probability(words)
        verdict = verdict_for(probability)
        if probability is None:
            evidence = "The model answered neither yes nor no."
        elif len(words) == 1:
            evidence, probability = f"The model answered {'yes' if probability else 'no'}.", None
        else:
            evidence = f"The model puts yes at {probability:.0%}."
        if self.flaw:
            verdict, evidence = "unsure", f"{evidence} {self.flaw}"
        return Judgement(by="model", model=self.name, verdict=verdict, probability=probability, evidence=evidence)

    def write(self, request: str, frame: Frame, background: bool, gate: Gate) -> str:
        return self.backend.generate(Prompt(frame, BUDGET, request, background=background, gate=gate), MAX_TOKENS)

    def _ask(self, statement: str, frame: Frame, background: bool, gate: Gate | None) -> dict[str, float]:
        prompt = Prompt(frame, BUDGET, QUESTION.format(statement), background=background, gate=gate)
        return self.backend.first_words(prompt)

    def _self_test(self) -> str | None:
        """Why its verdicts cannot be trusted. It must pass nothing false, and get half of each kind right."""
        answers = [self._ask(each, sample.sample_frame(), True, None) for each in (*sample.TRUE, *sample.FALSE)]
        odds = [*map(yes_probability, answers)]
        true, false = ([*map(verdict_for, part)] for part in (odds[: len(sample.TRUE)], odds[len(sample.TRUE) :]))
        if "pass" not in false and true.count("pass") >= len(true) / 2 and false.count("fail") >= len(false) / 2:
            return None
        right = true.count("pass") + false.count("fail")
        return (
            f"On a sample screen it judged {right} of {len(odds)} statements rightly and passed "
            f"{false.count('pass')} false ones, so its verdicts count as unsure. {_remedy(answers, odds)}"
        )


def _remedy(answers: list[dict[str, float]], odds: list[float | None]) -> str:
    if any(math.isnan(chance) for words in answers for chance in words.values()):
        return "Its numbers overflow on this hardware. Run it on a model server, or choose another observer."
    if odds.count(None) > len(odds) / 2:
        words = answers[odds.index(None)]
        start = max(words, key=words.__getitem__)[:30]
        return (
            f"It begins with {start!r}, not Yes or No, as a base model or one that thinks first does. "
            "Choose its instruct variant."
        )
    if len({verdict_for(each) for each in odds}) == 1 and verdict_for(odds[0]) != "unsure":
        return (
            "It gives one answer to everything. On a server, check that it gets images (llama.cpp needs --mmproj); "
            "otherwise choose a larger observer."
        )
    return "Choose a larger observer, such as Qwen/Qwen3-VL-4B-Instruct, or one that is less quantised."
