import pytest
from ecoagent.agents.findings import Judgement
from ecoagent.agents.perception.observer import Observer
from ecoagent.agents.plans import Expectation
from ecoagent.agents.step.verifier import judge_change
from support.dumps import button, field, picture, row, switch, text, view

HOME = view(text("Home", 120), button("Open", 400))
CITIES = view(text("World clock", 120), row("Oslo", 400), row("Snooze", 580, switch(580, True)), frame=picture())


def expect(say, **checks):
    return Expectation.model_validate(
        {"say": say, "checks": [{"is": kind, "any": any} for kind, any in checks.items()]}
    )


@pytest.mark.parametrize(
    ("expectation", "before", "moved_on", "verdict"),
    [
        # On an unchanged screen only a state proves anything.
        (expect("Listed", shown=["Oslo"]), CITIES, False, "unsure"),
        (expect("Listed", shown=["Paris"]), CITIES, False, "fail"),
        (expect("Snooze is on"), CITIES, False, "pass"),
        # The next step's target settles a description, and casts doubt on a guess at the wording.
        (expect("Things look different"), HOME, True, "pass"),
        (expect("Things look different"), HOME, False, "unsure"),
        (expect("The Storage page is open"), HOME, True, "unsure"),
        (expect("Cities are offered", shown=["Pick a city", "Choose"]), HOME, True, "unsure"),
        (expect("Cities are offered", shown=["Pick a city", "Choose"]), HOME, False, "fail"),
        (expect("Paris was added", shown=["Paris"]), HOME, True, "fail"),
        (expect("Off", off=["Snooze"]), HOME, True, "fail"),
        # Plain words fail only by a state or a given value.
        (expect("The display reads 0:01"), HOME, False, "unsure"),
        (expect("Paris is listed"), HOME, False, "fail"),
        (expect("Snooze is off"), HOME, False, "fail"),
    ],
    ids=lambda value: getattr(value, "say", None),
)
def test_the_screen_before_counts_too(expectation, before, moved_on, verdict):
    judged = judge_change(Observer(), expectation, before, CITIES, "Add Paris", moved_on)
    assert judged.verdict == verdict, judged.evidence


def test_text_that_stayed_in_its_field_shows_nothing():
    before = view(text("Ben", 120), field("on my way", 2000))
    after = view(text("Ben", 120), text("Try again", 1800), field("on my way\n", 2000))
    assert judge_change(Observer(), expect("The reply is shown", shown=["on my way"]), before, after).verdict == "fail"
    assert judge_change(Observer(), expect("The box keeps it", shown=["on my way"]), before, after).verdict == "pass"


@pytest.mark.parametrize(("says", "verdict"), [("pass", "unsure"), ("fail", "fail")])
def test_a_vision_model_cannot_pass_an_unchanged_screen(says, verdict):
    class Model:
        ready = reliable = True

        def judge(self, statement, frame):
            return Judgement(by="model", verdict=says, evidence="scripted")

    assert judge_change(Observer(Model()), expect("Music plays"), CITIES, CITIES).verdict == verdict
    assert judge_change(Observer(Model()), expect("Music plays"), HOME, CITIES).verdict == says
