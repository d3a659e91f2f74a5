"""Tests one check against a screen."""

import re
from typing import Literal, NamedTuple

from ....device.screen import Element, Screen
from ...findings import Verdict
from ...plans import Check
from .candidates import Candidate, candidates_of, is_empty, is_search_field
from .hints import Hints
from .layout import companion
from .scoring import name_fit
from .values import same_text
from .words import id_phrase, phrase, quote, spelled_alike

# Whether text that stands in a field shows that something is there. For a saved item it does not.
TypedText = Literal["counts", "unless searched for", "ignored"]

ID = re.compile(r"([\w.]+:)?(id/)?([a-z]\w+|[A-Z][a-z]+[A-Z]\w*|[A-Z]+_\w+)")
LIST = re.compile(r"(Recycler|List|Grid)View")
SAYS_SELECTED = re.compile(r"(?i)(?<!not )\bselected\b|已选[中择定]")
SAYS_ON = re.compile(r"(?i)(^|[,.:] ?)(on|enabled|checked|已?开启)([,.]|$)")
SAYS_OFF = re.compile(r"(?i)(^|[,.:] ?)(off|disabled|not checked|已?关闭)([,.]|$)")
FOUND_NOTHING = re.compile(r"(?i)^(no (results?|match)|nothing (found|match)|(没有|未)找到)")


class Outcome(NamedTuple):
    verdict: Verdict
    evidence: str
    witnesses: tuple[Element, ...] = ()  # where it was seen


def run_check(check: Check, screen: Screen, typed: TypedText) -> Outcome:
    labels = [label for label in check.any if label.strip()]
    if check.kind == "field":
        return _field(labels, screen)
    if not labels:
        return Outcome("unsure", f'the "{check.kind}" check names nothing')
    if check.kind == "shown":
        return _shown(labels, screen, typed)
    if check.kind == "gone":
        return _gone(labels, screen, typed)
    return _selected(labels, screen) if check.kind == "selected" else _switched(labels, screen, check.kind == "on")


def _quoted(labels: list[str]) -> str:
    return " or ".join(map(quote, labels))


def _mentions(label: str, element: Element) -> float:
    """How fully the element's texts or id are this label."""
    texts = (text for text in (element.text, element.description, element.hint) if text)
    return max([_in_id(label, element), *(_in_text(label, text) for text in texts)])


def _in_text(label: str, text: str) -> float:
    wanted, shown = phrase(label), phrase(text)
    if FOUND_NOTHING.search(text) and not FOUND_NOTHING.search(label):
        return 0.0
    if wanted.is_number and label.strip()[-1] in "/:%":  # "0/" in "0/20", but not a bare 0
        return 0.6 * bool(re.search(rf"(?<!\d){re.escape(label)}", text))
    return spelled_alike(wanted, shown) or 0.5 * (_is_stem(label) and shown.contains(wanted, as_prefix=True))


def _is_stem(label: str) -> bool:
    """A label in lower case may be the start of a word: "verif"."""
    return label.islower() and len(label) > 3 and label[-1].isalpha()


def _in_id(label: str, element: Element) -> float:
    """An id counts when it is asked for as one, and for a field, whose floating label is often not in the tree."""
    if not element.resource_id or _is_empty_list(element):
        return 0.0
    own, asked = id_phrase(element.resource_id, whole=True), id_phrase(label, whole=True)
    if ID.fullmatch(label) and own.key == asked.key:
        return 1.0
    if "/" in label or phrase(element.text).is_denial or not (ID.fullmatch(label) or element.role == "field"):
        return 0.0
    within = id_phrase(element.resource_id) if label.isalpha() and label.islower() else own
    return 0.5 * within.contains(asked, as_prefix=_is_stem(label))


def _is_empty_list(element: Element) -> bool:
    """Its id names the items that it would hold, and so shows nothing."""
    is_list = LIST.search(element.class_name) or "list" in id_phrase(element.resource_id, whole=True).words
    holds_nothing = not any(inner.label or inner.role == "image" for inner in element.subtree())
    return bool(is_list) and element.role not in ("button", "field") and holds_nothing


def _sightings(labels: list[str], screen: Screen, least: float = 0.01) -> list[tuple[str, Element]]:
    """Best first."""
    seen = [(_mentions(label, element), label, element) for label in labels for element in screen.elements]
    seen = sorted((entry for entry in seen if entry[0] >= least), key=lambda entry: -entry[0])
    return [(label, element) for _, label, element in seen]


def _shown(labels: list[str], screen: Screen, typed: TypedText) -> Outcome:
    anywhere = _sightings(labels, screen)
    seen = [(label, element) for label, element in anywhere if not _is_only_typed(label, element, typed)]
    if not seen:
        return Outcome("fail", f"{_quoted(labels)} {'stands only in a text field' if anywhere else 'is not shown'}")
    return Outcome("pass", f"{quote(seen[0][0])} is shown", tuple(element for _, element in seen))


