"""Settings, laid out as on a Pixel."""

from functools import partial

from .. import formats
from .. import widgets as w
from ..data import PhoneData
from ..resources import LANGUAGES
from ..system import System
from ..view import DECOR, Node, State
from .preferences import Custom, Fact, Item, Menu, Options, Slider, Toggle, tr

TIMEOUTS = ("15 seconds", "30 seconds", "1 minute", "2 minutes", "5 minutes", "10 minutes", "30 minutes")
RINGTONES = ("Your New Adventure", "Copycat", "Early Bird", "Hotline", "Lollipop", "Shooting Star")
HELP = {
    "Make your battery last": "Turn on Battery Saver and Dark theme, and let the screen turn off sooner.",
    "Fix Wi-Fi problems": "Turn Airplane mode on and off again, then restart your router.",
    "Contact support": "We answer from Monday to Friday, between 8 AM and 6 PM.",
}


def home(ui: System, _: State) -> Node:
    search = w.search_bar(tr("Search settings"), partial(ui.open, _search, focus="query"))
    return w.page(w.toolbar(tr("Settings")), [search, w.gap(8), *(item.draw(ui) for item in ROOT.items)])


def _search(ui: System, state: State) -> Node:
    found = [
        w.row(title, tr(menu.title), tap=partial((item if isinstance(item, Menu) else menu).open, ui))
        for menu, item in ROOT.descendants()
        if state.get("query") and (title := tr(item.title)) and w.matches(state, title, title.replace("-", ""))
    ]
    return w.page(
        w.search_toolbar(tr("Search settings"), state, ui.close), w.or_nothing(found) if state.get("query") else []
    )


def _networks(ui: System) -> Node:
    settings = ui.data.settings

    def join(name: str, password: str) -> None:
        if password == ui.data.networks[name]:
            settings["network"] = name
        else:
            ui.show(
                lambda *_: w.alert(
                    tr("Couldn't connect"), tr("Check the password and try again."), (tr("OK"), ui.close)
                )
            )

    def network(name: str) -> Node:
        signal = w.icon("wifi", (24, None, 24, 24), colour="accent")
        if name == settings["network"]:
            return w.row(name, tr("Connected"), signal)
        ask = partial(ui.prompt, name, tr("Password"), "", tr("Connect"), partial(join, name), password=True)
        return w.row(
            name, "", signal, w.icon("lock", (None, None, 20, 20), 20, description=tr("Secure network")), tap=ask
        )

    return w.column([*map(network, ui.data.networks)] if settings["wifi"] else [])


def _gauge(figure: str, caption: str, share: float) -> Node:
    parts = [
        w.label(figure, (24, 8, -24, 72), 52, id="usage_summary"),
        w.progress_bar(share, (24, 4, 312, 12), id="android:id/progress"),
        w.label(caption, (24, 8, -24, 24), 15, colour="muted", id="bottom_summary"),
    ]
    return w.column(parts, pad=12)


def _device_name(ui: System) -> Node:
    settings = ui.data.settings
    rename = partial(
        ui.prompt, tr("Device name"), "", settings["device_name"], tr("OK"), lambda to: settings.update(device_name=to)
    )
    return w.row(tr("Device name"), settings["device_name"], tap=rename)


def _erase(ui: System) -> Node:
    def erase() -> None:
        data = ui.data
        data.contacts, data.messages, data.notes, data.alarms, data.erased = [], [], [], [], True
        data.wallet.transactions, data.wallet.goals, data.notifications = [], [], []
        ui.home()

    warning = tr("All of your personal information and downloaded apps will be deleted. You can't undo this action.")
    return w.row(
        tr("Erase all data (factory reset)"),
        tap=partial(ui.confirm, tr("Erase all data?"), warning, tr("Erase all data"), erase),
    )


def _help(ui: System, state: State) -> Node:
    """A web page: its words and links are drawn, but the tree holds one bare WebView."""
    if topic := state.get("topic"):
        parts = [w.paragraph(tr(topic), 26, y=20, bold=True), w.paragraph(tr(HELP[topic]), 18, y=16)]
    else:
        link = partial(w.button, area=(24, 14, -24, 60), fill="tint", colour="on_tint", size=18, radius=16)
        parts = [w.paragraph(tr("How can we help you?"), 26, y=20, bold=True), w.gap(8)]
        parts += (link(tr(topic), partial(ui.open, _help, topic=topic)) for topic in HELP)
    web = Node("WebView", (0, 0, 0, 0), [Node(DECOR, children=parts, flow="column")], id="web_view")
    return w.page(w.toolbar(tr("Help"), ui.close), [], Node("FrameLayout", (0, w.TOOLBAR, 0, 0), [web]))


def _support(ui: System) -> Node:
    item = Menu("Tips & support", [], "Help articles, phone & chat", "help_outline", "#3f6fd8").draw(ui)
    item.tap = partial(ui.open, _help)
    return item


def _switch_page(title: str, switch: str, key: str, explanation: str) -> Menu:
    return Menu(title, [Toggle(switch, key, main=True), _note(explanation)])


def _note(text: str) -> Item:
    return Custom("", lambda _: w.paragraph(tr(text), 15, y=20, colour="muted"))


def _apps(ui: System) -> Node:
    return w.column([w.row(label, tr("Installed")) for label in sorted(app.label for app in ui.apps)])


