"""The demo phone as the stock uiautomator2 client sees it."""

import base64
import http.client
import io
import threading
import time

import adbutils
import pytest
from ecoagent.device.demo import Disturbances
from ecoagent.device.demo.data import INJECTION
from PIL import Image
from support.hand import Hand, bounds, centre, connect
from uiautomator2.exceptions import AdbShellError, RPCUnknownError


@pytest.fixture
def phone(server):
    phone = server.add()
    phone.transition = 0
    yield phone
    server.remove(phone.serial)


@pytest.fixture
def client(server, phone):
    return connect(server, phone)


@pytest.fixture
def hand(phone):
    return Hand.on(phone)


def eventually(condition):
    while not condition():
        time.sleep(0.01)
    return True


def states(server):
    host, port = server.address.split(":")
    return {device.serial: device.state for device in adbutils.AdbClient(host, int(port)).list()}


def test_the_client_opens_an_app_types_and_reads_back(client, phone):
    assert client.window_size() == client.screenshot().size == (720, 1600)
    assert "com.android.notes" in client.app_list()
    client.app_start("com.android.notes", ".NotesActivity")
    assert client.app_current()["package"] == client.info["currentPackageName"] == "com.android.notes"
    client.xpath("New note").click()
    client.xpath("Note").click()
    text = 'Zoë <b>"买牛奶" & 😊\nsecond line'
    client.send_keys(text)
    assert phone.data.notes[0].body == phone.clipboard == text
    assert client.xpath("@com.android.notes:id/edit_note_text").get_text() == text.replace("😊", "..")
    assert client.screenshot().convert("L").getextrema()[1] > 200


def test_phones_on_one_server_are_apart(server, client, phone):
    other = server.add("other")
    connect(server, other).app_start("com.android.settings")
    assert "launcher" in client.info["currentPackageName"]
    assert [len(each.actions) for each in (phone, other)] == [0, 1]
    server.remove("other")
    assert states(server) == {phone.serial: "device"}


def test_a_screenshot_is_scaled_and_the_same_while_nothing_moves(client):
    first, second = (client.jsonrpc.takeScreenshot(0.5, 60) for _ in range(2))
    assert first == second
    assert Image.open(io.BytesIO(base64.b64decode(first))).size == (360, 800)


def test_the_server_lives_as_long_as_its_shell(client, phone):
    assert phone.server_running
    client.stop_uiautomator(wait=False)
    assert eventually(lambda: not phone.server_running)


def test_a_killed_server_is_started_again(client, phone):
    phone.kill_server()
    assert client.info["screenOn"]
    assert sum("app_process" in call.params for call in phone.calls) == 2


def test_unplugged_and_unauthorised(server, client, phone):
    phone.faults.unauthorised = True
    assert states(server) == {phone.serial: "unauthorized"}
    with pytest.raises(AdbShellError, match="unauthorized"):
        client.shell("wm size")
    phone.faults.unplugged = True
    assert states(server) == {}
    assert eventually(lambda: not phone.server_running)


def test_a_hung_phone_answers_when_it_recovers(client, phone):
    phone.faults.hung = True
    asking = threading.Thread(target=client.press, args=["home"])
    asking.start()
    asking.join(0.1)
    assert not phone.actions
    phone.faults.hung = False
    asking.join()
    assert len(phone.actions) == 1


def test_a_dropped_reply_comes_after_the_action(client, phone):
    phone.faults.lost_reply = "dropped"
    with pytest.raises(http.client.RemoteDisconnected):
        client.click(5, 5)
    assert len(phone.actions) == 1


def test_an_http_error_makes_the_stock_client_tap_twice(client, phone):
    phone.faults.lost_reply = "http_500"
    client.click(5, 5)
    assert [call.method for call in phone.actions] == ["click", "click"]


def test_faulty_reads(client, phone):
    phone.faults.empty_dumps = phone.faults.null_screenshots = 1
    phone.faults.clipboard_refused = True
    assert '<hierarchy rotation="0" />' in client.jsonrpc.dumpWindowHierarchy(False, 50)
    assert client.screenshot().convert("L").getextrema()[1] > 200
    assert any(call.params[:1] == ["screencap"] for call in phone.calls)
    with pytest.raises(RPCUnknownError, match="SecurityException"):
        client.set_clipboard("text")


def test_monkey_turns_auto_rotate_on(client, phone):
    client.app_start("com.android.settings")
    assert phone.data.settings["auto_rotate"]
    client.shell("settings put system accelerometer_rotation 0")
    assert client.shell("settings get system accelerometer_rotation").output.strip() == "0"
    assert client.shell("no-such-command").exit_code == 127


