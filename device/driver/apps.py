"""Which installed package a person means by an app's name."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

import regex

from .app_names import BRANDS, KINDS

FILLER = re.compile(r"^(the|my) (?!files)| (app|application)$|(应用|软件|(?<=[^\x00-\x7f])app)$")
PACKAGE_FILLER = {"android", "app", "apps", "mobile", "pro", "free", "lite", "client"}
# Parts of the system, which a plain list of packages includes although they have nothing to open.
NOT_AN_APP = re.compile(r"provider|overlay|\.server\.|\.internal\.|auto_generated|^com\.android\.phone$")


def plain_name(name: str) -> str:
    """Equal for "the Notes app" and "notes"."""
    return FILLER.sub("", " ".join(regex.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold())))


def _by_name(table: dict[str, str]) -> dict[str, list[str]]:
    return {name: packages.split() for names, packages in table.items() for name in names.split(", ")}


_KINDS, _BRANDS = _by_name(KINDS), _by_name(BRANDS)
TABLE_NAMES = (*_KINDS, *_BRANDS)


def packages_named(name: str, installed: Collection[str]) -> list[str]:
    """The packages that fit the name equally well. Only a single one is an answer."""
    if name.strip() in installed:
        return [name.strip()]
    spoken, name = name.casefold().split(), plain_name(name)
    if name in _BRANDS:
        return [package for package in _BRANDS[name] if package in installed][:1]
    apps = [package for package in installed if name and not NOT_AN_APP.search(package)]
    *maker, last = [word for word in name.split() if word not in PACKAGE_FILLER] or [name]
    # Each reading is the words that a package must end in, and other words that it must contain.
    readings = [
        ([name.replace(" ", ""), "".join(spoken)], []),
        (_KINDS.get(name, []), []),
        ([last, *_KINDS.get(last, [])], maker),
    ]
    for endings, others in readings:
        if fitting := [package for package in apps if _fits(package, endings, others)]:
            return fitting
    return []


@lru_cache(4096)
def package_words(package: str) -> tuple[str, ...]:
    return tuple(word for word in package.lower().replace("_", "").split(".")[1:] if word not in PACKAGE_FILLER)


def _fits(package: str, endings: list[str], others: list[str]) -> bool:
    """The last word decides, so "Amazon" is not com.amazon.kindle."""
    words = package_words(package)
    if not words or _stem(words[-1]) not in map(_stem, endings):
        return False
    return all(any(word.startswith(other) for word in words[:-1]) for other in others)


@lru_cache(4096)
def _stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})s?\d*$", "", word)  # "note" is "notes", and "camera" is "camera2"
