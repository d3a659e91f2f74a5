"""Compiles an expectation in plain English or Chinese into claims, one for each clause."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from ...plans import MAX_TEXT, Check
from .lexicon import GRAMMAR, whole_words
from .sentence import Sentence
from .target_words import ANY_KIND, KINDS

WORDS, FACTS = GRAMMAR["expectation"], GRAMMAR["facts"]
CLASS = GRAMMAR["fact_words"]["CLASS"]
LIKE_CHECKS = {"listed": "shown", "unlisted": "gone"}
LONGEST_SENTENCE = 2000
NAME = r"(?<![A-Za-z\d'’])[A-Z][A-Za-zÀ-ž\d&+-]*(?:(?: (?:of|to|for|&))? [A-Z\d][A-Za-zÀ-ž\d&+-]*)*(?![A-Za-z'’])"
VALUE = r"(?<![A-Za-z\d.])[€$£¥+]?\d(?:[\d.,:/-]*\d)?(?:[KMG]B|[KM%]\+?|[a-z]\d*\b)?|\S+@\S+\w|https?://\S+"


@dataclass(frozen=True)
class Claim:
    """What one clause asserts, as far as it can be checked."""

    checks: tuple[Check, ...] = ()  # if one of them fails, it is false
    clues: tuple[Check, ...] = ()  # needed for a pass, but their wording is a guess
    fact: str = ""  # a key of [facts] in grammar.toml
    subject: str = ""
    value: str = ""
    rest: str = ""  # words that are not yet accounted for; they may be labels
    is_exact: bool = True  # it states something that must be seen, rather than describing a kind of screen


def check_for(kind: str, label: str) -> Check:
    return Check.model_validate({"is": kind, "any": [label[:MAX_TEXT]]})


@lru_cache(maxsize=64)
def compile_claims(words: str) -> tuple[Claim, ...]:
    if len(words) > LONGEST_SENTENCE:
        return (Claim(),)
    sentence = Sentence.of(words)
    clauses = whole_words(WORDS["clauses"]).sub("\n", sentence.text).splitlines()
    return tuple(_compile(sentence.part(text)) for text in clauses if text.strip()) or (Claim(),)


def _compile(clause: Sentence) -> Claim:
    clause.drop(WORDS["filler"])
    for fact, expressions in FACTS.items():
        for expression in expressions:
            if match := re.fullmatch(_expanded(expression), clause.text):
                parts = {name: clause.part(text or "") for name, text in match.groupdict().items()}
                if not any(part.find(WORDS["denial"]) for part in parts.values()):
                    return _fact(fact, parts.get("subject", clause.part("")), parts.get("value", clause.part("")))
    if state := clause.take_key({kind: WORDS[kind] for kind in ("off", "on", "selected", "gone")}):
        return _state(state, clause)
    if clause.find(WORDS["denial"]):
        return Claim()
    return _typed(clause) or _description(clause)


@cache
def _expanded(expression: str) -> str:
    for name, words in GRAMMAR["fact_words"].items():
        expression = expression.replace(name, f"(?:{words})")
    return expression


def _fact(fact: str, subject: Sentence, value: Sentence) -> Claim:
    """A page with a proper name must bear it. "The login page" may only be a description."""
    if fact in LIKE_CHECKS:
        subject.take(f"^(?:{CLASS})(?=[^ ])")
    name = subject.spelled_out if fact in ("empty", *LIKE_CHECKS) else _subject(subject)
    is_proper = subject.quotes or re.fullmatch(rf"{NAME}( [a-z]+)?", name)
    is_loose = fact in ("page", "form", "overlay") and not is_proper
    checks = (check_for(LIKE_CHECKS[fact], name),) if fact in LIKE_CHECKS else ()
    return Claim(checks, fact=fact, subject=name, value=value.spelled_out, is_exact=not is_loose)


def _subject(clause: Sentence) -> str:
    """The label in "the Wi-Fi switch" or "the note Milk"."""
    if clause.quotes:
        return clause.quotes[0]
    clause.take("^(?:the|an?|its)")
    clause.take(f"^(?:{CLASS})(?= [A-Z\\d]|[^ ])")
    clause.take(f"(?:{ANY_KIND}|filter|setting)$")
    return clause.text


def _state(state: str, clause: Sentence) -> Claim:
    """Only a name can be seen to be gone: the word "banner" is missing from most screens that have one."""
    is_bare = not clause.find("^(?:the|an?|its|all)")
    subject = _subject(clause)
    if not subject or clause.find(WORDS["denial"]):
        return Claim()
    if state != "gone":
        return Claim(clues=(check_for(state, subject),))
    names = clause.quotes or ([subject] if is_bare else re.findall(f"{NAME}|{VALUE}", subject))
    return Claim(tuple(check_for(state, name) for name in names or [subject]), rest="" if names else subject)


def _description(clause: Sentence) -> Claim:
    values = re.findall(VALUE, clause.unquoted)
    names = re.findall(NAME, re.sub(VALUE, ",", clause.unquoted))
    firm = (*clause.quotes, *(value for value in values if len(value) > 2))
    guessed = (*(value for value in values if len(value) <= 2), *(name for name in names if name != "I"))
    return Claim(
        tuple(check_for("shown", label) for label in firm),
        tuple(check_for("shown", label) for label in guessed),
        rest=re.sub(NAME, ",", re.sub(VALUE, ",", clause.unquoted)),
    )


def _typed(clause: Sentence) -> Claim | None:
    """The value in "the search box contains X" or "X is typed in the search box"."""
    if (
        match := clause.find(f"(?:{KINDS['field']}|box)(?: (?:in|of|on) the .+?)? ?(?:{WORDS['holds']})(?P<value>.+)")
    ) or (match := clause.find(f"^(?P<value>.+) (?:{WORDS['typed']})")):
        value = clause.part(match["value"])
    else:
        return None
    if value.find("^(?:the|an?|some|my|its|your|what)") and not value.quotes:
        return Claim()
    return Claim(checks=(check_for("field", value.quotes[0] if value.quotes else value.text),))
