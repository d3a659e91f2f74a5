"""Clock, laid out as Google's: alarms, the time, a timer and a stopwatch."""

import time
from functools import partial

from .. import formats
from .. import widgets as w
from ..data import DAYS, Alarm
from ..lettering import text_width
from ..resources import Strings
from ..system import System
from ..view import DECOR, Action, Node, State
from .time_picker import pick_time

PACKAGE = "com.google.android.deskclock"
ALARM_PITCH = 134
CITIES = {"London": (13, 30), "Nairobi": (16, 30), "Tokyo": (22, 30)}
tr = Strings(PACKAGE)

Tab = tuple[list[Node], list[Node]]  # what scrolls, and what floats above it


def tabs(ui: System, state: State) -> Node:
    current = state.get("tab", "Alarm")

    items, floating = TABS[current][1](ui, state)
    bar = w.tab_bar(state, current, {name: icon for name, (icon, _) in TABS.items()}, tr)
    return w.page(
        w.toolbar(tr(current)), items, *floating, bar, bottom=w.TAB_BAR, id=f"{current.lower()}_recycler_view"
    )


def _main_button(name: str, description: str, tap: Action) -> Node:
    return w.fab(name, tr(description), tap, (None, -w.TAB_BAR - 92, 76, 76), radius=38)


def _alarms(ui: System, state: State) -> Tab:
    def add(hour: int, minute: int) -> None:
        ui.data.alarms.append(alarm := Alarm(hour, minute))
        _expand(ui, state, alarm)

    cards = [_alarm(ui, state, alarm) for alarm in sorted(ui.data.alarms, key=lambda alarm: (alarm.hour, alarm.minute))]
    return [*w.or_nothing(cards, tr("No alarms")), w.gap(108)], [
        _main_button("add", "Add alarm", partial(pick_time, ui, 10, 0, add))
    ]


def _expand(ui: System, state: State, alarm: Alarm) -> None:
    """Show an alarm's options, scrolled clear of the button that floats above the list."""
    state["open"] = alarm
    earlier = sum((other.hour, other.minute) < (alarm.hour, alarm.minute) for other in ui.data.alarms)
    ui.top.scrolled["alarm_recycler_view"] = max(0, earlier - 1) * ALARM_PITCH


def _alarm(ui: System, state: State, alarm: Alarm) -> Node:
    expanded, change = state.get("open") is alarm, vars(alarm).update
    expand = partial(state.pop, "open") if expanded else partial(_expand, ui, state, alarm)
    rename = partial(ui.prompt, tr("Label"), tr("Label"), alarm.label, tr("OK"), lambda text: change(label=text))
    retime = partial(
        pick_time, ui, alarm.hour, alarm.minute, lambda hour, minute: change(hour=hour, minute=minute, enabled=True)
    )
    days = formats.weekdays(alarm.days) or tr("Tomorrow" if alarm.enabled else "Not scheduled")
    when = formats.time_of_day(alarm.hour, alarm.minute)
    colour = "text" if alarm.enabled else "line"
    arrow = ("expand_less", tr("Collapse alarm")) if expanded else ("expand_more", tr("Expand alarm"))
    head = [
        w.label(when, (20, 36, text_width(when, 38) + 4, 52), 38, colour=colour, id="digital_clock", tap=retime),
        w.label(
            tr("Every day") if len(alarm.days) == 7 else days, (20, 88, -84, 24), 15, colour="muted", id="days_of_week"
        ),
        w.icon_button(*arrow, expand, -60, 2, id="arrow"),
        w.switch(alarm.enabled, y=76, id="onoff", description=tr("%s alarm", when), tap=w.flip(vars(alarm), "enabled")),
    ]
    if alarm.label or expanded:
        head.insert(
            0,
            w.label(
                alarm.label or tr("Add label"),
                (20, 10, -72, 28),
                colour="muted",
                id="edit_label",
                tap=rename if expanded else None,
            ),
        )
    parts = [Node("ViewGroup", (0, 0, 0, 124), head)]
    if expanded:
        parts += _alarm_options(ui, alarm)
    return w.column(parts, 12, 10, -12, fill="card", radius=26, id="alarm_item", tap=expand)


def _alarm_options(ui: System, alarm: Alarm) -> list[Node]:
    def chip(day: str) -> Node:
        on, number = day in alarm.days, DAYS.index(day)
        look = {} if on else {"fill": "", "outline": "line", "colour": "muted"}
        toggle = partial(setattr, alarm, "days", alarm.days ^ {day})
        chip = w.button(
            formats.local().day_letters[number],
            toggle,
            (None, None, 38, 38),
            description=formats.local().days[number],
            checked=on,
            id=f"day_button_{number}",
            **look,
        )
        chip.kind = "CheckBox"
        return chip

    def option(kind: str, name: str, text: str, tap: Action, *more: Node, checked: bool | None = None) -> Node:
        parts = [w.icon(name, (20, None, 24, 24), kind=DECOR), *more]
        return Node(kind, (0, 0, 0, 48), parts, text=tr(text), inset=60, tap=tap, checked=checked, id=text.lower())

    def delete() -> None:
        ui.data.alarms = [other for other in ui.data.alarms if other is not alarm]

    tick = w.icon(
        "check_circle" if alarm.vibrate else "radio_button_unchecked", (-48, None, 24, 24), 24, "accent", DECOR
    )
    return [
        Node("LinearLayout", (14, 0, -14, 52), [*map(chip, DAYS)], "row", id="repeat_days"),
        option("CheckBox", "vibration", "Vibrate", w.flip(vars(alarm), "vibrate"), tick, checked=alarm.vibrate),
        option("Button", "delete_outline", "Delete", delete),
        w.gap(8),
    ]


