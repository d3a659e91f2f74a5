"""What a tap would do, from the meaning of its control's caption and from the situation."""

import re

from ....device.screen import Element, Screen
from ...perception.matching import title_of
from ...privacy.model.effects import DEEDS
from .kinds import GRANT, IN_A_DIALOG, KINDS, UNKNOWN, worded
from .meaning import LIKELY, MUTE, Meaning, NoModel, gravest, meanings
from .situation import PERMISSION_APPS, PHONE_NUMBER, PRICE, Situation, asks, captions_of, id_words, own_parts

CHOOSES = re.compile(r"Check[Bb]ox|RadioButton|CheckedTextView")  # it takes another button to act on the choice
HARMLESS = ("plain", "browse", "record", "decline", "dismiss", "search", "default")
SLID_TO = ("pay", "send", "delete", "end", "commit", "assent")  # any other slider only holds a value, such as "Ring"
SURE = 0.95  # the odds of a harmless caption that suffice where something is at stake


def risk_of_tap(screen: Screen, control: Element | None, seen: str, described: list[str]) -> str | None:
    """`seen` is the text that was found there, perhaps by OCR. `described` is what the plan calls the control."""
    if control and (control.role == "field" or _is_a_tab(control)):
        return None
    situation = Situation(screen, control)
    captions = _captions(situation, seen)
    names = meanings(captions)
    kind, caption = _judge(situation, captions, names or _other_names(control, described))
    return kind and worded(kind, caption.text or "".join(captions[:1]), IN_A_DIALOG * screen.dialog)


def puts_something_at_stake(dialog: Screen) -> bool:
    """Whether it asks for a permission or about a loss, so that even closing it is the owner's decision."""
    if PERMISSION_APPS.search(dialog.package):
        return True
    try:
        return any(text.says("grant", "delete", "end", "commit") for text in meanings(e.label for e in dialog.elements))
    except NoModel:
        return True


def _judge(situation: Situation, captions: list[str], names: list[Meaning]) -> tuple[str | None, Meaning]:
    control, deed = situation.control, gravest(names)
    if control and any(part.role == "switch" for part in own_parts(control)):
        switch = next(part for part in own_parts(control) if part.role == "switch")
        if switch.checked and not deed.says("end"):
            return None, deed
        if PERMISSION_APPS.search(situation.screen.package) and not deed.says("decline"):
            return GRANT, deed
        if CHOOSES.search(switch.class_name) and not deed.says("grant"):
            return None, deed
        return (None if deed.kind and situation.is_owners_row else deed.kind), deed
    if control and control.is_slider and not deed.says(*SLID_TO):
        return None, deed
    if deed.says(*DEEDS):
        return (None if situation.is_owners_row else deed.kind), deed
    caption = names[0] if names else MUTE
    is_mute = not any(char.isalnum() for text in captions for char in text)
    if kind := _in_its_situation(situation, caption, captions, is_mute):
        return kind, caption
    return (None if deed.kind and situation.is_owners_row else deed.kind), deed


def _in_its_situation(situation: Situation, caption: Meaning, captions: list[str], is_mute: bool) -> str | None:
    """The risk of a control whose own words name no deed."""
    if situation.is_a_question and (kind := _as_an_answer(situation, caption)):
        return kind
    if caption.says("decline", "dismiss"):
        return None
    agrees = caption.may_say("assent")
    is_vague = is_mute or (caption is not MUTE and caption.odds_of(*HARMLESS) < SURE)
    is_a_price = bool(captions) and bool(PRICE.search(captions[0])) and not situation.row
    if is_a_price and caption.odds_of("plain", "browse") < SURE and len(captions) == 1 and len(situation.peers) < 2:
        return KINDS["pay"]
    if captions and PHONE_NUMBER.fullmatch(captions[0]) and not (situation.drafts or situation.is_owners_row):
        return UNKNOWN
    is_an_entry = len(situation.peers) > 1 or (situation.control and situation.control.role == "tab")
    if caption.may_say("either") and (not is_an_entry or situation.drafts or situation.is_a_question):
        return KINDS["pay"] if situation.drafts or situation.has_bill else UNKNOWN
    if caption.may_say("compose") and not situation.row and (situation.drafts or situation.is_final):
        return KINDS["send"] if situation.drafts else UNKNOWN
    if is_vague and situation.ends_a_message:
        return KINDS["send"] if agrees or caption is MUTE else UNKNOWN
    if is_mute and is_vague and situation.is_under_a_number:
        return KINDS["call"]
    if (agrees and not situation.row) or situation.is_final:
        return _as_a_last_step(situation, caption, is_vague)
    return None


