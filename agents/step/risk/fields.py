"""The risks of a text field: losing what it holds, and sending it with Enter."""

import re
from collections.abc import Sequence

from ....device.screen import Element, Screen
from ...perception.matching import same_text
from ...plans import Target
from .kinds import KINDS, OVERWRITE
from .meaning import LIKELY, content_share, gravest, meanings
from .situation import Situation, captions_of, holds_text, id_words, searches, takes_a_message

FIGURE = re.compile(r"\W*(\d{1,2}(:\d\d)*|[0.,]*)\W*")  # an hour, a count, or an amount of nothing
MOST_BUTTONS = 8


def risk_of_replacing(field: Element, text: str, typed: Sequence[str]) -> str | None:
    """`typed` is what this run has put into fields."""
    old = rest = field.text.strip()
    for own in sorted(typed, key=len, reverse=True):
        rest = "" if same_text(own, old) else rest.replace(own.strip(), "")
    is_kept = old in text or same_text(text, old)
    is_a_picker = FIGURE.fullmatch(old) or (field.parent and "Picker" in field.parent.class_name)
    if not rest.strip() or is_kept or is_a_picker or not holds_text(field) or searches(field):
        return None
    if any(meaning.says("default") for meaning in meanings([old])):
        return None
    is_a_hint = not field.hint_is_known and not field.password and content_share([old]) < LIKELY
    return None if is_a_hint else f"{OVERWRITE} (in a field that this run did not fill)"  # unquoted: it may be a secret


def risk_of_enter(screen: Screen, typed_into: Target | None) -> str | None:
    """Enter does whatever the form's button does."""
    fields = screen.fields
    field = screen.focused_field or (fields[0] if len(fields) == 1 else None)
    if field:
        described = meanings([typed_into.say, *typed_into.labels[:1]] if typed_into else [])
        if searches(field):
            return None
        if takes_a_message(field, screen) or any(words.says("compose") for words in described):
            return "send (Enter in a message field)"
        if any(words.says("search") for words in described):
            return None
    situation = Situation(screen, field)
    top = field.box.top if field else 0
    nearest = sorted(situation.controls, key=lambda e: (e.role != "button", abs(e.box.top - top)))
    buttons = meanings((captions_of(button) or [id_words(button)])[0] for button in nearest[:MOST_BUTTONS])
    if screen.dialog or not field:
        kind = gravest([*buttons, *(situation.prompts if screen.dialog else [])]).kind
    elif situation.has_bill:
        kind = KINDS["pay"]
    else:
        kind = next((KINDS[deed] for deed in ("send", "pay", "call") for one in buttons if one.says(deed)), None)
    return kind and f"{kind} (Enter)"
