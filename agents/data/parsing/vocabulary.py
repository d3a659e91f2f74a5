"""The words for days, months, units and money in some languages: from CLDR, dateparser and price-parser."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Generic, TypeVar

import regex

from .languages import cldr, date_words

if TYPE_CHECKING:
    from babel import Locale

T = TypeVar("T")

LETTER = r"[^\W\d\u0e00-\u0e7f\u2e80-\ud7ff]"  # of a script that puts spaces between its words
EDGE = rf"(?!(?<={LETTER}){LETTER})"
EAST_ASIAN = r"[\p{Han}\p{Hangul}]"
WIDTHS = ("wide", "abbreviated")
MINUTES = {"second": 1 / 60, "minute": 1, "hour": 60, "day": 1440}
UNITS = (*MINUTES, "week", "month", "year")
PLAIN = str.maketrans("−‒–’٫٬", "---'.,")


def normalized(text: str) -> str:
    """With plain spaces, signs and digits, and without the marks of writing direction."""
    if text.isascii():
        return text
    text = regex.sub(r"\p{Cf}", "", unicodedata.normalize("NFKC", text)).translate(PLAIN)
    return regex.sub(r"[^\D0-9]", lambda digit: str(unicodedata.digit(digit[0], 0)), text)


class Words(Generic[T]):
    """Words with their meanings. Case, spaces and dots do not count, and the first meaning given stays."""

    def __init__(self) -> None:
        self._meanings: dict[str, T] = {}
        self._spellings: set[str] = set()

    def add(self, words: Iterable[str], meaning: T) -> None:
        for word in map(normalized, words):
            if regex.search(r"\p{L}", word):
                self._meanings.setdefault(self._key(word), meaning)
                self._spellings.add(word.lower().strip(" .()"))

    def get(self, word: str | None) -> T | None:
        return self._meanings.get(self._key(word)) if word else None

    @property
    def pattern(self) -> str:
        longest_first = sorted(self._spellings, key=lambda word: (-len(word), word))
        return rf"(?:{EDGE}(?i:{'|'.join(map(self._spelled, longest_first)) or '(?!)'}){EDGE}\.?)"

    @staticmethod
    def _key(word: str) -> str:
        return regex.sub(r"[\s.()]|(?<!\d)0", "", word.casefold().replace("ı", "i").replace("\u0307", ""))

    @staticmethod
    def _spelled(word: str) -> str:
        parts = regex.findall(r"\d+|[^\d\s.]+", word)
        return r"\.? ?".join(rf"(?<!\d)0?{part}(?!\d)" if part.isdigit() else regex.escape(part) for part in parts)


class Vocabulary:
    def __init__(self, tags: tuple[str, ...]) -> None:
        self.months = Words[int]()
        self.weekdays = Words[int]()  # from 0, for Monday
        self.relative = Words[tuple[str, int]]()  # "yesterday" is ("day", -1)
        self.before = Words[int]()  # what stands before "3 days" to make it a date, and its direction
        self.after = Words[int]()
        self.units = Words[str]()
        self.durations = Words[str]()  # CLDR's units up to a day, so "m" is a minute though it is a month in German
        self.periods = Words[tuple[int, int]]()  # "PM" is (12, 24)
        self.marks = {field: Words[bool]() for field in "ydH"}  # what follows a year, a day or an hour: 年, 日, Uhr
        self.scales = Words[int]()
        self.fillers = Words[bool]()  # "at", "of", "th"
        self.currencies = set(_currencies())
        for locale in filter(None, map(cldr, tags)):
            self._add_cldr(locale)
            self._add_dateparser(locale.language)

    def _add_cldr(self, locale: "Locale") -> None:
        for context in ("format", "stand-alone"):
            for width in WIDTHS:
                for words, names in ((self.months, locale.months), (self.weekdays, locale.days)):
                    for number, name in names[context][width].items():
                        words.add([name], number)
        hours = {"am": (0, 12), "pm": (12, 24)}
        for period, (rule, *_) in locale.day_period_rules.get(None, {}).items():
            if "from" in rule:
                hours[period] = rule["from"] // 3600, rule["before"] // 3600
        for period, span in hours.items():
            names = [locale.day_periods["format"][width].get(period, "") for width in WIDTHS]
            self.periods.add([*names, *([".".join(period)] if period in ("am", "pm") else [])], span)
        for unit in UNITS:
            for forms in locale._data["unit_patterns"].get(f"duration-{unit}", {}).values():
                names = [form.replace("{0}", "") for count, form in forms.items() if count != "per" and "{0}" in form]
                self.units.add(names, unit)
                self.durations.add(names if unit in MINUTES else [], unit)
        # CLDR has the spoken word for "o'clock" only under Cantonese.
        for source in filter(None, [locale, *(map(cldr, ("yue", "yue_Hans")) if locale.language == "zh" else ())]):
            for field, marks in self.marks.items():
                mark = regex.sub(rf"^{field}+|'", "", str(source.datetime_skeletons.get(field, "")))
                marks.add([] if mark.strip() == "h" else [mark], True)  # which also stands in durations
        for size, form in locale.compact_decimal_formats["short"]["other"].items():
            if found := regex.fullmatch("(0+)(.+)", form.pattern):
                self.scales.add([found[2].replace("'", "")], int(size) // 10 ** (len(found[1]) - 1))
        self.currencies |= set(map(normalized, locale.currency_symbols.values())) & _own_currency(locale)

    def _add_dateparser(self, language: str) -> None:
        data, english = date_words(language), cldr("en")
        assert english
        for words, names in ((self.months, english.months), (self.weekdays, english.days)):
            for number, name in names["format"]["wide"].items():
                words.add([word for word in data.get(name.lower(), []) if len(word) > 2], number)
        for unit in UNITS:
            self.units.add(data.get(unit, []), unit)
        for meaning, words in data.get("relative-type", {}).items():
            if found := regex.fullmatch(r"(in )?(\d+) (\w+)( ago)?", meaning):
                self.relative.add(words, (found[3], int(found[2]) * (1 if found[1] else -1)))
        for meaning, forms in data.get("relative-type-regex", {}).items():
            for form in forms:
                if found := regex.fullmatch(r"([\p{L}\p{M} ']*)\(.*\) ?([\p{L}\p{M} ']+)", form):
                    direction = 1 if meaning.startswith("in") else -1
                    ends = [found[2][cut:] for cut in range(len(found[2]), 0, -1) if self.units.get(found[2][:cut])]
                    if ends and ends[0]:
                        self.after.add(ends[:1], direction)
                    elif ends:
                        self.before.add([found[1]], direction)
        self.fillers.add([word for word in data.get("skip", []) if len(word) > 1 or not word.isascii()], True)


def own_currency(tag: str) -> set[str]:
    return _own_currency(locale) if (locale := cldr(tag)) else set()


def _own_currency(locale: "Locale") -> set[str]:
    from babel.numbers import get_currency_symbol, get_territory_currencies

    return {normalized(get_currency_symbol(code, locale)) for code in get_territory_currencies(locale.territory or "")}


@cache
def _currencies() -> frozenset[str]:
    """Signs and codes that mean money in any language. Local ones in Latin letters, such as "KM", are not such."""
    from babel.core import get_global
    from babel.numbers import get_currency_symbol
    from price_parser._currencies import CURRENCY_NATIONAL_SYMBOLS
    from price_parser.parser import SAFE_CURRENCY_SYMBOLS

    codes = [code for uses in get_global("territory_currencies").values() for code, _, end, _ in uses if not end]
    local = [sign for sign in CURRENCY_NATIONAL_SYMBOLS if not sign.isascii()]
    signs = [*SAFE_CURRENCY_SYMBOLS, *local, *codes, get_currency_symbol("CNY", "ja")]  # the last is 元
    return frozenset(normalized(sign).strip() for sign in signs)
