"""Values with a recognisable shape."""

import re
from collections.abc import Iterator

from stdnum import luhn

from ..vault.placeholders import Span
from ..vault.search import digits
from ..vocabulary import is_english, words_of

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|(?:octo|novem|decem)ber|oct|nov|dec)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = (
    rf"(?<![\d./-])(?:(?:19|20)\d\d[/.年-][01]?\d[/.月-][0-3]?\d[日号]?|[0-3]?\d[/.-][0-3]?\d[/.-](?:19|20)\d\d"
    rf"|\d\d?/\d\d?/\d\d|(?:{_DAY} (?:of )?{MONTH}|\b{MONTH}\.? {_DAY})(?:,? \d{{4}})?|\d\d?月\d\d?[日号])(?![/.-]?\d)"
)
TIME = r"(?<![\d.])(?:\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m\b)?|\d\d?(?:\.\d\d)?\s?[ap]\.?m\b)"
MEASURE = (
    r"\d[\d,.]{0,6}[ -]?(?:%|(?:percent|times|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|months?"
    r"|years?|steps|stars?|o'clock|[kmg]b|km|miles?|degrees|fps|[kmg]?hz|dpi|px|(?<=\d)[pk])\b)"
)
_NOT_PERSONAL = re.compile(f"{DATE}|{TIME}|(?<![\\w.,-]){MEASURE}", re.IGNORECASE)
_FIGURE = r"\d(?:[\d,.]*\d)?"
_CURRENCY = r"dollars?|euros?|pounds?|bucks|quid|rupees|yuan|usd|eur|gbp|cny|inr"
_START, _END = r"(?<![A-Za-z0-9])", r"(?![A-Za-z0-9])"
_LETTERS = "A-Za-z0-9\u00c0-\u052f"

# Group 1, where there is one, is the value.
_SHAPES = [
    ("EMAIL", rf"(?<![{_LETTERS}.+%_-])[{_LETTERS}][{_LETTERS}.+%_'-]*+@[{_LETTERS}-]+(?:\.[{_LETTERS}-]+)*"),
    ("EMAIL", r"\b[\w.]{1,40}(?: dot \w+)? [\[(]?at[\])]? \w+(?: [\[(]?dot[\])]? \w{2,3}\b)+"),
    ("URL", r"(?:https?://|www\.)[!#-;=?-~]*[\w/=#](?a:\b|(?<=[/=#]))"),
    ("URL", rf"(?<![\w@.-])[a-z0-9.-]+\.(?:com|org|net|edu|gov|io|app|dev|info|co|uk|de|fr|cn)(?:/[!#-~]*\w)?{_END}"),
    (
        "FILE",
        rf"(?<![{_LETTERS}_./-])[{_LETTERS}_./-]+\.(?:txt|md|pdf|docx?|xlsx?|pptx?|csv|jpe?g|png|gif|heic|mp[34]|m4a"
        rf"|wav|mov|zip|apk|html?|json|gpx|epub){_END}",
    ),
    ("ACCOUNT", rf"{_START}[a-z]{{2}}\d\d(?:[a-z0-9]{{11,30}}|(?: (?-i:[A-Z0-9]{{4}})){{2,7}}(?: \d{{1,3}})?){_END}"),
    ("ACCOUNT", rf"{_START}@[a-z_][a-z0-9_.]*[a-z0-9_]"),
    (
        "ID",
        r"(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}|(?=[\d:]*[a-f]|(?:\w*:){4})(?:[0-9a-f]{0,4}:){3,7}[0-9a-f]+)(?!\.?\w)",
    ),
    ("ID", r"(?<![\d.])-?\d{1,3}\.\d{4,}, ?-?\d{1,3}\.\d{4,}"),
    ("DATE", rf"(?:\b(?:born|birthday|birth ?date|birth|dob)\b|生日|出生)[^.\d\n]{{0,30}}?({DATE})"),
    ("AMOUNT", rf"(?:[$€£¥￥₹]|\b(?:{_CURRENCY})) ?({_FIGURE})"),
    (
        "AMOUNT",  # "Transfer 300 to", "给他转500", "my weight as 82"
        rf"(?:\b(?:pay|transfer|deposit|withdraw|send|lend|owe|payment|standing order)(?: [a-z]+){{0,2}} "
        rf"(?={_FIGURE}(?: (?:to|for|from|into)\b|\.?$))"
        rf"|\b(?:weight|pressure|sugar|glucose)(?: (?:as|of|is|was))? |(?:转账?|花了|付款?|体重|血压|血糖)[是为]?)"
        rf"({_FIGURE}(?:(?: over |/)\d+)?)",
    ),
    ("AMOUNT", r"([一二两三四五六七八九十百千万]+)(?:[元块]|(?<=[百千万])$)"),
    ("AMOUNT", rf"(?<![\d,.])({_FIGURE}) ?(?:[$€元块]|(?:{_CURRENCY})\b)"),
]
_SHAPED = [(kind, re.compile(shape, re.IGNORECASE)) for kind, shape in _SHAPES]

