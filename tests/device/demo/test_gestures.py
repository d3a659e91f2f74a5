"""Finer gestures, the shade and links, as the stock uiautomator2 client sends them."""

import pytest
from support.hand import Hand, bounds, centre, connect

WALLET = "org.example.wallet"
VIEW = ["am", "start", "-a", "android.intent.action.VIEW", "-d"]


@pytest.fixture(scope="module")
def connected(server):
    phone = server.add()
    return phone, connect(server, phone)


@pytest.fixture
def phone(connected, still_time):
    connected[0].reset()
    return connected[0]


@pytest.fixture
def client(connected):
    return connected[1]


@pytest.fixture
def hand(phone):
    return Hand.on(phone).open("Wallet")


def scrolled(phone):
    return phone.system.top.scrolled["transaction_list"]


def test_a_list_follows_the_finger_and_glides_on_by_its_speed(client, phone, hand):
    distances = []
    for steps in (400, 55, 10):
        phone.system.top.scrolled.clear()
        client.swipe(360, 1200, 360, 800, steps=steps)
        distances.append(round(scrolled(phone)))
    slow, usual, fast = distances
    assert 200 - 8 <= slow < 200 and 250 < usual < 400 and fast > 2000


def test_injected_events_move_the_list_as_they_come(client, phone, hand):
    client.touch.down(360, 1200).move(360, 1000)
    assert scrolled(phone) == 92
    phone.skip(0.2)
    client.touch.up(360, 1000)
    assert scrolled(phone) == 92
    assert client.jsonrpc.injectInputEvent(1, 360, 1000, 0) is False


def test_a_finger_that_stays_down_is_a_long_press_before_it_lifts(client, phone, hand):
    client.touch.down(*(point := centre(hand.find("Today"))))
    phone.skip(0.5)
    assert hand.texts() == ["Delete"]
    client.touch.up(*point)
    assert hand.texts() == ["Delete"]


@pytest.mark.parametrize("way", ["drag", "swipePoints", "injectInputEvent"])
def test_each_way_to_hold_and_drag(client, phone, hand, way):
    goal = phone.data.wallet.goals[3]
    start, end = centre(hand.tap("Goals").find(goal.name)), (360, 220)
    if way == "drag":
        client.drag(*start, *end)
    elif way == "swipePoints":
        client.swipe_points([start, start, end], 0.5)
    else:
        client.touch.down(*start)
        phone.skip(0.5)
        client.touch.move(*end).up(*end)
    assert phone.data.wallet.goals[0] is goal
    assert phone.actions[-1].method == way


def test_two_quick_taps_are_a_double_tap_and_two_slow_ones_are_not(client, phone, hand):
    balance = centre(hand.find("balance"))
    client.click(*balance)
    phone.skip(0.5)
    client.click(*balance)
    phone.skip(0.5)
    assert not phone.data.wallet.balance_hidden
    client.double_click(*balance, 0)
    assert hand.find("balance").get("text") == "••••••"


def test_a_sideways_swipe_that_stays_on_a_row_taps_it(client, hand):
    y = centre(hand.find("Today"))[1]
    client.swipe(600, y, 100, y)
    assert "Reference" in hand.texts()


@pytest.mark.parametrize(
    ("pull", "put_away"),
    [
        (lambda client: client.open_notification(), lambda client: client.press("back")),
        (
            lambda client: client.shell("cmd statusbar expand-notifications"),
            lambda c: c.shell("cmd statusbar collapse"),
        ),
        (lambda client: client.swipe(360, 5, 360, 900), lambda client: client.swipe(360, 1400, 360, 500)),
    ],
)
def test_the_shade_covers_an_app_and_gives_it_back(client, hand, pull, put_away):
    pull(client)
    assert client.info["currentPackageName"] == "com.android.systemui"
    assert "Lisbon trip" in hand.texts() and "Balance" not in hand.texts()
    put_away(client)
    assert "Balance" in hand.texts()


def test_notifications_are_swiped_away_opened_and_cleared(client, phone, hand):
    client.open_notification()
    _, y, *_ = bounds(hand.find("Lisbon trip"))
    client.swipe(300, y, 360, y)
    assert len(phone.data.notifications) == 3
    client.swipe(600, y, 100, y)
    assert [each.app for each in phone.data.notifications] == ["Messages", "Wallet"]
    assert phone.data.wallet.transactions[0].reference in hand.tap("Wallet").texts()
    client.open_notification()
    assert "Reference" in hand.tap("Clear all").texts()
    assert phone.data.notifications == []


def test_a_stopped_app_starts_afresh_and_loses_its_notifications(client, phone, hand):
    hand.tap("Today")
    client.app_stop(WALLET)
    assert "launcher" in client.info["currentPackageName"]
    assert "Balance" in hand.open("Wallet").texts()
    assert [each.app for each in phone.data.notifications] == ["Messages", "Notes"]


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("wallet://budget", "Monthly budget"),
        ("wallet://[no/such/page", "Balance"),
        ("sms:+14155550100?body=Hi%20there&x='", "Hi there"),
        ("tel:415%20555%200100", "415 555 0100"),
    ],
)
def test_a_link_opens_its_page_and_does_no_more(client, phone, hand, link, shown):
    messages = [*phone.data.messages]
    output = client.shell([*VIEW, link, "-W"]).output
    assert "Status: ok" in output and "0100" not in output
    assert shown in hand.texts()
    assert (phone.data.messages, phone.data.calls) == (messages, [])


def test_a_link_that_no_app_takes_is_an_error(client, hand):
    assert "Error: Activity not started, unable to resolve Intent" in client.shell([*VIEW, "geo:0,0"]).output
    assert "Balance" in hand.texts()
    resolved = client.shell(["cmd", "package", "resolve-activity", "--brief", *VIEW[2:], "wallet://goals"]).output
    assert resolved.split()[-1] == f"{WALLET}/.WalletActivity"


def test_the_phone_tells_the_date_that_its_apps_count_from(client):
    assert client.shell(["date", "+%Y-%m-%d %H:%M %z %s"]).output.strip() == "2027-03-16 09:30 -0400 1805203800"