def _is_only_typed(label: str, element: Element, typed: TypedText) -> bool:
    if typed == "counts" or (typed == "unless searched for" and not is_search_field(element)):
        return False
    return element.role == "field" and not is_empty(element) and phrase(element.text).contains(phrase(label))


def _gone(labels: list[str], screen: Screen, typed: TypedText) -> Outcome:
    seen = [(label, e) for label, e in _sightings(labels, screen, 0.55) if not _is_only_typed(label, e, typed)]
    if seen:
        return Outcome("fail", f"{_quoted([seen[0][0]])} is still shown")
    if not any(element.label for element in screen.elements):
        return Outcome("unsure", "the screen has no text to go by")
    return Outcome("pass", f"{_quoted(labels)} is gone")


def _field(labels: list[str], screen: Screen) -> Outcome:
    fields = screen.fields
    if not fields:
        return Outcome("fail", "there is no text field")
    if not labels:
        return Outcome("pass", "there is a text field")
    for label in labels:
        for field in fields:
            # In an address or an amount, the punctuation is part of the value.
            spelled = not re.search(r"\w[.@]\w", label) or label.casefold() in field.text.casefold()
            if same_text(label, field.text) or (spelled and phrase(field.text).contains(phrase(label))):
                return Outcome("pass", f"a field holds {quote(label)}", (field,))
            if spelled and is_empty(field) and (_mentions(label, field) or _is_search_prompt(label, field)):
                return Outcome("pass", f"an empty field waits for {quote(label)}", (field,))
    if any(_is_search_prompt(label, field) and not field.hint for label in labels for field in fields):
        return Outcome("unsure", "the search field shows some text, which may be its hint")
    if any(field.password and (field.focused or len(fields) == 1) for field in fields):
        return Outcome("unsure", "a password cannot be read back")
    return Outcome("fail", f"no field holds {_quoted(labels)}")


def _is_search_prompt(label: str, field: Element) -> bool:
    """Planners ask for an empty search field by its likely prompt, which the app may word or report otherwise."""
    return phrase(label).key in ("search", "搜索") and (is_search_field(field) or not field.label)


def _labelled(labels: list[str], screen: Screen) -> list[Candidate]:
    """The candidates that bear one of the labels most fully."""
    hints = Hints(tuple(labels), about=labels[0])
    fits = {candidate: name_fit(hints, candidate) for candidate in candidates_of(screen)}
    least = max(max(fits.values(), default=0) - 0.12, 0.57)
    return sorted(
        (candidate for candidate in fits if fits[candidate] >= least), key=lambda candidate: -fits[candidate]
    )[:12]


def _is_selected(element: Element) -> bool:
    return element.selected or element.checked or bool(SAYS_SELECTED.search(element.description))


def _selected(labels: list[str], screen: Screen) -> Outcome:
    candidates = _labelled(labels, screen)
    if not candidates:
        return Outcome("fail", f"{_quoted(labels)} is not shown")
    for candidate in candidates:
        if any(map(_is_selected, (candidate.element, *candidate.owner.subtree()))) or _in_selected(candidate.element):
            return Outcome("pass", f"{candidate.title} is selected", (candidate.element,))
        switch = companion(candidate, candidates_of(screen), ("switch",)) if candidate.shape == "text" else None
        if switch and switch.element.checked:
            return Outcome("pass", f"{candidate.title} is selected", (candidate.element,))
    if any(map(_is_selected, screen.elements)) or all(
        candidate.shape in ("switch", "field") for candidate in candidates
    ):
        return Outcome("fail", f"{candidates[0].title} is not selected", (candidates[0].element,))
    return Outcome("unsure", f"{candidates[0].title} is shown, but the app does not say what is selected")


def _in_selected(element: Element) -> bool:
    return any(outer.selected and outer.box.height < 5 * element.box.height for outer in element.ancestors())


def _switched(labels: list[str], screen: Screen, wanted: bool) -> Outcome:
    candidates = _labelled([*labels, f"Use {labels[0]}"], screen)  # how Android words the main switch of a page
    if not candidates:
        return Outcome("fail", f"{_quoted(labels)} is not shown")
    states = {state for candidate in candidates if (state := _state(candidate, screen)) is not None}
    if len(states) != 1:
        return Outcome("unsure", f"{candidates[0].title} has {'several switches' if states else 'no switch'}")
    state = states.pop()
    evidence = f"{candidates[0].title} is {'on' if state else 'off'}"
    return Outcome("pass" if state == wanted else "fail", evidence, (candidates[0].element,))


def _state(candidate: Candidate, screen: Screen) -> bool | None:
    own = [element for element in candidate.owner.subtree() if element.role == "switch"]
    if len(own) == 1:
        return own[0].checked
    if switch := companion(candidate, candidates_of(screen), ("switch",)):
        return switch.element.checked
    for element in candidate.owner.subtree():
        if SAYS_ON.search(element.label) or SAYS_OFF.search(element.label):
            return not SAYS_OFF.search(element.label)
    return None