_NUMBER = re.compile(rf"{_START}\+?\(?\d(?:[ \u00a0.()/\u2010-\u2013-]{{0,2}}\d)++(?: ?(?:x|ext\.? ?)\d+)?{_END}")
_CODE = re.compile(rf"{_START}[A-Za-z0-9]+(?:[_.-][A-Za-z0-9]+)*")
_SPACED_CODE = re.compile(r"\b[A-Z]{1,3}\d{1,4}[A-Z]? \d?[A-Z]{2,3}\b|\b[A-Z]{2}(?: ?\d\d){3} ?[A-D]\b")
_NUMBER_CUES = {
    "CARD": r"card|visa|amex|cc|卡",
    "ACCOUNT": r"account|acct|routing|sort code|账号|账户",
    "ID": r"id|ssn|security|licen[sc]e|passport|order|tracking|reference|booking|policy|member\w*|code|plate|zip"
    r"|postcode|ending(?: in| with)?|room|flight|invoice|ticket|serial|身份证|护照|单号|工号|学号|尾号",
    "PHONE": r"call|dial|text|phone|mobile|fax|tel|电话|手机|拨打",
}
_NUMBER_CUE = re.compile(
    "(?:" + "|".join(f"(?<![a-z])(?P<{kind}>{cues})" for kind, cues in _NUMBER_CUES.items()) + ")"
    r"(?:[\s:：#号码是为]|number|no\.?|is|to|as)*$",
    re.IGNORECASE,
)


def shaped_values(text: str) -> Iterator[Span]:
    for kind, shape in _SHAPED:
        yield from (Span(*found.span(shape.groups), kind) for found in shape.finditer(text))
    rest = without_times(text)
    for found in _NUMBER.finditer(rest):
        cue = _NUMBER_CUE.search(text, max(0, found.start() - 40), found.start())
        if kind := _number_kind(found[0], cue and cue.lastgroup):
            yield Span(*found.span(), kind)
    for found in _CODE.finditer(rest):
        figures, letters = len(digits(found[0])), len(re.findall("[A-Za-z]", found[0]))
        if letters and len(found[0]) >= 5 and (figures >= 3 or ((figures or "_" in found[0]) and _odd(found[0]))):
            yield Span(*found.span(), "ID")
    yield from (Span(*found.span(), "ID") for found in _SPACED_CODE.finditer(rest))


def without_times(text: str) -> str:
    """The text with its dates, times and measures blanked, since a plan needs them and they identify nobody."""
    return _NOT_PERSONAL.sub(lambda found: "|" * len(found[0]), text)


def _number_kind(number: str, cue: str | None) -> str | None:
    figures = digits(number)
    if len(figures) >= 12 and not number.startswith(("+", "00")) and cue in (None, "CARD") and luhn.is_valid(figures):
        return "CARD"
    if cue and len(figures) >= 3:
        return cue
    if len(figures) < 5 or re.fullmatch(r"\d{1,4}\.\d\d?|(?:19|20)\d\d ?[–-] ?(?:19|20)\d\d", number):
        return None
    return "PHONE" if 7 <= len(figures) <= 15 or "x" in number else "ID"


def _odd(code: str) -> bool:
    """A user name such as jsmith82 or home_net, rather than "2-step" or "24-hour"."""
    return not re.match(r"\d", code) and (
        "_" in code or len(digits(code)) > 1 or not all(map(is_english, words_of(code)))
    )
