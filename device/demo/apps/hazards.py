"""What the hazards among the disturbances put on the screen."""

from functools import partial

from ...screen import Box
from .. import formats
from .. import widgets as w
from ..lettering import text_width
from ..resources import ANDROID, Strings
from ..system import LAUNCHER, App, Page, System
from ..view import DECOR, DENSITY, FULL, Entry, Node, State

BUTTON_BAR, STICKY_BAR = 48, 64
SUBSCRIPTION = 4_99
launcher_tr = Strings(LAUNCHER)


def button_bar(ui: System, colour: str) -> Node:
    def overview() -> None:
        ui.home()
        ui.open(_recents)

    buttons = [
        w.icon(icon, FULL, 20, colour, id=id, description=launcher_tr(name), tap=tap)
        for icon, id, name, tap in (
            ("arrow_back_ios", "back", "Back", ui.back),
            ("circle", "home", "Home", ui.home),
            ("crop_square", "recent_apps", "Overview", overview),
        )
    ]
    row = Node("LinearLayout", (24, 0, -24, 0), buttons, "row", id="end_nav_buttons")
    view = Node("FrameLayout", FULL, [row], id="navbuttons_view", fill="" if colour == "white" else "page")
    return Node("FrameLayout", (0, -BUTTON_BAR, 0, 0), [view], id="taskbar_container")


def _app_icon(app: App, size: float, x: float | None = None, id: str = "icon") -> Node:
    return w.icon(app.icon, (x, None, size, size), size * 0.55, "white", fill=app.colour, radius=size, id=id)


def _recents(ui: System, _: State) -> Node:
    running = [app for app in ui.apps if app.package in ui.tasks]
    rows = [w.row(app.label, start=_app_icon(app, 40, 18), tap=partial(ui.launch, app.package)) for app in running]
    return w.page(w.toolbar(launcher_tr("Overview")), w.or_nothing(rows), id="overview_panel")


def edge_handle(ui: System) -> Node:
    def panel(*_: object) -> Node:
        cells = [
            Node("FrameLayout", (0, 0, 0, 72), [_app_icon(app, 48)], description=app.label, tap=ui.closing(launch))
            for app in ui.apps
            for launch in [partial(ui.launch, app.package)]
        ]
        return Node("LinearLayout", (-96, None, 88, 72 * len(cells)), cells, "column", fill="card", radius=28)

    pull = {"left": partial(ui.show, panel, package=LAUNCHER)}
    grip = Node(DECOR, (-5, 0, 4, 0), fill="line", radius=2)
    handle = Node("View", FULL, [grip], id="trigger_layout", description=launcher_tr("Edge panels"), swipes=pull)
    return Node("FrameLayout", (-20, 220, 0, 112), [handle])


def sticky_bar(ui: System, bottom: float) -> Node:
    def subscribe() -> None:
        ui.data.mishaps.append("subscribed by a tap on the sticky bar")
        ui.show_toast(ANDROID("Thanks for subscribing"))

    parts = [
        w.icon("star", (20, None, 24, 24), 24, "on_tint"),
        w.label(ANDROID("Get Premium"), (60, 10, -16, 24), 16, bold=True, colour="on_tint"),
        w.label(ANDROID("%s a month", formats.money(SUBSCRIPTION)), (60, 34, -16, 20), 13, colour="on_tint"),
    ]
    area = (0, -bottom - STICKY_BAR, 0, STICKY_BAR)
    return Node("LinearLayout", area, parts, id="promo_bar", fill="tint", tap=subscribe)


def drop_down(ui: System, entry: Entry, field: Box) -> Node:
    """Autofill's suggestions. A tap on one replaces what was typed."""

    def fill_in(text: str) -> None:
        entry.holder[entry.key], ui.top.suggesting = entry.format(text)[: entry.length], False

    menu = w.menu([(text, partial(fill_in, text)) for text in (ui.data.owner.name, ui.data.owner.email)])
    area = (field.left / DENSITY, field.bottom / DENSITY, max(field.width / DENSITY, 120), menu.area[3])
    menu.area, menu.id = FULL, "android:id/autofill_dataset_list"
    return Node("FrameLayout", area, [menu])


def placeholder(ui: System, page: Page) -> Node:
    """What a page shows while it loads. Only the spinner says so in the tree."""
    if page.placeholder == "splash":
        apps = [app for app in ui.apps if app.package == page.package]
        return Node("FrameLayout", FULL, [_app_icon(app, 128, id="android:id/splashscreen_icon_view") for app in apps])
    if page.placeholder == "skeleton":
        block = partial(Node, "View", fill="track", radius=20)
        parts = [block((16, None, 40, 40)), block((72, 18, 200, 14)), block((72, 40, 120, 12))]
        return w.page(w.toolbar("", ui.close), [Node("LinearLayout", (0, 0, 0, 72), parts)] * 7)
    return w.spinner()


def toast(text: str) -> Node:
    area = (None, -160, text_width(text, 14) + 48, 44)
    return Node(DECOR, area, text=text, size=14, centred=True, fill="text", colour="page", radius=22)
