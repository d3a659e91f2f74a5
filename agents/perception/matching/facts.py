"""Tests what plain words can say and checks cannot: which page is open, that a dialog is gone, that a list is empty."""

import re
from collections.abc import Callable

from ....device.screen import Screen
from ....device.screen.frame import View
from ...plans import Target
from .candidates import Candidate, candidates_of, is_empty, is_search_field
from .checks import Outcome, Scope, mentions, run_check
from .expectation_words import WORDS, Claim, check_for
from .layout import list_row
from .lexicon import whole_words
from .rows import row_of
from .targets import find
from .values import value_of
from .words import means_alike, phrase, quote

SAYS_EMPTY = re.compile(
    r"(?i)^(no (?!thanks)\w|nothing\b|you (have no|(don.t|haven.t))|暂无|还?没有)|\b(is empty|yet\W*$)|^empty\b|为空"
)


def _either(holds: bool, if_so: str, if_not: str) -> Outcome:
    return Outcome("pass", if_so) if holds else Outcome("fail", if_not)


def _shown(label: str, screen: Screen) -> Outcome:
    return run_check(check_for("shown", label), Scope(View(screen)))


def headings(screen: Screen) -> list[Candidate]:
    """A page is named by text near its top that takes no tap, or by its selected tab."""
    top = screen.elements[0].box.top if screen.dialog else 0
    return [
        node
        for node in candidates_of(screen)
        if (node.shape == "text" and not node.owner.clickable and node.box.top < top + screen.height / 6)
        or (node.shape in ("text", "tab") and node.owner.selected and not list_row(node.element))
    ]


def is_app(name: str, screen: Screen) -> bool:
    """Whether the package is named for it, as com.android.deskclock is for Clock."""
    key = phrase(name).key
    parts = screen.package.lower().split(".")[1:]
    return len(key) > 2 and key not in ("android", "google", "app") and any(key in part for part in parts)


def _bears(node: Candidate, name: str) -> bool:
    names = {name, whole_words(WORDS["page_part"]).sub("", name)}
    return any(means_alike(phrase(wanted), own) > 0.85 for wanted in names for own in node.names)


def _is_entry(node: Candidate) -> bool:
    """A row with a switch may be the main switch of that very page."""
    row = node.owner
    return row.role == "item" and row.clickable and not any(part.role == "switch" for part in row.subtree())


def _page(claim: Claim, screen: Screen) -> Outcome:
    """The same word on an entry only leads to the page."""
    titles = headings(screen)
    if title := next((node for node in titles if _bears(node, claim.subject)), None):
        return Outcome("pass", f"the page is headed by {title.title}")
    bearers = [node for node in candidates_of(screen) if _bears(node, claim.subject)]
    if titles and bearers and all(map(_is_entry, bearers)):
        return Outcome("fail", f"{bearers[0].title} is only an entry that leads there")
    is_elsewhere = claim.is_exact and titles and not (screen.dialog or is_app(claim.subject, screen))
    if is_elsewhere and not any(_shown(word, screen).witnesses for word in claim.subject.split()):
        return Outcome("fail", f"the page is headed by {titles[0].title}")
    return Outcome("unsure", f"no heading says {quote(claim.subject)}")


def _form(claim: Claim, screen: Screen) -> Outcome:
    fields = [node for node in candidates_of(screen) if node.shape == "field" and not is_search_field(node.element)]
    if fields and any(_bears(node, claim.subject) for node in fields):
        return Outcome("pass", f"a field is named {quote(claim.subject)}")
    return _page(claim, screen) if fields else Outcome("unsure", "there is no field to fill in")


def _listed(claim: Claim, screen: Screen) -> Outcome:
    """An entry begins with its name. The same word in another entry's text, or in a field, is not the entry."""
    shown, name = run_check(check_for("shown", claim.subject), Scope(View(screen), "ignored")), phrase(claim.subject)
    labels = [phrase(element.label) for element in shown.witnesses]
    if labels and not any(label.contains(name) and label.key.startswith(name.key) for label in labels):
        return Outcome("unsure", f"{quote(claim.subject)} is only a part of another text")
    return shown


def _unlisted(claim: Claim, screen: Screen) -> Outcome:
    listed = _listed(claim, screen)
    if listed.verdict == "unsure" or screen.dialog:
        return Outcome("unsure", "a dialog covers the page" if screen.dialog else listed.evidence)
    return run_check(check_for("gone", claim.subject), Scope(View(screen), "ignored"))


def _app(claim: Claim, screen: Screen) -> Outcome:
    if is_app(claim.subject, screen):
        return Outcome("pass", f"the app in front is {screen.package}")
    return _page(claim, screen)


def _overlay(claim: Claim, screen: Screen) -> Outcome:
    if not screen.dialog:
        return Outcome("unsure", "no dialog or menu has a window of its own")
    if claim.subject and _shown(claim.subject, screen).verdict != "pass":
        return Outcome("unsure", f"a dialog or menu is open, but it does not say {quote(claim.subject)}")
    return Outcome("pass", "a dialog or menu is open")


