"""The English wording that introduces dictated text, and the wording that ends it."""

import re
from typing import NamedTuple

from .patterns import DATE, TIME
from .vocabulary import APPS


def pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE | re.MULTILINE)


CAPITAL = "(?-i:[A-Z])"
CLAUSE = r"(?:^|(?<=[.,;:!?] )|(?<=\band )|(?<=\bthen )|(?<=\bplease )|(?<=\bpls )|(?<=\byou )|(?<=\bto )|(?<=\balso ))"
DOCUMENT = (
    r"(?:note|memo|reminder|task|to-?do|event|appointment|meeting|entry|list|playlist|album|folder|file|document|recipe"
    r"|expense|group|chat|label|tag|bookmark|network|notebook|podcast|song|item|card|channel|board)"
)
MESSAGE = r"(?:message|text|sms|e-?mail|reply|comment|post|tweet|status|caption|review|dm)"
BODY = r"(?:text|body|contents?|message|description|caption|comment|note|words|bio|status|signature)"
HEADING = r"(?:title|subject(?: line)?|(?:user ?|nick)?name|label|location|ssid|company)"
APP = (
    rf"(?:the )?(?:(?:{'|'.join(sorted(APPS))})(?: {CAPITAL}\w+| maps| music)?|(?:\w+ ){{1,3}}app|sms|e-?mail|text"
    r"|messages|notes|maps|settings|contacts|files|calendar|gallery|photos|music|signal|(?-i:Keep|Drive|Docs|Tasks|Teams)|(?:play|app) store)\b"
)
_WHEN = (
    rf"(?:(?:for|at|on|by|from|due) )?(?:{TIME}|{DATE}|today|tomorrow|tonight|noon"
    r"|(?:(?:this|next|every) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:this|next|every) (?:day|week|month|morning|afternoon|evening))|(?:at|in|for|on the) [$€£]?\d"
)
_WHERE_IT_GOES = (
    rf",? (?:in|into|on|via|using|to|as|from) (?:{APP}|(?:the|my|an?|that|this) (?:\S+ ){{0,3}}?"
    rf"(?:field|box|bar|{MESSAGE}|{DOCUMENT}|{HEADING}|{BODY}|cart|basket|calendar|clipboard|conversation)s?\b)"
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
    PHRASE.pattern, rf",? (?:{_WHEN})", r": | with (?:\S+ ){0,2}?\+?\d", rf" (?:in|into) {CAPITAL}\w+(?: \w+)?[.,]?$"
)
NAME = pattern(TITLE.pattern, r" (?:by|avoiding|without|via|using|from|to|as|with) ")


class Cue(NamedTuple):
    before: str
    end: re.Pattern[str]
    literal: bool = False  # what follows is to be typed even if it reads like a label or like "the last photo"
    kind: str = "TEXT"