def _battery(data: PhoneData) -> Node:
    return _gauge(formats.percent(data.battery), tr("Should last until this evening"), data.battery / 100)


def _storage(data: PhoneData) -> Node:
    return _gauge(tr("%d GB used", data.storage_used), tr("%d GB total", 128), data.storage_used / 128)


BLUETOOTH = _switch_page(
    "Bluetooth", "Use Bluetooth", "bluetooth", "When Bluetooth is on, your phone can talk to nearby devices."
)
NFC = _switch_page("NFC", "Use NFC", "nfc", "Pay and share by holding the phone near a reader.")
DO_NOT_DISTURB = _switch_page(
    "Do Not Disturb", "Use Do Not Disturb", "do_not_disturb", "Only get notified by important people and apps."
)
ROOT = Menu("Settings", [
    Menu("Network & internet", [
        Menu("Internet", [Toggle("Wi-Fi", "wifi"), Custom("", _networks)], "Wi-Fi and mobile data"),
        Toggle("Airplane mode", "airplane_mode"),
        Menu("Hotspot & tethering", [Toggle("Wi-Fi hotspot", "hotspot", "Share internet with other devices")]),
        _switch_page("Data Saver", "Use Data Saver", "data_saver",
                     "Stops some apps from using data in the background."),
    ], "Mobile, Wi-Fi, hotspot", "wifi", "#1a73e8"),
    Menu("Connected devices", [
        Item("Saved devices"),
        Fact("Car stereo", lambda _: tr("Not connected")),
        Menu("Connection preferences", [BLUETOOTH, NFC], "Bluetooth, NFC"),
    ], "Bluetooth, pairing", "devices", "#12988a"),
    Menu("Apps", [
        Item("All apps"),
        Custom("", _apps),
    ], "Recent apps, default apps", "apps", "#e8710a"),
    Menu("Notifications", [
        Item("General"),
        DO_NOT_DISTURB,
        Toggle("Allow notification snoozing", "notification_snoozing"),
        Toggle("Notification dot on app icon", "notification_dots"),
    ], "Notification history, conversations", "notifications", "#d9478b"),
    Menu("Battery", [
        Custom("", lambda ui: _battery(ui.data)),
        _switch_page("Battery Saver", "Use Battery Saver", "battery_saver",
                     "Limits background activity and some visual effects."),
        Toggle("Battery percentage", "battery_percentage", "Show it in the status bar"),
    ], "Battery Saver, usage", "battery_full", "#1e9e52"),
    Menu("Storage", [Custom("", lambda ui: _storage(ui.data))], "Space used and free", "storage", "#9254de"),
    Menu("Sound & vibration", [
        Slider("Media volume", "media_volume"),
        Slider("Alarm volume", "alarm_volume"),
        DO_NOT_DISTURB,
        Options("Phone ringtone", "ringtone", RINGTONES),
        Toggle("Touch sounds", "touch_sounds"),
    ], "Volume, haptics, Do Not Disturb", "volume_up", "#0f9bb5"),
    Menu("Display", [
        Item("Brightness"),
        Slider("Brightness level", "brightness"),
        Toggle("Adaptive brightness", "adaptive_brightness"),
        Item("Lock display"),
        Options("Screen timeout", "screen_timeout", TIMEOUTS),
        Item("Appearance"),
        Toggle("Dark theme", "dark_theme"),
        Toggle("Night Light", "night_light"),
        Item("Other display controls"),
        Toggle("Auto-rotate screen", "auto_rotate"),
    ], "Dark theme, font size, brightness", "brightness_6", "#ee9a00"),
    Menu("Accessibility", [
        Menu("Display size and text", [Toggle("Bold text", "bold_text")]),
        Menu("Color and motion", [Toggle("Color inversion", "color_inversion")]),
    ], "Display, interaction, audio", "accessibility", "#5c6bc0"),
    Menu("Location", [
        Toggle("Use location", "location", main=True),
        _note("Apps with permission can find out where this phone is."),
    ], "App access to location", "location_on", "#e04b40"),
    Menu("Passwords & accounts", [
        Menu("Password Manager", [
            Custom("", lambda ui: w.column([w.row(*saved) for saved in ui.data.passwords.items()])),
        ], "Saved passwords", secure=True),
        Fact("Account", lambda data: data.owner.email),
    ], "Saved passwords, autofill", "vpn_key", "#b5792b"),
    Menu("System", [
        Fact("Languages", lambda data: LANGUAGES[data.settings["language"]].name),
        Menu("Date & time", [Toggle("Set time automatically", "automatic_time")]),
        Menu("Reset options", [Custom("Erase all data (factory reset)", _erase)]),
    ], "Languages, gestures, time, backup", "info", "#667085"),
    Menu("About phone", [
        Item("Basic info"),
        Custom("Device name", _device_name),
        Fact("Phone number", lambda data: data.owner.phone),
        Item("Device details"),
        Fact("Model", lambda _: "Demo phone"),
        Fact("IMEI", lambda data: data.imei),
        Fact("Android version", lambda data: data.android_version),
        Fact("Build number", lambda _: "UD1A.230803.041"),
    ], "Device name, Android version", "smartphone", "#6a5acd"),
    Custom("Tips & support", _support),
    Options("Language", "language", (*LANGUAGES,), lambda code: LANGUAGES[code].name, "language", "#2a8fbd"),
])  # fmt: skip
