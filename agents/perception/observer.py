"""The Observation Agent: did a step do what was expected? The tree is asked first, then OCR, then a vision model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PIL import ImageChops

from ...device.screen import Element, Point, Screen
from ...device.screen.frame import View, is_secure
from ..findings import Judgement
from ..plans import Check, Expectation
from ..privacy import Description, Privacy
from .matching import checks_of, evaluate, is_empty, same_text
from .ocr import is_thin, with_ocr

if TYPE_CHECKING:
    from .vision import VisionJudge


class Observer:
    def __init__(self, judge: VisionJudge | None = None) -> None:
        self.model = judge

    def judge(
        self, expect: Expectation, view: View, use_model: bool = True, task: str = "", drafts_are_old: bool = False
    ) -> Judgement:
        """On one screen. `use_model` allows the last resort, a vision model. `task` may give a number its unit.

        `drafts_are_old`: the fields held their text before the action, so it does not show that anything happened.
        """
        found = _escalate(expect, view, task, drafts_are_old)
        if found.verdict != "unsure":
            return found
        asked = self._ask_model(expect, view, use_model and bool(self.model and self.model.reliable))
        return found if not asked or (asked.by == "model" and asked.verdict == "unsure") else asked

    def already_holds(self, expect: Expectation, view: View) -> bool:
        """Whether the expectation is a state that the screen is in, so that the step has nothing to do."""
        checks = checks_of(expect)
        states = [check for check in checks if _is_state(check, view.screen)]
        others = [check for check in checks if check not in states]
        if not states or any(check.kind == "field" and check.any for check in others):
            return False
        return evaluate(expect, view).verdict == "pass"

    def read_back(self, text: str, view: View, field: Point | None) -> Judgement | None:
        return reads_back(text, view, field)

    def describe(self, view: View, privacy: Privacy) -> Description:
        """The screen as the planner may know it: the paper's Pre-Understanding."""
        return privacy.describe(View(with_ocr(view), view.frame))

    def _ask_model(self, expect: Expectation, view: View, use_model: bool) -> Judgement | None:
        if view.frame and is_secure(view):
            return Judgement(verdict="unsure", evidence="the screen is secure, so its picture is black")
        if use_model and self.model and self.model.ready and view.frame:
            return self.model.judge(expect.say, view)
        return None


class ModelObserver(Observer):
    """Leaves every verdict and description to the vision model."""

    def judge(self, expect: Expectation, view: View, *_: object, **__: object) -> Judgement:
        no_model = Judgement(by="model", verdict="unsure", evidence="there is no vision model or no screenshot")
        return self._ask_model(expect, view, use_model=True) or no_model

    def already_holds(self, expect: Expectation, view: View) -> bool:
        return False

    def read_back(self, text: str, view: View, field: Point | None) -> Judgement | None:
        return None

    def describe(self, view: View, privacy: Privacy) -> Description:
        if self.model and view.frame:
            return Description(privacy.redact(self.model.describe(view), "screen"), {})
        return super().describe(view, privacy)


def _escalate(expect: Expectation, view: View, task: str, drafts_are_old: bool) -> Judgement:
    """A thin tree cannot show that something is absent, so then the picture has its say."""
    found = evaluate(expect, view, task, drafts_are_old)
    rests_on_absence = found.verdict != "pass" or any(check.kind == "gone" for check in checks_of(expect))
    if not (rests_on_absence and is_thin(view.screen)):
        return found
    richer = with_ocr(view)
    if richer is not view.screen:
        return evaluate(expect, View(richer, view.frame), task, drafts_are_old).model_copy(update={"by": "ocr"})
    is_blind = not view.frame or is_secure(view)
    if (is_blind and found.verdict == "pass") or not any(element.label for element in view.screen.elements):
        return found.revised("unsure", "the screen has no text to go by")
    return found


def changed(before: View, after: View) -> bool:
    """By the tree, or by the picture where the tree is thin."""
    if before.screen.signature != after.screen.signature or bool(before.screen.keyboard) != bool(after.screen.keyboard):
        return True
    if not (before.frame and after.frame and is_thin(after.screen)):
        return False
    old, new = (frame.image.convert("L").resize((96, 96)).crop((0, 5, 96, 96)) for frame in (before.frame, after.frame))
    return any(ImageChops.difference(old, new).histogram()[24:])


def _is_state(check: Check, screen: Screen) -> bool:
    if check.kind != "field":
        return check.kind in ("on", "off", "selected")
    values = [e.text for e in screen.elements if e.role == "field" and not e.password and not is_empty(e)]
    return any(same_text(label, value) for label in check.any for value in values)


def reads_back(text: str, view: View, field: Point | None) -> Judgement:
    """Whether the field that was typed into, at that point or else in focus, holds exactly this text."""
    element = _typed_into(view.screen, field)
    if not element:
        if text and any(same_text(text, e.text) for e in with_ocr(view).elements if e.class_name == "ocr"):
            return Judgement(by="ocr", verdict="pass", evidence="the text is in the picture")
        return Judgement(verdict="unsure", evidence="the field is not on the screen")
    if text and not element.password and same_text(text, element.text):
        return Judgement(verdict="pass", evidence="the field holds the text")
    if is_empty(element):
        return Judgement(verdict="fail" if text.strip() else "pass", evidence="the field is empty")
    if element.password and (text or not element.hint):
        return Judgement(verdict="unsure", evidence="a password cannot be read back")
    if not (text or element.hint):
        return Judgement(verdict="unsure", evidence="the field shows some text, which may be its hint")
    if same_text(text.casefold(), element.text.casefold()):
        return Judgement(verdict="unsure", evidence="the field changed the text's letter case")
    return Judgement(verdict="fail", evidence=f"the field holds other text, of {len(element.text)} characters")


def _typed_into(screen: Screen, point: Point | None) -> Element | None:
    """A page slides up when the keyboard opens, so the field in focus may be the one that was at the point."""
    fields = screen.fields
    there = next((element for element in fields if point and element.box.contains(point)), None)
    focused = screen.focused_field
    if focused and (not there or (screen.keyboard and focused.box.top <= there.box.top)):
        return focused
    return there or (fields[0] if len(fields) == 1 else None)
