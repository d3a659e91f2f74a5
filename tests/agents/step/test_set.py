"""`set`, on sliders, wheels and pickers of the kinds that apps have."""

import calendar
import datetime
import math

import pytest
from support.runs import step, tap
from support.stage import Scrolling, Stage, View, button, dialog, label, page

pytestmark = pytest.mark.usefixtures("instant")


def set_to(value, name=None, **hints):
    target = {"say": name or "the picker", "labels": [name] if name else [], **hints}
    return {"action": "set", "target": target, "text": value}


class Sliders(Scrolling):
    """Two, far down a page. `shows` says where the value stands, and `curve` makes it from the place on the track."""

    shows, inset, grabbed, saves = "label", 42, False, False

    def __init__(self, curve=lambda place: f"{round(100 * place)}%", **state):
        super().__init__(curve=curve, places={"Media": 0.4, "Ring": 0.4}, **state)

    def slider(self, name, top):
        def drag(start, end):
            length = 1000 - 2 * self.inset
            if not self.grabbed or abs(start.x - 40 - self.inset - self.places[name] * length) < 50:
                self.places[name] = min(max((end.x - 40 - self.inset) / length, 0), 1)

        value = {self.shows: self.curve(self.places[name])}
        bar = View(
            "SeekBar", (40, top + 80, 1040, top + 200), value.get("text", ""), drag=drag, desc=value.get("desc", "")
        )
        ends = [label("0%", top + 200, width=90), label("100%", top + 200, 900, 140)] * (self.shows == "label")
        return [label(name, top), label(value.get("label", ""), top, 840, 200), bar, *ends]

    def windows(self):
        content = self.scroller(label("Tones", 300), *self.slider("Media", 1700), *self.slider("Ring", 2900))
        return [page("Sound", content, *[button("Save", 90, lambda: None, 700)] * self.saves)]


@pytest.mark.parametrize(
    ("kind", "value", "shown"),
    [
        ({}, "63%", "63%"),
        ({}, "40%", "40%"),
        ({}, "max", "100%"),
        ({"inset": 0, "grabbed": True}, "42%", "42%"),
        ({"shows": "desc", "curve": lambda place: f"Lautstärke, {round(100 * place**2.2)} %"}, "7%", "Lautstärke, 7 %"),
        ({"shows": "text", "curve": lambda place: f"{round(15 * place)}.0"}, "11", "11.0"),
        ({"shows": "text", "curve": lambda place: f"{round(255 * place)}.0"}, "20%", "51.0"),
        ({"curve": lambda place: f"{200 + 50 * round(56 * place):,} €".replace(",", ".")}, "1250", "1.250 €"),
        ({"curve": lambda place: ["Small", "Default", "Large", "Largest"][round(3 * place)]}, "Large", "Large"),
        ({"curve": lambda place: f"{round(100 - 100 * place)}%"}, "min", "0%"),
    ],
)
def test_a_slider_is_moved_until_it_reads_right(hub, kind, value, shown):
    app = Sliders(**kind)
    state = app.run(hub, set_to(value, "Ring"))
    assert (state.status, app.curve(app.places["Ring"]), app.places["Media"]) == ("succeeded", shown, 0.4)
    assert app.gestures.count("slide") <= 8


def test_a_slider_with_no_value_is_set_by_position_and_that_proves_nothing(hub):
    app = Sliders(shows="nothing")
    state = app.run(hub, set_to("75%", "Media"))
    assert (state.status, round(app.places["Media"], 2)) == ("unverified", 0.75)


def test_a_value_that_a_slider_does_not_have_fails(hub):
    app = Sliders(curve=lambda place: f"{10 * round(10 * place)}%")
    state = app.run(hub, set_to("63%", "Media"))
    assert (state.status, app.curve(app.places["Media"])) == ("failed", "60%")
    assert "60" not in state.steps[0].judged.reason


def test_another_slider_is_not_taken_for_one_that_is_missing(hub):
    app = Sliders(length=2400)
    assert (app.run(hub, set_to("10%", "Alarm")).status, app.places["Media"]) == ("failed", 0.4)


def test_what_is_set_in_a_form_needs_its_save(hub):
    assert Sliders(saves=True).run(hub, set_to("63%", "Media")).status == "unverified"


