"""What a task gives only to be typed or looked up: messages, titles, searches, recipients and destinations."""

import re
from collections.abc import Iterator

from ..vault.placeholders import Span
from ..vocabulary import is_english, is_everyday, is_familiar, is_imperative, words_of
from .people import recipient_at
from .phrases import (
    APP,
    BODY,
    CAPITAL,
    CLAUSE,
    CUES,
    DOCUMENT,
    HEADING,
    MESSAGE,
    SENTENCES,
    TO_SOMEONE,
    TYPED,
    Cue,
    pattern,
)

_QUOTED = pattern(
    r'"([^"]+)"',
    r"(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)",
    r"[“„「『《«‘]([^“”„「」『』《》«»‘]+?)[”“」』》»’](?![a-z])",
    r"`([^`]+)`",
)
_CUES = [(pattern(rf"(?:{cue.before})(?: ?[:,]| -)?\s+"), cue) for cue in CUES]

_ADDRESSING = pattern(
    rf"{CLAUSE}(?:(?P<speak>text|message|tell|ask|remind|sms|dm|whatsapp|ping|let|e-?mail|inform|notify|warn"
    r"|thank|congratulate|(?:reply|write|respond|apologi[sz]e) to)|(?P<ring>call|ring|phone|dial|facetime)"
    rf"|send|pay|invite|wish|answer|write(?={TO_SOMEONE})) (?:my |our |the )?",
    rf"\b(?:(?P<to>{MESSAGE}s? (?:to|from)|(?:chat|conversation) with)|contact(?: for| named| called)?) (?:my )?",
)
_ADDRESSEE = pattern(
    r"(?:him|her|them|everyone|hr|google|chatgpt|gemini|siri|alexa|(?:\S+ ){0,3}?(?:team|group(?: chat)?)"
    r"|\S+@\S+\w|\+?\(?\d[\d ()-]{5,}\d|<[A-Z_]+\d+>)(?!\w)"
)
_UP_TO_THE_MESSAGE = pattern(
    rf"(?: (?:on|via|in|by) {APP}| an? (?:{MESSAGE}|line)(?= (?:i|we|you)\b)"
    r"| back| know| (?:at|on) \+?\d[\d -]{6,}\d)*"
    r"(?P<mark> ?[:-]| that(?! says| reads))?,?\s+(?:(?:to|about|with|for|on) )?"
)
_NO_MESSAGE = pattern(
    rf"(?:and|then|saying|that|asking|telling|letting|using|via|an? (?:\w+ )?(?:{MESSAGE}|photo|picture|link))\b",
    rf"(?:the )?(?:subject|following|(?:{HEADING}|{BODY})(?=:| of| from))\b|(?:on|in|by) {APP}",
)

_NEXT_STEP = pattern(r"(?:[,.;!]?\s+(?:and )?(?P<then>then|afterwards|after that),?|,? and(?: also)?|[,.;])\s+")
_PHONE_VERB = pattern(
    "open|launch|close|save|send|set|turn|switch|enable|disable|delete|archive|pin|star|mark|share|press|tap|hit|click",
    "select|add|create|go|return|attach|submit|post|play|search|type|enter|name|rename|move|copy|paste|mute|install",
    "read|start|show|make|put|give|sort|download|bookmark|like|subscribe|follow|forward|schedule|connect",
)
_REFERENCE = pattern(r"(?:the|my|an?|its?|this|that|these|those|them|his|her|their|all|(?:some|any|every|what)\w*)\b")
_NO_CONTENT = pattern(  # how to act, or on what sort of thing
    r"(?:again|back|later|now|instead|faster|slower|once more|all|by \w+)(?: please)?|(?:\w+ ){1,2}(?:mode|screen)",
    r"(?:\w+ ){1,2}(?:e-?mails|messages|files|photos|videos|apps|contacts|devices|networks|updates|calls)",
)
_STATEMENT = pattern(r"\b(?:is|are|was|were|has|have|had|will|can|went|got|(?<!the )(?<!my )\w+ed)\b|['’](?:ll|t)\b")

