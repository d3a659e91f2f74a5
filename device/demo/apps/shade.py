"""The notification shade, laid out as on a Pixel."""

from .. import formats
from .. import widgets as w
from ..data import Notification
from ..lettering import text_width
from ..resources import Strings
from ..system import SYSTEM_UI, System
from ..view import DECOR, FULL, Node, State, stack_height
from . import links

TILES = {
    "wifi": ("wifi", "Wi-Fi"),
    "bluetooth": ("bluetooth", "Bluetooth"),
    "do_not_disturb": ("do_not_disturb_on", "Do Not Disturb"),
    "airplane_mode": ("airplanemode_active", "Airplane mode"),
}
STACK_TOP, STACK_ROOM = 188, 560
tr = Strings(SYSTEM_UI)


def pull_down(ui: System) -> None:
    ui.open_shade(_shade)


def _shade(ui: System, _: State) -> Node:
    def clear() -> None:
        ui.data.notifications = []
        ui.close_shade()

    rows = [_notification(ui, each) for each in ui.data.notifications]
    if rows:
        width = text_width(tr("Clear all"), 15, True) + 40
        look = {"fill": "tint", "colour": "on_tint", "id": "dismiss_text"}
        rows += [w.button(tr("Clear all"), clear, (-16 - width, 14, width, 44), **look), w.gap(12)]
    rows = w.or_nothing(rows, tr("No notifications"))
    stack = Node("ViewGroup", (0, STACK_TOP, 0, 0), rows, "column", id="notification_stack_scroller")
    stack.scrolls = "from_top" if stack_height(rows) > STACK_ROOM else None
    tiles = [_tile(ui, key) for key in TILES]
    lines = [Node("LinearLayout", (12, 8, -12, 60), tiles[at : at + 2], "row") for at in (0, 2)]
    parts = [
        w.label(formats.local().today, (24, 8, -24, 28), 16, bold=True, id="date"),
        w.column(lines, y=36, id="quick_qs_panel"),
        stack,
    ]
    return Node("FrameLayout", FULL, parts, id="notification_panel", swipes={"up": ui.close_shade})


def _tile(ui: System, key: str) -> Node:
    (icon, name), on = TILES[key], ui.data.settings[key]
    colour, fill = ("on_accent", "accent") if on else ("text", "card")
    parts = [
        w.icon(icon, (14, None, 22, 22), 22, colour, DECOR),
        w.label(tr(name), (44, None, -4, 22), 14, colour=colour, bold=True, id="tile_label"),
    ]
    flip = w.flip(ui.data.settings, key)
    return Node("Switch", (4, 0, -4, 0), parts, description=tr(name), checked=on, tap=flip, fill=fill, radius=24)


def _notification(ui: System, notification: Notification) -> Node:
    app = next(app for app in ui.apps if app.name == notification.app)

    def dismiss() -> None:
        ui.data.notifications = [other for other in ui.data.notifications if other is not notification]

    def follow() -> None:
        dismiss()
        if pages := links.resolve(ui.data, notification.link):
            ui.start(*pages)
        else:
            ui.launch(app.package)

    parts = [
        w.icon(app.icon, (16, None, 40, 40), 22, "white", fill=app.colour, radius=20, id="android:id/icon"),
        w.label(app.label, (70, 10, -16, 18), 12, colour="muted", id="android:id/app_name_text"),
        w.label(notification.title, (70, 28, -16, 24), 16, bold=True, id="android:id/title"),
        w.label(notification.text, (70, 52, -16, 22), 14, colour="muted", id="android:id/text"),
    ]
    row = Node("FrameLayout", (16, 4, -16, 86), parts, id="expandableNotificationRow", fill="card", radius=22)
    row.tap, row.swipes = follow, {"left": dismiss, "right": dismiss}
    return row