class Wheels(Stage):
    """`wheels` has the labels and the index of each. `gain` is the glide; a `kind` of NumberPicker has three cells."""

    kind, gain, wraps, saved = "NumberPicker", 1.0, True, None

    def wheel(self, place):
        labels, at = self.wheels[place]
        width = 900 // max(len(self.wheels), 3)
        left, reach = 90 + width * place, 1 if self.kind == "NumberPicker" else 2

        def turn(cells):
            to = at + cells
            self.wheels[place][1] = to % len(labels) if wraps else min(max(to, 0), len(labels) - 1)

        wraps, cells = self.wraps and len(labels) > 5, []
        for n in (n for n in range(-reach, reach + 1) if wraps or 0 <= at + n < len(labels)):
            kind = "TextView" if reach > 1 else "Button" if n else "EditText"
            does = (lambda n=n: turn(n)) if kind == "Button" else None
            cells += [
                View(
                    kind, (left, 1025 + 150 * n, left + width, 1175 + 150 * n), labels[(at + n) % len(labels)], tap=does
                )
            ]
        box = (left, 1025 - 150 * reach, left + width, 1175 + 150 * reach)
        return View(
            self.kind, box, "", *cells, scrollable=True, drag=lambda a, b: turn(round(self.gain * (a.y - b.y) / 150))
        )

    @property
    def values(self):
        return " ".join(str(labels[at]) for labels, at in self.wheels)

    def windows(self):
        if self.saved is not None:
            return [page("Alarms", label("Next", 400))]
        buttons = (
            button("Cancel", 1800, self.setter(saved=""), 200),
            button("OK", 1800, self.setter(saved=self.values), 600),
        )
        return [dialog(label("Choose", 450, 100), *map(self.wheel, range(len(self.wheels))), *buttons)]


def padded(count):
    return [f"{n:02}" for n in range(count)]


YEARS, DAYS = range(1900, 2100), range(1, 32)
MONTHS = [
    "Januar",
    "Februar",
    "März",
    "April",
    "Mai",
    "Juni",
    "Juli",
    "August",
    "September",
    "Oktober",
    "November",
    "Dezember",
]


@pytest.mark.parametrize(
    ("kind", "wheels", "value", "result", "most"),
    [
        ({}, [[padded(24), 22], [padded(60), 10]], "07:45", "07 45", 7),
        (
            {"kind": "ScrollView", "gain": 2.3, "wraps": False},
            [[padded(24), 22], [padded(60), 55]],
            "7:05",
            "07 05",
            14,
        ),
        ({}, [[range(1, 13), 5], [padded(60), 0], [["AM", "PM"], 0]], "19:45", "7 45 PM", 6),
        (
            {"kind": "ListView"},
            [[["上午", "下午"], 1], [range(1, 13), 5], [padded(60), 0]],
            "12:10 AM",
            "上午 12 10",
            6,
        ),
        ({}, [[padded(24), 0], [padded(60), 0], [padded(60), 9]], "0:05:30", "00 05 30", 6),
        ({}, [[DAYS, 29], [MONTHS, 9], [YEARS, 124]], "2027-03-09", "9 März 2027", 9),
        ({"wraps": False}, [[range(1, 13), 4], [DAYS, 4], [YEARS, 127]], "2027-03-09", "3 9 2027", 6),
        ({"wraps": False}, [[DAYS, 4], [range(1, 13), 4], [YEARS, 127]], "2027-03-09", "9 3 2027", 8),
        ({"kind": "ScrollView", "wraps": False}, [[[*"ABCDEFGHIJKLMNOPQRST"], 12]], "C", "C", 9),
    ],
)
def test_wheels_are_turned_in_few_gestures_and_saved(hub, kind, wheels, value, result, most):
    app = Wheels(wheels=wheels, **kind)
    state = app.run(hub, set_to(value), tap("OK", shown="Alarms"))
    assert (app.saved, state.status) == (result, "succeeded")
    assert len(app.gestures) - 1 <= most


@pytest.mark.parametrize("after", [[], [tap("Cancel", shown="Alarms")]])
def test_a_picker_that_is_not_confirmed_is_no_success(hub, after):
    app = Wheels(wheels=[[padded(24), 6], [padded(60), 44]])
    state = app.run(hub, set_to("07:45"), *after)
    assert (state.steps[0].verdict, state.status) == ("pass", "unverified")


@pytest.mark.parametrize(("wheels", "value"), [([padded(24), padded(60)[::5]], "7:43"), ([padded(24)] * 3, "05:00")])
def test_a_time_that_the_wheels_cannot_take_fails_soon(hub, wheels, value):
    app = Wheels(wheels=[[labels, 0] for labels in wheels])
    assert (app.run(hub, set_to(value)).status, len(app.gestures) < 8) == ("failed", True)


def test_one_wheel_of_several_is_chosen_by_its_place(hub):
    app = Wheels(wheels=[[padded(24), 6], [padded(60), 44]])
    app.run(hub, set_to("10", nth=2))
    assert app.values == "06 10"


def test_the_only_wheel_of_a_dialog_needs_no_name(hub):
    app = Wheels(wheels=[[[f"{n} min" for n in range(5, 65, 5)], 2]])
    app.windows = lambda: [dialog(label("Daily goal", 760, 100), app.wheel(0))]
    app.run(hub, step("set", text="45") | {"target": {"say": "the length", "labels": ["Length"]}})
    assert app.values == "45 min"


