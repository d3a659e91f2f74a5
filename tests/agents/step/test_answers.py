import pytest
from ecoagent.agents.intent import intent_of
from ecoagent.agents.plans import Check
from ecoagent.agents.step.answers import judge_answer


@pytest.mark.parametrize(
    ("task", "answer", "values", "checks", "verdict"),
    [
        ("How much battery is left?", "80%", [], {}, "unsure"),
        ("How much battery is left?", "80%", [], {"shown": "Battery"}, "unsure"),
        ("How much battery is left?", "80%", [], {"shown": "80%"}, "pass"),
        ("How much battery is left?", "Battery", ["Battery"], {}, "fail"),
        ("How much did I spend?", "4.50 and 3, so 7.50", ["4.50", "3"], {}, "unsure"),
        ("How many notes are there?", "12 notes", ["12 notes"], {}, "pass"),
        ("How many notes are there?", "(202) 555-0147", ["(202) 555-0147"], {}, "fail"),
        ("我有多少条笔记", "购物清单", ["购物清单"], {}, "fail"),
        ("What time is my alarm?", "At 06:45", ["06:45"], {}, "pass"),
        ("What time is my alarm?", "Gym", ["Gym"], {}, "fail"),
        ("Is Wi-Fi on?", "It is off", ["off"], {}, "pass"),
        ("Is Wi-Fi on?", "Yes, it is off", ["off"], {}, "fail"),
        ("Is Wi-Fi on?", "Wi-Fi is on", [], {"off": "Wi-Fi"}, "fail"),
        ("Is Wi-Fi on?", "It is not on", [], {"off": "Wi-Fi"}, "pass"),
        ("Is my battery above 99%?", "Yes, it is 93%", ["93%"], {}, "unsure"),
        ("Is Wi-Fi off?", "Yes", [], {"off": "Wi-Fi"}, "pass"),
        ("Is Wi-Fi on?", "Yes, Wi-Fi", ["Wi-Fi"], {}, "unsure"),
        ("Do I have a note called Milk?", "No", [], {"gone": "Milk"}, "pass"),
        ("Do I have a note called Milk?", "Yes", [], {"shown": "Notes"}, "unsure"),
        ("Which ringtone is set?", "The ringtone is Chime", [], {"shown": "Ringtone"}, "unsure"),
        ("Which ringtone is set?", "The ringtone is Chime", [], {"selected": "Chime"}, "pass"),
    ],
)
def test_an_answer_stands_on_values_of_the_right_kind_or_on_its_own_checks(task, answer, values, checks, verdict):
    own = [Check.model_validate({"is": kind, "any": [label]}) for kind, label in checks.items()]
    assert judge_answer(answer, values, own, task, intent_of(task)).verdict == verdict
