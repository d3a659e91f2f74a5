import pytest
from ecoagent.agents.eco.parameters import refit
from ecoagent.agents.plans.routine import Routine
from support.runs import plan, tap, type_in


def dial(hour, minute, half):
    return [tap(hour), tap(minute), tap(half), tap("OK", shown=f"{hour}:{minute}")]


def keys(digits):
    return [{"action": "tap", "target": {"say": f"the digit {key}", "labels": [key]}} for key in digits]


@pytest.mark.parametrize(
    ("old", "steps", "new", "refitted"),
    [
        ("Alarm for 6:45 AM", dial("6", "45", "AM"), "Alarm for 11:05 PM", dial("11", "05", "PM")),
        ("Alarm for 6:45 PM", [type_in("Time", "18:45")], "Alarm for 7:10 AM", [type_in("Time", "7:10")]),
        ("Alarm for 18:45", [tap("18"), tap("45")], "Alarm for 9:00", [tap("9"), tap("00")]),
        ("Wi-Fi on", [tap("Wi-Fi", on="Wi-Fi")], "Wi-Fi off", [tap("Wi-Fi", off="Wi-Fi")]),
        ("开启蓝牙", [tap("蓝牙", on="蓝牙")], "关闭蓝牙", [tap("蓝牙", off="蓝牙")]),
        ("Sleep after 5 minutes", [tap("5 minutes")], "Sleep after 30 seconds", [tap("30 seconds")]),
        ("Timer for 12 minutes", keys("1200"), "Timer for 5 minutes", keys("500")),
        ("Pay <PERSON_1> 1 coin", [type_in("<PERSON_1>", "1")], "Pay <PERSON_1> 7 coin", [type_in("<PERSON_1>", "7")]),
        # What cannot be refitted safely goes to the planner.
        ("Alarm for 10:10 AM", dial("10", "10", "AM"), "Alarm for 7:30 AM", None),
        ("Alarm for 6:45 AM", [tap("6"), tap("45")], "Alarm for 6:45 PM", None),
        ("Wake me 30 minutes before 7:00", [tap("6"), tap("30")], "Wake me 30 minutes before 9:00", None),
        ("Timer for 12 minutes", keys("1200"), "Timer for 12 hours", None),
        ("Timer for 10 minutes", keys("1000"), "Timer for 120 minutes", None),
        ("Timer for 2 minutes 30 seconds", keys("230"), "Timer for 2 minutes 5 seconds", None),
        ("Alarm for 7:30", dial("7", "30", "AM"), "Alarm for 12:15", None),
        ("Alarm for 7", [tap("7"), tap("OK", shown="7:00")], "Alarm for 12", None),
        ("Sound on", [tap("Alerts", on="Alerts"), tap("Sound", on="Sound")], "Sound off", None),
        (
            "Open item 2",
            [{"action": "tap", "target": {"say": "it", "labels": ["item"], "nth": 2}}],
            "Open item 3",
            None,
        ),
        ("Wi-Fi on", [tap("Wi-Fi", on="Wi-Fi")], "Bluetooth off", None),
    ],
)
def test_a_routine_takes_times_numbers_and_states_as_parameters(old, steps, new, refitted):
    found = refit(Routine(task=old, plan=plan(*steps)), new)
    assert (found and found.plan.steps) == (refitted and plan(*refitted).steps)
