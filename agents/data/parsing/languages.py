"""Which languages a text is written in, and what the libraries know of them. They are imported when first needed."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

import regex

if TYPE_CHECKING:
    from babel import Locale

COMMON = 16  # how many of the web's commonest languages a text is held against
SCRIPTS = ("Hira", "Kana", "Hang", "Hani", "Cyrl", "Arab", "Deva", "Beng", "Thai", "Grek", "Hebr")


@cache
def cldr(tag: str) -> "Locale | None":
    """The nearest locale that CLDR has to a tag such as "de-DE-u-mu-celsius"."""
    from babel import Locale, UnknownLocaleError

    parts = regex.findall("[A-Za-z0-9]+", tag)[:3]
    for length in range(len(parts), 0, -1):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(parts[:length])) if parts[0] != "und" else None
    return None


@cache
def date_words(language: str) -> dict[str, Any]:
    """dateparser's words for a language, which add everyday forms to CLDR's."""
    try:
        return import_module(f"dateparser.data.date_translation_data.{language}").info
    except ImportError:
        return {}


def languages_of(texts: Iterable[str], phone: str) -> tuple[str, ...]:
    """The locales to read these texts in. Where a word has two meanings, the earlier locale decides."""
    texts = set(texts)
    own = [str(locale)] if (locale := cldr(phone)) else []
    letters = "".join(set("".join(texts)))
    tags = [*own, "en"]
    for script in SCRIPTS:
        if regex.search(rf"\p{{Script={script}}}", letters):
            tags += ["zh", "zh_Hant"] if script == "Hani" else [_language_of(script)]
    # A name can be a day in some language, so a phone's own gives way only to words beside a figure.
    telling = (text for text in texts if not own or regex.search(r"\d", text))
    words = set(regex.findall(r"\p{L}{3,}", " ".join(telling).lower()))
    words = words.difference(*(_calendar_words(tag.partition("_")[0]) for tag in tags))
    if words:
        from dateparser.data import language_order

        hits = Counter({language: len(words & _calendar_words(language)) for language in language_order[:COMMON]})
        language, count = hits.most_common(1)[0]
        if count:
            tags.insert(0 if count > 1 and not own else len(tags), language)
    return tuple(dict.fromkeys(tags))


def _language_of(script: str) -> str:
    from babel.core import get_global

    return get_global("likely_subtags")[f"und_{script}"].partition("_")[0]


@cache
def _calendar_words(language: str) -> frozenset[str]:
    data = date_words(language)
    groups = [words for words in data.values() if isinstance(words, list)]
    groups += data.get("relative-type", {}).values()
    return frozenset(word.lower() for words in groups for word in words if isinstance(word, str))
