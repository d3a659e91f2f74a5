import pytest
from ecoagent.agents import events as ev
from ecoagent.agents.step.data import collecting, scanner
from ecoagent.device.screen.frame import Frame
from support.apps import App
from support.dumps import node, picture, text

TOP, BOTTOM = 300, 2300
COLLECT = {"action": "collect", "as": "rows"}


class Feed(App):
    """A list that scrolls by the pixel, `gain` times as far as the finger. A string among its rows is a heading."""

    offset, gain, columns, swipes, sticky, clickable, more = 0, 1.3, 1, 0, False, True, ()
    tucked = 0  # pixels by which a row lies over the one before

    def entries(self):
        top, column = TOP - self.offset, 0
        for row in self.rows:
            height, width = 100 if isinstance(row, str) else 190, 1080 // self.columns
            yield row, (column * width, top, (column + 1) * width, top + height)
            column = (column + 1) % self.columns
            top += (height - self.tucked) * (not column)

    def cut(self, kind, box, text="", *children, **more):
        box = (box[0], max(box[1], TOP), box[2], min(box[3], BOTTOM))
        return node(kind, box, text, *children, **more) if box[1] < box[3] else ""

    def page(self):
        nodes, passed = [], ""
        for row, (left, top, right, bottom) in self.entries():
            if isinstance(row, str):
                passed = row if top < TOP else passed
                nodes.append(self.cut("FrameLayout", (left, top, right, bottom), "", self.text(row, 20, top + 20)))
            elif TOP - 200 < top < BOTTOM:
                cells = (self.text(cell, left + 40, top + 20 + 80 * line) for line, cell in enumerate(row))
                nodes.append(self.cut("LinearLayout", (left, top, right, bottom), "", *cells, clickable=self.clickable))
        nodes += [node("FrameLayout", (0, TOP, 1080, TOP + 100), "", self.text(passed, 20, TOP + 20))] * self.sticky
        return ["Library", node("RecyclerView", (0, TOP, 1080, BOTTOM), "", *nodes, scrollable=True)]

    def text(self, words, left, top):
        return self.cut("TextView", (left, top, left + 400, top + 60), words)

    def swipe(self, start, end):
        self.swipes += 1
        last = max((box[3] + self.offset for _, box in self.entries()), default=0) - BOTTOM
        if self.offset >= last and self.more:
            self.rows, self.more = [*self.rows, *self.more[:12]], self.more[12:]
        self.offset = max(0, min(self.offset + round(self.gain * (start.y - end.y)), last))


def numbered(count):
    return [(f"Volume {number}", "Nothing of note") for number in range(count)]


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(scanner, "LATE_ROWS", 0)
    monkeypatch.setattr("ecoagent.device.driver.settle.QUIET", 0)
    monkeypatch.setattr("ecoagent.device.driver.settle.CHANGE_WAIT", 0)
    monkeypatch.setattr("ecoagent.device.driver.settle.DIGITS_WAIT", 0)


def collected(hub, app, **step):
    run = app.start(hub, "Count them", COLLECT | step)
    run.end()
    return run.all(ev.ListCollected)[0].table


def cells(table):
    return [tuple(row.cells) for row in table.rows]


@pytest.mark.parametrize(
    "look",
    [{}, {"offset": 3000}, {"gain": 3.1}, {"gain": 0.9}, {"columns": 2}, {"clickable": False}, {"tucked": 25}],
    ids=str,
)
def test_a_list_is_read_whole_wherever_it_stands_and_however_it_flies(hub, look):
    table = collected(hub, Feed(rows=numbered(45), **look))
    assert (cells(table), table.gap) == (numbered(45), "")


def test_200_rows_take_few_more_swipes_than_their_screens(hub):
    app = Feed(rows=numbered(200))
    assert len(collected(hub, app).rows) == 200
    assert app.swipes <= 200 * 190 / (BOTTOM - TOP) * 1.25 + 3


@pytest.mark.parametrize("twins", [2, 25])
def test_identical_rows_stay_apart(hub, twins):
    rows = [*numbered(7), *[("Tram", "$2.00")] * twins, *numbered(3)]
    assert cells(collected(hub, Feed(rows=rows))) == rows


@pytest.mark.parametrize("look", [{}, {"sticky": True}, {"clickable": False}], ids=str)
def test_rows_have_their_heading_and_its_date(hub, look):
    march, april = ([(f"Shop {month}{day}", f"{day}:15") for day in range(1, 15)] for month in "MA")
    table = collected(hub, Feed(rows=["3 March 2026", *march, "9 April 2026", *april], **look))
    assert cells(table) == march + april
    assert [row.date for row in table.rows] == ["2026-03-03"] * 14 + ["2026-04-09"] * 14


