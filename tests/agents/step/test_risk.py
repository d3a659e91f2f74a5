from xml.sax.saxutils import quoteattr

import pytest
from ecoagent.agents.findings import Location
from ecoagent.agents.plans import Step
from ecoagent.agents.step.recovery import harmless_dismissal
from ecoagent.agents.step.risk import risk_of
from ecoagent.device.screen import Point
from ecoagent.device.screen.hierarchy import parse_screen


def screen(*rows, dialog=False, package="org.example"):
    """Each row is a button's text, or a node's attributes. The first is the one that is tapped."""
    nodes = ""
    for index, row in enumerate(rows):
        button = {"class": "android.widget.Button", "clickable": "true", "package": package}
        attributes = button | ({"text": row} if isinstance(row, str) else row)
        listed = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
        nodes += f'<node {listed} bounds="[100,{600 + 100 * index}][900,{700 + 100 * index}]"/>'
    bounds = "[80,580][920,1200]" if dialog else "[0,0][1000,2000]"
    bar = '<node package="com.android.systemui" bounds="[0,0][1000,60]"/><node package="com.android.systemui" bounds="[0,1950][1000,2000]"/>'  # noqa: E501
    return parse_screen(
        f'<hierarchy>{bar}<node package="{package}" bounds="{bounds}">{nodes}</node></hierarchy>'.encode()
    )


def words(text):
    return {"class": "android.widget.TextView", "clickable": "false", "text": text}


def field(hint):
    return {"class": "android.widget.EditText", "focused": "true", "hint": hint}


def risk(shown, action="tap", say="the button"):
    location = Location(point=Point(500, 650), evidence="") if action == "tap" else None
    found = risk_of(Step(action=action, target=say if location else None), shown, location)
    return found and found.partition(" (")[0]


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("Send", "send"),
        ("发送", "send"),
        ("Place order", "pay"),
        ("确认支付", "pay"),
        ("Move to trash", "delete"),
        ("删除", "delete"),
        ({"content-desc": "Video call"}, "call"),
        ({"resource-id": "org.example:id/btnSendMessage"}, "send"),
        ("Install", "install"),
        ("While using the app", "grant a permission"),
        ("允许", "grant a permission"),
        ("Don't allow", None),
        ("不允许", None),
        ("Call history", None),
        ("Display", None),
        ("Sender", None),
        ("Could you send me the slides before noon?", None),
    ],
)
def test_a_tap_is_judged_by_the_element_whatever_the_planner_calls_it(row, kind):
    assert risk(screen(row)) == kind


def test_an_unlabelled_icon_is_judged_by_the_planners_words():
    assert risk(screen(""), say="the send button") == "send"
    assert risk(screen("Groceries"), say="the note to delete") is None


def test_a_bare_yes_takes_on_the_risk_of_its_question():
    assert risk(screen("OK", words("Delete this contact?"), dialog=True)) == "delete"
    assert risk(screen("确定", words("确认转账 500 元"), dialog=True)) == "pay"
    assert risk(screen("Confirm", words("Total $42.00"))) == "pay"
    assert risk(screen("OK", words("Select time"), dialog=True)) is None
    assert risk(screen("Cancel", words("Delete this contact?"), dialog=True)) is None


def test_enter_is_risky_where_it_would_send():
    assert risk(screen(field("Text message")), "enter") == "send"
    assert risk(screen(field("Say something"), "Send"), "enter") == "send"
    assert risk(screen(field("Search messages"), "Send"), "enter") is None
    assert risk(screen(field("Title"), "Delete"), "enter") is None


@pytest.mark.parametrize(
    ("rows", "harmless"),
    [
        (["Not now", words("Enjoying the app?")], True),
        (["以后再说", words("给我们评分")], True),
        (["Not now", words("Let us access your location")], False),
        (["Got it", words("We have changed our privacy terms")], False),
        (["Skip", "Allow"], False),
        (["OK", words("Welcome")], False),
    ],
)
def test_only_a_pop_up_that_asks_for_no_consent_is_dismissed(rows, harmless):
    assert bool(harmless_dismissal(screen(*rows, dialog=True))) == harmless


@pytest.mark.parametrize(
    "rows",
    [
        ["Close", "Cancel", words("Are you sure?")],
        ["Close", words("Close your account?")],
        ["关闭", "取消", words("查找手机")],
    ],
)
def test_a_button_that_does_the_deed_is_no_dismissal(rows):
    assert not harmless_dismissal(screen(*rows, dialog=True))


def test_risks_that_no_caption_names():
    assert risk(screen(""), say="the arrow icon that sends the message") == "send"
    assert risk(screen("+1 415 555 0134"), say="the mobile number, to call her") == "call"
    assert risk(screen("+1 415 555 0134"), say="the conversation") is None
    assert risk(screen("Close", words("This cannot be undone."), dialog=True)) == "delete"
    assert risk(screen("Date format")) is None
    typed_into = Step(action="tap", target="the message field").target
    assert risk_of(Step(action="enter"), screen(field("Type here")), None, typed_into=typed_into).startswith("send")
