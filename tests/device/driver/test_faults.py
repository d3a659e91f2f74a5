"""Reads are retried, actions never are, and the phone's server does not outlive the connection."""

import time

import pytest
from ecoagent.device.android import AndroidPhone
from ecoagent.device.demo.server import _Connection
from ecoagent.device.driver.lease import lease
from ecoagent.device.driver.waiting import wait_for
from ecoagent.device.errors import OutcomeUnknown, PhoneError, PhoneLost
from ecoagent.device.screen import Point
from ecoagent.device.screen.hierarchy import DumpError
from support.wire import commands, java_error, sent

SPOT = Point(360, 700)
ACTIONS = {
    "tap": lambda phone: phone.tap(SPOT),
    "long_press": lambda phone: phone.long_press(SPOT),
    "swipe": lambda phone: phone.swipe(SPOT, Point(100, 700)),
    "press": lambda phone: phone.press("back"),
}
NOT_CONNECTED = "java.lang.IllegalStateException: UiAutomation not connected!"


def starts(demo):
    return sum("app_process" in command for command in commands(demo))


@pytest.mark.parametrize("loss", ["dropped", "http_500"])
def test_an_action_whose_reply_is_lost_is_sent_once(phone, demo, loss):
    for count, action in enumerate(ACTIONS.values(), 1):
        demo.faults.lost_reply = loss
        with pytest.raises(OutcomeUnknown):
            action(phone)
        assert len(demo.actions) == count
    assert not starts(demo)


@pytest.mark.parametrize(
    "reply", [java_error(NOT_CONNECTED), java_error("android.os.DeadObjectException"), {"result": False}]
)
def test_a_tap_that_lands_and_then_fails_is_sent_once(phone, demo, wire, reply):
    wire.rpc("click", lambda usual: usual() and reply)
    with pytest.raises(OutcomeUnknown):
        phone.tap(SPOT)
    assert sent(demo, "click") == [[*SPOT]]


def test_a_tap_that_hangs_times_out_and_is_sent_once(server, demo, wire):
    phone = AndroidPhone(server.address, demo.serial, timeout=0.5)
    wire.rpc("click", lambda usual: usual() and (time.sleep(3) or {"result": True}))
    with pytest.raises(OutcomeUnknown):
        phone.tap(SPOT)
    assert len(sent(demo, "click")) == 1
    assert demo.server_running and starts(demo) == 1  # the timeout does not reach the server's silent stream


def test_an_action_that_cannot_leave_is_known_not_to_have_happened(phone, demo, wire):
    wire.rpc("deviceInfo", lambda usual: demo.kill_server() or usual())
    with pytest.raises(PhoneLost):
        phone.tap(SPOT)
    assert not demo.actions and not starts(demo)


def test_forbidden_input_names_the_setting(phone, wire):
    wire.rpc("click", lambda _: java_error("java.lang.SecurityException: Injecting requires INJECT_EVENTS permission"))
    with pytest.raises(PhoneError, match="Security settings"):
        phone.tap(SPOT)


def test_a_key_that_changes_nothing_is_no_failure(phone, demo, wire):
    wire.rpc("pressKey", lambda usual: usual() and {"result": False})
    phone.press("back")
    assert sent(demo, "pressKey") == [["back"]]


def test_a_read_restarts_a_dead_server(phone, demo):
    demo.kill_server()
    assert phone.dump().elements and starts(demo) == 1
    demo.kill_server()
    phone.tap(SPOT)
    assert len(demo.actions) == 1


@pytest.mark.parametrize("error", [NOT_CONNECTED, "java.lang.NullPointerException"])
def test_a_read_restarts_a_server_that_answers_but_is_broken(phone, demo, wire, error):
    wire.rpc("dumpWindowHierarchy", lambda usual: usual() if starts(demo) else java_error(error))
    assert phone.dump().elements


def test_a_screenshot_never_restarts_the_server(phone, demo):
    demo.kill_server()
    assert phone.screenshot(0.5).size == (360, 800)
    assert not demo.server_running


@pytest.mark.parametrize(
    ("fault", "message"),
    [("unplugged", "Plug it in"), ("unauthorised", "Allow USB debugging"), ("hung", "not answering")],
)
def test_a_lost_phone_is_explained_and_works_when_it_returns(server, demo, fault, message):
    phone = AndroidPhone(server.address, demo.serial, timeout=0.25 if fault == "hung" else 10)
    setattr(demo.faults, fault, True)
    with pytest.raises(PhoneLost, match=message):
        phone.tap(SPOT)
    assert phone.screenshot() is None
    setattr(demo.faults, fault, False)
    phone._adb.timeout = 10
    assert phone.dump().elements and not demo.actions


def test_an_empty_dump_is_asked_for_again(phone, demo):
    demo.faults.empty_dumps = 2
    assert phone.dump().elements


def test_a_screen_without_a_tree_keeps_its_size(phone, demo):
    demo.faults.empty_dumps = 100
    screen = phone.dump()
    assert (screen.elements, screen.width, screen.height) == ([], 720, 1600)


def test_a_cut_off_dump_is_asked_for_again_and_then_reported(phone, wire):
    cut = [True, False, True, True, True, True]
    wire.rpc("dumpWindowHierarchy", lambda usual: {"result": usual()["result"][: 500 if cut.pop(0) else None]})
    assert phone.dump().elements
    with pytest.raises(DumpError):
        phone.dump()


def test_a_phone_whose_device_info_fails_is_still_driven(phone, demo, wire):
    wire.rpc("deviceInfo", lambda _: java_error("java.lang.NullPointerException"))
    assert not phone.is_locked()
    phone.tap(SPOT)
    assert sent(demo, "click") == [[*SPOT]]


def test_another_automation_tool_is_named(server, demo, monkeypatch):
    refusal = b"OKAYjava.lang.IllegalStateException: UiAutomationService already registered!"
    monkeypatch.setattr(_Connection, "_run_server", lambda connection, *_: connection.wfile.write(refusal))
    with pytest.raises(PhoneError, match="Another automation tool"):
        AndroidPhone(server.address, demo.serial)


def test_closing_stops_the_server(phone, demo, wire):
    wire.only_the_basics()
    phone.close()
    assert wait_for(lambda: not demo.server_running, 10)


def test_closing_stops_another_client_s_server_unless_a_run_is_using_it(server, phone, demo):
    with lease(server.address, demo.serial):
        AndroidPhone(server.address, demo.serial).close()
    assert demo.server_running
    AndroidPhone(server.address, demo.serial).close()
    assert not demo.server_running
