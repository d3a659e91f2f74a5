"""Values with a recognisable shape, whatever the language around them."""

import re
import unicodedata
from collections.abc import Iterator

from stdnum import iban, luhn

from ..vault.placeholders import Span
from ..vault.search import digits

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
DATE = (
    r"(?<![\d./-])(?:(?:19|20)\d\d[/.年-][01]?\d[/.月-][0-3]?\d[日号]?|[0-3]?\d[/.-][0-3]?\d[/.-](?:19|20)\d\d"
    rf"|\d\d?/\d\d?/\d\d|(?:{_DAY} (?:of )?{_MONTH}|\b{_MONTH}\.? {_DAY})(?:,? \d{{4}})?"
    r"|\d\d?月\d\d?[日号])(?![/.-]?\d)"
)
TIME = r"(?<![\d.])(?:\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m\b)?|\d\d?(?:\.\d\d)?\s?[ap]\.?m\b)"
FIGURE = re.compile(r"[-+−]?\d(?:[\d,.:/]*\d)?")
_WHEN = re.compile(f"(?P<DATE>{DATE})|(?P<TIME>{TIME})", re.IGNORECASE)
_DURATION = re.compile(r"(?:\d+ ?(?:[dhms]|hrs?|mins?|secs?|天|小时|分钟?|秒)[ ,]*)+", re.IGNORECASE)
_START, _END = r"(?<![A-Za-z0-9])", r"(?![A-Za-z0-9])"
_LETTERS = "A-Za-z0-9\u00c0-\u052f"
_SHAPES = {
    "EMAIL": rf"(?<![{_LETTERS}.+%_-])[{_LETTERS}][{_LETTERS}.+%_'-]*+@[{_LETTERS}-]+(?:\.[{_LETTERS}-]+)*",
    "URL": r"(?:https?://|www\.)[!#-;=?-~]*[A-Za-z0-9/=#]",
    "FILE": rf"(?<![{_LETTERS}_./@-])[{_LETTERS}_./-]++(?<=\.txt|\.pdf|\.jpg|\.png|\.mp3|\.mp4|\.csv|\.zip|docx|xlsx)",
    "ACCOUNT": rf"{_START}[A-Z]{{2}}\d\d(?: ?[A-Z0-9]{{4}}){{2,7}}(?: ?\d{{1,3}})?{_END}",
    "ID": rf"{_START}(?=(?:[A-Za-z]*+\d){{4}})(?!\d+[A-Za-z]*{_END})[A-Za-z0-9]{{6,}}+",  # letters mixed with figures
    "PHONE": rf"{_START}\+?\(?\d(?:[ \u00a0.()\u2010-\u2013-]{{0,2}}\d){{6,}}+(?: ?(?:x|ext\.? ?)\d+)?{_END}",
}
_SHAPED = re.compile("|".join(f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items()))


def shaped_values(text: str) -> Iterator[Span]:
    for found in _SHAPED.finditer(text):
        kind, figures = found.lastgroup or "", digits(found[0])
        if kind == "PHONE" and _WHEN.search(text[max(0, found.start() - 3) : found.end() + 3]):
            continue
        if kind == "PHONE" and len(figures) >= 12 and found[0][0] != "+":
            kind = "CARD" if luhn.is_valid(figures) else "ID"
        yield Span(*found.span(), "ID" if kind == "ACCOUNT" and not iban.is_valid(found[0]) else kind)


def without_times(text: str) -> str:
    """The text with its dates and times blanked."""
    return _WHEN.sub(lambda found: "|" * len(found[0]), text)


def kind_of_content(label: str) -> str:
    """What a withheld label is as a whole. That helps the planner, and does not give the value away."""
    whole = max(len(label) - 4, len(label) / 2)
    if len(label) > 200:
        return "TEXT"
    if (times := [*_WHEN.finditer(label)]) and 2 * sum(len(when[0]) for when in times) >= len(label):
        return "DATE" if any(when["DATE"] for when in times) else "TIME"
    if _DURATION.fullmatch(label):
        return "DURATION"
    if (figure := FIGURE.search(label)) and len(label) - len(figure[0]) <= 3:
        is_money = any(unicodedata.category(sign) == "Sc" or sign in "元円" for sign in label)
        if is_money or re.search(r"\d[.,]\d\d$", label):
            return "AMOUNT"
        if len(digits(label)) <= 6 and not any(map(str.isalpha, label)):
            return "NUMBER"
    return next((s.label for s in shaped_values(label) if s.end - s.start >= whole and s.label != "ID"), "TEXT")