_REQUEST = pattern(
    r"\A\W*(?:in [^,]+, )?(?:what|when|where|which|who|how|is|are|do|does|did|i(?:'d| want| need| would))\b"
)
_NARRATION = pattern(rf"\A(?:he|she|they|it|the|an?)\b(?![\s\S]*\b(?:{DOCUMENT}|{MESSAGE}|{HEADING}|alarm|password))")
_OWNED = pattern(rf"\b(?:the|my) ((?:(?!(?:the|my|to|in|from|and|of|on)\b)[\w-]+ ){{1,4}}?){DOCUMENT}\b")
_LIST = pattern(
    rf"\b(?:following|these) (?:\w+ )?(?:{DOCUMENT}|contact|detail|value)s\b[^:\n]{{0,60}}:\s*"
    rf"((?:[^.]|\.(?! {CAPITAL}))+)"
)
_LISTED = pattern(r"(?:(\w+(?: \w+)?): +|\band )?([^\s,;|](?:[^,;|\n]*[^\s,;|.])?)")
_BEFORE_A_LABEL = pattern(
    r"\b(?:tap|press|click|hit|toggle|enable|disable|(?:turn|switch) o(?:n|ff))(?: on)?(?: the)? $"
)
_AFTER_A_LABEL = pattern(
    r" (?:button|tab|option|switch|toggle|settings?|menu|icon|field|box|page|screen|section|app)\b"
)
_BEFORE_CONTENT = pattern(rf"\b(?:{DOCUMENT}|{MESSAGE}|{BODY}|{HEADING}|contact|send|add|with|as)(?: to| is)?:? $")
_AFTER_CONTENT = pattern(rf" {DOCUMENT}\b")


def dictated(text: str) -> Iterator[Span]:
    quotes = quotations(text)
    for found in _ADDRESSING.finditer(text):
        yield from _addressed(text, found, quotes)
    request = is_imperative(text) or _REQUEST.match(text)  # prose may quote a song; a request quotes what to find
    for before, cue in _CUES if request or not _NARRATION.match(text) else []:
        position = 0
        while found := before.search(text, position):
            span = _content(text, found.end(), cue, quotes, colon=":" in found[0])
            position = span.end if span else found.end()
            yield from [span] if span else []
    for quote in quotes.values():
        before = text[max(0, quote.start - 30) : quote.start - 1]
        owned = _BEFORE_CONTENT.search(before) or _AFTER_CONTENT.match(text, quote.end + 1)
        if (request or owned) and not _is_label(text, quote, before, bool(owned)):
            yield quote
    for found in _OWNED.finditer(text) if request else []:
        if not is_everyday(found[1]):
            yield Span(found.start(1), found.end(1) - 1, "TEXT")
    if listed := _LIST.search(text):
        for item in _LISTED.finditer(text, *listed.span(1)):  # "Soup, Trifle" or "First name: Ada, Phone: 123"
            yield Span(item.start(2 if is_everyday(item[1] or "") else 0), item.end(), "TEXT")


def quotations(text: str) -> dict[int, Span]:
    """What stands between quotation marks, by the place of the opening mark."""
    return {quote.start(): Span(*quote.span(quote.lastindex or 0), "TEXT") for quote in _QUOTED.finditer(text)}


def _addressed(text: str, cue: re.Match[str], quotes: dict[int, Span]) -> Iterator[Span]:
    """The recipients after "text" or "call", and the message that follows them."""
    surely, start, end = bool(cue["speak"] or cue["ring"] or cue["to"]), cue.end(), None
    group = cue[0].endswith(("the ", "my ", "our ")) and _ADDRESSEE.match(text, start)
    while not group and (person := recipient_at(text, start, surely and end is None)):
        yield person
        end = person.end
        if not (more := re.match(r" and |, (?=\w+(?:,| and) )", text[end : end + 30])):
            break
        start = end + more.end()
    if end is None and (other := _ADDRESSEE.match(text, start)):
        end = other.end()
    gap = end and not cue["ring"] and _UP_TO_THE_MESSAGE.match(text, end)
    if not gap or (_NO_MESSAGE.match(text, gap.end()) and not gap["mark"]):
        return
    verb, rest = cue[0].split()[0].lower(), text[gap.end() :]
    sends_words = verb in ("wish", "answer") or (verb == "send" and not _REFERENCE.match(rest) and rest[:1].isalpha())
    if gap["mark"] or sends_words or (cue["speak"] and (verb != "let" or "know" in gap[0])):
        message = _content(
            text,
            gap.end(),
            Cue("", SENTENCES, "always" if gap["mark"] else "unless a reference"),
            quotes,
            colon=":" in gap[0],
        )
        yield from [message] if message else []


