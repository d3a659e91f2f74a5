"""Reasons to doubt checks that all hold: labels can be on a screen without the sentence being true."""

import math
import re

from ....device.screen import Element, Screen
from ...intent import NAMING
from ...plans import Check
from .candidates import candidates_of
from .checks import Outcome
from .expectation_words import WORDS
from .facts import headings
from .layout import distinct, list_row, series
from .quantities import QUANTITY
from .rows import only_mentions, row_of, texts_of
from .sentence import Sentence
from .words import phrase

Sightings = list[tuple[Element, ...]]  # for each `shown` check whose label the sentence names, where it was seen


def objection(say: str, task: str, tested: list[tuple[Check, Outcome]], screen: Screen) -> Outcome | None:
    sentence = Sentence.of(say)
    shown = [(check, outcome.witnesses) for check, outcome in tested if check.kind == "shown" and outcome.witnesses]
    sightings = [seen for check, seen in shown if any(phrase(say).contains(phrase(label)) for label in check.any)]
    figures = (seen for check, seen in shown if all(map(_is_an_amount, check.any)))
    if found := next(filter(None, (_of_another_label(f"{say}. {task}", seen, screen) for seen in figures)), None):
        return found
    for check, seen in shown:
        title = next((label for label in check.any if re.search(rf"(?:{NAMING})\W?{re.escape(label)}", task)), "")
        if title and all(only_mentions(title, element, screen) for element in seen):
            return Outcome("fail", f'"{title}" is the title of no row, and is only mentioned')
    doubts = (_of_different_entries, _only_leads_there, _not_first, _miscounted)
    return next((found for doubt in doubts if (found := doubt(sentence, sightings, screen))), None)


def _is_an_amount(label: str) -> bool:
    return bool(QUANTITY.fullmatch(label.strip())) and ":" not in label


def _of_another_label(words: str, seen: tuple[Element, ...], screen: Screen) -> Outcome | None:
    """ "The brightness is 30%" is false if 30% is the battery's, and the brightness has another number."""
    said = {term.stem for term in phrase(words).terms if not term.stem[0].isdigit()}

    def caption(element: Element) -> set[str]:
        small = element.parent if element.parent and len(texts_of(element.parent)) <= 3 else element
        texts = QUANTITY.sub(" ", " ".join(texts_of(row_of(element, screen) or small)[:3]))
        return {term.stem for term in phrase(texts).terms}

    if not all(caption(element) and not caption(element) & said for element in seen[:30]):
        return None
    figures = (element for element in screen.elements if _is_an_amount(element.text) and element not in seen)
    rival = next(
        (element for element in figures if 2 * len(caption(element) & said) >= len(caption(element)) > 0), None
    )
    return (
        Outcome("fail", f'"{seen[0].label}" belongs to another label, and this one has "{rival.text}"')
        if rival
        else None
    )


def _of_different_entries(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    """ "Oslo is at GMT+3" is false if Oslo stands with another zone, and GMT+3 with another city."""
    joint = len(sightings) == 2 and sentence.find(WORDS["enumeration"])
    is_in_a_name = joint and not joint[0].isascii() and any(joint[0] in seen[0].label for seen in sightings)
    if len(sightings) != 2 or (joint and not is_in_a_name):
        return None

    def sides_apart(one: Element, other: Element) -> int:
        """How many of the two stand nearer to another like their partner."""
        around = next((outer for outer in one.ancestors() if outer in other.ancestors()), None)
        inside = [element for element in (around.subtree() if around else []) if element.label]
        is_merged = "\n" in one.label  # the whole entry is one text
        is_diagonal = one.box.top != other.box.top and max(one.box.left, other.box.left) > min(
            one.box.right, other.box.right
        )
        if one is other or (_is_twin(one, other) and (one.resource_id or not is_diagonal)):
            return 2 * (one is not other and is_merged)
        return sum(
            any(
                _gap(own, twin) < 0.6 * _gap(own, far)
                for twin in inside
                if twin.label != far.label and _is_twin(twin, far)
            )
            for own, far in ((one, other), (other, one))
        )

    pairs = [(one, other) for one in sightings[0][:10] for other in sightings[1][:10]]
    apart, names = min(sides_apart(*pair) for pair in pairs), f'"{pairs[0][0].label}" and "{pairs[0][1].label}"'
    if apart == 1:
        titles = [node.element for node in headings(screen)]  # a page's title goes with all that is on it
        is_titled = any(element in titles for seen in sightings for element in seen)
        return None if is_titled else Outcome("unsure", f"{names} may belong to different entries")
    return Outcome("fail", f"{names} belong to different entries") if apart else None


def _is_twin(one: Element, other: Element) -> bool:
    """Whether they are the same part of two entries of a list."""
    depths = {sum(1 for _ in element.ancestors()) for element in (one, other)}
    is_alike = one.resource_id == other.resource_id and (one.resource_id or abs(one.box.height - other.box.height) <= 4)
    return one.class_name == other.class_name and len(depths) == 1 and bool(is_alike)


def _gap(one: Element, other: Element) -> float:
    """Across a row is nearer than down a column."""
    across = max(one.box.left - other.box.right, other.box.left - one.box.right, 0)
    return math.hypot(across / 20, one.box.centre.y - other.box.centre.y)


def _only_leads_there(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    """ "The Storage page is open" is false if Storage is only an entry that would open it."""
    if not (page := sentence.find(WORDS["named_page"])):
        return None
    name = sentence.part(page["name"] or page["of"])
    wanted = phrase(name.quotes[0] if name.quotes else name.text).key
    bearers = [node for node in candidates_of(screen) if any(own.key == wanted for own in node.names)]
    heading_zone = screen.height / 7 if not screen.dialog else 0
    for node in bearers:
        is_current = node.owner.selected or node.owner.checked or node.element.selected or node.shape == "field"
        if node.inert or is_current or node.box.centre.y < heading_zone or node.owner.role == "button":
            return None
    return Outcome("fail", f"{bearers[0].title} is only an entry that leads there") if bearers else None


def _not_first(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    if not (sightings and sentence.find(WORDS["first"])):
        return None
    listed = next((seen for seen in reversed(sightings) if list_row(seen[0])), sightings[0])
    for element in listed[:30]:
        row = list_row(element)
        if not (row and row.parent):
            return None
        earlier = row.parent.children[: row.parent.children.index(row)]
        if not any(
            abs(other.box.height - row.box.height) < 8 and other.class_name == row.class_name for other in earlier
        ):
            return None
    return Outcome("fail", f'"{listed[0].label}" is shown, but not first')


def _miscounted(sentence: Sentence, _: Sightings, screen: Screen) -> Outcome | None:
    """No check can count, so "five searches are listed" needs five of something."""
    if not (count := sentence.find(WORDS["count"])):
        return None
    groups = series([node for node in candidates_of(screen) if node.element.label])
    if any(phrase(str(len(distinct(group)))).terms[0].likeness(phrase(count["number"]).terms[0]) for group in groups):
        return None
    return Outcome("unsure", f"there are not {count['number']} of anything")
