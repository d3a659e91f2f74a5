"""Typing. Text goes to whichever field has the focus, so it must be sure which one that is, before and after."""

import re
from dataclasses import dataclass, replace

from ...device.screen import Element, Point, Screen
from ...device.screen.covers import spot_on
from ...device.screen.frame import View
from ..findings import Location
from ..perception.matching import is_empty, same_text
from ..privacy.screen.frames import is_password_field
from .context import Context, StepFailed
from .recovery import Recovery

FOCUS_PATIENCE = 0.8
SEPARATORS = " -/.:"  # that a row of boxes draws by itself


@dataclass
class Typed:
    """What went where. Several `fields` are the boxes that share the text."""

    text: str  # all that they should now hold
    point: Point
    screen: Screen  # as it was just before
    fields: list[Element]

    def alone(self, view: View) -> tuple[View, Point]:
        """The view with no other field than the one that was meant, and where that is now."""
        screen = view.screen
        own = [now for field in self.fields if (now := screen.counterpart(field, self.screen))]
        others = [screen.counterpart(field, self.screen) for field in self.screen.fields if field not in self.fields]
        left_out = set(screen.fields if own else others if self.fields else [])
        kept = [element for element in screen.elements if element not in left_out]
        whole = [replace(own[0], text="".join(map(_held, own))) if own[1:] else own[0]] if own else []
        return View(replace(screen, elements=kept + whole), view.frame), own[0].box.centre if own else self.point


def type_into(context: Context, index: int, point: Point | None, text: str) -> Typed:
    """Replaces the field's text. Ends with a look at the result."""
    tracker = context.tracker
    point = point and _prepare_boxes(context, index, point, text)
    typed = aim(context, index, point, text)
    before, field = typed.screen, next(iter(typed.fields), None)
    _send(context, text)
    if field and not before.focused_field and (stray := _overwritten(before, tracker.screen, field, text)):
        _send(context, _held(stray))
        raise StepFailed("the field did not take the focus, so the text was taken back")
    now = field and tracker.screen.counterpart(field, before)
    if not (text and field and now) or same_text(text, now.text):
        return typed
    if len(boxes := _boxes(field, before)) > 1:
        return _spread(context, index, typed, boxes[boxes.index(field) :])
    if cents := _in_cents(text, now.text):
        _send(context, cents, part_of=text)
    return typed


def aim(context: Context, index: int, point: Point | None, text: str) -> Typed:
    """Gives the field the focus."""
    if point:
        _focus(context, index, point)
    screen = context.tracker.screen
    point = screen.focused_field.box.centre if screen.focused_field else point or _implied_field(context, index)
    field = screen.focused_field or screen.element_at(point)
    if text and field and is_password_field(field):
        context.privacy.vault.hide(text, "SECRET", "typed into a password field", "operator")
    return Typed(text, point, screen, [field] if field and field.role == "field" else [])


def append_to(context: Context, typed: Typed) -> None:
    """Adds the text to the field that `aim` gave. Unlike typing, this must never be done again."""
    tracker, added, field = context.tracker, typed.text, next(iter(typed.fields), None)
    old = _held(field) if field else ""
    typed.text = old + added
    context.phone.append_text(added, context.privacy.vault.holds_secret(added))
    tracker.look(after=typed.screen)
    now = field and tracker.screen.counterpart(field, typed.screen)
    if not (field and now) or field.password or same_text(typed.text, now.text) or added.strip() not in now.text:
        return
    if not field.hint_is_known and same_text(added, now.text) and len(old) < 40 and "\n" not in old:
        typed.text = added  # what it showed was its hint
    elif ".." not in old or len(now.text) < len(old):  # the cursor was elsewhere, or the old text was selected
        context.phone.replace_text(typed.text, context.privacy.vault.holds_secret(typed.text))
        tracker.look(after=tracker.screen)


def first_box(found: Location, screen: Screen) -> Location:
    """Where the boxes of one code fit a target equally, it begins in the first."""
    rivals = [screen.element_at(point) for point in found.rivals if found.ambiguous]
    boxes = _boxes(rivals[0], screen) if rivals and rivals[0] else []
    if len(boxes) < 3 or not set(rivals) <= set(boxes):
        return found
    point, is_clear = spot_on(boxes[0], screen)
    evidence = f"the first of {len(boxes)} boxes"
    return Location(evidence=evidence, point=point, box=boxes[0].box, role="field", covered=not is_clear)


def _send(context: Context, text: str, keep: bool = False, part_of: str = "") -> None:
    context.control.proceed()
    secret = context.privacy.vault.holds_secret(part_of or text)
    (context.phone.append_text if keep else context.phone.replace_text)(text, secret)
    context.tracker.look(after=context.tracker.screen)


def _held(field: Element) -> str:
    return "" if field.text == field.hint or (is_empty(field) and not field.hint_is_known) else field.text


def _boxes(field: Element, screen: Screen) -> list[Element]:
    """The fields on its line, if it is a field."""
    line = [other for other in screen.fields if field.role == "field" and other.box.is_level_with(field.box)]
    return sorted(line, key=lambda box: box.box.left)


