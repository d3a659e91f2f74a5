import pytest
from ecoagent.agents.perception.executor import Executor
from ecoagent.agents.perception.matching import meaning
from ecoagent.agents.plans import Target
from support.dumps import button, field, icon, row, switch, text, view

BAR = view(
    text("Devices", 120), icon("Rescan", 100, 700), icon("Delete", 100, 900), button("Calendar", 400),
    row("Mario", 700, icon("Star", 730, 900)), row("7:30", 900, switch(900, True)), button("Unmute", 1200),
)  # fmt: skip


def locate(words, screen=BAR, **options):
    return Executor().locate(Target(say=words), screen, **options)


@pytest.fixture
def without_model(monkeypatch):
    monkeypatch.setattr(meaning, "_embedder", lambda: None)


@pytest.mark.parametrize(("words", "label"), [("the scan icon", "Rescan"), ("the calender buttton", "Calendar")])
def test_a_compound_or_a_slip_is_understood_last_and_needs_no_model(words, label, without_model):
    assert locate(words, use_model=False).point is None
    assert locate(words).text == label


def test_the_model_knows_words_that_the_table_lacks():
    shelf = view(text("Shop", 120), icon("Bicycles", 400, 100), icon("Furniture", 400, 400), icon("Toys", 400, 700))
    assert locate("the bike icon", shelf).text == "Bicycles"


@pytest.mark.parametrize(
    "words",
    [
        "maria",
        "Marion",
        "the star next to maria",
        "the star next to mari",
        "the switch next to 7:45",
        "the switch for location",
        '"Calender"',
        "the mute button",
        "the shredder icon",
        "the deleet icon",
    ],
)
def test_nothing_similar_stands_for_a_name_a_number_an_opposite_or_a_risky_button(words):
    assert locate(words).point is None


def test_a_planner_is_not_second_guessed():
    assert Executor().locate(Target(say="the scan icon", labels=["Scan"]), BAR).point is None


def test_the_only_field_needs_no_name():
    compose = view(text("Ben", 120), field("on my way", 2000))
    assert Executor().locate(Target(say="the field", role="field"), compose, use_model=False).point
