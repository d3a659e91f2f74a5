"""Reasons to doubt checks that all hold: labels can be on a screen without the sentence being true."""

import re

from ....device.screen import Element, Screen
from ...plans import Check
from .candidates import candidates_of
from .checks import Outcome
from .expectation_words import WORDS
from .layout import distinct, list_row, series
from .sentence import Sentence
from .words import phrase

Sightings = list[tuple[Element, ...]]  # for each `shown` check whose label the sentence names, where it was seen


def objection(say: str, tested: list[tuple[Check, Outcome]], screen: Screen) -> Outcome | None:
    sentence = Sentence.of(say)
    sightings = [
        outcome.witnesses
        for check, outcome in tested
        if check.kind == "shown" and outcome.witnesses and any(phrase(say).contains(phrase(n)) for n in check.any)
    ]
    doubts = (
        _in_different_rows,
        _not_chosen,
        _only_leads_there,
        _not_first,
        _disabled,
        _miscounted,
    )
    return next((found for doubt in doubts if (found := doubt(sentence, sightings, screen))), None)


def _in_different_rows(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    """ "Oslo is at GMT+3" is false if the name and the value stand in different rows of one list."""
    if len(sightings) != 2 or sentence.find(WORDS["enumeration"]):
        return None
    names, values = ({list_row(element) for element in seen[:30]} for seen in sightings)
    if names & values or len({row and row.parent for row in names | values}) > 1 or None in names:
        return None
    if not any(phrase(element.label).digits for element in sightings[1]):
        return None
    return Outcome("fail", f'"{sightings[0][0].label}" and "{sightings[1][0].label}" are in different rows')


def _not_chosen(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    """ "The size is set to Large" is false if Large is only an unticked choice."""
    if not (chosen := sentence.find(WORDS["chosen"])):
        return None
    wanted = phrase(sentence.part(chosen["value"] or chosen["subject"] or "").spelled_out)
    for seen in sightings:
        if all(e.role == "switch" and not e.checked and wanted.contains(phrase(e.label)) for e in seen):
            return Outcome("fail", f'"{seen[0].label}" is offered, but not chosen')
    return None


def _only_leads_there(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    """ "The Storage page is open" is false if Storage is only an entry that would open it."""
    if not (page := sentence.find(WORDS["named_page"])):
        return None
    name = sentence.part(page["name"] or page["of"])
    wanted = phrase(name.quotes[0] if name.quotes else name.text).key
    bearers = [candidate for candidate in candidates_of(screen) if any(own.key == wanted for own in candidate.names)]
    heading_zone = screen.height / 7 if not screen.dialog else 0
    for candidate in bearers:
        is_current = (
            candidate.owner.selected
            or candidate.owner.checked
            or candidate.element.selected
            or candidate.shape == "field"
        )
        if candidate.inert or is_current or candidate.box.centre.y < heading_zone or candidate.owner.role == "button":
            return None
    return Outcome("fail", f"{bearers[0].title} is only an entry that leads there") if bearers else None


def _not_first(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    if not (sightings and sentence.find(WORDS["first"])):
        return None
    for element in sightings[0][:30]:
        row = list_row(element)
        if not (row and row.parent):
            return None
        earlier = row.parent.children[: row.parent.children.index(row)]
        if not any(
            abs(other.box.height - row.box.height) < 8 and other.class_name == row.class_name for other in earlier
        ):
            return None
    return Outcome("fail", f'"{sightings[0][0].label}" is shown, but not first')


def _disabled(sentence: Sentence, sightings: Sightings, screen: Screen) -> Outcome | None:
    for seen in sightings:
        is_greyed = all(any(not e.enabled for e in (element, *element.ancestors())) for element in seen)
        if is_greyed and re.search(
            rf"(?i){re.escape(seen[0].label)}\W*(button\b[^,;]{{0,60}}?)?is (now )?(enabled|active)", sentence.text
        ):
            return Outcome("fail", f'"{seen[0].label}" is disabled')
    return None


def _miscounted(sentence: Sentence, _: Sightings, screen: Screen) -> Outcome | None:
    """No check can count, so "five searches are listed" needs five of something."""
    if not (count := sentence.find(WORDS["count"])):
        return None
    groups = series([candidate for candidate in candidates_of(screen) if candidate.element.label])
    if any(phrase(str(len(distinct(group)))).terms[0].likeness(phrase(count["number"]).terms[0]) for group in groups):
        return None
    return Outcome("unsure", f"there are not {count['number']} of anything")
