"""The dialler. It has no icon: Contacts and tel: links open it."""

from functools import partial

from .. import widgets as w
from ..resources import Strings
from ..system import System
from ..view import FULL, Node, State

PACKAGE, ACTIVITY = "com.google.android.dialer", ".DialtactsActivity"
tr = Strings(PACKAGE)


def call(ui: System, number: str, name: str) -> None:
    ui.data.calls.append(number)
    ui.open(_call, package=PACKAGE, name=name)


def keypad(ui: System, state: State) -> Node:
    number = state["digits"]

    def key(digit: str) -> Node:
        press = partial(state.update, digits=number + digit)
        return w.button(digit, press, (4, 0, -4, 0), fill="card", colour="text", size=28, radius=32)

    dial = partial(call, ui, number, contact.name if (contact := ui.data.contact_for(number)) else number)
    look = {"fill": "#1e8e3e", "colour": "white", "size": 18, "radius": 30, "id": "dialpad_voice_call_button"}
    items = [
        w.label(number, (16, 120, -16, 72), 32, centred=True, id="digits"),
        *(Node("LinearLayout", (16, 8, -16, 64), [*map(key, keys)], "row") for keys in ("123", "456", "789", "*0#")),
        w.button(tr("Call"), dial, (None, 24, 140, 60), enabled=bool(number), **look),
    ]
    return w.page(w.toolbar(tr("Phone"), ui.close), items, id="dialpad_view")


def _call(ui: System, state: State) -> Node:
    name = state["name"]
    parts = [
        w.avatar(name, (None, 96, 128, 128)),
        w.label(name, (16, 244, -16, 44), 30, centred=True, id="contactgrid_contact_name"),
        w.label(tr("Calling…"), (16, 292, -16, 24), colour="muted", centred=True, id="contactgrid_status_text"),
        w.icon(
            "call_end",
            (None, -136, 76, 76),
            34,
            "white",
            "ImageButton",
            fill="#d93025",
            radius=38,
            description=tr("End call"),
            tap=ui.close,
        ),
    ]
    return Node("FrameLayout", FULL, parts)
