"""Types any text without installing an app or changing the keyboard."""

import string
import threading
from collections.abc import Callable
from contextlib import suppress

from uiautomator2 import Selector

from ..errors import OutcomeUnknown, PhoneError, PhoneLost
from ..screen import Screen
from .automation import Automation
from .waiting import wait_for

KEY_WAIT = 1.0  # seconds; injected keys are handled some time after the call returns
CLOSE_WAIT = 3.0  # seconds for a paste that is under way
TO_THE_END = (123, 0x1000)  # End, with Ctrl
NO_WAY = (
    "The text could be neither pasted nor set, and it has characters that plain keys cannot type. "
    "Allow clipboard access for the Shell app, or type it on the phone itself."
)
NO_WAY_FOR_A_SECRET = "The field refused the secret, which has characters that keys cannot type. Type it on the phone."

# Android's key codes for the characters of a US keyboard, without and with Shift.
_CODES = [*range(7, 17), *range(29, 57), *range(68, 77)]
_PLAIN = string.digits + string.ascii_lowercase + ",.`-=[]\\;'/"
_SHIFTED = ")!@#$%^&*(" + string.ascii_uppercase + '<>~_+{}|:"?'
KEYS: dict[str, tuple[int, ...]] = {
    " ": (62,),
    **{character: (code,) for character, code in zip(_PLAIN, _CODES, strict=True)},
    **{character: (code, 1) for character, code in zip(_SHIFTED, _CODES, strict=True)},
}


class TextEntry:
    """Tries the clipboard, then the field's accessibility action, then plain keys.

    A secret skips the clipboard: a killed process could not wipe it, and keyboards keep a history of it.
    """

    def __init__(self, automation: Automation, dump: Callable[[], Screen]) -> None:
        self._automation = automation
        self._dump = dump
        self._wipe_owed = self._closed = False
        self._not_pasting = threading.Event()
        self._not_pasting.set()

    def replace(self, text: str, secret: bool = False) -> None:
        screen = self._ready()
        secret = secret or _takes_a_password(screen)
        if not text:
            if _holds_text(self._clear(screen)):
                self._set("")
        elif not ((not secret and self._paste(text, screen)) or self._set(text) or self._press_keys(text)):
            raise PhoneError(NO_WAY_FOR_A_SECRET if secret else NO_WAY)

    def append(self, text: str, secret: bool = False) -> None:
        """What the field holds is typed again only as a last resort: a dump has neither its styles nor its emoji."""
        screen = self._ready()
        field, secret = screen.focused_field, secret or _takes_a_password(screen)
        old = field.text if field and _holds_text(screen) else ""
        can_retype = field and ".." not in old and not (field.password and old)
        if old or not field:
            self._automation.act("pressKeyCode", *TO_THE_END)
        try:
            is_in = (not secret and self._paste(text, screen, keep=True)) or self._press_keys(text, keep=True)
            if not (is_in or (can_retype and self._set(old + text))):
                raise PhoneError(NO_WAY_FOR_A_SECRET if secret else NO_WAY)
        except PhoneLost:
            raise OutcomeUnknown("The phone was lost while text was being added.") from None

    def close(self) -> None:
        """Another thread may be pasting, and the process will not wait for it."""
        self._closed = True
        if not self._not_pasting.wait(CLOSE_WAIT):
            self._wipe_owed = True
        self.wipe_clipboard()

    def wipe_clipboard(self) -> None:
        """If the phone is away, the wipe stays owed until this is called again."""
        if self._wipe_owed:
            with suppress(PhoneError):
                self._automation.read("setClipboard", None, "")
                self._wipe_owed = False

    def _ready(self) -> Screen:
        if not _takes_text(screen := self._until(_takes_text)):
            raise PhoneError("There is no text field on the screen to type into. Open or tap one first.")
        return screen

    def _paste(self, text: str, screen: Screen, keep: bool = False) -> bool:
        """False if the phone refused the clipboard, or the field ignored the paste."""
        self._not_pasting.clear()
        try:
            if self._closed:
                raise PhoneLost("The connection to the phone has been closed, so nothing was typed.")
            self._automation.read("setClipboard", None, text)
            if self._automation.read("getClipboard") != text:
                return False
            cleared = screen if keep else self._clear(screen)
            if not keep and _holds_text(cleared) and self._set(text):
                return True
            self._automation.act("pasteClipboard")
            pasted = self._changed_from(cleared)  # a wipe before then would leave nothing to paste
        finally:
            self._wipe_owed = True
            self.wipe_clipboard()
            self._not_pasting.set()
        return _may_have_landed(cleared, pasted)

    def _set(self, text: str) -> bool:
        """The server answers true also when the app refuses, so only the screen can tell."""
        before = self._dump()
        if not self._automation.offer("setText", Selector(focused=True), text):
            return False
        is_there = before.focused_field is not None and before.focused_field.text == text
        return is_there or _may_have_landed(before, self._changed_from(before))

    def _press_keys(self, text: str, keep: bool = False) -> bool:
        if not KEYS.keys() >= set(text):
            return False
        if not keep:
            self._clear(self._dump())
        for character in text:
            self._automation.act("pressKeyCode", *KEYS[character])
        return True

    def _clear(self, screen: Screen) -> Screen:
        self._automation.act("clearInputText")
        return self._changed_from(screen) if _holds_text(screen) else screen

    def _changed_from(self, before: Screen) -> Screen:
        return self._until(lambda screen: _contents(screen) != _contents(before))

    def _until(self, ready: Callable[[Screen], bool]) -> Screen:
        """The first screen that is ready, or the last one seen."""
        seen: list[Screen] = []
        wait_for(lambda: seen.append(self._dump()) or ready(seen[-1]), KEY_WAIT)
        return seen[-1]


def _takes_a_password(screen: Screen) -> bool:
    return screen.focused_field is not None and screen.focused_field.password


def _holds_text(screen: Screen) -> bool:
    field = screen.focused_field
    return field is not None and field.text not in ("", field.hint)


def _may_have_landed(before: Screen, after: Screen) -> bool:
    """A code field may have submitted and emptied itself, and must not be filled twice."""
    field = before.focused_field
    return not field or field.password or after.signature != before.signature


def _contents(screen: Screen) -> list[str]:
    return [element.text for element in screen.elements if element.role == "field"]


def _takes_text(screen: Screen) -> bool:
    """Clearing is Ctrl+A and Delete, which a list of files must never get. A game's empty tree tells nothing."""
    return bool(screen.keyboard or _contents(screen)) or not any(element.label for element in screen.elements)
