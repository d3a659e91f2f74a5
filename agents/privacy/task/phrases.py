"""The English wording that introduces dictated text, and the wording that ends it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..vocabulary import APPS
from .patterns import DATE, TIME


def pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE | re.MULTILINE)


CAPITAL = "(?-i:[A-Z])"
CLAUSE = r"(?:^|(?<=[.,;:!?] )|(?<=\band )|(?<=\bthen )|(?<=\bplease )|(?<=\bpls )|(?<=\byou )|(?<=\bto )|(?<=\balso ))"
DOCUMENT = (
    r"(?:note|memo|reminder|task|to-?do|event|appointment|meeting|entry|list|playlist|album|folder|file|document|recipe"
    r"|expense|group|chat|label|tag|bookmark|network|notebook|podcast|song|item|card|channel|board)"
)
MESSAGE = r"(?:message|text|sms|e-?mail|reply|comment|post|tweet|status|caption|review|dm|whatsapp)"
BODY = r"(?:text|body|contents?|message|description|caption|comment|note|words|bio|status|signature)"
HEADING = r"(?:title|subject(?: line)?|(?:user ?|nick)?name|label|location|ssid|company)"
APP = (
    rf"(?:the )?(?:(?:{'|'.join(sorted(APPS))})(?: {CAPITAL}\w+| maps| music)?|(?:\w+ ){{1,3}}app|sms|e-?mail|text"
    r"|messages|notes|maps|settings|contacts|files|calendar|gallery|photos|music|signal"
    r"|(?-i:Keep|Drive|Docs|Tasks|Teams)|(?:play|app) store)\b"
)
TO_SOMEONE = rf" \w+(?: {CAPITAL}\w+)? an? {MESSAGE}\b"  # write Ada an e-mail
_WHEN = (
    rf"(?:(?:for|at|on|by|from|due) )?(?:{TIME}|{DATE}|today|tomorrow|tonight|noon"
    r"|(?:(?:this|next|every) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:this|next|every) (?:day|week|month|morning|afternoon|evening))|(?:at|in|for|on the) [$€£]?\d"
)
_WHERE_IT_GOES = (
    rf",? (?:in|into|on|via|using|to|as|from) (?:{APP}|(?:the|my|an?|that|this) (?:\S+ ){{0,3}}?"
    rf"(?:field|box|bar|form|code|{MESSAGE}|{DOCUMENT}|{HEADING}|{BODY}|cart|basket|calendar|clipboard|conversation)s?\b)"
)
_MORE_PARTS = (
    r",? (?:saying|that (?:says|reads)|containing)\b|(?:,? (?:with|and)|,)(?: the| an?| its)?(?: following)? "
    rf"(?:{BODY}|{HEADING}|amount|number|phone|mobile|e-?mail|address|password|key)\b"
)

# Where each sort of dictated text ends, unless the task's next step comes first.
SENTENCES = pattern(
    rf",? (?:(?:in|on|via|using) {APP}|(?:in|into) the \w+ (?:field|box)|to \+?\d[\d -]{{6,}})"
    r"(?=[.,]?$|,? (?:and|then) )",
    r",? (?:with|and) the (?:subject|title)\b",
)
TYPED = pattern(_WHERE_IT_GOES)
PHRASE = pattern(r"(?<!\b[DM]r)(?<!\bSt)[.?!;](?:\s|$)|\n", _WHERE_IT_GOES, _MORE_PARTS)
TITLE = pattern(
    PHRASE.pattern,
    rf",? (?:{_WHEN})",
    r": | with \{| with (?:\S+ ){0,2}?\+?\d",
    rf" with {CAPITAL}\w+(?:,| and) {CAPITAL}| (?:in|into) {CAPITAL}\w+(?: \w+)?[.,]?$",
)
NAME = pattern(TITLE.pattern, r" (?:by|avoiding|without|via|using|from|to|as|with) ")


class Cue(NamedTuple):
    """`hides` says how sure it is that dictated text follows: "always", "unless a reference" such as "the last photo",
    or only "if unfamiliar", that is, not made of an app's words."""

    before: str
    end: re.Pattern[str]
    hides: Literal["always", "unless a reference", "if unfamiliar"] = "unless a reference"
    kind: str = "TEXT"


def _cues(end: re.Pattern[str], always: Sequence[str] = (), mostly: Sequence[str] = ()) -> list[Cue]:
    return [*(Cue(before, end, "always") for before in always), *(Cue(before, end) for before in mostly)]


