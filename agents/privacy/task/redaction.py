"""Combines every way of finding personal values in a task."""

from ..vault.placeholders import Span
from ..vocabulary import GRAMMAR, NAMES, WORD, is_everyday, words_of
from .addresses import addresses
from .chinese import chinese_values
from .dictation import dictated
from .passwords import passwords
from .patterns import shaped_values
from .people import named_things
from .recogniser import Recogniser
from .subjects import subjects

REASONS = {
    "PERSON": "a person's name", "PLACE": "a place", "ORG": "an organisation", "ADDRESS": "an address",
    "PHONE": "a phone number", "EMAIL": "an e-mail address", "CARD": "a card number", "ACCOUNT": "an account",
    "ID": "an identifier", "URL": "a web address", "FILE": "a file's name", "DATE": "a date", "AMOUNT": "an amount",
    "SECRET": "a password", "TEXT": "the owner's own words",
}  # fmt: skip


def personal_values(text: str, recogniser: Recogniser | None, hint: bool = False) -> list[Span]:
    """Spans that may overlap. Of two that cover the same text, the earlier names its kind."""
    shaped = list(shaped_values(text))
    telling = [span for span in shaped if span.label != "ID"]
    apart = [span for span in telling if span.label != "PHONE" or not _may_be_house_numbers(text, span)]
    found = [
        *passwords(text),
        *telling,
        *dictated(text),
        *chinese_values(text),
        *addresses(text, apart),
        *shaped,
        *named_things(text, recogniser),
    ]
    return [*found, *subjects(text, found, hint)]


def unfamiliar_words(text: str) -> list[Span]:
    """For an operator's plan, whose words may be copied from any screen: all that is not an app's wording."""
    spans: list[Span] = []
    for word in WORD.finditer(text):
        if is_everyday(word[0]) and not (word.start() and word[0].istitle() and word[0].lower() in NAMES):
            continue
        joins = spans and set(words_of(gap := text[spans[-1].end : word.start()])) <= GRAMMAR and len(gap) < 20
        spans.append(Span(spans.pop().start if joins else word.start(), word.end(), "TEXT"))
    return [*passwords(text), *shaped_values(text), *addresses(text, []), *spans]


def outermost(spans: list[Span]) -> list[Span]:
    """Join the spans that overlap, in the text's order, each under the label of its longest part."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not joined or span.start >= joined[-1].end:
            joined.append(span)
        elif span.end > joined[-1].end:
            longer = max(joined[-1], span, key=lambda one: one.end - one.start)
            joined[-1] = Span(joined[-1].start, span.end, longer.label)
    return joined


def _may_be_house_numbers(text: str, number: Span) -> bool:
    """As in "17151 2450 Crown St"."""
    figures = text[number.start : number.end]
    return len(figures) <= 11 and figures.count(" ") == 1 and figures.replace(" ", "").isdecimal()