def _world(_ui: System, _: State) -> Tab:
    now = [
        w.label(formats.time_of_day(), (0, 24, 0, 84), 60, centred=True, id="digital_clock"),
        w.label(formats.local().today, (0, 0, 0, 28), 18, colour="muted", centred=True, id="date"),
        w.gap(24),
    ]
    for city, local in CITIES.items():
        parts = [
            w.label(tr(city), (24, None, 140, 28), 18, id="city_name"),
            w.label(formats.time_of_day(*local), (-148, None, 136, 40), 28, centred=True, id="city_time"),
        ]
        now.append(Node("LinearLayout", (12, 10, -12, 84), parts, fill="card", radius=26))
    return now, []


def _ring(text: str, id: str) -> Node:
    face = Node(
        "FrameLayout",
        (10, 10, -10, -10),
        [w.label(text, (0, None, 0, 72), 52, centred=True, id=id)],
        fill="page",
        radius=140,
    )
    return Node("FrameLayout", (None, 64, 280, 280), [face], fill="accent", radius=140)


def _timer(ui: System, state: State) -> Tab:
    if ui.data.timer:
        length, started = ui.data.timer
        minutes, seconds = divmod(max(0, length - int(time.monotonic() - started)), 60)
        delete = _main_button("delete_outline", "Delete", partial(setattr, ui.data, "timer", None))
        return [
            w.label(tr("%s Timer", _duration(length)), (24, 0, -24, 28), 20, id="timer_label"),
            _ring(f"{minutes}:{seconds:02}", "timer_text"),
        ], [delete]
    digits = state.get("digits", "")
    hours, minutes, seconds = (int(digits.zfill(6)[start : start + 2]) for start in (0, 2, 4))

    def key(text: str) -> Node:
        area = (None, None, 80, 80)
        if not text:
            erase = partial(state.update, digits=digits[:-1])
            return w.icon(
                "backspace",
                area,
                26,
                "on_tint",
                "ImageButton",
                fill="tint",
                radius=40,
                description=tr("Backspace"),
                tap=erase,
            )
        press = partial(state.update, digits=(digits + text).lstrip("0")[:6])
        return w.button(
            text, press, area, fill="card", colour="text", size=30, radius=40, id=f"timer_setup_digit_{text}"
        )

    def start() -> None:
        ui.data.timer, state["digits"] = (hours * 3600 + minutes * 60 + seconds, time.monotonic()), ""

    items = [
        w.label(
            tr("%1$sh %2$sm %3$ss", f"{hours:02}", f"{minutes:02}", f"{seconds:02}"),
            (0, 24, 0, 88),
            44,
            centred=True,
            colour="accent" if digits else "muted",
            id="timer_setup_time",
        )
    ]
    items += (
        Node("LinearLayout", (48, 6, -48, 80), [*map(key, keys)], "row")
        for keys in ("123", "456", "789", ("00", "0", ""))
    )
    return items, [_main_button("play_arrow", "Start", start)] if digits else []


def _duration(seconds: int) -> str:
    parts = zip((seconds // 3600, seconds // 60 % 60, seconds % 60), ("%dh", "%dm", "%ds"), strict=True)
    return " ".join(tr(unit, amount) for amount, unit in parts if amount)


def _stopwatch(ui: System, _: State) -> Tab:
    started, change = ui.data.stopwatch_started, vars(ui.data).update
    seconds = ui.data.stopwatch_seconds + (time.monotonic() - started if started else 0)
    if started:
        buttons = [_main_button("pause", "Pause", partial(change, stopwatch_started=None, stopwatch_seconds=seconds))]
    else:
        buttons = [_main_button("play_arrow", "Start", partial(change, stopwatch_started=time.monotonic()))]
    if seconds:
        reset = partial(change, stopwatch_started=None, stopwatch_seconds=0)
        buttons.append(w.icon_button("replay", tr("Reset"), reset, 56, -w.TAB_BAR - 78, fill="card", radius=24))
    elapsed = f"{int(seconds // 60):02}:{seconds % 60:05.2f}".replace(".", formats.local().point)
    return [_ring(elapsed, "stopwatch_time_text")], buttons


TABS = {
    "Alarm": ("alarm", _alarms),
    "Clock": ("schedule", _world),
    "Timer": ("hourglass_empty", _timer),
    "Stopwatch": ("timer", _stopwatch),
}
