"""Compiles an expectation in plain English or Chinese into checks."""

import re
from dataclasses import dataclass, field

from ..plan import Check
from .lexicon import GRAMMAR, whole_words
from .sentence import Sentence
from .target_words import ANY_KIND, KINDS

WORDS = GRAMMAR["expectation"]
LONGEST_SENTENCE = 2000
NAME = r"(?<![\w'’])[A-Z][\w&+-]*(?:(?: (?:of|to|for|&))? [A-Z\d][\w&+-]*)*(?![\w'’])"
VALUE = r"(?<![\w.])[€$£¥+]?\d(?:[\d.,:/]*\d)?(?:[KM%]\+?)?|\S+@\S+\w|https?://\S+"


@dataclass
class Claim:
    """What a sentence asserts, as far as it can be checked."""

    checks: list[Check] = field(default_factory=list)  # if one of them fails, the sentence is false
    clues: list[Check] = field(default_factory=list)  # needed for a pass, but their wording is a guess
    titles: list[str] = field(default_factory=list)  # each names the page that is open
    rest: list[str] = field(default_factory=list)  # other words, which may be labels: "the price is 5"
    complete: bool = True  # if all of these hold, the sentence is true


def _check(kind: str, *labels: str) -> Check:
    return Check.model_validate({"is": kind, "any": list(labels)})


def compile_claim(words: str) -> Claim:
    if len(words) > LONGEST_SENTENCE:
        return Claim(complete=False)
    sentence, claim = Sentence.of(words), Claim()
    for text in whole_words(WORDS["clauses"]).sub("\n", sentence.text).splitlines():
        if text.strip():
            _compile_clause(sentence.part(text), claim)
    claim.complete &= bool(claim.checks or claim.clues or claim.titles)
    return claim


def _subject(clause: Sentence) -> str:
    """The label in "the Wi-Fi switch"."""
    if clause.quotes:
        return clause.quotes[0]
    clause.take("^(?:the|an?|its)")
    clause.take(f"(?:{ANY_KIND}|filter|setting)$")
    return clause.text


def _compile_state(state: str, clause: Sentence, claim: Claim) -> None:
    """Only a name can be seen to be gone: the word "keyboard" is missing from most screens that have one."""
    subject = _subject(clause)
    if not subject or clause.find(WORDS["denial"]) or (state == "gone" and clause.find(WORDS["overlay"])):
        claim.complete = False
    elif state == "gone":
        names = clause.quotes or re.findall(NAME, subject)
        claim.checks += [_check(state, name) for name in names or [subject]]
        claim.complete &= bool(names)
    else:
        claim.clues.append(_check(state, subject))


def _compile_clause(clause: Sentence, claim: Claim) -> None:
    state = clause.take_key({kind: WORDS[kind] for kind in ("off", "on", "selected", "gone")})
    if state:
        _compile_state(state, clause, claim)
    elif clause.find(WORDS["denial"]) or clause.find(WORDS["empty"]):
        claim.complete = False
    elif value := _typed_value(clause):
        claim.checks.append(_check("field", value))
    elif not clause.quotes and clause.take(WORDS["page"]):
        claim.titles.append(_subject(clause).removeprefix("进入"))
    else:
        claim.checks += [_check("shown", quote) for quote in clause.quotes]
        values = re.findall(VALUE, clause.unquoted)
        names = re.findall(NAME, re.sub(VALUE, ",", clause.unquoted))
        claim.checks += [_check("shown", value) for value in values if len(value) > 2]
        claim.clues += [_check("shown", words) for words in (*(v for v in values if len(v) <= 2), *names)]
        rest = clause.part(re.sub(NAME, " ", re.sub(VALUE, " ", clause.unquoted)))
        rest.drop(WORDS["glue"])
        claim.rest += [rest.text] if re.search(r"\w", rest.text) else []


def _typed_value(clause: Sentence) -> str | None:
    """The value in "the search box contains X" or "X is typed in the search box"."""
    if (match := clause.find(f"(?:{KINDS['field']}|box) ?(?:{WORDS['holds']})(?P<value>.+)")) or (
        match := clause.find(f"^(?P<value>.+) (?:{WORDS['typed']})")
    ):
        value = clause.part(match["value"])
    else:
        return None
    return value.quotes[0] if value.quotes else value.text if re.fullmatch(f"{VALUE}|{NAME}", value.text) else None
