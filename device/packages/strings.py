"""Whether a label on the screen is an app's own wording."""

from collections.abc import Iterable
from typing import NamedTuple

from .folding import fold
from .formats import SLOT, TEXT, find_slots, literals
from .index import MAX_LENGTH, Index

SYSTEM = "android"
OLD_CODES = {"he": "iw", "id": "in", "yi": "ji", "fil": "tl"}  # packages mostly still use these


class Match(NamedTuple):
    name: str  # the resource's, such as "string/save"
    system: bool  # from the system's package rather than the app's
    slots: tuple[tuple[int, int], ...]  # where in the label a format string's arguments stand


class AppStrings:
    """The strings of one version of an app, and the system's. `locale` is the phone's, such as "de-AT"."""

    def __init__(self, package: str, version: str, index: Index, system: Index | None = None, locale: str = "") -> None:
        self.package = package
        self.version = version
        self._index = index
        self._sources = [(index, package == SYSTEM), *([(system, True)] if system and package != SYSTEM else [])]
        self._locale = locale

    def match(self, label: str) -> Match | None:
        """The string that the whole label is. A plain one wins over a format, and then the most literal text."""
        if len(label) > MAX_LENGTH:
            return None
        label = SLOT.sub("\ufffd", label).encode(errors="replace").decode()
        folded = fold(label)
        if not 0 < len(folded) <= MAX_LENGTH:
            return None
        for index, system in self._sources:
            if name := index.name_of(folded):
                return Match(name, system, ())
        found = [(*row, system) for index, system in self._sources for row in index.patterns_in(folded)]
        for pattern, name, system in sorted(found, key=_rank):
            if slots := find_slots(pattern, label):
                return Match(name, system, slots)
        return None

    def phrases(self, shown: Iterable[str] = ()) -> list[str]:
        """The app's short strings without arguments, in the language of the `shown` labels, else in the phone's."""
        by_name: dict[str, list[str]] = {}
        for locale in self._locales(shown) if self.package != SYSTEM else ():
            by_name |= self._index.phrases(locale)  # as on the phone, what is not translated stays in the default
        return list(dict.fromkeys(phrase for phrases in by_name.values() for phrase in phrases))

    def _locales(self, shown: Iterable[str]) -> list[str]:
        """From the default to the most particular."""
        found = [self._index.locales_of(fold(label[:MAX_LENGTH])) for label in set(shown)]
        language, *others = self._locale.replace("_", "-").split("-")
        languages = dict.fromkeys((language, OLD_CODES.get(language, language)))
        choices = [[name for each in languages for name in (each, *(f"{each}-{other}" for other in others))], [""]]
        choices += [[locale.partition("-")[0], locale] for locale in sorted(set().union(*found))]
        return ["", *max(choices, key=lambda choice: sum(not locales.isdisjoint(choice) for locales in found))]


def _rank(row: tuple[str, str, bool]) -> tuple[int, bool, int, str]:
    pattern, name, system = row
    return -sum(map(len, literals(pattern))), system, pattern.count(TEXT), name
