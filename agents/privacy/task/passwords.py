"""Passwords, PINs and codes that a task spells out."""

import re
from collections.abc import Iterator

from ..vault.placeholders import Span
from ..vocabulary import GRAMMAR, NAMES, is_everyday

_PASSWORD = (
    r"(?:pass ?(?:word|code|phrase|key)|passwd|pwd|pw|pass|pin(?: code| number)?|cv[vc]|otp|secret|token"
    r"|(?:api|access|wi-?fi|network|recovery|licen[sc]e) key"
    r"|(?:security|verification|access|unlock|door|gate|alarm|one-time|2fa|login) code)"
)
_VALUE = r"""(?:"(?P<a>[^"\n]+)"|“(?P<b>[^”\n]+)”|['‘](?P<c>[^\n]+?)['’](?!\w)|(?P<bare>[^\s\u3000-\u9fff，；]+))"""
_SAID = [
    rf"\b{_PASSWORD}(?: (?:for|of|on|to)(?: [\w'’.@-]+){{1,4}}?)?"
    rf"(?:\s*[:=]\s*|['’]s |\s+(?:is|was|to|as|be):?\s+){_VALUE}",
    rf"\b{_PASSWORD} (?:from \S+ to |(?:field|box) (?:with |type |enter )?){_VALUE}",
    rf"\b{_PASSWORD},?\s+(?:(?:of|from) )?{_VALUE}",
    rf"\b(?:type|enter|use|put|input|with|set) {_VALUE} (?:as|for|in|into) (?:\w+ ){{0,3}}{_PASSWORD}\b",
    rf"\b(?:(?:log|sign) ?in|credentials)\b[^\n]{{0,40}}? \S+ ?/ ?(?<!//){_VALUE}",
    rf"\b(?:log|sign) ?in\b[^\n]{{0,40}}?@\S+ (?:and|with) {_VALUE}",
    rf"\b(?:log|sign) ?in(?: to \w+)? as \S+ (?:using|with) {_VALUE}",
    rf"\bunlock(?: \w+){{0,3}} (?:with|using) {_VALUE}",
    rf"\buse {_VALUE} to (?:(?:log|sign) ?in|unlock)",
    rf"用{_VALUE}(?:解锁|登录)",
    rf"(?:取件码|密码|口令|验证码|PIN码)(?:\s|[是为:：]|[修更]?改[成为]|设置?[成为]|输入|填)*{_VALUE}",
]
_SAID_PASSWORDS = [re.compile(said, re.IGNORECASE) for said in _SAID]
_MORE_WORDS = re.compile(r"(?: (?!(?:and|then|in|into|on|for|to|with|as|but|so|please)\b)[^\s,;]*[^\s,;.])+")
_MORE_DIGITS = re.compile(r"(?: \d+\b)+")


def passwords(text: str) -> Iterator[Span]:
    for said in _SAID_PASSWORDS:
        for found in said.finditer(text):
            if quoted := next((group for group in "abc" if found[group]), None):
                yield Span(*found.span(quoted), "SECRET")
                continue
            start, value = found.start("bare"), re.sub(r"[\"”]?[.,;]?$", "", found["bare"])
            more = _MORE_WORDS if value.isalpha() else _MORE_DIGITS
            if value == found["bare"] and value.isalnum() and (rest := more.match(text, found.end("bare"))):
                value += rest[0]
            if _is_password(value, cue=text[found.start() : start].lower()):
                yield Span(start, start + len(value), "SECRET")


def _is_password(value: str, cue: str) -> bool:
    """Tells "password hunter2" from "password manager", and "pin 4821" from "pin Alice's message"."""
    first = value.split()[0].lower().rstrip("?!:)") if value else ""
    if first in GRAMMAR or not re.search(r"\w|.{4}", first):
        return False
    if not re.fullmatch(r"[^\W\d_]+(?:['’-][^\W\d_]+)?", first):
        return len(value) >= 3
    if re.search(r"(?:[:=]|\bis|[是为成])\s*$", cue):
        return not re.fullmatch(r"\w+ed|wrong|(?:in)?(?:correct|valid)|missing|empty", value)
    if cue.startswith(("pw ", "pwd ", "passwd ")):  # these are never part of a page's name
        return True
    if cue.startswith(("pin", "pass ", "secret", "token", "otp")):
        return False
    return first in NAMES or not is_everyday(value if cue.endswith((" to ", " as ")) else first)
