"""What an app says of an action beside its result: that it is still under way, or that it went wrong."""

import re
from collections import Counter
from collections.abc import Callable

from ...device.screen import Element, Screen
from ..perception.matching import texts_of
from .risk import is_wording

UNDER_WAY = re.compile(r"\w.{0,40}(…|\.\.\.)")  # "Sending…", in any language
WENT_WRONG = re.compile(
    r"(?i)\b(not (sent|delivered|saved)|failed|could ?n[o'’]t|unable to|went wrong|try again|declined)\b"
    r"|fehlgeschlagen|nicht gesendet|échec|no se (pudo|ha podido)|не удалось|失[败敗]|できませんでした|실패"
)


def under_way(before: Screen, after: Screen) -> list[Element]:
    """A command such as "Save as…" and a field's hint end in the same way, and are left out."""
    found = _new(before, after, UNDER_WAY.fullmatch)
    return [
        one for one in found if not (_is_a_command(one) or any(field.box.overlap(one.box) for field in after.fields))
    ]


def went_wrong(before: Screen, after: Screen) -> list[Element]:
    return _new(before, after, WENT_WRONG.search)


def _new(before: Screen, after: Screen, fits: Callable[[str], object]) -> list[Element]:
    """In the app's own words: a message or a title may read like a notice."""
    added = Counter(e.label for e in after.elements) - Counter(e.label for e in before.elements)
    found = (e for e in after.elements if e.label in added and e.role != "field" and fits(e.label.strip()))
    return [element for element in found if is_wording(element.label)]


def _is_a_command(text: Element) -> bool:
    control = next((one for one in (text, *text.ancestors()) if one.clickable), None)
    return bool(control and control.enabled and texts_of(control)[:1] == [text.label])