CUES = [
    # Messages and the bodies of notes
    Cue(r"\b(?:saying|(?:that|which) (?:says|reads)|(?:and|to) say|containing)(?: that)?", SENTENCES, True),
    Cue(r"\b(?:telling|asking|letting) (?:him|her|them)(?: know)?(?: that| to)?", SENTENCES, True),
    Cue(rf"\b(?:with(?: the| a)?|and (?:the|a)|and(?= body| content| description))(?: following)? {BODY}(?: is| of| as)?(?! (?:to|from|field|box|size|it)\b)", SENTENCES),
    Cue(rf"(?:\b{DOCUMENT}|(?<=\w ){MESSAGE}|\b{BODY}|\bfollowing|^{MESSAGE}|\bwrite|\btype)(?: (?:to|for|in|on)(?: [^\s:]+){{1,4}})?(?= ?:\s| - )", SENTENCES, True),
    Cue(rf"\b(?:set|change|update) (?:\w+ ){{1,3}}?{BODY} to", SENTENCES),
    Cue(rf"\b(?:(?:a|new) (?:note|memo|{MESSAGE}) (?:that(?! says| reads)|about)|(?:note|jot|write) down(?: that)?|note that)", SENTENCES),
    Cue(r"\b(?:reply|respond) to [^.\n]{1,50}? (?:with|that)|\b(?:reply|respond) (?:with|that)", SENTENCES, True),
    Cue(rf"{CLAUSE}(?:type(?: in(?! the))?|enter|input|write|paste|post|tweet|comment|translate|(?:say|reply)(?! [^.\n]{{1,40}} to {CAPITAL}))(?! (?:to|on|in|into|at|down|an?|of)\b)", TYPED),
    Cue(rf"{CLAUSE}(?:send|text|say|reply)(?! to )(?= (?![$€£\d]|money\b)[^.\n]{{1,80}} to )", pattern(r" to (?!.* to )")),
    # Titles and names
    Cue(r"\b(?:(?:en)?titled|named|(?<!\bi )(?<!\bwho )called|labell?ed)(?! (?:him|her|me|you|us)\b)", TITLE, True),
    Cue(r"\b(?:name|call|title|label) it|\bsubject|\busername(?: is)?(?! field)", TITLE, True),
    Cue(rf"\b(?:with|and)(?: the| a)? {HEADING}(?: of| is)?(?! (?:it|to|from|field|services?)\b)", TITLE, True),
    Cue(rf"\b(?:set|change|update|correct) (?:\S+ ){{1,4}}?{HEADING} (?:to|as)", TITLE),
    Cue(r"\brename\b[^\n]{1,60}? (?:to|as)|\bsave (?:\S+ ){1,4}?as|\b(?:log|sign) ?in(?: to \w+)? as", TITLE),
    Cue(rf"\b(?:set|change) (?:my|the) (?:ringtone|wallpaper|sound) to(?= {CAPITAL})", TITLE, True),
    Cue(rf"{CLAUSE}rename(?: (?:the|my))?(?: {DOCUMENT})?", NAME),
    Cue(rf"\b(?:the|an?|new|my) {DOCUMENT}(?= {CAPITAL}\w)", NAME),
    Cue(rf"\bremind me(?: (?:{_WHEN})[^.\n]{{0,20}}?)? (?:to|that|about|of)", TITLE, True),
    Cue(rf"\b(?:reminder|task|to-?do)(?: (?:{_WHEN})[^.\n]{{0,20}}?)? (?:to|about|that)(?! (?:my|the) \w+ list)", TITLE, True),
    Cue(rf"{CLAUSE}(?:add|put|remove|delete|(?:tick|check|cross) off)(?= [^.\n]{{1,120}}? (?:to|on|in|from) (?:my|the) (?:\S+ ){{0,2}}(?:{DOCUMENT}|cart|basket|calendar))", TITLE),
    Cue(rf"{CLAUSE}(?:schedule|book)(?! me\b)", TITLE),
    # Searches and places
    Cue(rf"{CLAUSE}(?:search(?: (?:\w+ ){{0,3}}?for)?|look (?:up|for)|google(?! {CAPITAL})|play|listen to|watch|buy|order|find(?! (?:out|me)\b|(?: \w+){{1,3}}['’]s))(?! (?:for|in|on|store|services|history|bar|box|field|button|icon|number)\b)", PHRASE),
    Cue(rf"\b(?:{DOCUMENT}|{MESSAGE}|photo|video|article)s?(?: (?:from|to|with)(?: \S+){{1,3}}?)? (?:about|regarding|mentioning|that mentions?)", NAME),
    Cue(r"\b(?:connect to|join|pair with|forget)(?: the| my)?(?: wi-?fi)?(?: network)?", NAME),
    Cue(r"\b(?:navigate|directions|route|drive|walk|ride|taxi|cab|uber|take me)(?: from [^.\n]{1,60}?)? to", NAME, kind="PLACE"),
]  # fmt: skip
