"""The shell commands that the demo phone answers. Nothing here runs on the computer."""

import io
import shlex
from datetime import datetime, time, timedelta, timezone

from PIL import Image

from . import activity_commands, package_commands
from .apps import APPS
from .apps.overlays import KEYBOARD
from .data import NOW, TODAY
from .phone import Call, DemoPhone
from .resources import LANGUAGES
from .view import DENSITY, HEIGHT, WIDTH

MODEL = "Demo phone"
EXIT_MARKER = "; echo X4EXIT:$?"
CLOCK = datetime.combine(TODAY, time(*NOW), timezone(timedelta(hours=-4), "EDT"))
PROPERTIES = {
    "persist.sys.timezone": "America/New_York",
    "ro.product.model": MODEL,
    "ro.product.brand": "EcoAgent",
    "ro.product.cpu.abi": "arm64-v8a",
    "ro.product.locale": "en-US",
    "ro.build.version.sdk": "34",
    "ro.build.version.release": "14",
}


def run(phone: DemoPhone, command: str) -> bytes:
    words = shlex.split(command.removesuffix(EXIT_MARKER))
    phone.calls.append(Call("shell", words))
    try:
        output = _answer(phone, words)
        status = 127 if output is None else 0
    except package_commands.CommandFailed as failure:
        output, status = str(failure), 1
    if output is None:
        output = f"/system/bin/sh: {' '.join(words[:1])}: inaccessible or not found"
    if isinstance(output, str):
        output = f"{output}\n".encode() if output else b""
    return output + (f"X4EXIT:{status}\n".encode() if command.endswith(EXIT_MARKER) else b"")


def _answer(phone: DemoPhone, words: list[str]) -> str | bytes | None:
    with phone.running():
        output = _screencap(phone) if words[:1] == ["screencap"] else activity_commands.answer(phone, words)
        if output is None:
            output = _query(phone, words)
        if output is None:
            output = _change(phone, words)
    return package_commands.answer(words) if output is None else output


def _query(phone: DemoPhone, words: list[str]) -> str | None:
    match words:
        case ["toybox", "md5sum", path] if path in phone.files:
            return f"{phone.files[path][1]}  {path}"
        case ["getprop", name]:
            own = {"ro.serialno": phone.serial, "persist.sys.locale": LANGUAGES[phone.language].tag}
            return (PROPERTIES | phone.properties | own).get(name, "")
        case ["cmd", "package", "query-activities", *_]:
            found = (
                f"  Activity #{n}:\n    priority=0\n    {app.package}/{app.activity}" for n, app in enumerate(APPS)
            )
            return "\n".join([f"{len(APPS)} activities found:", *found])
        case ["ime", "list", *_]:
            return f"{KEYBOARD}/com.android.inputmethod.latin.LatinIME"
        case ["date"]:
            return CLOCK.strftime("%a %b %d %H:%M:%S %Z %Y")
        case ["date", pattern] if pattern.startswith("+"):
            return CLOCK.strftime(pattern[1:].replace("%s", f"{CLOCK.timestamp():.0f}"))
        case ["wm", "size"]:
            return f"Physical size: {WIDTH * DENSITY}x{HEIGHT * DENSITY}"
        case ["dumpsys", "display"]:
            return f"mViewports=[DisplayViewport{{valid=true, displayId=0, orientation={phone.faults.rotated:d}}}]"
        case ["dumpsys", "SurfaceFlinger", "--display-id"]:
            displays = range(1 + phone.faults.second_display)
            return "\n".join(f"Display {4619827259835644672 + n} (HWC display {n}): port={n}" for n in displays)
        case ["dumpsys", "window", *_]:
            focus = f"  mCurrentFocus=Window{{5d1c3e u0 {phone.display().front.package}/.MainActivity}}"
            return f"{focus}\n    KeyguardServiceDelegate\n      showing={str(phone.faults.locked).lower()}"
        case ["settings", "get", "system", name]:
            values = {
                "accelerometer_rotation": phone.data.settings["auto_rotate"],
                "user_rotation": phone.faults.rotated,
            }
            return f"{values[name]:d}" if name in values else "null"
    return None


def _change(phone: DemoPhone, words: list[str]) -> str | None:
    match words:
        case ["settings", "put", "system", name, value]:
            if name == "accelerometer_rotation":
                phone.data.settings["auto_rotate"] = value == "1"
        case ["setprop", name, value] if name.startswith("log.tag."):
            phone.properties[name] = value
        case ["sh", "-c", script]:
            return "".join(run(phone, command).decode(errors="replace") for command in script.split(";")).rstrip()
        case ["pkill", "-f", name]:
            if "uia2" in name:
                phone.kill_server()
        case _:
            return None
    return ""


def _screencap(phone: DemoPhone) -> bytes:
    png = io.BytesIO()
    Image.open(io.BytesIO(phone.screenshot(quality=95))).save(png, "PNG", compress_level=1)
    return png.getvalue()