def _content(text: str, start: int, cue: Cue, quotes: dict[int, Span], colon: bool) -> Span | None:
    """The dictated text that begins here, unless it only points at something, as "the last photo" does."""
    if quote := quotes.get(start):
        return quote._replace(label=cue.kind)
    end = stop.start() if (stop := cue.end.search(text, start)) else len(text)
    end = next((joint.start() for joint in _NEXT_STEP.finditer(text, start, end) if _is_next_step(joint)), end)
    words = text[start:end].rstrip()
    if not (colon or ". " in words):  # the full stop is the task's own
        words = words.removesuffix(".")
    if not words or re.match("(?:and|then|the following) ", words):
        return None
    if cue.hides != "always" and not colon:
        quoting = any(start < at < end for at in quotes)
        if _only_points(words, cue, quoting) or _is_feature(words, cue, text):
            return None
    return Span(start, start + len(words), cue.kind)


def _only_points(words: str, cue: Cue, quoting: bool) -> bool:
    """As "the last photo from Anna" and "what my note says" do, and "the results came back" does not."""
    message = cue.end in (SENTENCES, TYPED)
    if not _REFERENCE.match(words):
        return quoting and cue.end is not SENTENCES
    if quoting or re.match("what(?:ever)? (?:my|the) ", words) or (not message and _OWNED.fullmatch(words)):
        return True
    if not message:
        words = re.split(" (?:to|from|for|with|of|by|in|at|and|called|named|titled) ", words)[0]
    words = re.sub(rf"(?<=from ){CAPITAL}\w+|(?<=^a )(?:taxi|ticket|hotel)$", "", words)
    return (is_everyday if message else is_familiar)(words) and not _STATEMENT.search(words)


def _is_feature(words: str, cue: Cue, task: str) -> bool:
    """As in "play music" and "navigate to Display settings"."""
    if cue.end is SENTENCES or not is_everyday(words):
        return False
    if _NO_CONTENT.fullmatch(words) or cue.end is TYPED:
        return bool(_NO_CONTENT.fullmatch(words))
    if cue.hides == "if unfamiliar":
        return True
    return not re.search(r"\d", words) and ("settings" in task.lower() or not (" " in words or " list" in task))


def _is_next_step(joint: re.Match[str]) -> bool:
    """Tells "and turn off Wi-Fi", which is for the phone, from "and turn off the oven", which is for the reader."""
    ahead = joint.string[joint.end() : joint.end() + 60]
    clause = re.split(r"[.,;:\"'“‘]| (?:and|then|to|for|with|saying|called|named|titled) ", ahead)[0]
    words = words_of(clause)
    if not words or not is_imperative(words[0]):
        return False
    if joint["then"] or re.match(rf"(?i)(?:call|text|message|email|tell|open|launch) {CAPITAL}|tell me", clause):
        return True
    if len(words) == 2 and words[0] in ("open", "launch") and not is_english(words[1]):
        return True
    return bool(_PHONE_VERB.fullmatch(words[0])) and is_everyday(clause) and not {"me", "you", "us", "your"} & {*words}


def _is_label(text: str, quote: Span, before: str, owned: bool) -> bool:
    words = text[quote.start : quote.end]
    if _BEFORE_A_LABEL.search(before) or _AFTER_A_LABEL.match(text, quote.end + 1):
        return all(map(is_english, words_of(words))) and len(words.split()) <= 7
    return is_everyday(words) and len(words.split()) <= 5 and not owned
