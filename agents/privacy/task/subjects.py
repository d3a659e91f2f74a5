"""What an English request is about. No list of phrases is complete, so whatever is not an app's word is withheld."""

import re
from collections.abc import Iterator

from ..vault.placeholders import Span, blanked
from ..vocabulary import GRAMMAR, NAMES, is_familiar, is_imperative, is_intimate, is_topic, lemmas, words_of
from .phrases import DOCUMENT, MESSAGE, pattern

_WORD = re.compile(r"(?<![\w'’])[A-Za-z]+(?:['’-][A-Za-z]+)*(?!\w)")
_SENTENCE = re.compile(r"[^.!?\n]+")
_QUESTION = pattern(
    r"\W*(?:(?:what|when|where|which|who|how)(?:['’]s|(?: \w+){0,2} (?:is|are|was|do|does|did|have|can))"
    r"|is there|are there|do i|did|have i)\b"
)
_ORDER_ABOUT_IT = pattern(r"(?:,| and| so) (?:please )?(\w+) (?:it|that|this)\b")
_OF_ONESELF = pattern(r"\b(?:i|my|me|we|our)\b")
_BEFORE_A_VERB = pattern(
    r"(?:\A\W*|[.,;:!?] |\b(?:and|then|to|please|pls|i|we|you|it|can|will|not|also|just|that|which|who)(?:'\w+)? )\Z"
)
_BEFORE_A_CONTROL = pattern(
    r"\b(?:(?:turn|switch)(?: o(?:n|ff|p)| up| down)?|enable|disable|(?:de)?activate|toggle|tap|press|click|hit|select"
    r"|choose|open|launch|(?:un)?install|go to|use|using|set|change|adjust|increase|decrease|raise|lower|start|stop"
    r"|take|scroll|swipe)(?: on)?(?: the| an?)? [\"“']?\Z"
)
_CONTROL = pattern(r"(?:button|tab|option|switch|toggle|settings?|menu|icon|field|box|page|screen|section|app|mode)s?")
_KIND = pattern(
    _CONTROL.pattern,
    rf"(?:{DOCUMENT}|{MESSAGE}|mail|photo|picture|video|account|result|contact|alarm|timer|number|address)s?",
    r"today|tomorrow|tonight|yesterday|\w+day",
)


def subjects(text: str, taken: list[Span], hint: bool) -> Iterator[Span]:
    """As in "Add insulin to my list". Every sentence of an operator's hint counts as a request."""
    rest = blanked(text, taken)
    for sentence in _SENTENCE.finditer(rest):
        request = hint or _is_request(text[slice(*sentence.span())], first=not sentence.start())
        for phrase in _noun_phrases(rest, *sentence.span()) if request or _OF_ONESELF.search(sentence[0]) else []:
            words = [_lower(word) for word in phrase]
            start = phrase[0].start()
            control = _CONTROL.fullmatch(words[-1]) or _BEFORE_A_CONTROL.search(text, max(0, start - 30), start)
            if any(map(is_intimate, words)) or (request and not control and any(map(_is_telling, words))):
                while len(phrase) > 1 and _KIND.fullmatch(phrase[-1][0]):
                    phrase.pop()
                yield Span(start, phrase[-1].end(), "TEXT")


def _is_request(sentence: str, first: bool) -> bool:
    words = words_of(sentence)
    if not words or (len(words) > 20 and not _OF_ONESELF.search(sentence) and "then" not in words):  # prose
        return False
    opens = words[0] in lemmas(words[0]).get("VERB", ()) and words[0] not in GRAMMAR | NAMES
    orders = any(is_imperative(found[1]) for found in _ORDER_ABOUT_IT.finditer(sentence))
    return is_imperative(sentence) or orders or (first and (opens or bool(_QUESTION.match(sentence))))


def _noun_phrases(text: str, start: int, end: int) -> Iterator[list[re.Match[str]]]:
    """Runs of words with no grammar or leading verb between them."""
    phrase: list[re.Match[str]] = []
    for word in _WORD.finditer(text, start, end):
        lower = _lower(word)
        acts = "VERB" in lemmas(lower) and _BEFORE_A_VERB.search(text, max(0, word.start() - 12), word.start())
        skipped = lower in GRAMMAR or ((acts or not word.start()) and not is_intimate(lower))
        if phrase and (skipped or text[phrase[-1].end() : word.start()] != " "):
            yield phrase
            phrase = []
        phrase += [] if skipped else [word]
    yield from [phrase] if phrase else []


def _lower(word: re.Match[str]) -> str:
    return word[0].lower().replace("’", "'")


def _is_telling(word: str) -> bool:
    return not (is_familiar(word) or is_topic(word)) and "NOUN" in lemmas(word)
