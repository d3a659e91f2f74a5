"""What a task gives only to be typed or looked up: messages, titles, searches, recipients and destinations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .patterns import DATE, TIME
from .people import recipient_at
from .tokens import Span
from .vocabulary import APPS, is_english, is_everyday, is_imperative, words_of


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.MULTILINE)


QUOTED = _pattern(
    r"\"([^\"]+)\"|“([^“”]+)”|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)"
    r"|[「『《«‘]([^「『《«‘」』》»’]+)[」』》»’]|`([^`]+)`"
)
_CLAUSE = (
    r"(?:^|(?<=[.,;:!?] )|(?<=\band )|(?<=\bthen )|(?<=\bplease )|(?<=\byou )|(?<=\bto )|(?<=\balso )|(?<=\bpls ))"
)
_DOCUMENT = (
    r"(?:note|memo|reminder|task|to-?do|event|appointment|meeting|entry|list|playlist|album|folder|file|document|recipe"
    r"|expense|group|chat|label|tag|bookmark|network|notebook|podcast|song|item)"
)
_MESSAGE = r"(?:message|text|sms|e-?mail|reply|comment|post|tweet|status|caption|review|dm)"
_PART = r"(?:text|body|content|contents|message|description|caption|comment|note|words|bio|status|signature)"
_HEADING = r"(?:title|subject(?: line)?|name|label|username|user ?name|nickname|location|ssid)"
_APP = rf"(?:the )?(?:(?:{'|'.join(sorted(APPS))})(?: (?-i:[A-Z])\w+| maps| music)?|(?:\w+ ){{1,3}}app|sms|e-?mail|text"
_APP += r"|messages|notes|maps|settings|contacts|files|calendar|gallery|photos|music|signal|(?:play|app) store)\b"
_WHEN = (
    rf"(?:(?:for|at|on|by|from|due) )?(?:{TIME}|{DATE}|(?:(?:this|next|every) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|today|tomorrow|tonight|noon|(?:this|next|every) (?:day|week|month|morning|evening))|(?:at|in|for) \d|on the \d"
)
_WHERE_IT_GOES = (
    rf"(?:in|into|on|via|using|to|as|from) (?:{_APP}|(?:(?:the|my|a|an|that|this) )(?:\S+ ){{0,3}}?"
    rf"(?:field|box|bar|{_DOCUMENT}|{_HEADING}|{_PART}|cart|basket|calendar|clipboard|conversation)s?\b)"
)
_MORE_PARTS = rf"(?:saying|that (?:says|reads)|containing|(?:with|and)(?: the| a| an| its)?(?: following)? (?:{_PART}|{_HEADING}|amount|number|phone|e-?mail|password))\b"
_NEXT_STEP = _pattern(
    r"(?:[,.;!]?\s+(?:and |after that,? )?(?P<then>then|afterwards|after that),?|,? and(?: also)?|[,.;]|$)\s+"
)

# Where each sort of dictated text ends, unless the task's next step comes first.
_SENTENCES = _pattern(
    rf",? (?:(?:in|on|via|using) {_APP}|(?:in|into) the \w+ (?:field|box)|to \+?\d[\d -]{{6,}})(?=[.,]?$|,? (?:and|then) )|,? (?:with|and) the (?:subject|title)\b"
)
_PHRASE = _pattern(rf"[.?!;](?:\s|$)|\n|,? (?:{_WHERE_IT_GOES}|{_MORE_PARTS})")
_TITLE = _pattern(
    rf"{_PHRASE.pattern}|,? (?:{_WHEN})|: |,? with (?:\S+ ){{0,2}}?(?:\d|(?-i:[A-Z]))| (?:in|to) (?-i:[A-Z])\w+(?: \w+)?[.,]?$"
)
_TYPED = _pattern(rf",? {_WHERE_IT_GOES}")
_DESTINATION = _pattern(rf"{_TITLE.pattern}| (?:by|avoiding|without|via|using|from|to|with) ")


class Cue(NamedTuple):
    before: re.Pattern[str]
    end: re.Pattern[str]
    kind: str = "TEXT"
    literal: bool = False  # what follows is to be typed even if it reads like a label or a reference


_CUES = [
    Cue(_pattern(r"\b(?:saying|(?:that|which) (?:says|reads)|(?:and|to) say|containing|(?:telling|asking) (?:him|her|them))(?: that)?[:,]?\s+"), _SENTENCES, literal=True),
    Cue(_pattern(rf"\b(?:with|and)(?: the| a)?(?: following)? {_PART}(?: is| of| as)?:?\s+(?!(?:to|from|field|box|size|app|it|the \w+ (?:to|from)|(?-i:[A-Z]\w+))\b(?<![A-Z]))"), _SENTENCES),
    Cue(_pattern(rf"\b(?:{_DOCUMENT}|{_MESSAGE}|{_PART}|following|type|write|say)s?(?: (?:to|for|in|on)(?: [^\s:]+){{1,4}})? ?(?::| -)\s+"), _SENTENCES, literal=True),
    Cue(_pattern(rf"\b(?:(?:set|change|update) (?:\w+ ){{1,3}}?{_PART} to|(?:a|new) (?:note|memo|{_MESSAGE}) (?:that|about)|note (?:down|that)|jot down|write down)(?: that)?\s+"), _SENTENCES),
    Cue(_pattern(rf"\b(?:(?:en)?titled|named|(?<!\bi )(?<!\bwho )called|labell?ed|(?:name|call|title|label) it|(?:with|and)(?: the| a)? {_HEADING}(?: of| is)?|subject|username(?: is)?):?\s+(?!(?:him|her|me|to|from|field)\b)"), _TITLE, literal=True),
    Cue(_pattern(rf"\b(?:rename\b[^.\n]{{1,60}}? (?:to|as)|(?:set|change|update|correct) (?:\S+ ){{1,4}}?{_HEADING} (?:to|as)|save (?:\w+ ){{1,2}}as|(?:log|sign) ?in(?: to \w+)? as)\s+"), _TITLE),
    Cue(_pattern(rf"\b(?:remind me(?: (?:{_WHEN})[^.\n]{{0,20}}?)? (?:to|that|about|of)|(?:reminder|task|to-?do)(?: (?:{_WHEN})[^.\n]{{0,20}}?)? (?:to|about|that)(?! (?:my|the) \w+ list))\s+"), _TITLE, literal=True),
    Cue(_pattern(rf"{_CLAUSE}(?:type|enter|input|write|paste|post|tweet|comment|say|translate|(?:reply|respond|answer)(?: with| that)?)(?: in(?! the))?:?\s+(?!(?:to|on|in|into|at|down|an?)\b)"), _TYPED),
    Cue(_pattern(rf"\b(?:reply|respond) to [^.\n]{{1,50}}? (?:with|that)\s+"), _SENTENCES, literal=True),
    Cue(_pattern(rf"{_CLAUSE}(?:search(?: (?:on |in )?(?:\w+ ){{0,2}}?for)?|look (?:up|for)|google(?! (?-i:[A-Z]))|play|listen to|watch|buy|order)\s+(?!(?:for|in|on|store|services|protect|history|bar|box|field|button|icon)\b)"), _PHRASE),
    Cue(_pattern(rf"{_CLAUSE}(?:add|put|remove|delete|tick off|check off)\s+(?=[^.\n]{{1,120}}? (?:to|on|from) (?:my|the) (?:\S+ ){{0,2}}(?:{_DOCUMENT}|cart|basket|calendar))"), _TITLE),
    Cue(_pattern(rf"\b(?:(?:{_DOCUMENT}|{_MESSAGE})s? (?:about|mentioning)|(?:connect to|join|pair with|forget)(?: the)?(?: wi-?fi)?(?: network)?)\s+"), _DESTINATION),
    Cue(_pattern(r"\b(?:navigate|directions|route|drive|walk|ride|taxi|cab|uber|take me)(?: from [^.\n]{1,60}?)? to\s+"), _DESTINATION, "PLACE"),
]  # fmt: skip
_ADDRESSING = _pattern(
    rf"{_CLAUSE}(?:(?P<speak>text|message|tell|ask|remind|sms|dm|whatsapp|ping|let|e-?mail|(?:reply|write|respond) to)"
    r"|(?P<ring>call|ring|phone|dial|facetime)|send|pay|invite|wish) (?:my |our |(?P<the>the ))?"
    rf"|\b(?:(?P<to>{_MESSAGE}s? (?:to|from)|(?:chat|conversation) with)|contact(?: for| named| called)?) (?:my )?"
)
_ADDRESSEE = _pattern(r"(?:him|her|them|everyone|\S+@\S+\w|\+?\d[\d ()-]{5,}\d|<[A-Z_]+\d+>)(?!\w)")
_UP_TO_THE_MESSAGE = _pattern(
    rf"(?: (?:on|via|in|by) {_APP}| back| know| (?:at|on) \+?\d[\d -]{{6,}}\d)*(?: ?[:,-])?\s+(?:(?:that|to|about|with) )?"
)
_NO_MESSAGE = _pattern(
    rf"(?:and|then|saying|says|asking|telling|using|via|an? (?:\w+ )?(?:{_MESSAGE}|photo|picture|link))\b|(?:with )?(?:the )?(?:{_HEADING}|{_PART})\b|(?:on|in|by) {_APP}"
)
_REFERENCE = _pattern(
    r"(?:the|my|an?|it|its|this|that|these|those|them|his|her|their|all|some\w*|any\w*|every\w*|what\w*)\b"
)
_STATEMENT = _pattern(r"\b(?:is|are|was|were|has|have|had|will|can|went|got|(?<!the )(?<!my )\w+ed)\b|['’](?:s|ll|t)\b")
_OWNED = _pattern(rf"\b(?:the|my) ((?:(?!(?:the|my|to|in|from|and|of|on)\b)[\w'’-]+ ){{1,4}}?){_DOCUMENT}\b")
_BEFORE_A_LABEL = _pattern(
    r"\b(?:tap|press|click|hit|toggle|enable|disable|(?:turn|switch) o(?:n|ff))(?: on)?(?: the)? $"
)
_AFTER_A_LABEL = _pattern(
    r" (?:button|tab|option|switch|toggle|settings?|menu|icon|field|box|page|screen|section|app)\b"
)
_BEFORE_CONTENT = _pattern(
    rf"\b(?:{_DOCUMENT}|{_MESSAGE}|{_PART}|{_HEADING}|send|add|type|enter|write|reply|with|as)(?: to)?:? $"
)


def dictated(text: str) -> Iterator[Span]:
    quotes = {quote.start(): quote for quote in QUOTED.finditer(text)}
    for found in _ADDRESSING.finditer(text):
        yield from _addressed(text, found, quotes)
    for cue in _CUES:
        position = 0
        while found := cue.before.search(text, position):
            span = _content(text, found.end(), cue, quotes)
            position = span.end if span else found.end()
            if span:
                yield span
    if not is_imperative(text):  # prose may quote a song; an order quotes what is to be typed or found
        return
    for quote in quotes.values():
        if not _is_label(quote):
            yield Span(*quote.span(quote.lastindex or 0), "TEXT")
    for found in _OWNED.finditer(text):
        if not is_everyday(found[1]) and not re.search(r"['’]s ", found[1]):
            yield Span(found.start(1), found.end(1) - 1, "TEXT")


def _addressed(text: str, cue: re.Match[str], quotes: dict[int, re.Match[str]]) -> Iterator[Span]:
    """The recipients after "text" or "call", and the message that follows them."""
    surely, start, end = bool(cue["speak"] or cue["ring"] or cue["to"]), cue.end(), None
    while person := recipient_at(text, start, surely and end is None):
        yield person
        end = person.end
        if not (more := re.match(r" and |, (?=\w+(?:,| and) )", text[end : end + 30])):
            break
        start = end + more.end()
    if end is None and (
        other := _ADDRESSEE.match(text, start) or re.compile(r"(?<=the )(?:\w+ )?(?:team|group)").match(text, start)
    ):
        end = other.end()
    if end is None or cue["ring"] or not (gap := _UP_TO_THE_MESSAGE.match(text, end)):
        return
    says = (
        cue["speak"]
        or re.search(r":|that", gap[0])
        or (
            cue[0].lower().startswith(("send", "wish"))
            and not re.match(r"[$€£\d]", text[gap.end() :])
            and not _REFERENCE.match(text, gap.end())
        )
    )
    if (
        says
        and not _NO_MESSAGE.match(text, gap.end())
        and not (cue[0].lower().startswith("let") and "know" not in gap[0])
    ):
        if span := _content(
            text,
            gap.end(),
            Cue(_ADDRESSING, _SENTENCES, literal=bool(re.search(":|that", gap[0]))),
            quotes,
            message=True,
        ):
            yield span


def _content(text: str, start: int, cue: Cue, quotes: dict[int, re.Match[str]], message: bool = False) -> Span | None:
    if quote := quotes.get(start):
        return Span(*quote.span(quote.lastindex or 0), cue.kind)
    stop = cue.end.search(text, start)
    end = stop.start() if stop else len(text)
    end = next((step.start() for step in _NEXT_STEP.finditer(text, start, end) if _is_next_step(step)), end)
    words = re.sub(r"(?:,? please)?\.?\s*$", "", text[start:end])
    if not words or _NO_MESSAGE.match(words) and words.lower().startswith(("and ", "then ")):
        return None
    if not cue.literal:
        if any(start < at < end for at in quotes) and not message:
            return None
        if _REFERENCE.match(words) and is_everyday(words) and not _STATEMENT.search(words):
            return None
        if cue.end in (_PHRASE, _TITLE, _DESTINATION) and _names_a_feature(words, text):
            return None
    return Span(start, start + len(words), cue.kind)


def _names_a_feature(words: str, task: str) -> bool:
    """As in "navigate to Display settings" or "play music"."""
    return (
        is_everyday(words) and (len(words.split()) == 1 or "settings" in task.lower()) and not re.search(r"\d", words)
    )


def _is_next_step(joint: re.Match[str]) -> bool:
    """Tells "and turn off Wi-Fi", which is for the phone, from "and turn off the oven", which is for the reader."""
    rest = re.split(
        r"[.,;:\"'“‘]| (?:and|then|to|for|with|saying|called|named|titled) ",
        joint.string[joint.end() : joint.end() + 60],
    )[0]
    words = words_of(rest)
    if not words or not is_imperative(words[0]):
        return False
    if joint["then"] or re.match(r"(?:call|text|message|email|tell|open|launch) (?-i:[A-Z])", rest, re.IGNORECASE):
        return True
    return bool(_PHONE_VERB.fullmatch(words[0])) and is_everyday(rest) and not {"me", "you", "us", "your"} & set(words)


_PHONE_VERB = _pattern(
    "open|launch|close|save|send|set|turn|switch|enable|disable|delete|archive|pin|star|mark|share|press|tap|hit|click"
    "|select|add|create|go|return|attach|submit|post|play|search|type|enter|name|rename|move|copy|paste|mute|install|read"
)


def _is_label(quote: re.Match[str]) -> bool:
    text, words = quote.string, quote[quote.lastindex or 0]
    before = text[max(0, quote.start() - 30) : quote.start()]
    if _BEFORE_A_LABEL.search(before) or _AFTER_A_LABEL.match(text, quote.end()):
        return all(map(is_english, words_of(words)))
    owned = _BEFORE_CONTENT.search(before) or re.match(rf" {_DOCUMENT}\b", text[quote.end() : quote.end() + 15])
    return is_everyday(words) and len(words.split()) <= 5 and not owned
