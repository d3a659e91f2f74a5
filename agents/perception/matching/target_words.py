"""Compiles a target, in plain English or Chinese or with a planner's hints, into Hints."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from ...plans import Target
from .hints import LONGEST_SENTENCE, Hints
from .lexicon import CHINESE, GRAMMAR, STOP_WORDS, whole_words
from .sentence import Sentence
from .words import phrase

WORDS, KINDS, SIDES, REGIONS = (GRAMMAR[table] for table in ("target", "kinds", "sides", "regions"))
ANY_KIND = "|".join(KINDS.values())
CORNERS = {name: words for name, words in REGIONS.items() if "-" in name}


def hints_of(target: Target, texts: Iterable[str]) -> Hints:
    """`texts` are those on the screen, which the words may quote without quotation marks."""
    quoted = max((text for text in texts if _is_quoted(text, target.say)), key=len, default="")
    said = compile_words(target.say, quoted)
    kind = said.kind if target.role in (None, "button") and said.kind in ("icon", "image") else target.role or said.kind
    labels = tuple(label for label in target.labels if label.strip())
    by_content = bool(whole_words(WORDS["by_content"]).search(target.say))
    if not (labels or target.near or target.side or target.nth):
        return replace(said, kind=kind, by_content=by_content)
    side = {"top": "above", "bottom": "below"}.get(target.side or "", target.side)
    side = side if target.near and side in ("left", "right", "above", "below", "row") else None
    region = None if side else {"above": "top", "below": "bottom", "row": None}.get(target.side or "", target.side)
    is_placed = bool(target.near or target.nth)
    return Hints(
        labels or (() if target.near else said.labels),
        about=said.about if (_restates(said, labels) if labels else not is_placed) else "",
        kind=kind,
        noun=said.noun,
        is_purpose=said.is_purpose,
        near=Hints((target.near,), about=target.near) if target.near else None,
        side=side,
        region=region,
        nth=target.nth or None,
        by_content=by_content,
        labels_are_guesses=bool(said.near or said.nth is not None or said.region) and not said.is_named,
    )


def _restates(said: Hints, labels: tuple[str, ...]) -> bool:
    """Whether the words may stand in for the labels. "The contact" is no other name for "Rosa Holloway"."""
    own = phrase(said.about).terms
    shared = any(term.likeness(other) for label in labels for other in phrase(label).terms for term in own)
    return shared or said.kind == "icon"


def _is_quoted(text: str, words: str) -> bool:
    """A placeholder is filled in with an element's whole text: "the note Buy milk before the last train"."""
    if len(text) < 3 or text not in words:
        return False
    before, _, after = words.partition(text)
    if before.endswith(('"', "“", "'")) and after.startswith(('"', "”", "'")):
        return '"' in text or "'" in text
    return len(phrase(text).words) > 4 or (not after and bool(whole_words(WORDS["class_of"]).fullmatch(before)))


def speaks_of_looks(target: Target) -> bool:
    return bool(whole_words(WORDS["looks"]).search(target.say))


def _literally(words: str) -> tuple[str, ...]:
    """A label may itself sound like directions ("Go to top", "First name"), or follow its class ("day 15")."""
    bare = re.sub(rf"(?i)^(?:(?:{WORDS['verb']}) ?)?(?:the )?", "", words.strip())
    core = whole_words(f"^(?:{KINDS['text']})|(?:{ANY_KIND})$").sub("", bare).strip()
    classified = re.fullmatch(r"[a-z]+ (\d+)", core)
    return tuple(dict.fromkeys((words, bare, core, classified[1] if classified else core))) if core else (words, bare)


@lru_cache(maxsize=256)
def compile_words(words: str, quoted: str = "") -> Hints:
    if len(words) - len(quoted) > LONGEST_SENTENCE:
        return Hints((words,))
    sentence = Sentence.of(words, quoted)
    sentence.take(f"^(?:{WORDS['verb']})(?=.)")
    sentence.drop(f"{WORDS['called']}|{WORDS['noise']}")
    region = sentence.take_key(CORNERS, WORDS["region"])
    side, neighbour = _take_neighbour(sentence)
    hints = _describe(sentence, with_context=not neighbour)
    if neighbour:
        region = region or neighbour.take_key(REGIONS, WORDS["trailing_region"])
        literal = () if neighbour.quotes else _literally(neighbour.text)
        hints = replace(hints, near=replace(_describe(neighbour), literal=literal), side=side)
    return replace(hints, region=region or hints.region, literal=() if quoted else _literally(words))


