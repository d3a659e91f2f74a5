"""The word tables and fitted weights, which live in data files beside this one."""

import re
import tomllib
from functools import cache, lru_cache
from math import exp
from pathlib import Path

Weights = dict[str, float]

GRAMMAR = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))
WEIGHTS = Path(__file__).with_name("weights.toml")
STOP_WORDS = frozenset(GRAMMAR["stop"].split())
WIDGET_WORDS = frozenset(GRAMMAR["widget"].split())
NEGATIONS = tuple(GRAMMAR["negation"].split())
CHINESE = re.compile(r"[\u3400-\u9fff]")


def synonym_lines() -> list[list[str]]:
    lines = Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines()
    return [line.split(", ") for line in lines if line and not line.startswith("#")]


@cache
def weights(ask: str) -> Weights:
    return tomllib.loads(WEIGHTS.read_text("utf-8"))[ask]


def odds(clues: dict[str, float], fitted: Weights) -> float:
    return exp(sum(fitted.get(name, 0) * strength for name, strength in clues.items()))


@lru_cache(maxsize=1024)
def whole_words(expression: str) -> re.Pattern[str]:
    """The expression, never matching a part of an English word. Chinese has no word breaks to respect."""
    edge = r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"
    return re.compile(f"{edge}(?:{expression}){edge}")