class Dial(Stage):
    """A tap snaps to a mark, and a slide ends on any minute. It has no keyboard mode."""

    hour, minute, unit, half = 9, 30, "minute", "vorm."

    def windows(self):
        def drag(_, end):
            self.minute = round(math.atan2(end.x - 540, 1300 - end.y) * 60 / math.tau) % 60

        def mark(n):
            x, y = 540 + 300 * math.sin(n * math.pi / 6), 1300 - 300 * math.cos(n * math.pi / 6)
            value = 5 * n if self.unit == "minute" else n or 12
            return View("View", (x - 50, y - 50, x + 50, y + 50), desc=value, tap=self.setter(**{self.unit: value}))

        units = [
            button(f"{getattr(self, unit):02}", 600, self.setter(unit=unit), left, 200)
            for unit, left in (("hour", 150), ("minute", 400))
        ]
        halves = [
            button(half, top, self.setter(half=half), 700, 200, checkable=True, checked=half == self.half)
            for half, top in (("vorm.", 540), ("nachm.", 670))
        ]
        return [dialog(*units, *halves, View("View", (180, 940, 900, 1660), "", *map(mark, range(12)), drag=drag))]


def test_a_dial_gives_any_minute(hub):
    app = Dial(language="de-DE")
    assert app.run(hub, set_to("7:43 PM")).steps[0].verdict == "pass"
    assert (app.hour, app.minute, app.half) == (7, 43, "nachm.")


class Grid(Stage):
    """A month with week numbers and the days around it. Its heading opens a list of years."""

    arrows, marks, years, chosen = True, True, False, None
    month = datetime.date(2026, 11, 1)

    def turn(self, months):
        year, month = divmod(self.month.year * 12 + self.month.month - 1 + months, 12)
        self.month, self.years = datetime.date(year, month + 1, 1), False

    def windows(self):
        title = f"{MONTHS[self.month.month - 1]} {self.month.year}"
        if self.years:
            years = [
                label(2022 + n, 700 + 100 * n, 100, 800, tap=lambda n=n: self.turn(12 * (2022 + n - self.month.year)))
                for n in range(12)
            ]
            return [dialog(View("ListView", (60, 700, 1020, 1900), "", *years, scrollable=True))]
        cells = []
        for n, day in enumerate(calendar.Calendar().itermonthdates(self.month.year, self.month.month)):
            x, y = 170 + 120 * (n % 7), 800 + 130 * (n // 7)
            cells += [label(day.isocalendar().week, y + 20, 70, 60)] * (n % 7 == 0)
            is_marked = self.marks and day == self.chosen
            cells += [button(day.day, y, self.setter(chosen=day), x, 120, selected=is_marked)]
        arrows = [
            button("", 600, lambda way=way: self.turn(way), 820 + 70 * way, 120, id=f"app:id/month_{name}")
            for way, name in ((-1, "previous"), (1, "next"))
        ]
        grid = View("GridView", (60, 780, 1020, 1650), "", *cells, drag=lambda a, b: self.turn(1 if a.x > b.x else -1))
        return [dialog(button(title, 600, self.setter(years=True), 100, 500), *arrows * self.arrows, grid)]


@pytest.mark.parametrize(
    ("kind", "date", "verdict", "gestures"),
    [
        ({}, "2027-03-09", "pass", 5),
        ({"arrows": False}, "2026-09-30", "pass", 3),
        ({}, "2031-12-01", "pass", 4),
        ({"marks": False}, "2026-11-02", "unsure", 1),
    ],
)
def test_a_calendar_is_turned_to_the_month(hub, kind, date, verdict, gestures):
    app = Grid(**kind)
    state = app.run(hub, set_to(date))
    assert (str(app.chosen), state.steps[0].verdict, len(app.gestures)) == (date, verdict, gestures)


class DateField(Stage):
    text = ""

    def windows(self):
        return [dialog(View("EditText", (100, 700, 900, 840), self.text or self.hint, hint=self.hint, focused=True))]

    def typed(self, text, replace):
        self.text = text


@pytest.mark.parametrize(("hint", "text"), [("mm/dd/yyyy", "03/09/2027"), ("tt.mm.jj", "09.03.27")])
def test_a_date_is_typed_in_the_fields_own_form(hub, hint, text):
    app = DateField(hint=hint)
    assert (app.run(hub, set_to("2027-03-09")).steps[0].verdict, app.text) == ("pass", text)


class Switches(Stage):
    stuck = False

    def windows(self):
        def row(name, top):
            flip = self.setter(**{name: getattr(self, name) if self.stuck else not getattr(self, name)})
            switch = View("Switch", (900, top, 1040, top + 100), tap=flip, checkable=True, checked=getattr(self, name))
            return label(name, top + 15), switch

        return [page("Links", *row("Wifi", 400), *row("Hotspot", 520))]


@pytest.mark.parametrize(
    ("kind", "value", "status", "taps"),
    [({}, "on", "succeeded", 1), ({}, "off", "succeeded", 0), ({"stuck": True}, "on", "failed", 1)],
)
def test_a_switch_is_tapped_at_most_once(hub, kind, value, status, taps):
    app = Switches(Wifi=False, Hotspot=False, **kind)
    state = app.run(hub, step("set", "Hotspot", value))
    assert (state.status, len(app.gestures), app.Wifi) == (status, taps, False)
