"""What sort of word something is: an app's own wording, ordinary English, or neither."""

import re
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

HAN = "\u3400-\u9fff"
WORD = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+(?:['’][a-zA-Z]{{1,2}}\b)?")
_OPENING = re.compile(
    r"(?:^\W*|[.!?] )(?:(?:in|on|using|with|from|when|if|at) [^,.]{1,40}, "
    r"|(?:please|pls|hey|now|then|first|just"
    r"|(?:can|could|would|will) you|i(?: want|'d like| need)(?: you)? to),? )*(\w+)",
    re.IGNORECASE,
)
_ORDERS = frozenset({
    "text", "message", "uninstall", "unmute", "let", "jot", "ping", "tweet", "tick", "hit", "wish", "inform", "warn",
    "thank", "congratulate", "apologise", "apologize", "append", "dictate", "journal", "caption", "unfriend", "email",
    "respond",
})  # fmt: skip


def _listed(name: str) -> frozenset[str]:
    text = (Path(__file__).parent / "words" / f"{name}.txt").read_text(encoding="utf-8")
    return frozenset(re.sub("#.*", "", text).split())


GRAMMAR = _listed("grammar")
APPS = _listed("apps")
NAMES = _listed("names")
RELATIVES = _listed("relatives")
TOPICS = _listed("topics")
FEATURES = _listed("features")
INTIMATE = _listed("intimate")
INTERFACE = _listed("interface") | GRAMMAR | APPS
CHINESE_INTERFACE = _listed("interface-zh")
CHINESE_FEATURES = _listed("features-zh") | CHINESE_INTERFACE


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("’", "'"))


def id_words(resource_id: str) -> list[str]:
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", resource_id))


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """A lower-case word's dictionary forms by part of speech. Names are not in the dictionary."""
    from lemminflect import getAllLemmas

    return getAllLemmas(word)


def is_interface_word(word: str) -> bool:
    if re.match(f"[{HAN}]", word):
        return bool(_made_of(CHINESE_INTERFACE).fullmatch(word[:40]))
    stem = word.removesuffix("'s")
    if len(stem) == 1 or not INTERFACE.isdisjoint((word, stem)):
        return True
    return not is_topic(stem) and not INTERFACE.isdisjoint(_forms(stem))


def is_topic(word: str) -> bool:
    return word in TOPICS or not TOPICS.isdisjoint([word.removesuffix("s"), re.sub("ies$", "y", word)])


def is_feature(word: str) -> bool:
    if re.match(f"[{HAN}]", word):
        return bool(_made_of(CHINESE_FEATURES).fullmatch(word[:40]))
    return not is_intimate(word) and not FEATURES.isdisjoint([word, *_forms(word)])


def is_intimate(word: str) -> bool:
    return not INTIMATE.isdisjoint([word, *_forms(word.removesuffix("'s"))]) and word not in INTERFACE


def is_everyday(text: str) -> bool:
    """Whether a text is made only of the words that apps and plans use."""
    return all(map(is_interface_word, words_of(text)))


def is_familiar(text: str) -> bool:
    """The same, or of the words for their features."""
    return all(is_interface_word(word) or is_feature(word) for word in words_of(text))


def is_english(word: str) -> bool:
    return is_interface_word(word) or is_topic(word) or bool(lemmas(word.partition("'")[0]))


def is_imperative(text: str) -> bool:
    """Whether a text, or a sentence in it, begins as an order to a phone does."""
    firsts = (found[1].lower() for found in _OPENING.finditer(text))
    return any(first in _ORDERS or (first in INTERFACE and first in lemmas(first).get("VERB", ())) for first in firsts)


def _forms(word: str) -> list[str]:
    return [word.removesuffix("s") if len(word) > 3 else word, *chain(*lemmas(word).values())]


@cache
def _made_of(words: frozenset[str]) -> re.Pattern[str]:
    return re.compile(f"(?>{'|'.join(sorted(words, key=len, reverse=True))})+")
