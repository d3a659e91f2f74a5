"""What a task's own words say about its result. It is read on the device, and only ever asks for more proof."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

AnswerKind = Literal["count", "number", "time", "email", "state", "yes or no"]

_QUOTED = re.compile(r""""(.+?)"|“(.+?)”|[「『《](.+?)[」』》]|(?<![A-Za-z])['‘]([^'’]+)['’](?![A-Za-z])""", re.S)
_PLEASE = r"(?:(?:please|(?:can|could|would|will) you|just|now|in \w+,) )*"
_CLAUSES = re.compile(r"(?i),? (?:and(?: then)?|then) |(?<=[.;?!]) |[，；。]|然后|并且?")
_YES_OR_NO = (
    rf"^{_PLEASE}(?:is|are|am|was|were|does|did|has|have I|do I)\b|\b(?:check|see|out|me) (?:if|whether)\b"
    r"|是否|是不是|有没有|吗"
)
_ASKS = re.compile(
    rf"(?i){_YES_OR_NO}|^{_PLEASE}(?:(?:check|see|find out|look up) )?(?:what|which|who|where|how|when is)\b"
    r"|^(?!.*(?:告诉|发[给到送微消短]|记[录到下在]|写[到进入])).*(?:多少|什么|哪|谁|几[点个号天条首时])"
)
_TELL_ME = re.compile(r"(?i)\b(?:tell|give) me\b|告诉我")
_KINDS: dict[AnswerKind, str] = {
    "number": r"how (?:much|long|far|old|many (?:hours|minutes))|(?:phone|mobile) number"
    r"|多少(?:钱|分钟|小时)|多[久长]|手机号",
    "count": r"how many|(?:多少|几)[个条项首张次封笔天]",
    "time": r"what time|几点",
    "email": r"what.* e-?mail address|邮箱是",
}
_STATE = re.compile(r"(?i)\b(?:on|off|enabled|disabled|active)\W*$|开启|打开|关闭|开着")
# The few verbs whose whole result can be a page, or text in a field.
_SHOWS = re.compile(
    rf"(?i)^{_PLEASE}(?:open|show|view|see|read|look|find|search|browse|check|visit|go|navigate|bring|display"
    r"|tap|press|click|choose|select|pick|scroll|swipe)\b"
    r"|打开|进入|查看|显示|看看|找到|搜索?|选择|点击"
)
_TYPES = re.compile(rf"(?i)^{_PLEASE}(?:type|enter|fill|draft|paste|put|write(?! to))\b|输入|填写|写下")
_SENDS = re.compile(rf"(?i)^{_PLEASE}(?:write|put)\b")
NAMING = r"(?:called|titled|named) |名为|标题为|叫做?"
_SUPERLATIVE = re.compile(
    r"(?i)\b(?:most(?! recent)|least|best|worst|(?!new|inter|requ|sugg)[a-z]{3,}est)\b|最(?![近新后])"
)
_ALL = re.compile(r"(?i)\b(?:all|each|every(?:thing| one))\b(?![- ]day)|所有|全部")


@dataclass(frozen=True)
class Intent:
    quotes: tuple[str, ...]
    question: bool
    answer_kinds: frozenset[AnswerKind]
    shows: bool  # it ends by asking to see or choose something
    types: bool  # it ends by asking for text to be entered
    drafts: bool  # and that is so even in a message field
    says_all: bool
    compares: bool  # it asks which of a list is the most or the least of something


@lru_cache(maxsize=16)
def intent_of(task: str, own_words: tuple[str, ...] = ()) -> Intent:
    """`own_words` are the parts that redaction withheld. A title or a sentence among them is as good as quoted."""
    for words in own_words:
        lead = r"(?<=\s)" if len(words.split()) > 2 else f"{NAMING}|saying |说"
        task = re.sub(rf"({lead})({re.escape(words)})", r"\1“\2”", task, count=1)
    quotes = tuple(found[found.lastindex or 0] for found in _QUOTED.finditer(task))
    words = _QUOTED.sub("X", task).strip()
    *_, last = ["", *filter(None, map(str.strip, _CLAUSES.split(words)))]
    question = bool(_ASKS.search(last) or _TELL_ME.search(words))
    kinds: set[AnswerKind] = {kind for kind, asks in _KINDS.items() if question and re.search(asks, words, re.I)}
    if question and not kinds and re.search(_YES_OR_NO, last, re.I):
        kinds = {"state" if _STATE.search(words) else "yes or no"}
    types = bool(_TYPES.search(last))
    return Intent(
        quotes,
        question,
        frozenset(kinds - {"count"} if "number" in kinds else kinds),
        shows=bool(_SHOWS.search(last)),
        types=types,
        drafts=types and not _SENDS.search(last),
        says_all=bool(_ALL.search(words)),
        compares=question and bool(_SUPERLATIVE.search(words)),
    )
