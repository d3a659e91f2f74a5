"""Where a text names an app."""

from collections.abc import Collection, Mapping
from functools import lru_cache

import regex
from rapidfuzz import fuzz

from ..packages import AppMention
from ..packages.folding import fold
from .apps import NOT_AN_APP, TABLE_NAMES, package_words, packages_named

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ"
WORD = regex.compile(rf"[{UNSPACED}][\p{{M}}ﾞﾟ]*|(?:(?![{UNSPACED}])[\p{{L}}\p{{N}}\p{{M}}])+")
WITHIN_A_NAME = regex.compile(r"\s*|\S|\s[-–&+]\s|[:!]\s")
MAX_WORDS = 16


def name_key(name: str) -> str:
    """Equal for "K-9 Mail" and "k9mail"."""
    return "".join(WORD.findall(fold(name)))


@lru_cache(8)
def usual_names(installed: tuple[str, ...]) -> dict[str, str]:
    """The names that the tables and the packages' own words settle, by key."""
    names = set(TABLE_NAMES)
    for package in installed:
        *makers, last = package_words(package) or [""]
        if len(last) > 2 and not NOT_AN_APP.search(package):
            names |= {last, *(f"{maker} {last}" for maker in makers)}
    fitting = {name: packages_named(name, installed) for name in names}
    return {name_key(name): packages[0] for name, packages in fitting.items() if len(packages) == 1}


def find_mentions(text: str, packages: Mapping[str, str]) -> list[AppMention]:
    """`packages` is by the key of a name. Where mentions overlap, the longest is kept."""
    words = [(*word.span(), name_key(word[0])) for word in WORD.finditer(text)]
    found = []
    for first, (start, _, _) in enumerate(words):
        key, previous = "", start
        for begin, end, word in words[first : first + MAX_WORDS]:
            if not WITHIN_A_NAME.fullmatch(text, previous, begin):
                break
            key, previous = key + word, end
            if key in packages:
                found.append(AppMention(start, end, packages[key]))
    kept, taken = [], set()
    for mention in sorted(found, key=lambda mention: mention.start - mention.end):
        if taken.isdisjoint(span := range(mention.start, mention.end)):
            kept.append(mention)
            taken.update(span)
    return sorted(kept)


def likeliest_first(text: str, packages: Collection[str]) -> list[str]:
    """By how much a package's words resemble something in the text."""
    key = name_key(text[:500])

    def likeness(package: str) -> float:
        return max((fuzz.partial_ratio(word, key) for word in package_words(package) if len(word) > 2), default=0)

    return sorted(packages, key=likeness, reverse=True)
