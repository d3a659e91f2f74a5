"""The word tables, which live in data files beside this one."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

GRAMMAR = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))
STOP_WORDS = frozenset(GRAMMAR["stop"].split())
WIDGET_WORDS = frozenset(GRAMMAR["widget"].split())
NEGATIONS = tuple(GRAMMAR["negation"].split())
CHINESE = re.compile(r"[\u3400-\u9fff]")


def synonym_lines() -> list[list[str]]:
    lines = Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines()
    return [line.split(", ") for line in lines if line and not line.startswith("#")]


@lru_cache(maxsize=1024)
def whole_words(expression: str) -> re.Pattern[str]:
    """The expression, never matching a part of an English word. Chinese has no word breaks to respect."""
    edge = r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"
    return re.compile(f"{edge}(?:{expression}){edge}")
