"""Small hierarchy dumps and screenshots, written by hand in tests."""

from xml.sax.saxutils import quoteattr

from ecoagent.device.screen.frame import Frame, View
from ecoagent.device.screen.hierarchy import parse_screen
from PIL import Image, ImageDraw, ImageFont

FULL = (0, 0, 1080, 2400)
NAMES = {"id": "resource-id", "desc": "content-desc"}


def node(kind, box, text="", *children, **attributes):
    given = {"class": f"android.widget.{kind}", "text": text, "bounds": "[{},{}][{},{}]".format(*box), **attributes}
    values = {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in given.items()}
    written = " ".join(
        f"{NAMES.get(name, name.replace('_', '-'))}={quoteattr(value)}" for name, value in values.items()
    )
    return f"<node {written}>{''.join(children)}</node>"


def window(*children, box=FULL, package="org.example.app", **attributes):
    return node("FrameLayout", box, "", *children, package=package, **attributes)


def dump(*windows):
    return f"<?xml version='1.0' encoding='UTF-8'?><hierarchy rotation='0'>{''.join(windows)}</hierarchy>".encode()


def view(*children, frame=None):
    return View(parse_screen(dump(window(*children))), frame)


def text(words, top, left=40, width=500, **attributes):
    return node("TextView", (left, top, left + width, top + 60), words, **attributes)


def button(words, top, left=40, **attributes):
    return node("Button", (left, top, left + 300, top + 120), words, clickable=True, **attributes)


def icon(description, top, left, **attributes):
    return node("ImageButton", (left, top, left + 120, top + 120), desc=description, clickable=True, **attributes)


def field(words, top, **attributes):
    return node("EditText", (40, top, 900, top + 120), words, clickable=True, **attributes)


def switch(top, checked):
    return node("Switch", (900, top + 30, 1040, top + 150), checkable=True, checked=checked, clickable=True)


def row(title, top, *others):
    return node("LinearLayout", (0, top, 1080, top + 180), "", text(title, top + 30), *others, clickable=True)


def picture(*lines, colour="white", shrink=1):
    """A screenshot with (words, left, top) drawn on it."""
    image = Image.new("RGB", FULL[2:], colour)
    for words, left, top in lines:
        ImageDraw.Draw(image).text(
            (left, top), words, "gray" if colour == "black" else "black", ImageFont.load_default(56)
        )
    return Frame.of(image.reduce(shrink))