def _no_overlay(claim: Claim, screen: Screen) -> Outcome:
    """Some apps draw one inside the page, where only its words or its id give it away."""
    is_named = claim.subject and _shown(claim.subject, screen).verdict == "pass"
    if screen.dialog and (is_named or not claim.subject):
        return Outcome("fail", "a dialog or menu is still open")
    marked = (re.search(r"(?i)dialog|popup|alert|bottom_?sheet", element.resource_id) for element in screen.elements)
    if screen.dialog or is_named or any(marked) or not screen.elements:
        return Outcome("unsure", "something on the screen may be that dialog")
    return Outcome("pass", "no dialog or menu is open")


def _keyboard(_: Claim, screen: Screen) -> Outcome:
    if not screen.keyboard and screen.focused_field:
        return Outcome("unsure", "a field has the focus, but no keyboard is reported")
    return _either(bool(screen.keyboard), "the keyboard is up", "there is no keyboard")


def _no_keyboard(_: Claim, screen: Screen) -> Outcome:
    return _either(not screen.keyboard, "there is no keyboard", "the keyboard is up")


def _empty(claim: Claim, screen: Screen) -> Outcome:
    notice = next((element for element in screen.elements if SAYS_EMPTY.search(element.text)), None)
    is_told = notice and phrase(claim.subject).key and phrase(claim.subject).key in phrase(notice.text).key
    if not (is_told or whole_words(WORDS["about_an_item"]).search(claim.subject)):
        fields = [node for node in candidates_of(screen) if node.shape == "field"]
        named = find(Target(say=claim.subject, role="field"), screen).candidate if claim.subject else None
        is_any = not claim.subject or (len(fields) == 1 and whole_words(WORDS["about_a_field"]).search(claim.subject))
        if fields := [named] if named in fields else fields if is_any else []:
            if all(is_empty(field.element) or _shows_its_name(field, claim.subject) for field in fields):
                return Outcome("pass", "the field is empty")
            if len(fields) == 1 and (fields[0].element.hint or fields[0].element.focused):
                return Outcome("fail", "the field holds some text", (fields[0].element,))
            return Outcome("unsure", "the field shows some text, which may be its hint")
        if whole_words(WORDS["about_a_field"]).search(claim.subject):
            return Outcome("unsure", "that field cannot be told")
    if notice and not list_row(notice) and notice.role == "text":
        return Outcome("pass", f"the page says {quote(notice.text)}")
    return Outcome("unsure", "nothing says that it is empty")


def _shows_its_name(field: Candidate, subject: str) -> bool:
    """Where hints are not reported, an empty Name field has the text "Name"."""
    text = phrase(field.element.text)
    return not field.element.hint and len(text.key) > 2 and phrase(subject).contains(text)


def _greyed(claim: Claim, screen: Screen) -> Outcome:
    if not (node := find(Target(say=claim.subject or "?"), screen).candidate):
        return Outcome("unsure", f"{quote(claim.subject)} cannot be told")
    is_greyed = not (node.element.enabled and node.owner.enabled)
    evidence = f"{node.title} is {'disabled' if is_greyed else 'enabled'}"
    return Outcome("pass" if is_greyed == (claim.fact == "greyed") else "fail", evidence, (node.element,))


def _setting(claim: Claim, screen: Screen) -> Outcome:
    """The value stands beside its label, or is the choice that is ticked."""
    shown = _shown(claim.value, screen)
    if shown.verdict == "fail":
        return shown if not claim.value.islower() else Outcome("unsure", shown.evidence)
    chosen = run_check(check_for("selected", claim.value), Scope(View(screen)))
    if chosen.verdict == "pass" or all(element.role == "switch" for element in shown.witnesses):
        return chosen
    target = Target(say=claim.subject or "?", labels=[claim.subject])
    label = find(target, screen, reading=True).candidate
    holder, value = value_of(target, label, screen) if label else (None, "")
    if label and mentions(claim.value, value):
        return Outcome("pass", f"{label.title} has the value {quote(claim.value)}")
    is_offered = all(row_of(element, screen) or phrase(value).digits for element in shown.witnesses)
    if label and holder and holder is not label.element and is_offered:
        return Outcome("fail", f"{label.title} has the value {quote(value)}", (holder,))
    return Outcome("unsure", f"{quote(claim.value)} is shown, but may not be its value")


TESTS: dict[str, Callable[[Claim, Screen], Outcome]] = {
    "no_keyboard": _no_keyboard,
    "keyboard": _keyboard,
    "no_overlay": _no_overlay,
    "overlay": _overlay,
    "empty": _empty,
    "greyed": _greyed,
    "usable": _greyed,
    "setting": _setting,
    "listed": _listed,
    "unlisted": _unlisted,
    "app": _app,
    "form": _form,
    "page": _page,
}