def test_rows_that_load_at_the_end_are_read(hub):
    assert cells(collected(hub, Feed(rows=numbered(40)[:16], more=numbered(40)[16:]))) == numbered(40)


def test_an_endless_feed_stops_at_its_limit_and_its_count_is_not_given_as_the_whole(hub, monkeypatch):
    monkeypatch.setattr(scanner, "MAX_ROWS", 20)
    monkeypatch.setattr(collecting, "MAX_ROWS", 20)
    count = {"action": "compute", "sql": "select count(*) from rows", "text": "<VALUE_1>"}
    steps = COLLECT, count, {"action": "answer", "text": "<VALUE_1>"}
    ended = Feed(rows=numbered(99)).start(hub, "How many are there?", *steps).end().ended
    assert (ended.status, ended.answer) == ("unverified", "20 (The list may not be whole: it goes on beyond 20 rows.)")


def test_an_empty_list_has_no_rows(hub, impatient):
    table = collected(hub, Feed(rows=[]))
    assert (table.rows, table.gap) == ([], "")


class Strip(App):
    offset = 0

    def page(self):
        boxes = ((n, max(0, 300 * n - self.offset), min(1080, 300 * n + 290 - self.offset)) for n in range(12))
        cards = [
            node("CardView", (a, 400, b, 800), "", node("TextView", (a, 700, b, 760), f"Album {n}"), clickable=True)
            for n, a, b in boxes
            if a < b
        ]
        return ["Library", node("RecyclerView", (0, 400, 1080, 800), "", *cards, scrollable=True)]

    def swipe(self, start, end):
        self.offset = max(0, min(self.offset + start.x - end.x, 3600 - 1080))


def test_a_sideways_list_is_read(hub):
    assert cells(collected(hub, Strip(offset=500), direction="right")) == [(f"Album {n}",) for n in range(12)]


class Canvas(App):
    names, offset = ("Apples", "Bread", "Cheese", "Dates", "Eggs", "Flour", "Grapes", "Honey"), 0

    def page(self):
        return ["", node("SurfaceView", (0, 0, 1080, 2400))]

    def screenshot(self, *_):
        lines = [(name, 80, 300 + 350 * n - self.offset) for n, name in enumerate(self.names)]
        self.frames = getattr(self, "frames", {})
        if self.offset not in self.frames:
            self.frames[self.offset] = Frame(picture(*(line for line in lines if 150 < line[2] < 2250), shrink=2).data)
        return self.frames[self.offset]

    def swipe(self, start, end):
        self.offset = max(0, min(self.offset + start.y - end.y, 700))


def test_a_list_that_is_only_a_picture_is_read_by_ocr(hub):
    assert [row.title for row in collected(hub, Canvas()).rows] == [*Canvas.names]


class Clocks(Feed):
    def text(self, words, left, top):
        return super().text(words.format(self.swipes), left, top)


def test_rows_whose_clocks_tick_are_still_followed(hub):
    table = collected(hub, Clocks(rows=[(f"City {letter}", "16:{:02}") for letter in "ABCDEFGHIJKLMNOP"]))
    assert ([row.title[-1] for row in table.rows], table.gap) == ([*"ABCDEFGHIJKLMNOP"], "")


class Mixed(App):
    def page(self):
        def entry(top, left, title, **more):
            cells = text(title, top + 20, left + 20), text("$10.00", top + 100, left + 20)
            return node("LinearLayout", (left, top, 1080 - left, top + 190), "", *cells, **more)

        offers = [
            node("Card", (x, 300, x + 350, 500), "", text("Offer", 400, x, 300), clickable=True) for x in (0, 360)
        ]
        rows = [
            node("RecyclerView", (0, 300, 1080, 500), "", *offers, scrollable=True),
            entry(500, 30, "Pinned", clickable=True),
            entry(700, 0, "Pending"),
            *(entry(900 + 200 * n, 0, f"Shop {n}", clickable=True) for n in range(3)),
            node("View", (0, 1500, 1080, 1690), desc="Merged\n$10.00", clickable=True),
        ]
        return ["Library", node("RecyclerView", (0, 300, 1080, 2300), "", *rows)]


def test_rows_of_several_sorts_are_all_rows_and_a_carousel_is_none(hub):
    titles = [row.title for row in collected(hub, Mixed()).rows]
    assert titles == ["Pinned", "Pending", "Shop 0", "Shop 1", "Shop 2", "Merged"]


def test_a_last_row_that_adds_up_the_others_is_a_doubt(hub):
    rows = [("Tea", "$2.00"), ("Bun", "$3.00"), ("Jam", "$4.00"), ("Total", "$9.00")]
    assert "total" in collected(hub, Feed(rows=rows)).gap
