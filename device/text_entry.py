"""Types any text without installing an app or changing the keyboard."""

import string
from collections.abc import Callable
from contextlib import suppress

from uiautomator2 import Selector

from .automation import Automation
from .errors import OutcomeUnknown, PhoneError
from .screen import Element, Screen
from .waiting import wait_for

KEY_WAIT = 1.0  # seconds; injected keys are handled some time after the call returns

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
    """Tries the clipboard, then the field's accessibility action, then plain keys."""

    def __init__(self, automation: Automation, dump: Callable[[], Screen]) -> None:
        self._automation = automation
        self._dump = dump
        self._clipboard_used = False

    def replace(self, text: str) -> None:
        if not wait_for(lambda: _takes_text(self._dump()), KEY_WAIT):
            raise PhoneError("There is no text field on the screen to type into. Open or tap one first.")
        if not text:
            self._clear()
        elif not (self._paste(text) or self._set(text) or self._press_keys(text)):
            raise PhoneError(
                "The phone refused the clipboard and the field refused the text. "
                "Allow clipboard access for the Shell app, or take over and type it on the phone."
            )

    def wipe_clipboard(self) -> None:
        """If the phone is away, the wipe stays owed until this is called again."""
        if self._clipboard_used:
            with suppress(PhoneError):
                self._automation.read("setClipboard", None, "")
                self._clipboard_used = False

    def _paste(self, text: str) -> bool:
        self._clipboard_used = True
        try:
            self._automation.read("setClipboard", None, text)
            if self._automation.read("getClipboard") != text:
                return False
            cleared = self._clear()
            self._automation.act("pasteClipboard")
            return self._pasted(cleared)
        finally:
            self.wipe_clipboard()

    def _pasted(self, cleared: Screen) -> bool:
        """Waits for the paste, which would otherwise find the clipboard wiped. False if the field blocked it."""
        try:
            field = _focused_field(cleared)
            if wait_for(lambda: _contents(self._dump()) != _contents(cleared), KEY_WAIT):
                return True
            # A code field may have submitted and emptied itself, and must not be filled twice.
            return not field or field.password or self._dump().signature != cleared.signature
        except PhoneError:
            raise OutcomeUnknown("The phone was lost while typing, so the text may or may not be there.") from None

    def _set(self, text: str) -> bool:
        return self._automation.offer("setText", Selector(focused=True), text)

    def _press_keys(self, text: str) -> bool:
        if not KEYS.keys() >= set(text):
            return False
        self._clear()
        for character in text:
            self._automation.act("pressKeyCode", *KEYS[character])
        return True

    def _clear(self) -> Screen:
        before = self._dump()
        self._automation.act("clearInputText")
        field = _focused_field(before)
        if not field or field.text in ("", field.hint):
            return before
        wait_for(lambda: _contents(self._dump()) != _contents(before), KEY_WAIT)
        return self._dump()


def _focused_field(screen: Screen) -> Element | None:
    return next((element for element in screen.elements if element.focused and element.role == "field"), None)


def _contents(screen: Screen) -> list[str]:
    return [element.text for element in screen.elements if element.role == "field"]


def _takes_text(screen: Screen) -> bool:
    """Clearing is Ctrl+A and Delete, which a list of files must never get. A game's empty tree tells nothing."""
    return bool(screen.keyboard or _contents(screen)) or not any(element.label for element in screen.elements)
