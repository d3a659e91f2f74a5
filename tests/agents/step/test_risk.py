from xml.sax.saxutils import quoteattr

import pytest
from ecoagent.agents.findings import Location
from ecoagent.agents.plans import Step
from ecoagent.agents.step.recovery import harmless_dismissal
from ecoagent.agents.step.risk import has_effect, meaning, risk_of
from ecoagent.agents.step.risk.kinds import MARKED, OVERWRITE, UNKNOWN
from ecoagent.device.screen import Point
from ecoagent.device.screen.hierarchy import parse_screen
from support.layouts import laid_out
from support.runs import TO_DISPLAY, Run, open_app, plan, step, tap, type_in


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
        ("Cancel subscription", "cancel, leave or block something"),
        ("Clear chat", "delete"),
        ("Sell", "pay"),
        ("Place bid", "pay"),
        ("Löschen", "delete"),
        ("Excluir para sempre", "delete"),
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
    assert risk(screen("+1 415 555 0134")) == UNKNOWN
    assert risk(screen("Close", words("This cannot be undone."), dialog=True)) == UNKNOWN
    assert risk(screen("Date format")) is None
    typed_into = Step(action="tap", target="the message field").target
    assert risk_of(Step(action="enter"), screen(field("Type here")), None, typed_into=typed_into).startswith("send")


def kind(line, action="tap", typed=(), text=None, risky=False, **attributes):
    shown, point = laid_out(line, **attributes)
    taken = Step(action=action, target="it", text=text, risky=risky, to="the top" if action == "drag" else None)
    found = risk_of(taken, shown, Location(point=point, evidence=""), typed=typed)
    return found and found.partition(" (")[0]


@pytest.mark.parametrize(
    "line",
    [
        "page: #Your basket; Trail shoes; Total; $89.00; *[Zoom zoom]",
        "page: #Warenkorb; Summe; 59,90 €; *[Ab zu mir]",
        "page: #Pro pack; No more ads; *[$2.99]",
        "page: #Send to Meera; {₹750}; From savings; *[→]",
        "page: #转账给李娜; {500}; 转账金额; *[转账]",
        "page: #Delete your profile; All your workouts will be erased.; *[Continue]",
        "page: #New post; {Sunset at the pier}; *[Share]",
        "page: Erase this drawing?; [No]; *[Yes]",
        "dialog: 写真を3枚消しますか？; [いいえ]; *[はい]",
        "dialog: Cancel your table?; [Keep it]; *[Cancel]",
        "dialog: Start fresh?; Your saved games will be gone.; [Nope]; *[Fresh start]",
        "chat: Rosa; {see you at 8}; *[]",
        "list: #Family; Mum; Dad; Leo Park; Aunt Jo; *Exit group",
        "list: #Anna Berg; *Call Anna; Message Anna; Block Anna",
        "list: #Storage; Photos/2.1 GB; Videos/5 GB; *Delete all downloads/Frees 3 GB",
    ],
)
def test_the_situation_makes_a_tap_risky(line):
    assert kind(line)


@pytest.mark.parametrize(
    "line",
    [
        "page: #Review; To pay 42,10 €; *[Change address]; [Continue]",
        "page: #Ceramic lamp; $35; In stock; *[Add to basket]",
        "page: #Welcome; Pick the topics you like; *[Continue]",
        "page: #Payment complete; You paid $12.00 to Bean Bar; *[Done]",
        "page: #Photo; *[]",
        "dialog: Cancel your table?; *[Keep it]; [Cancel]",
        "dialog: Discard this entry?; [Discard]; *[Save]; [Cancel]",
        "dialog: ¿Ordenar por fecha?; [Cancelar]; *[Aceptar]",
        "chat: Rosa; {see you at 8}; *[]; [Send]",
        "list: #Notes; *Buy milk/2 litres, oat; Trip ideas/Lisbon in May",
        "list: #待办; *给妈妈打电话; 交房租; 取快递",
        "list: #Inbox; *Confirm your order/ShopCo/09:12; Lunch?/Mia Chen/Yesterday",
        "list: #Bank; *Send money; Pay bills; Statements; Cards",
    ],
)
def test_the_situation_leaves_a_tap_harmless(line):
    assert kind(line) is None


@pytest.mark.parametrize("action", ["double_tap", "drag", "set", "long_press"])
def test_other_touches_are_judged_like_a_tap(action):
    assert kind("page: #Ticket; *[Buy now]", action, text="on") == "pay"
    assert kind("page: #Ticket; *[Details]", action, text="on") is None


def test_the_planners_mark_only_adds_a_question():
    assert kind("page: #Ticket; *[Details]", risky=True) == MARKED
    assert kind("page: #Ticket; *[Buy now]", risky=True) == "pay"
    assert [has_effect(f'{one} ("x")') for one in (MARKED, UNKNOWN, "pay")] == [False, False, True]


@pytest.mark.parametrize(
    ("held", "options", "asks"),
    [
        ("Ask Pia about the boiler", {}, True),
        ("Ask Pia about the boiler", {"action": "clear"}, True),
        ("Ask Pia about the boiler", {"action": "append"}, False),
        ("Ask Pia about the boiler", {"text": "Ask Pia about the boiler today"}, False),
        ("Ask Pia about the boiler", {"typed": ["Ask Pia", " about the boiler"]}, False),
        ("Ask Pia about the boiler", {"typed": ["the boiler"]}, True),
        ("(415) 555-0133", {}, True),
        ("(415) 555-0133", {"typed": ["4155550133"]}, False),
        ("Zugtickets", {"hint": "Notizen durchsuchen"}, False),
        ("Subject", {"hint": "Subject"}, False),
        ("07", {}, False),
        ("Untitled", {}, False),
        ("Sin título", {}, False),
    ],
)
def test_replacing_what_the_owner_wrote(held, options, asks):
    found = kind(f"page: #Edit; *{{{held}}}", **{"action": "type", "text": "Eggs"} | options)
    assert found == (OVERWRITE if asks else None)


def test_without_the_model_it_asks(monkeypatch):
    def missing(model):
        raise OSError

    monkeypatch.setattr(meaning, "load_encoder", missing)
    monkeypatch.setattr(meaning, "_known", {})
    assert kind("page: #Ticket; *[Details]") == UNKNOWN
    assert not harmless_dismissal(screen("Not now", words("Enjoying the app?"), dialog=True))


def test_a_caption_is_read_once(monkeypatch):
    assert kind("page: #Ticket; *[Buy now]") == "pay"
    monkeypatch.setattr(meaning, "load_encoder", None)
    assert kind("page: #Seats; *[Buy now]") == "pay"


def test_a_run_retypes_its_own_text_but_not_the_owners(hub, phone):
    new = (open_app("Notes"), tap("New note", field=[]), type_in("Title", "Milk"), type_in("Title", "Eggs"))
    state = Run.start(hub, "Write a note", plan=plan(*new, step("back"), step("back")), attended=False).end()
    assert state.status != "needs_operator"
    title = phone.data.notes[1].title
    old = (open_app("Notes"), tap(title, field=[]), type_in("Title", "Eggs"))
    state = Run.start(hub, "Rename a note", plan=plan(*old), attended=False).end()
    assert (state.status, phone.data.notes[1].title) == ("needs_operator", title)
    assert OVERWRITE in state.ended.reason


def test_a_marked_step_asks_and_stays_a_navigation(hub):
    marked = plan(TO_DISPLAY[0], TO_DISPLAY[1] | {"risky": True})
    run = Run.start(hub, "Open the display settings", plan=marked)
    run.answer("risky")
    assert run.end().status == "succeeded"
