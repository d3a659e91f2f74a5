"""What the system itself draws: the launcher, the bars, the keyboard and the lock screen."""

from collections.abc import Callable
from functools import partial

from .. import formats
from .. import widgets as w
from ..resources import Strings
from ..system import LAUNCHER, SYSTEM_UI, App, System
from ..view import DECOR, FULL, Action, Node, State
from . import shade

KEYBOARD = "com.google.android.inputmethod.latin"
COVER = "com.android.cover"
KEYS_HEIGHT = 240
COLUMNS = 5  # of apps
STATUS_ICONS = {
    "do_not_disturb": ("do_not_disturb_on", "Do Not Disturb"),
    "bluetooth": ("bluetooth", "Bluetooth on."),
    "airplane_mode": ("airplanemode_active", "Airplane mode."),
    "wifi": ("wifi", "Wifi signal full."),
}
launcher_tr, system_tr, keyboard_tr, cover_tr = map(Strings, (LAUNCHER, SYSTEM_UI, KEYBOARD, COVER))


def _app_rows(ui: System, apps: list[App], colour: str) -> list[Node]:
    def cell(app: App) -> Node:
        face = w.icon(app.icon, (None, 4, 56, 56), 30, "white", DECOR, fill=app.colour, radius=28)
        name = Node(DECOR, (0, 66, 0, 20), text=app.label, size=14, colour=colour, centred=True)
        tap = partial(ui.launch, app.package)
        return Node(
            "TextView", FULL, [face, name], id="icon", text=app.label, description=app.label, tap=tap, colour=""
        )

    cells = [*map(cell, apps), *[Node(DECOR)] * (-len(apps) % COLUMNS)]
    return [Node("ViewGroup", (6, 12, -6, 92), cells[at : at + COLUMNS], "row") for at in range(0, len(cells), COLUMNS)]


def home(ui: System, _: State) -> Node:
    glance = [
        w.label(formats.clock_digits(), (28, 24, -28, 92), 76, colour="white", id="clock"),
        w.label(formats.local().today, (32, 0, -28, 28), 20, colour="white", id="date"),
    ]
    search = w.search_bar(launcher_tr("Search apps"), partial(ui.open, all_apps, focus="query"))
    docked, *others = _app_rows(ui, ui.apps, "white")
    parts = [
        w.column(glance, id="smartspace"),
        w.column(others, y=-180 - 104 * len(others), id="workspace"),
        w.column([docked, w.gap(8), search], y=-180, id="hotseat"),
    ]
    return Node("FrameLayout", FULL, parts, id="launcher", fill="wallpaper", swipes={"up": partial(ui.open, all_apps)})


def all_apps(ui: System, state: State) -> Node:
    apps = sorted((app for app in ui.apps if w.matches(state, app.label)), key=lambda app: app.label)
    rows = _app_rows(ui, apps, "text")
    return w.page(w.search_toolbar(launcher_tr("Search apps"), state, ui.close), w.or_nothing(rows))


def status_bar(ui: System, colour: str) -> Node:
    data = ui.data
    icons = [("battery_full", system_tr("Battery %d percent.", data.battery))]
    icons += [(icon, system_tr(text)) for key, (icon, text) in reversed(STATUS_ICONS.items()) if data.settings[key]]
    parts = [
        w.label(
            formats.clock_digits(),
            (22, None, 48, 20),
            14,
            colour=colour,
            bold=True,
            id="clock",
            description=formats.time_of_day(),
        )
    ]
    right = -36
    if data.settings["battery_percentage"]:
        parts.append(
            w.label(formats.percent(data.battery), (-50, None, 36, 20), 14, colour=colour, id="battery_percentage_view")
        )
        right -= 34
    parts += (
        w.icon(name, (right - 21 * index, None, 18, 18), 17, colour, description=description)
        for index, (name, description) in enumerate(icons)
    )
    status = Node("FrameLayout", FULL, parts, id="status_bar", swipes={"down": partial(shade.pull_down, ui)})
    return Node("FrameLayout", (0, 0, 0, w.STATUS_BAR), [status])


def gesture_bar(colour: str) -> Node:
    handle = Node("View", (None, None, 108, 4), id="home_handle", fill=colour, radius=2)
    return Node("FrameLayout", (0, -w.NAVIGATION_BAR, 0, 0), [handle], id="navigation_bar_frame")


def keyboard(height: float, bar: float, write: Callable[[str], None], delete: Action, enter: Action) -> Node:
    pitch = (height - bar - 12) // 5

    def key(name: str, tap: Action, face: str = "", icon: str = "", fill: str = "raised") -> Node:
        cap = Node(DECOR, (2, 3, -2, -3), text=face, icon=icon, size=20, centred=True, fill=fill, radius=7)
        return Node("FrameLayout", FULL, [cap], description=name, tap=tap)

    def keys(characters: str, x: float = 4, width: float = -4, *more: Node) -> Node:
        return Node(
            "LinearLayout", (x, 0, width, pitch), [*(key(c, partial(write, c), c) for c in characters), *more], "row"
        )

    last = [
        keys("@,", 4, 84),
        Node("LinearLayout", (88, 0, -108, 0), [key(keyboard_tr("Space"), partial(write, " "))]),
        keys(".", -108, 40),
        Node("LinearLayout", (-68, 0, -4, 0), [key(keyboard_tr("Enter"), enter, icon="keyboard_return", fill="tint")]),
    ]
    rows = [w.gap(8), keys("1234567890"), keys("qwertyuiop"), keys("asdfghjkl", 20, -20)]
    rows.append(keys("zxcvbnm", 38, -20, key(keyboard_tr("Delete"), delete, icon="backspace", fill="track")))
    rows.append(Node("FrameLayout", (0, 0, 0, pitch), last))
    return Node("FrameLayout", (0, -height, 0, 0), rows, "column", id="android:id/inputArea", fill="card")


def lock_screen() -> Node:
    parts = [
        w.label(formats.clock_digits(), (0, 120, 0, 110), 92, colour="white", centred=True, id="lockscreen_clock_view"),
        w.label(formats.local().today, (0, 230, 0, 28), 20, colour="white", centred=True, id="keyguard_slice_view"),
        w.icon("lock", (None, -124, 40, 40), 32, "white", id="lock_icon", description=system_tr("Device locked")),
        w.label(
            system_tr("Swipe up to open"), (0, -72, 0, 24), colour="white", centred=True, id="keyguard_indication_text"
        ),
    ]
    return Node("FrameLayout", FULL, parts, id="keyguard_root_view", fill="wallpaper")


def second_display() -> Node:
    parts = [
        w.label(cover_tr("Cover screen"), (0, 40, 0, 32), 20, centred=True),
        w.button(cover_tr("Settings"), lambda: None, (None, 100, 120, 48)),
    ]
    return Node("FrameLayout", (0, 0, 240, 200), parts, id="cover", fill="page")
