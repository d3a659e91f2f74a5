"""Values on the screen: the one beside a label, and the one that a field holds."""

import re

from ....device.screen import Element, Screen
from ...plans import Target
from .candidates import Candidate, candidates_of, is_empty
from .layout import distance
from .target_words import compile_words
from .words import Phrase, phrase

LABEL_AND_VALUE = re.compile(r"(?s)(\D{2,40}?) ?(?:[:：](?!//)|\n)(.+)")
AFTER_THE_HEAD = re.compile(r"(?i) (?:of|in|on|at|for|from|with|beside|next to|under|below|above|that|which) |[,(，（]")
FIGURE = re.compile(r"(?i)(?:\b(?:amount|price|balance|total|count|number|temperature)|金额|余额|价格|数量) ?$")


def value_of(target: Target, node: Candidate, screen: Screen) -> tuple[Element, str]:
    """The element that holds the value, and the value: "Total" means the amount beside it."""
    element = node.element
    if node.shape == "field":
        return element, "" if is_empty(element) else element.text
    if node.shape == "switch" and not any(character.isdigit() for character in element.text):
        return element, "on" if element.checked else "off"
    if target.take == "own" and element.label:
        return element, element.label
    said = compile_words(target.say)
    asked = [phrase(words) for words in (*target.labels, *said.labels, said.about) if words]
    inline = LABEL_AND_VALUE.fullmatch(element.label)
    if inline and _names(asked, phrase(inline[1])) and not _is_asked_whole(asked, element):
        return element, inline[2].strip()
    if not element.label:
        texts = [inner.text for inner in element.subtree() if inner.text and not inner.password]
        return element, "\n".join(texts)
    shown = phrase(element.text or element.description)
    is_label = target.take == "beside" or (_names(asked, shown) and not shown.digits and len(shown.key) <= 40)
    if is_label and (holder := _value_beside(node, screen, asks_for_a_figure(target))):
        return value_of(Target(say="it"), holder, screen)
    return element, element.label * (target.take != "beside")


def asks_for_a_figure(target: Target) -> bool:
    """By the noun that heads its words: "the price of the room", and not "the name beside the price"."""
    return bool(FIGURE.search(AFTER_THE_HEAD.split(target.say)[0]))


def _is_asked_whole(asked: list[Phrase], element: Element) -> bool:
    return any(words.contains(phrase(element.label)) for words in asked)


def _names(asked: list[Phrase], label: Phrase) -> bool:
    """Whether the words that were asked for account for the whole of this label."""
    known = [term for words in asked for term in words.terms]
    found = sum(any(term.likeness(other) for other in known) for term in label.terms)
    return 2 * found >= len(label.terms) > 0


def _value_beside(label: Candidate, screen: Screen, figure: bool) -> Candidate | None:
    """In the label's own small group if there is one, and to its right before below it."""
    texts = [t for t in candidates_of(screen) if t is not label and (t.element.text or t.shape in ("field", "switch"))]
    texts = [node for node in texts if node.shape != "button" or node.owner is label.owner]
    texts = [node for node in texts if not figure or phrase(node.element.label).digits or node.shape == "field"]
    line = label.box.height
    group = next((outer for outer in label.element.ancestors() if len(outer.children) > 1), None)
    mates = set(group.subtree()) if group and group.box.height < 5 * line else set()
    for pool in ([node for node in texts if node.element in mates], texts):
        for side, reach in (("right", screen.width), ("below", 1.5 * line), ("above", line * (pool is not texts))):
            gaps = {t: gap for t in pool if (gap := distance(label.box, t.box, side)) is not None and gap < reach}
            if gaps:
                return min(gaps, key=gaps.__getitem__)
    return None
