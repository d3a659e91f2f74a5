import json

import pytest
from ecoagent.agents.plans.reader import PlanError, read_plan


def step_from(written):
    plan = read_plan(json.dumps({"goals": [{"steps": [written]}]}))
    return plan.as_data()["goals"][0]["steps"][0]


def tap(**hints):
    return {"action": "tap", "target": {"say": "OK", **hints}}


def back(**expect):
    return {"action": "back", "expect": expect}


SAVED = [{"is": "shown", "any": ["Saved"]}]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"action": "Click", "target": "OK"}, tap()),
        ({"action": "long press", "target": "OK"}, tap() | {"action": "long_press"}),
        ({"action": "launch", "app": "Clock"}, {"action": "open_app", "text": "Clock"}),
        ({"action": "scroll", "text": "Up"}, {"action": "scroll", "direction": "up"}),
        ({"action": "swipe-left"}, {"action": "swipe", "direction": "left"}),
        ({"action": "wait", "seconds": 2}, {"action": "wait", "seconds": 2}),
        ({"action": "wait", "text": "3 seconds"}, {"action": "wait", "seconds": 3}),
        ({"action": "wait", "duration": "500ms"}, {"action": "wait", "seconds": 0.5}),
        ({"action": "type", "text": ""}, {"action": "type", "text": ""}),
        ({"action": "back", "target": "", "expect": " ", "direction": None}, {"action": "back"}),
        (back(say="", checks=[]), {"action": "back"}),
        ({"action": "back", "expects": "Closed"}, back(say="Closed")),
        ({"action": "back", "comment": "why", "thought": "so", "id": 3, "description": "it"}, {"action": "back"}),
        (tap(role="icon", side="somewhere"), tap()),
        (tap(role="Checkbox", side="middle"), tap(role="switch", side="center")),
        (tap(side="upper right", nth="last"), tap(side="top-right", nth=-1)),
        (tap(side="bottom-center", nth="2nd"), tap(side="bottom", nth=2)),
        (tap(nth=-1, label=7), tap(nth=-1, labels=["7"])),
        ({"action": "tap", "target": {"labels": ["OK"]}}, tap(labels=["OK"])),
        ({"action": "tap", "target": "OK", "near": "Wi-Fi"}, tap(near="Wi-Fi")),
        (back(say="Done", checks={"is": "Visible", "any": "Saved"}), back(say="Done", checks=SAVED)),
        (back(checks=[{"shown": "Saved"}]), back(say='"Saved" is shown', checks=SAVED)),
        ({"action": "back", "expect": "Done", "checks": SAVED}, back(say="Done", checks=SAVED)),
    ],
)
def test_what_has_one_meaning_is_accepted(written, meant):
    assert step_from(written) == meant


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ({"action": "back", "expcet": "Closed"}, 'did you mean "expect"'),
        (tap(lables=["OK"]), 'target: "lables" is not known; did you mean "labels"'),
        (back(say="Done", cheks=SAVED), 'did you mean "checks"'),
        (tap(expect="Closed"), '"expect" does not belong here'),
        ({"action": "back", "expect": "Open", "expected": "Closed"}, "given twice"),
        ({"action": "back", "times": 3}, '"times" is not part of a plan'),
        ({"action": "swipe"}, 'needs a "direction"'),
        ({"action": "scroll up", "direction": "down"}, "different directions"),
        ({"action": "wait", "duration": 2000}, '"seconds" should be less than or equal to 120'),
        ({"action": "open_app", "text": " "}, 'needs a "text"'),
        ({"action": "tap", "target": ""}, 'needs a "target"'),
        (tap(nth=0), "counts from 1"),
        (back(say="Done", checks=[{"is": "enabled", "any": ["Send"]}]), 'check 1: "is" cannot be "enabled"'),
        (back(say="Done", checks=[{"is": "shown", "all": ["A", "B"]}]), '"all" is not known'),
    ],
)
def test_what_would_need_a_guess_is_refused(written, words):
    with pytest.raises(PlanError, match=r"^Goal 1, step 1") as caught:
        step_from(written)
    assert words in str(caught.value)


def test_a_number_is_typed_as_it_was_written():
    assert read_plan('{"steps": [{"action": "type", "text": 7.50}]}').steps[0].text == "7.50"


def test_an_expectation_on_a_goal_is_not_dropped():
    with pytest.raises(PlanError, match='Goal 1: "expect" does not belong here'):
        read_plan('{"goals": [{"steps": [{"action": "back"}], "expect": "Closed"}]}')
