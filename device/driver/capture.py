"""Screenshots of one display. Nothing here starts or stops the phone's server, since the live stream comes this way."""

import base64
import io
import re
from contextlib import suppress

from PIL import Image

from ..errors import UserError
from ..screen.frame import Frame
from .adb import AdbPhone
from .automation import FAULTS, Automation

PNG = b"\x89PNG\r\n\x1a\n"
FLAG_SECURE = 0x2000


def capture(automation: Automation, display: int, scale: float, quality: int) -> Frame | None:
    """A black frame for a secure window; None when the capture itself failed."""
    if display == 0:
        try:
            frame = Frame(base64.b64decode(automation.jsonrpc_call("takeScreenshot", [scale, quality]) or ""))
            if all(frame.size):
                return frame
        except TimeoutError:
            return None
        except (*FAULTS, UserError):
            pass
    image = _screencap(automation.adb, display) or _secure_blank(automation.adb)
    return image and Frame.of(image.reduce(round(1 / scale)))


def _screencap(adb: AdbPhone, display: int) -> Image.Image | None:
    physical = _physical_id(adb, display)
    if display and not physical:
        return None  # the main display's picture would be the wrong one
    with suppress(*FAULTS, SyntaxError):  # Pillow's word for a damaged PNG
        output = adb.shell(["screencap", "-p", *(["-d", physical] if physical else [])], encoding=None)
        return Image.open(io.BytesIO(output[output.index(PNG) :])).convert("RGB")  # foldables print a warning first


def _physical_id(adb: AdbPhone, display: int) -> str | None:
    """screencap numbers displays its own way, and a foldable's main display changes as it folds."""
    ids = re.findall(r"Display (\d+) ", adb.optional("dumpsys", "SurfaceFlinger", "--display-id"))
    if len(ids) > 1:
        viewport = rf"displayId={display}, uniqueId='local:(\d+)'"
        if shown := re.search(viewport, adb.optional("dumpsys", "display")):
            return shown[1]
    return ids[display] if display < len(ids) else None


def _secure_blank(adb: AdbPhone) -> Image.Image | None:
    """Some phones give no picture at all of a secure window. Only the window's own flag tells that from a failure."""
    windows = re.split(r"Window #\d+", adb.optional("dumpsys", "window", "windows"))
    if not any(_is_secure(window) and "isVisible=true" in window for window in windows):
        return None
    with suppress(*FAULTS):
        return Image.new("RGB", adb.window_size())


def _is_secure(window: str) -> bool:
    """Flags are printed as words, or by some makers and before Android 9 as one number in hex."""
    if number := re.search(r"\bfl=(?:#|0x)?([0-9a-f]+)\b", window):
        return bool(int(number[1], 16) & FLAG_SECURE)
    return bool(re.search(r"\bfl=[^\n]*\bSECURE\b", window))