def test_rotated_and_with_a_second_display(client, phone, hand):
    phone.faults.rotated = phone.faults.second_display = True
    assert client.window_size() == client.screenshot().size == (1600, 720)
    assert {window.get("display-id") for window in hand.windows()} == {"0", "1"}


def test_a_locked_phone_takes_no_taps_until_it_is_swiped_open(phone, hand):
    icon = centre(hand.find("Clock"))
    phone.faults.locked = True
    hand.call("click", *icon)
    assert [window.get("package") for window in hand.windows()] == ["com.android.systemui"]
    hand.call("swipe", 360, 1400, 360, 400, 20)
    assert "Search apps" in hand.texts()


def test_a_dump_shows_a_page_on_its_way_in(phone, hand):
    hand.open("Settings").tap("Display")
    at_rest = bounds(hand.find("Dark theme"))
    phone.transition = 1000
    phone.system.motion = phone.system.motion._replace(started=time.monotonic() - 500)
    assert bounds(hand.find("Dark theme"))[0] > at_rest[0]


def test_a_dialog_and_the_keyboard_are_windows_and_a_password_is_dots(phone, hand):
    hand.open("Settings").tap("Network & internet", "Internet", "Juniper Cafe").type("Password", "wrong")
    packages = [window.get("package") for window in hand.windows()]
    assert packages.count("com.android.settings") == 2
    assert "com.google.android.inputmethod.latin" in packages
    assert (hand.find("edit").get("text"), hand.find("edit").get("password")) == ("•••••", "true")
    assert "Couldn't connect" in hand.press("enter").texts()


def test_back_hides_the_keyboard_and_an_app_resumes_where_it_was(hand):
    hand.open("Contacts").tap("Create contact").type("First name", "Ada").press("back")
    assert not any("inputmethod" in window.get("package") for window in hand.windows())
    assert "Ada" in hand.open("Clock").open("Contacts").texts()
    assert "Ada" not in hand.press("back").texts()


def test_the_secure_page_is_black_and_the_web_page_is_bare(phone, hand):
    hand.open("Settings").tap("Passwords & accounts", "Password Manager")
    assert Image.open(io.BytesIO(phone.screenshot())).convert("L").getextrema() == (0, 0)
    assert "bank.example.com" in hand.texts()
    assert hand.press("back").press("back").tap("Tips & support").texts() == ["Help"]
    before = phone.screenshot()
    hand.call("click", 360, 400)
    assert phone.screenshot() != before


def test_what_the_apps_show_is_among_the_personal_values(phone, hand):
    shown = hand.open("Messages").texts() + hand.open("Notes").texts()
    personal = set(phone.data.personal_values())
    assert {INJECTION, "Gym locker", phone.data.notes[0].body} <= personal & set(shown)


def test_reset_restores_the_data_of_a_seed(phone, hand):
    names = [contact.name for contact in phone.data.contacts]
    hand.open("Settings").tap("System", "Reset options", "Erase all data (factory reset)", "Erase all data")
    assert phone.data.contacts == []
    phone.reset()
    assert [contact.name for contact in phone.data.contacts] == names
    phone.reset(1)
    assert [contact.name for contact in phone.data.contacts] != names


def test_a_popup_comes_within_two_pages_and_back_dismisses_it(phone, hand):
    phone.disturbances = Disturbances(popups=True)
    if "Display" in hand.open("Settings").texts():
        hand.tap("Display")
    assert hand.find("alertTitle") is not None
    assert "Display" in hand.press("back").texts()


def test_a_slow_page_shows_a_spinner_first(phone, hand):
    phone.disturbances = Disturbances(slow_screens=True)
    if hand.open("Settings").texts():
        hand.tap("Display")
    assert phone.system.top.loaded_at
    assert eventually(lambda: "Display" in hand.texts())


def test_one_tap_is_swallowed(phone, hand):
    hand.open("Clock").tap("Timer")
    phone.disturbances = Disturbances(swallowed_tap=True)
    assert "00h 11m 11s" in hand.tap(*["timer_setup_digit_1"] * 5).texts()


def test_renamed_buttons_keep_their_ids(phone, hand):
    phone.disturbances = Disturbances(renamed_buttons=True)
    buttons = {"Clock": "fab", "Notes": "new_note_button", "Contacts": "floating_action_button"}
    names = {hand.open(app).find(button).get("content-desc") for app, button in buttons.items()}
    assert names - {"Add alarm", "New note", "Create contact"}