_SOMETIME = rf"(?: (?:{_WHEN})[^.\n]{{0,20}}?)?"
_MESSAGES = _cues(
    SENTENCES,
    always=[
        r"\b(?:saying|(?:that|which) (?:says|reads)|(?:and|to) say|containing)(?: that)?",
        r"\b(?:telling|asking|letting) (?:him|her|them)(?: know)?(?: that| to)?",
        r"\b(?:reply|respond) to [^.\n]{1,50}? (?:with|that)|\b(?:reply|respond) (?:with|that)",
        rf"(?:\b(?:{DOCUMENT}|{BODY}|following|write|type)|(?<=\w ){MESSAGE}|\A{MESSAGE})"
        r"(?: (?:to|for|in|on)(?: [^\s:]+){1,4})?(?= ?:\s| - )",
    ],
    mostly=[
        rf"\b(?:with(?: the| a)?|and (?:the|a)|and(?= body| content| description))(?: following)? {BODY}"
        r"(?: is| of| as)?(?! (?:to|from|field|box|size|it)\b)",
        rf"\b(?:set|change|update) (?:\w+ ){{1,3}}?{BODY} to",
        rf"\b(?:a|new) (?:note|memo|{MESSAGE}) (?:that(?! says| reads)|about)",
        r"\b(?:note|jot|write) down(?: that)?|\b(?:note|remember|journal|record|log) that(?! says| reads)",
        rf"\b(?:leave|write|post|add) an? (?:review|comment)(?= (?:i|we|the|this|it)\b)|{CLAUSE}dictate",
        r"\b(?:make|leave) a note to(?! self)|\bnote to self|\bforget to|\b(?:to|in) my \w+(?=: )",
        rf"{CLAUSE}(?:post|write|say) (?:in|to|on) [^.\n]{{1,40}}? that",
    ],
)
_TITLES = _cues(
    TITLE,
    always=[
        r"\b(?:(?:en)?titled|named|(?<!\bi )(?<!\bwho )called|labell?ed)(?! (?:him|her|me|you|us|for)\b)",
        r"\b(?:(?:re)?name|call|title|label|caption) it(?: to| as)?|\bsubject|\busername(?: is)?(?! field)",
        rf"{CLAUSE}(?:name|title) the (?:new )?{DOCUMENT}|\bwith(?: the)? reference",
        rf"\b(?:with|and)(?: the| a)? {HEADING}(?: of| is)?(?! (?:it|to|from|field|only|services?)\b)",
        rf"\b(?:set|change) (?:my|the) (?:ringtone|wallpaper|sound) to(?= {CAPITAL})",
        rf"\bremind me{_SOMETIME} (?:to|that|about|of)",
        rf"\b(?:reminder|task|to-?do){_SOMETIME} (?:to|about|that)(?! (?:my|the) \w+ list)",
    ],
    mostly=[
        rf"\b(?:set|change|update|correct) (?:\S+ ){{1,4}}?{HEADING} (?:to|as)",
        r"\brename\b[^\n]{1,60}? (?:to|as)|\bsave (?:\S+ ){1,4}?as",
        rf"{CLAUSE}(?:add|put|append|remove|delete|(?:tick|check|cross) off)"
        rf"(?= [^.\n]{{1,120}}? (?:to|on|in|from) (?:my|the) (?:\S+ ){{0,2}}(?:{DOCUMENT}|cart|basket|calendar))",
        rf"{CLAUSE}(?:schedule|book)(?! me\b)",
    ],
)
_NAMES = _cues(
    NAME,
    mostly=[
        r"\b(?:log|sign) ?in(?: to \w+)? as",
        rf"{CLAUSE}rename(?! it )(?: (?:the|my) {DOCUMENT}| {DOCUMENT})?",
        rf"{CLAUSE}(?:replace(?: [^.\n]{{1,40}}? with)?|mark(?= [^.\n]{{1,60}} as (?:done|complete)))",
        rf"{CLAUSE}(?:complete|finish) the (?:task|to-?do|reminder)(?! (?:in|on|at|for|due|that|\w+ed)\b)",
        rf"\b(?:the|an?|new|my) {DOCUMENT}(?= {CAPITAL}\w)",
        rf"\b(?:{DOCUMENT}|{MESSAGE}|photo|video|article)s?(?: (?:from|to|with)(?: \S+){{1,3}}?)?"
        r" (?:about|regarding|mentioning|that mentions?)",
        r"\b(?:connect to|join|pair with|forget(?! to ))(?:(?: the| my)?(?: wi-?fi| network)+)?+(?! (?:with|using)\b)",
    ],
)
CUES = [
    *_MESSAGES,
    *_TITLES,
    *_NAMES,
    Cue(
        rf"{CLAUSE}(?:type(?: in(?! the))?|enter|input|write(?!{TO_SOMEONE})|paste|post|tweet|comment|translate"
        rf"|(?:say|reply|respond)(?! [^.\n]{{1,40}} to {CAPITAL}))"
        r"(?: (?:the )?(?:code|number)(?= \d))?+(?! (?:to|on|in|into|at|down|an?|of)\b)",
        TYPED,
    ),
    Cue(
        rf"{CLAUSE}(?:send|text|say|reply|respond)(?! to |{TO_SOMEONE})"
        r"(?= (?![$€£\d]|(?:money|the|my)\b)[^.\n]{1,80} to )",
        pattern(r" to (?![^\n]{0,80} to )"),
    ),
    Cue(
        rf"{CLAUSE}(?:search(?: (?:\w+ ){{0,3}}?for)?|look (?:up|for)|(?:browse|shop) for|google(?! {CAPITAL})"
        r"|play|queue|listen to|watch(?! later)|buy|order|find(?! (?:out|me)\b|(?: \w+){1,3}['’]s))"
        r"(?! (?:the|my) [^.\n]{1,40}? (?:in|from) (?:my|the) )"  # says what to look for there, not what to type
        r"(?! (?:for|in|on|store|services|history|bar|box|field|button|icon|number)\b)",
        PHRASE,
    ),
    Cue(
        r"\b(?:navigate|directions|route|drive|walk|ride|taxi|cab|uber|take me|i get)(?: from .{1,60}?)? to",
        NAME,
        kind="PLACE",
    ),
    Cue(
        rf"{CLAUSE}(?:create|add|make|new|start|set|log|save) (?:\w+ ){{0,3}}?(?:{DOCUMENT}|alarm|timer)"
        rf"(?: (?:for|at) {TIME}(?= for ))?(?: for)?"
        r"(?! (?:in|on|at|to|for|from|with|using|that|which|and|\w+ed|saying)\b)",
        TITLE,
        "if unfamiliar",
    ),
    Cue(rf"{CLAUSE}(?:pay|send|request|transfer) [^\n]{{0,40}}?\d[^\n]{{0,40}}? for", TITLE, "if unfamiliar"),
]
