"""No tap or scroll lands on something other than what it was meant for."""

import pytest
from support.runs import step, tap, type_in
from support.stage import Scrolling, View, button, dialog, keyboard, label, page

pytestmark = pytest.mark.usefixtures("instant")
BOTTOM = (0, 2200, 1080, 2400)


class Shop(Scrolling):
    """`cover` names what lies over the target, which stands at `top`."""

    chosen, strays, top, is_covered = False, 0, 2240, True

    def stray(self, *_):
        self.strays += 1

    def pressed(self, key):
        self.is_covered &= self.cover not in ("keyboard", "suggestions")

    def windows(self):
        def cover(kind, box, words="Zoom", **attributes):
            return View(kind, box, words, tap=self.stray, drag=self.stray, **attributes)

        def bar(package, box):
            return View("FrameLayout", box, "", cover("ImageView", box, "", desc="Home"), package=package)

        target = button("Medium", self.top, self.setter(chosen=True), selected=self.chosen, width=1000)
        field = View("EditText", (40, 1950, 1040, 2090), hint="Size", focused=self.cover == "suggestions")
        content = self.scroller(label("Canvas", 400), field, target, label("Care", 3500))
        inside = {"sticky bar": cover("Button", BOTTOM), "floating button": cover("Button", (300, 2150, 780, 2390))}
        windows = {
            "system bar": bar("com.android.systemui", BOTTOM),
            "launcher's bar": bar("com.google.android.apps.nexuslauncher", BOTTOM),
            "bubble": bar("org.example.chat", (0, 2180, 1080, 2380)),
            "keyboard": keyboard(self.stray),
            "suggestions": View("FrameLayout", (0, 2090, 1080, 2400), "", cover("TextView", (0, 2090, 1080, 2400))),
        }
        if self.cover == "web header":  # it comes first in the page, and is drawn last
            header = cover("Button", (0, 240, 1080, 520))
            content.kind = "WebView"
            content.children, content.at = (header, *content.children), self.on_top(content.at, header)
        over = [inside[self.cover]] if self.cover in inside else []
        return [
            page("Shoes", content, *over),
            *([windows[self.cover]] if self.cover in windows and self.is_covered else []),
        ]

    @staticmethod
    def on_top(at, view):
        return lambda point: at(point) + view.at(point)


@pytest.mark.parametrize(
    ("cover", "state"),
    [
        ("sticky bar", {}),
        ("floating button", {}),
        ("system bar", {}),
        ("launcher's bar", {}),
        ("bubble", {}),
        ("keyboard", {}),
        ("keyboard", {"length": 2160}),
        ("suggestions", {}),
        ("web header", {"top": 900, "offset": 600}),
    ],
)
def test_a_covered_target_is_brought_clear(hub, cover, state):
    app = Shop(cover=cover, **state)
    state = app.run(hub, tap("Medium", selected="Medium"))
    assert (app.chosen, app.strays, state.status) == (True, 0, "succeeded"), state.steps[0].judged


def test_a_target_that_cannot_be_brought_clear_is_not_tapped(hub):
    app = Shop(cover="sticky bar", length=2160)
    state = app.run(hub, tap("Medium"))
    assert (state.status, app.strays, "lies over" in state.steps[0].judged.reason) == ("failed", 0, True)


@pytest.mark.parametrize("action", [tap("Care"), step("scroll"), step("swipe") | {"direction": "up"}])
def test_no_scroll_begins_on_the_keys(hub, action):
    app = Shop(cover="keyboard")
    app.pressed = lambda key: None  # it stays up
    app.run(hub, action)
    assert app.offset > 0 and not app.strays


@pytest.mark.parametrize(
    "bar",
    [
        View("FrameLayout", (0, 2274, 1080, 2400), "", button("", 2276, list, desc="Back"), package="a.launcher"),
        View("FrameLayout", (0, 0, 1080, 2400), "", button("", 2276, list, desc="Back"), package="a.launcher"),
        View("FrameLayout", (1010, 0, 1080, 2400), desc="Edge panels", package="com.samsung.android.app.cocktailbar"),
    ],
)
def test_a_bar_of_another_app_is_not_taken_for_the_top_window(hub, bar):
    app = Shop()
    question = View(
        "FrameLayout", (60, 1000, 1020, 1400), "", label("Delete it?", 1050, 100), button("OK", 1250, app.stray, 600)
    )
    app.windows = lambda: [question, bar]
    assert (app.dump().package, app.dump().dialog) == (app.package, True)
    assert (app.run(hub, tap("OK"), allow_risky=False).status, app.strays) == ("needs_operator", 0)


