"""Reading one part of a text, such as the code in a message, so that nobody has to show the text to the planner."""

import re
from itertools import islice

from ...device.screen.frame import View
from ..findings import Location
from ..plans import Target
from ..privacy import warm_up
from ..privacy.model import TAGGING, load_encoder
from ..privacy.task.shapes import kind_of_content, shaped_values, without_times
from ..privacy.task.tagger import tag
from ..privacy.task.values import personal_values
from .executor import Executor
from .matching import row_of

# How a target asks for each kind. The first that fits counts.
ASKED = {
    "EMAIL": re.compile(r"\be-?mail address|邮箱", re.I),
    "URL": re.compile(r"\b(link|url|web address)\b|链接|网址", re.I),
    "PHONE": re.compile(r"\b(phone|mobile|telephone) number\b|电话号码|手机号", re.I),
    "CODE": re.compile(r"(?<!zip )(?<!post )(?<!postal )\b(code|pin|otp)\b|验证码|取件码", re.I),
    "ADDRESS": re.compile(r"(?<!ip )(?<!mac )\baddress\b|地址", re.I),
}
CODE = re.compile(r"(?<![0-9A-Za-z.,$€£-])\d{4,8}(?![0-9A-Za-z]|[.,-]\d)")
NAME = re.compile(r"(?<= )[A-Z]\w+")


def read(executor: Executor, target: Target, view: View) -> Location:
    """The target's value. Where its words ask for a kind of value that stands inside a sentence, only that part."""
    found = executor.read(target, view)
    if not (kind := _kind_asked(target)):
        return found
    if found.point:
        parts = _parts(found.text, kind)
        return found.model_copy(update={"text": parts[0]}) if len(parts) == 1 else found

    elements = view.screen.elements
    holders = {part: element for element in elements for part in _parts(element.text, kind)}
    shown = " ".join(element.label for element in elements)
    elsewhere = target.near or any(name not in shown for name in NAME.findall(target.say))
    if len(holders) != 1 or elsewhere:
        return found
    ((part, holder),) = holders.items()
    evidence = f"the only {kind.lower()} in a text on the screen"
    return Location(point=holder.box.centre, box=holder.box, text=part, evidence=evidence)


def read_all(executor: Executor, target: Target, view: View) -> list[Location]:
    """Every value on the screen that fits the target. One without labels fits each row's longest text."""
    screen = view.screen
    if kind := _kind_asked(target):
        texts = {element: part for element in screen.elements for part in _parts(element.text, kind)[:1]}
    elif target.labels:
        return executor.read_all(target, view)
    else:
        rows = dict.fromkeys(row_of(element, screen) for element in screen.elements if element.role == "text")
        longest = (max(row.subtree(), key=lambda part: len(part.text)) for row in rows if row)
        texts = {element: element.text for element in longest if kind_of_content(element.text) not in ("DATE", "TIME")}
    return [
        Location(point=holder.box.centre, box=holder.box, text=text, evidence="one of several that fit")
        for holder, text in texts.items()
        if text and not holder.password
    ]


def _kind_asked(target: Target) -> str | None:
    return next((kind for kind, words in ASKED.items() if words.search(target.say) and target.take != "own"), None)


def _parts(text: str, kind: str) -> list[str]:
    """The values of this kind in a text that says more than the value."""
    spans = list(shaped_values(text))
    if kind == "CODE":
        numbers = [span for span in spans if span.label == "PHONE" and not text[span.start : span.end].isdigit()]
        taken = {at for span in numbers for at in range(span.start, span.end)}
        places = [code.span() for code in CODE.finditer(without_times(text)) if code.start() not in taken]
    elif kind == "ADDRESS":
        places = _addresses(text) if any(map(str.isdigit, text)) else []
    else:
        places = [span[:2] for span in spans if span.label == kind]
    letters = [*islice(re.finditer(r"[^\W\d]", text), 4)]
    prose = letters[-1].end() if len(letters) == 4 else len(text)
    return list(dict.fromkeys(text[start:end] for start, end in places if start >= prose))


def _addresses(text: str) -> list[tuple[int, int]]:
    warm_up()
    found = personal_values(text, tag(load_encoder(TAGGING), [text])[text])
    return [value[:2] for value in found if value.kind == "ADDRESS"]
