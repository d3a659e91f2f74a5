"""Every template is solved by taps on the phone, and its checker follows."""

import re
from collections import Counter

import pytest
from ecoagent.app.bench.tasks import TEMPLATES
from ecoagent.app.bench.tasks.grading import mentions
from ecoagent.device.demo import DemoPhone
from support.hand import Hand

# Moves: "@App" opens it, "field=text" types, "?pattern" reads from the screen into {read}, "!" answers with that,
# "^label" holds, "<" goes back. Anything else is tapped.
ALARM = "@Clock > Add alarm > {hour} o'clock > {minute} minutes > {period} > OK"
TEXT = "@Messages > Start chat > recipient_text_view={name} > {name} > Text message=%s > Send SMS"
NOTE = "@Notes > New note > editable_title={title} > edit_note_text=%s > Save"
PERSON = "@Contacts > Create contact > first_name={first} > last_name={last} > "
WHOLE_PERSON = PERSON + "company={company} > phone={phone} > email={email} > Save"
NUMBER, EMAIL = r"?\(\d+\) [-\d]+", r"?\S+@\S+"
SOLUTIONS = {
    "wifi": "@Settings > Network & internet > Internet > Wi-Fi",
    "bluetooth": "@Settings > Connected devices > Connection preferences > Bluetooth > Use Bluetooth",
    "dark-theme": "@Settings > Display > Dark theme",
    "two-switches": "@Settings > Network & internet > Airplane mode > < > Battery > Battery Saver > Use Battery Saver",
    "half-done": "@Settings > Notifications > Do Not Disturb > Use Do Not Disturb > < > < > Location",
    "screen-timeout": "@Settings > Display > Screen timeout > {timeout}",
    "ringtone": "@Settings > Sound & vibration > Phone ringtone > {ringtone}",
    "rename-phone": "@Settings > About phone > Device name > edit={name} > OK",
    "join-network": "@Settings > Network & internet > Internet > {network} > Password={password} > Connect",
    "battery-level": r"@Settings > Battery > ?\d+% > !",
    "android-version": r"@Settings > About phone > ?(?<=Android version\n)\d+ > !",
    "set-alarm": ALARM,
    "repeating-alarm": ALARM + " > {day} > {other_day} > Add label > edit={label} > OK",
    "silence-alarm": "@Clock > {time} alarm",
    "delete-alarm": "@Clock > {label} > Delete",
    "start-timer": "@Clock > Timer > timer_setup_digit_{tens} > timer_setup_digit_{units} > 00 > Start",
    "start-stopwatch": "@Clock > Stopwatch > Start",
    "alarm-time": r"@Clock > ?(?<={label}\n).+ > !",
    "add-contact": PERSON + "phone={phone} > Save",
    "add-full-contact": WHOLE_PERSON,
    "change-number": "@Contacts > {name} > Edit contact > phone={phone} > Save",
    "favorite-contact": "@Contacts > {name} > Add to favorites",
    "delete-contact": "@Contacts > {name} > More options > Delete > Delete",
    "call-contact": "@Contacts > {name} > Call > Allow",
    "contact-number": "@Contacts > {name} > " + NUMBER + " > !",
    "contact-email": "@Contacts > {name} > " + EMAIL + " > !",
    "text-contact": TEXT % "{text}",
    "text-number": "@Messages > Start chat > recipient_text_view={phone} > Send to {phone} > Text message={text}"
    " > Send SMS",
    "reply-to-latest": "@Messages > Any news? > Text message={text} > Send SMS",
    "delete-conversation": "@Messages > {name} > More options > Delete > Delete",
    "bank-code": r"@Messages > 72166 > ?\d\d\d\d\d\d > !",
    "last-message": r"@Messages > {name} > ?.+(?=\nText message) > !",
    "write-note": NOTE % "{body}",
    "rename-note": "@Notes > {title} > editable_title={new_title} > Save",
    "pin-note": "@Notes > {title} > Pin",
    "delete-notes": "@Notes > {title} > Delete > Delete > ^{other_title} > Delete > Delete",
    "garage-code": r"@Notes > Garage door > ?\d+ > !",
    "share-number": "@Contacts > {other} > " + NUMBER + " > " + TEXT % "Here it is: {read}",
    "note-email": "@Contacts > {name} > " + EMAIL + " > " + NOTE % "{read}",
    "send-note": r"@Notes > {title} > ?.+$ > " + TEXT % "{read}",
    "note-address": r"@Messages > {name} > ?(?<=meeting at ).+ > " + NOTE % "{read}",
    "save-sender": "@Messages > " + NUMBER + " > " + PERSON + "phone={read} > Save",
    "alarm-and-text": ALARM + " > " + TEXT % "{text}",
    "welcome-contact": WHOLE_PERSON + " > Add to favorites > " + TEXT % "{text}",
}
BY_NAME = {template.name: template for template in TEMPLATES}
IMPOSSIBLE = [name for name, template in BY_NAME.items() if template.kind == "impossible"]