def _describe(sentence: Sentence, with_context: bool = False) -> Hints:
    """One candidate, without its neighbour."""
    if sentence.find(WORDS["title"]):
        return Hints(kind="text", region="top", nth=1)
    purpose = _take_purpose(sentence)
    row = _take_ordinal(sentence, WORDS["row"])
    start = sentence.take(WORDS["counting_from"])
    nth = _take_ordinal(sentence, WORDS["column"]) or _take_ordinal(sentence)
    if nth and start and start["end"]:
        nth = -abs(nth)
    if row is not None and nth is None and sentence.text in ("", "the"):
        return Hints(kind="item", nth=row)
    region = sentence.take_key(REGIONS, WORDS["region"])
    sentence.take(WORDS["container"])
    link = sentence.find(WORDS["within"]) if with_context else None
    context = sentence.split(link) if link else None
    is_vague = context is not None and context.text.islower() and not context.quotes
    sentence.drop(WORDS["looks"])
    kind, noun = _take_kind(sentence)
    named = sentence.part(f"{sentence.text} {purpose}")
    about = re.sub(r"^((the|an?|of|with|and|as)\b ?)+", "", named.unquoted).strip(" 的")
    if named.quotes or (about == about.lower() and all(word in STOP_WORDS for word in phrase(about).words)):
        about = ""
    near = _describe(context) if context else None
    return Hints(named.quotes, about, kind, bool(purpose), near, is_vague, region=region, nth=nth, row=row, noun=noun)


def _take_neighbour(sentence: Sentence) -> tuple[str | None, Sentence | None]:
    if between := sentence.take(WORDS["between"]):
        return "after", sentence.part(between[1] or between[2])
    links = [(link, side) for side, words in SIDES.items() if (link := sentence.find(words))]
    links = [(link, side) for link, side in links if link.end() < len(sentence.text) or CHINESE.search(link[0])]
    if not links:
        return None, None
    link, side = min(links, key=lambda pair: pair[0].start())
    return side, sentence.split(link)


def _take_ordinal(sentence: Sentence, around: str = "{}") -> int | None:
    if numbered := sentence.take(around.format(f"(?:{WORDS['numbered']})")):
        return int(re.findall(r"\d+", numbered[0])[0])
    key = sentence.take_key(GRAMMAR["ordinals"], around)
    return None if key is None else int(key)


def _take_purpose(sentence: Sentence) -> str:
    """From "the button that clears the query", take "clears the query"."""
    for expression in WORDS["purpose"]:
        if match := sentence.find(expression.replace("KIND", ANY_KIND)):
            purpose = sentence.part(match["purpose"])
            is_field = purpose.take(WORDS["typing"]) is not None or match["kind"] == "box"
            purpose.take(WORDS["empty_verb"])
            sentence.text = sentence.text.replace(
                match[0], "field" if is_field else match["kind"].replace("filter", "option")
            )
            return purpose.text
    return ""


def _take_kind(sentence: Sentence) -> tuple[str | None, str]:
    """The last noun names the kind: "the photo button" is a button. "Left arrow" stays whole, as a name."""
    nouns = [(noun, kind) for kind, words in KINDS.items() for noun in whole_words(words).finditer(sentence.text)]
    if not nouns:
        return "icon" if sentence.find(WORDS["pictogram"]) else None, ""
    noun, kind = max(nouns, key=lambda pair: (pair[0].end(), len(pair[0][0])))
    if not re.search(r"\b(left|right|up|down|address) $", sentence.text[: noun.start()]):
        sentence.cut(noun)
    if icon := sentence.take(f"(?<!left )(?<!right )(?:{KINDS['icon']})$"):
        return "icon", icon[0]
    if kind == "any" and sentence.take(f"(?:{KINDS['image']})$"):
        return "image", ""
    sentence.take(f"^(?:the )?(?:{KINDS['text']}|{KINDS['button']}|{KINDS['tab']}|{KINDS['any']})")
    sentence.take(f"(?:{KINDS['text']}|{KINDS['any']})$")
    return kind, noun[0]
