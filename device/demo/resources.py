"""String resources. Code asks for a text by its English wording, and `strings/PACKAGE.toml` has its translations."""

import itertools
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).parent / "strings"
SLOT = re.compile(r"%(?:(\d+)\$)?[sd]")


class Locale(NamedTuple):
    tag: str
    qualifier: str  # of its resources; English is the default and has none
    name: str


# In the order of the tables' columns.
LANGUAGES = {
    "en": Locale("en-US", "", "English (United States)"),
    "de": Locale("de-DE", "de", "Deutsch (Deutschland)"),
    "zh": Locale("zh-CN", "zh-CN", "简体中文（中国）"),
}
_language = ContextVar("language", default="en")
current_language = _language.get


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """Views that are built inside are worded in this language."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def table(package: str) -> dict[str, dict[str, str]]:
    """Each string of a package by its English wording, and then by language. The first is the package's label."""
    rows = tomllib.loads((TABLES / f"{package}.toml").read_text(encoding="utf-8"))
    return {english: dict(zip(LANGUAGES, [english, *others], strict=True)) for english, others in rows.items()}


class Strings(NamedTuple):
    """What a package can say: its own strings and the system's."""

    package: str

    def __call__(self, english: str, *values: object) -> str:
        """The text in the current language, with the values in its slots."""
        if not english:
            return ""
        wordings = table(self.package).get(english) or table("android")[english]
        order = itertools.count(1)
        return SLOT.sub(lambda slot: str(values[int(slot[1] or next(order)) - 1]), wordings[current_language()])

    def has(self, english: str) -> bool:
        return english in table(self.package) or english in table("android")


ANDROID = Strings("android")
