"""Compiles a target, in plain English or Chinese or with a planner's hints, into Hints."""

import re
from dataclasses import replace

from ..plan import Target
from .hints import Hints
from .lexicon import CHINESE, GRAMMAR, STOP_WORDS, whole_words
from .sentence import Sentence
from .words import phrase

WORDS, KINDS, SIDES, REGIONS = (GRAMMAR[table] for table in ("target", "kinds", "sides", "regions"))
ANY_KIND = "|".join(KINDS.values())
CORNERS = {name: words for name, words in REGIONS.items() if "-" in name}
LONGEST_SENTENCE = 200  # anything longer is an element's own text


def readings(target: Target) -> list[Hints]:
    """The ways to understand a target, to be tried in turn."""
    said = compile_words(target.say)
    kind = said.kind if target.role in (None, "button") and said.kind in ("icon", "image") else target.role or said.kind
    labels = tuple(label for label in target.labels if label.strip())
    if not (labels or target.near or target.side or target.nth):
        found = [Hints(_literally(target.say), kind=kind, exact=True), replace(said, kind=kind)]
        if classified := re.fullmatch(r"[a-z]+ ([A-Z\d].*)", said.about):  # "day 15" is labelled "15"
            found.append(replace(said, labels=(classified[1],), about="", kind=kind, exact=True))
        return found
    side = {"top": "above", "bottom": "below"}.get(target.side or "", target.side)
    side = side if target.near and side in ("left", "right", "above", "below", "row") else None
    region = None if side else {"above": "top", "below": "bottom", "row": None}.get(target.side or "", target.side)
    by_position = bool(said.near or said.nth is not None or said.region) and not said.is_named
    return [
        Hints(
            labels or (said.labels if not target.near else ()),
            about="" if said.labels or (not labels and (target.near or target.nth)) else said.about,
            kind=kind,
            is_purpose=said.is_purpose,
            near=Hints((target.near,), about=target.near) if target.near else None,
            side=side,
            region=region,
            nth=target.nth or None,
            labels_are_guesses=by_position,
        )
    ]


def speaks_of_looks(target: Target) -> bool:
    return bool(whole_words(WORDS["looks"]).search(target.say))


def _literally(words: str) -> tuple[str, ...]:
    """A label may itself sound like directions: "Go to top", "First name"."""
    words = words.strip()
    bare = re.sub(rf"(?i)^(?:(?:{WORDS['verb']}) ?)?(?:the )?", "", words)
    core = whole_words(f"(?:{ANY_KIND})$").sub("", bare).strip()
    return tuple(label for label in dict.fromkeys((words, bare, core)) if label and (core or label == words))


def compile_words(words: str) -> Hints:
    if len(words) > LONGEST_SENTENCE:
        return Hints((words,))
    sentence = Sentence.of(words)
    sentence.take(f"^(?:{WORDS['verb']})(?=.)")
    sentence.drop(f"{WORDS['called']}|{WORDS['noise']}")
    sentence.text = sentence.text.replace("top row", "first row").replace("bottom row", "last row")
    region = sentence.take_key(CORNERS, WORDS["region"])
    side, neighbour = _take_neighbour(sentence)
    if neighbour:
        region = region or neighbour.take_key(REGIONS, WORDS["trailing_region"])
    hints = _describe(sentence, with_context=not neighbour)
    if neighbour:
        hints = replace(hints, near=_describe(neighbour, is_neighbour=True), side=side)
    return replace(hints, region=region or hints.region)


def _describe(sentence: Sentence, with_context: bool = False, is_neighbour: bool = False) -> Hints:
    """One thing, without its neighbour."""
    literal = _literally(sentence.text)[-1:] if is_neighbour and not sentence.quotes else ()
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
    kind = _take_kind(sentence) or ("icon" if sentence.find(WORDS["pictogram"]) else None)
    named = sentence.part(f"{sentence.text} {purpose}")
    about = re.sub(r"^((the|an?|of|with|and)\b ?)+", "", named.unquoted).strip(" 的")
    if named.quotes or (about.islower() and all(word in STOP_WORDS for word in phrase(about).words)):
        about = ""
    near = _describe(context) if context else None
    return Hints(named.quotes or literal, about, kind, bool(purpose), near, is_vague, region=region, nth=nth, row=row)


def _take_neighbour(sentence: Sentence) -> tuple[str | None, Sentence | None]:
    if between := sentence.take(WORDS["between"]):
        return "right", sentence.part(between[1] or between[2])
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
            is_field = purpose.take(WORDS["typing"]) is not None
            purpose.take(WORDS["empty_verb"])
            sentence.text = sentence.text.replace(
                match[0], "field" if is_field else match["kind"].replace("filter", "option")
            )
            return purpose.text
    return ""


def _take_kind(sentence: Sentence) -> str | None:
    """The last noun names the kind: "the photo button" is a button. "Left arrow" stays whole, as a name."""
    nouns = [(noun, kind) for kind, words in KINDS.items() for noun in whole_words(words).finditer(sentence.text)]
    if not nouns:
        return None
    noun, kind = max(nouns, key=lambda pair: (pair[0].end(), len(pair[0][0])))
    if not re.search(r"\b(left|right|up|down|address) $", sentence.text[: noun.start()]):
        sentence.cut(noun)
    if sentence.take(f"(?<!left )(?<!right )(?:{KINDS['icon']})$"):
        return "icon"
    sentence.take(f"^(?:the )?(?:{KINDS['text']}|{KINDS['button']})|(?:{KINDS['text']}|{KINDS['any']})$")
    return kind