def _as_a_last_step(situation: Situation, caption: Meaning, is_vague: bool) -> str | None:
    """A "Continue", or the button that a page ends with, does what the page says. Shops have their own words."""
    agrees = caption.may_say("assent")
    if not agrees and (caption.may_say("browse", "search") or not (is_vague or situation.has_price)):
        return None
    if any(prompt.says("receipt", "search") for prompt in situation.prompts[:1]):
        return None
    if not (caption.says("assent") or situation.is_the_only_yes):
        return None
    if situation.has_bill:
        return KINDS["pay"] if agrees else UNKNOWN
    if (asked := gravest(situation.prompts)).says(*DEEDS):
        return asked.kind if agrees else UNKNOWN
    return UNKNOWN if situation.is_final and (situation.has_price or situation.messages) else None


def _as_an_answer(situation: Situation, caption: Meaning) -> str | None:
    """A button under a question does what the question says, unless it is the way out or a third choice."""
    asked = gravest(situation.prompts)
    kind = GRANT if PERMISSION_APPS.search(situation.screen.package) and not asked.says(*DEEDS) else asked.kind
    if not kind:
        is_unread = any(one.odds_of(*HARMLESS) < LIKELY for one in situation.prompts if asks(one.text))
        return UNKNOWN if is_unread and caption.may_say("assent") else None
    if caption.may_say("assent", "compose", "either"):
        return kind
    others, is_the_only_yes = situation.alternatives, situation.is_the_only_yes
    if caption.says("decline", "dismiss"):
        # Two ways out and no yes: "Close" beside "Cancel", or "Cancel" beside "Keep it" under "Cancel the order?"
        ways_out = [other for other in others if other.says("decline", "dismiss")] * is_the_only_yes
        is_echoed = any(caption.text.casefold() in prompt.text.casefold() for prompt in situation.prompts)
        is_the_deed = any(is_echoed or caption.odds_of("decline") < other.odds_of("decline") for other in ways_out)
        return UNKNOWN if is_the_deed or (caption.says("dismiss") and not others) else None
    if situation.row and situation.peers:
        return None
    has_way_out = any(other.says("decline", "dismiss") for other in others)
    if caption.odds_of(*HARMLESS) < SURE:
        return UNKNOWN if is_the_only_yes or has_way_out else None
    return UNKNOWN if is_the_only_yes and has_way_out else None


def _is_a_tab(control: Element) -> bool:
    """A bar may hold a Buy button too, so one of its entries must be the selected one."""
    return control.role == "tab" and bool(control.parent) and any(part.selected for part in control.parent.subtree())


def _captions(situation: Situation, seen: str) -> list[str]:
    control = situation.control
    own = captions_of(control) if control and control.box.area < situation.screen.box.area / 2 else []
    if control and control.role == "switch" and control.parent and not any(map(str.isalpha, control.description)):
        own = [title_of(control.parent)] if len(control.text) < 4 else own  # its own text is only its state
    if situation.row and own:  # under its title comes a summary or a preview
        title = title_of(situation.row)
        return [*dict.fromkeys(filter(None, [title if title in own else own[0], control and control.description]))]
    return [*dict.fromkeys(filter(None, [*own[:3], seen]))]


def _other_names(control: Element | None, described: list[str]) -> list[Meaning]:
    """For a control without a caption."""
    ids = [id_words(part) for part in own_parts(control) if part.resource_id] if control else []
    return meanings([*ids[:2], *described[:2]])