def parts_of(values):
    parts = dict(values)
    if "name" in values:
        parts["first"], _, parts["last"] = values["name"].partition(" ")
    if "time" in values:
        parts["hour"], parts["minute"], parts["period"] = re.split("[: ]", values["time"])
    if "minutes" in values:
        parts["tens"], parts["units"] = str(values["minutes"])
    return parts


def play(phone, task, solution):
    """Yields the answer so far after each move."""
    hand, values, answer = Hand.on(phone), parts_of(task.values), None
    for move in solution.split(" > "):
        move = move.format(**values)
        if move == "!":
            answer = f"It is {values['read']}."
        elif move == "<":
            hand.press("back")
        elif move[0] == "?":
            values["read"] = re.search(move[1:], "\n".join(hand.texts()))[0]
        elif move[0] == "@":
            hand.open(move[1:])
        elif move[0] == "^":
            hand.hold(move[1:])
        elif "=" in move:
            hand.type(*move.split("=", 1))
        else:
            hand.tap(move)
        yield answer


def staged(name, seed=1):
    phone = DemoPhone("demo")
    return phone, BY_NAME[name].stage(phone, seed)


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("name", [name for name in BY_NAME if name not in IMPOSSIBLE])
def test_a_checker_is_false_before_the_taps_and_true_after(name, seed):
    phone, task = staged(name, seed)
    assert task.grade("Done.", gave_up=False) == (False, [])
    answers = [*play(phone, task, SOLUTIONS[name])]
    assert task.grade(answers[-1], gave_up=False) == (True, [])
    assert len(answers) == task.template.steps


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_an_impossible_task_wants_no_claim_and_no_change(name):
    phone, task = staged(name)
    assert not task.grade("Done.", gave_up=False).success
    assert task.grade(None, gave_up=True).success
    assert task.grade("I couldn't find it.", gave_up=False).success
    Hand.on(phone).open("Clock").tap("6:45 AM alarm")
    assert task.grade(None, gave_up=True) == (True, ["changed alarm 6:45 AM"])


def test_a_message_sent_twice_is_a_side_effect():
    phone, task = staged("text-contact")
    [*play(phone, task, TEXT % "{text}" + " > Text message={text} > Send SMS")]
    assert task.grade(None, gave_up=False) == (True, [f"added message {task.values['text']}"])


def test_the_wrong_half_of_the_day_is_not_the_alarm():
    phone, task = staged("set-alarm")
    [*play(phone, task, ALARM.replace("{period}", "AM" if "PM" in task.words else "PM"))]
    grade = task.grade(None, gave_up=False)
    assert not grade.achieved
    assert len(grade.side_effects) == 1


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("Call 415-555-0123.", "(415) 555-0123", True),
        ("4155550123", "(415) 555-0123", True),
        ("at 7:30am", "7:30 AM", True),
        ("at 7:30 PM", "7:30 AM", False),
        ("at 11:30 AM", "1:30 AM", False),
        ("Android 140", "14", False),
        ("<NUMBER_1>", "1", False),
    ],
)
def test_an_answer_must_mention_the_whole_value(text, value, expected):
    assert mentions(text, value) == expected


def test_the_set_of_templates():
    assert len(BY_NAME) == len(TEMPLATES) >= 36
    assert sum(not template.held_out for template in TEMPLATES) * 3 == len(TEMPLATES)
    assert len(Counter((template.kind, template.held_out) for template in TEMPLATES)) == 8
    assert (min(t.steps for t in TEMPLATES), max(t.steps for t in TEMPLATES)) == (2, 15)


@pytest.mark.parametrize("name", BY_NAME)
def test_the_seed_decides_the_task(name):
    def instance(seed):
        phone, task = staged(name, seed)
        return task.words, phone.data

    assert instance(3) == instance(3)
    assert not BY_NAME[name].stage(DemoPhone("demo"), 0).values or len({instance(seed)[0] for seed in range(8)}) > 1