def _prepare_boxes(context: Context, index: int, point: Point, text: str) -> Point:
    """A code begins in its first box. An old one is cleared first, as the app may submit whenever all are full."""
    screen = context.tracker.screen
    field = screen.element_at(point)
    boxes = _boxes(field, screen) if field else []
    if len(boxes) < 3 or len(boxes) != len(text) or any(box.box.width > 1.5 * box.box.height for box in boxes):
        return point
    for box in reversed(boxes[1:]):
        if (now := context.tracker.screen.counterpart(box, screen)) and _held(now):
            _focus(context, index, now.box.centre)
            _send(context, "")
    return (context.tracker.screen.counterpart(boxes[0], screen) or boxes[0]).box.centre


def _spread(context: Context, index: int, typed: Typed, boxes: list[Element]) -> Typed:
    """The first box did not take all of the text, so the rest goes into those that follow it."""
    tracker, whole = context.tracker, re.sub(f"[{re.escape(SEPARATORS)}]", "", typed.text)

    def now() -> list[Element]:
        return [found for box in boxes if (found := tracker.screen.counterpart(box, typed.screen))]

    def kept(box: Element, text: str) -> int:
        return len(_held(box)) if box.password or text.casefold().startswith(_held(box).casefold()) else 0

    moved_on = tracker.screen.focused_field in now()[1:]
    if not (moved_on or (len(boxes) > 2 and len({box.hint for box in boxes}) == 1) or len(whole) == len(boxes)):
        return typed  # its neighbours are fields of their own
    rest, size = whole, 1 if len(whole) == len(boxes) else len(whole)
    for place in range(len(boxes)):
        if len(now()) < len(boxes):
            break  # the app has taken the code
        if not kept(box := now()[place], rest) or not _held(box):
            _focus(context, index, box.box.centre, trusting=True)
            _send(context, rest[:size], keep=not _held(box), part_of=typed.text)
        taken = kept(now()[place], rest) if len(now()) == len(boxes) else 0
        if not (taken and (rest := rest[taken:])):
            return replace(typed, text=whole, fields=boxes[: place + 1] if taken else boxes)
    return replace(typed, text=whole, fields=boxes)


def _in_cents(text: str, shown: str) -> str | None:
    """A till's field takes digits from the right, so that 12 becomes 0.12. Then the amount is typed with its cents."""
    amount, till = re.fullmatch(r"(\d+)(?:[.,](\d{1,2}))?", text), re.search(r"[.,]\d\d\D*$", shown)
    if not (amount and till) or int(re.sub(r"\D", "", shown)) != int(re.sub(r"\D", "", text)):
        return None
    return amount[1] + (amount[2] or "").ljust(2, "0")


def _focus(context: Context, index: int, point: Point, trusting: bool = False) -> None:
    """`trusting`: it is one of a row of boxes, which may keep the focus where they want it."""
    tracker, recovery = context.tracker, Recovery(context, index, asks=False)
    before, other = tracker.screen, tracker.screen.focused_field
    if other and other.box.contains(point):
        return
    context.phone.tap(point)
    tracker.look(after=before)
    if trusting:
        return

    def moved() -> bool:
        return tracker.screen.focused_field is not None and tracker.screen.signature != before.signature

    if before.fields or tracker.screen.signature != before.signature:
        if not recovery.wait_until(moved, FOCUS_PATIENCE) and tracker.screen.signature == before.signature:
            recovery.touch("Tap the field again", context.phone.tap, point)
        if (other and not moved()) or _focus_is_on_another(before, tracker.screen, point):
            raise StepFailed("the field did not take the focus, so nothing was typed")


def _focus_is_on_another(before: Screen, after: Screen, point: Point) -> bool:
    """On a field that was there before too, in another line."""
    meant = next((field for field in before.fields if field.box.contains(point)), None)
    if not (meant and after.focused_field) or after.counterpart(meant, before) in (None, after.focused_field):
        return False
    others = [field for field in before.fields if not field.box.is_level_with(meant.box)]
    return any(after.counterpart(field, before) is after.focused_field for field in others)


def _implied_field(context: Context, index: int) -> Point:
    """Some apps never report the focus. Then it is the field that was just tapped, or the only one."""
    fields, previous = context.tracker.screen.fields, context.state.steps.get(index - 1)
    tapped = previous and previous.location and previous.location.point
    likely = [field for field in fields if tapped and field.box.contains(tapped)] or fields
    if len(likely) != 1:
        raise StepFailed("the step names no field, and none has the focus")
    return likely[0].box.centre


def _overwritten(before: Screen, after: Screen, meant: Element, text: str) -> Element | None:
    """Another field that took the text, as it was before."""
    if not text or len(before.fields) != len(after.fields) or meant not in before.fields:
        return None
    changed = [(old, new) for old, new in zip(before.fields, after.fields, strict=True) if old.text != new.text]
    if len(changed) == 1 and changed[0][0] is not meant and same_text(text, changed[0][1].text):
        return changed[0][0]
    return None