class Form(Scrolling):
    """A slider and a wheel lie where a scroll would begin. A reload empties the field."""

    text, moved = "", 0

    def windows(self):
        def move(*_):
            self.moved += 1

        cells = [label(n, 1300 + 150 * n, 400, 280) for n in range(5)]
        parts = [
            View("EditText", (40, 300, 1040, 440), "" if self.reloads else self.text, hint="Name", focused=True),
            View("SeekBar", (0, 780, 1080, 1200), drag=move),
            View("ScrollView", (380, 1260, 700, 2010), "", *cells, scrollable=True, drag=move),
            button("Top", 460, self.setter(moved=-1)),
            label("End", 3800),
        ]
        return [page("Order", self.scroller(*parts))]

    def typed(self, text, replace):
        self.text = text


def test_looking_for_what_is_not_there_changes_nothing(hub):
    app = Form()
    assert app.run(hub, type_in("Name", "Ada"), tap("Coupon")).status == "failed"
    assert (app.reloads, app.moved, app.offset) == (0, 0, 0)


def test_a_target_above_the_first_view_is_found_without_a_pull_at_the_top(hub):
    app = Form(offset=900)
    app.run(hub, tap("Top"))
    assert (app.long_pulls, app.moved) == (0, -1)


class Strips(Scrolling):
    """Tabs at the top and a carousel far down."""

    opened = None

    def __init__(self, **state):
        super().__init__(shifts={"Tab": 0, "Film": 0}, **state)

    def strip(self, name, top, kind):
        def drag(start, end):
            if abs(start.x - end.x) > abs(start.y - end.y):
                self.shifts[name] = min(max(self.shifts[name] + start.x - end.x, 0), 12 * 360 - 1080)
            else:
                self.scroller().answers["drag"](start, end)

        boxes = {f"{name} {chr(65 + n)}x": 360 * n - self.shifts[name] for n in range(12)}
        cells = [
            View("Button", (max(left, 0), top, min(left + 360, 1080), top + 200), words, tap=self.setter(opened=words))
            for words, left in boxes.items()
            if -360 < left < 1080
        ]
        return View(kind, (0, top, 1080, top + 200), "", *cells, scrollable=True, drag=drag)

    def windows(self):
        if self.opened:
            return [dialog(label("Playing", 500, 100))]
        content = self.scroller(label("News", 600), self.strip("Film", 3000, "RecyclerView"), box=(0, 440, 1080, 2400))
        return [page("Cinema", self.strip("Tab", 240, "HorizontalScrollView"), content)]


@pytest.mark.parametrize(("name", "role"), [("Tab Jx", "tab"), ("Film Kx", None)])
def test_a_target_is_found_sideways(hub, name, role):
    app = Strips()
    app.run(hub, tap(name, role, shown="Playing"))
    assert app.opened == name and (role or not app.shifts["Tab"])


class Pages(Scrolling):
    place, opened = 1, False

    def windows(self):
        def turn(start, end):
            self.place = min(max(self.place + (1 if start.x > end.x else -1), 0), 3)

        tile = button(["Rain", "Wind", "Snow", "Hail"][self.place], 600, self.setter(opened=True))
        return [page("Sounds", View("ViewPager", (0, 240, 1080, 2400), "", tile, scrollable=True, drag=turn))]


@pytest.mark.parametrize(("name", "opened", "place"), [("Hail", True, 3), ("Rain", True, 0), ("Fog", False, 1)])
def test_a_pager_is_searched_and_put_back(hub, name, opened, place):
    app = Pages()
    app.run(hub, tap(name))
    assert (app.opened, app.place) == (opened, place)


class Towns(Scrolling):
    length, chosen = 150 * 300, None

    def windows(self):
        near = range(self.offset // 150, min(self.offset // 150 + 16, 300))
        rows = (label(f"Town {n}", 240 + 150 * n, 0, 1080, tap=self.setter(chosen=n)) for n in near)
        return [page("Towns", self.scroller(*rows, kind="ListView"))]


def test_a_row_far_down_is_reached_in_long_strides(hub):
    app = Towns()
    app.run(hub, tap("Town 290"))
    assert app.chosen == 290 and len(app.gestures) <= 32


class Sorting(Scrolling):
    """A sheet in the page's own window. The page behind it has the word that is far down in the sheet."""

    length, order = 1500, None

    def windows(self):
        names = ["Distance", "Price", "Name", "Newest", "Oldest", "Visits", "Rating"]
        rows = (button(name, 1600 + 200 * n, self.setter(order=name), width=1000) for n, name in enumerate(names))
        sheet = View("FrameLayout", (0, 1500, 1080, 2400), "", self.scroller(*rows, box=(0, 1600, 1080, 2400)))
        scrim = View("View", (0, 0, 1080, 2400), tap=self.setter(order="as it was"))
        return [page("Places", button("Rating", 300, list), scrim, sheet)]


def test_what_lies_behind_a_sheet_does_not_end_the_search_in_it(hub):
    app = Sorting()
    app.run(hub, tap("Rating"))
    assert app.order == "Rating"
