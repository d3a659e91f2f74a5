"""Fields that lay text out, split it or pass the focus on."""

import pytest
from ecoagent.agents import events as ev
from ecoagent.agents.perception.matching import same_text
from support.runs import step, type_in
from support.stage import Stage, View, label, page


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1234.5", "$1,234.50"), ("1234.5", "1.234,50 €"), ("1234", "1 234"), ("12", "12.00"), ("12,50", "12.5"),
        ("100000", "₹1,00,000"), ("70", "70 kg"), ("-5", "−$5.00"), ("4155550133", "(415) 555-0133"),
        ("4155550133", "+1 415-555-0133"), ("030123456", "+49 30 123456"), ("4155550133", "415.555.0133"),
        ("4111111111111111", "4111 1111 1111 1111"), ("1227", "12/27"), ("0745", "07:45"), ("123456", "123 456"),
        ("de89370400440532013000", "DE89 3704 0044 0532 0130 00"), ("sw1a1aa", "SW1A 1AA"), ("03092027", "03.09.2027"),
    ],
)  # fmt: skip
def test_a_layout_is_the_same_text(typed, shown):
    assert same_text(typed, shown)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("12", "0.12"), ("1250", "12.50"), ("12.50", "1,250"), ("12.50", "1250"), ("1.234", "1,234"), ("-5", "5"),
        ("5", "-5"), ("5", "5k"), ("$5", "€5"), ("50", "500"), ("1/2", "12"), ("007", "7"), ("12.50", "12 50"),
        ("4155550133", "(415) 555-013"), ("5550133", "415 555 0133"), ("1234.56", "123,456"), ("1,5", "15"),
        ("room 1 2", "room 12"), ("see you at 5", "seeyouat5"),
    ],
)  # fmt: skip
def test_another_value_is_not(typed, shown):
    assert not same_text(typed, shown)


class Boxes(Stage):
    """Fields in a line, each of a size. A full one passes the focus on if `moves`. `sent` has each full set."""

    focus, moves, keeps = 0, True, slice(None)

    def __init__(self, sizes, held=None, **state):
        super().__init__(sizes=sizes, held=held or [""] * len(sizes), sent=[], **state)

    def windows(self):
        width = 140 if max(self.sizes) == 1 else 900 // len(self.sizes)
        boxes = [
            View("EditText", (60 + (width + 20) * n, 500, 60 + (width + 20) * n + width, 640), text,
                 focused=n == self.focus, tap=self.setter(focus=n), hint="")
            for n, text in enumerate(self.held)
        ]  # fmt: skip
        return [page("Check", label("Code", 400, 60, 900), *boxes)]

    def typed(self, text, replace):
        size = self.sizes[self.focus]
        self.held[self.focus] = ("" if replace else self.held[self.focus]) + text[self.keeps][:size]
        self.focus += self.moves and len(self.held[self.focus]) == size and self.focus + 1 < len(self.sizes)
        self.sent += ["".join(self.held)] * (len("".join(self.held)) == sum(self.sizes))


@pytest.mark.parametrize(
    ("app", "text"),
    [
        (Boxes([1] * 6), "482913"),
        (Boxes([1] * 4, moves=False), "4829"),
        (Boxes([1] * 4, keeps=slice(-1, None)), "4829"),
        (Boxes([1] * 4, [*"1111"], focus=3), "4829"),
        (Boxes([3, 3, 4]), "415-555-0133"),
    ],
)
def test_a_text_is_spread_over_its_boxes_and_sent_once(hub, instant, app, text):
    state = app.run(hub, step("type", "field", text, "field"))
    assert (state.steps[0].verdict, app.sent) == ("pass", [text.replace("-", "")])


def test_the_digits_of_a_code_are_not_stored(hub, instant):
    run = Boxes([1] * 6).start(hub, "Do it", step("type", "field", "482913", "field"))
    run.end()
    assert not any(seen.page.drafts for seen in run.all(ev.ScreenSeen))


class Card(Stage):
    """`lay_out` is what the first field makes of its text. Once it has any, the second one has the focus."""

    first, second, focus = "", "12/27", 0

    def windows(self):
        def field(n, text, hint):
            box = (40 + 520 * n, 500, 520 + 520 * n, 640)
            return View("EditText", box, text or hint, hint=hint, focused=self.focus == n, tap=self.setter(focus=n))

        return [page("Details", field(0, self.first, "Figure"), field(1, self.second, "Expiry"))]

    def typed(self, text, replace):
        setattr(self, ("first", "second")[self.focus], self.lay_out(text))
        self.focus = self.moves


def till(text):
    return f"${int(text.replace('.', '')) / 100:,.2f}"


@pytest.mark.parametrize(
    ("lay_out", "moves", "text", "held", "verdict"),
    [
        (lambda text: f"{text[:4]} {text[4:]}", 1, "41111111", "4111 1111", "pass"),
        (till, 0, "12.5", "$12.50", "pass"),
        (lambda text: text.replace(".", ""), 0, "12.50", "1250", "fail"),
    ],
)
def test_the_field_that_was_meant_is_read_back(hub, instant, lay_out, moves, text, held, verdict):
    app = Card(lay_out=lay_out, moves=moves)
    state = app.run(hub, type_in("Figure", text))
    assert (app.first, app.second, state.steps[0].verdict) == (held, "12/27", verdict)


class Delivery(Stage):
    text = ""

    def windows(self):
        return [page("Delivery", View("EditText", (40, 300, 1040, 440), self.text, hint=self.hint, focused=True))]

    def typed(self, text, replace):
        self.text = text


@pytest.mark.parametrize(("hint", "text"), [("Door password", "flatwhite42"), ("Note", "")])
def test_a_password_of_the_task_goes_unasked_only_into_the_field_that_the_task_names(hub, instant, hint, text):
    app = Delivery(hint=hint)
    app.run(hub, type_in(hint, "flatwhite42"), task="Enter the door password flatwhite42", allow_risky=False)
    assert app.text == text
