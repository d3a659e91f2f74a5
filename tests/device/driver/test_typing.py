import logging
import threading
import traceback
from contextlib import closing

import pytest
from ecoagent.device.android import AndroidPhone
from ecoagent.device.driver import text_entry
from ecoagent.device.errors import OutcomeUnknown, PhoneError, PhoneLost
from support.wire import commands, java_error, sent

AWKWARD = 'Zoë 你好 🙂 "it\'s" $(reboot); 100%s\nsecond line'


@pytest.fixture
def note(demo, hand):
    """Gives the text of a note whose field has the focus and holds "old"."""
    hand.open("Notes").tap("New note").type("Note", "old")
    demo.clipboard = ""
    demo.calls.clear()
    return lambda: next(node.get("text") for node in hand.nodes() if node.get("focused") == "true")


def test_any_text_replaces_the_field_and_leaves_no_trace(phone, demo, note, wire):
    wire.only_the_basics()
    phone.replace_text(AWKWARD)
    assert note() == AWKWARD.replace("🙂", "..")  # as a dump gives an emoji
    assert demo.clipboard == ""
    assert not commands(demo) and not sent(demo, "pressKey")  # no install, no keyboard change, no Back
    assert list(demo.files) == ["/data/local/tmp/u2.jar"]


def test_an_empty_text_clears_without_the_clipboard(phone, demo, note):
    phone.replace_text("")
    assert note() == "Note" and not sent(demo, "setClipboard")


def test_the_clipboard_is_kept_until_a_late_paste_has_landed(phone, note, wire, monkeypatch):
    monkeypatch.setattr(text_entry, "KEY_WAIT", 20)
    wire.only_the_basics()
    wire.rpc("pasteClipboard", lambda usual: threading.Timer(0.15, usual).start() or {"result": None})
    phone.replace_text("late")
    assert note() == "late"


@pytest.mark.parametrize(
    ("method", "reply"),
    [
        ("setClipboard", java_error("java.lang.SecurityException")),
        ("getClipboard", {"result": None}),
        ("pasteClipboard", {"result": None}),
        ("clearInputText", {"result": None}),
    ],
)
def test_a_refusal_falls_back_to_setting_the_text(phone, demo, note, wire, method, reply):
    wire.rpc(method, lambda _: reply)
    phone.replace_text("你好")
    assert note() == "你好" and demo.clipboard == "" and not commands(demo)


def test_keys_are_the_last_resort(phone, demo, note, wire):
    wire.only_the_basics()
    demo.faults.clipboard_refused = True
    with pytest.raises(PhoneError, match="clipboard") as refusal:
        phone.replace_text("你好")
    assert note() == "old" and "你好" not in str(refusal.value)
    phone.replace_text("aZ 0@.?")
    assert sent(demo, "pressKeyCode") == [[29], [54, 1], [62], [7], [9, 1], [56], [76, 1]]


def test_a_lost_paste_is_not_typed_again_and_leaks_nothing(phone, demo, note, wire, caplog):
    caplog.set_level(logging.DEBUG)
    secret = "hunter" + "2"
    wire.rpc("pasteClipboard", lambda usual: usual() and java_error("android.os.DeadObjectException"))
    with pytest.raises(OutcomeUnknown):
        phone.replace_text(secret)
    assert note() == secret and demo.clipboard == ""
    assert len(sent(demo, "pasteClipboard")) == 1 and not sent(demo, "setText")
    assert secret not in caplog.text


def test_errors_never_quote_the_text(phone, demo, note, wire):
    secret = "hunter" + "2你"
    demo.faults.clipboard_refused = True
    wire.rpc("setText", lambda _: java_error(f"android.os.DeadObjectException: {secret}"))
    with pytest.raises(OutcomeUnknown) as failure:
        phone.replace_text(secret)
    assert secret not in "".join(traceback.format_exception(failure.value))
    assert failure.value.__context__ is None


def test_a_clipboard_left_by_a_lost_phone_is_wiped_when_it_returns(phone, demo, note, wire):
    wire.rpc("pasteClipboard", lambda usual: setattr(demo.faults, "unplugged", True) or usual())
    with pytest.raises(PhoneLost):
        phone.replace_text("secret")
    assert demo.clipboard == "secret"
    demo.faults.unplugged = False
    phone.dump()
    assert demo.clipboard == ""


def test_a_look_from_another_thread_does_not_wipe_the_clipboard_early(phone, note, wire):
    wire.only_the_basics()
    wire.rpc("pasteClipboard", lambda usual: phone.dump() and usual())
    phone.replace_text("kept")
    assert note() == "kept"


def test_a_password_field_that_empties_itself_is_not_filled_twice(phone, demo, hand, wire):
    hand.open("Settings").tap("Network & internet", "Internet", "Juniper Cafe", "Password")
    tries = []
    wire.rpc("setText", lambda _: tries.append(1) or {"result": True})
    phone.replace_text("4821")
    assert tries == [1] and not sent(demo, "pressKeyCode") and not sent(demo, "setClipboard")


def test_a_screen_without_a_field_gets_no_select_all_and_delete(phone, demo):
    with pytest.raises(PhoneError, match="no text field"):
        phone.replace_text("anything")
    assert not demo.actions and not sent(demo, "setClipboard")


def test_a_secret_never_reaches_the_clipboard(phone, demo, note, wire):
    phone.replace_text("hunter2你", secret=True)
    phone.append_text("好", secret=True)
    assert note() == "hunter2你好"
    wire.only_the_basics()
    phone.replace_text("a", secret=True)
    with pytest.raises(PhoneError, match="refused the secret"):
        phone.replace_text("你", secret=True)
    assert sent(demo, "pressKeyCode")[-1] == [29] and not sent(demo, "setClipboard")


def test_closing_wipes_the_clipboard_under_a_paste_that_hangs(phone, demo, note, wire, monkeypatch):
    monkeypatch.setattr(text_entry, "CLOSE_WAIT", 0)
    left = []
    wire.rpc("pasteClipboard", lambda usual: phone.close() or left.append(demo.clipboard) or usual())
    with pytest.raises(PhoneLost):
        phone.replace_text("private")
    assert left == [""] and not [line for line in commands(demo) if "app_process" in line]


def test_the_servers_log_is_silenced_before_it_starts_and_after_a_restart(server, demo, wire):
    with closing(AndroidPhone(server.address, demo.serial)) as phone:
        order = [line for line in commands(demo) if line.startswith("setprop") or "app_process" in line]
        assert "setprop log.tag.UIAutomatorStub S" in order and "app_process" in order[-1]
        assert "port 9008" in phone.caution and "logcat" not in phone.caution
        demo.properties.clear(), demo.kill_server()
        phone.dump()
        assert demo.properties["log.tag.uidumper"] == "S"
    demo.properties.clear()
    wire.shell("setprop| setprop", "Failed to set property", status=1)
    with closing(AndroidPhone(server.address, demo.serial)) as phone:
        assert "logcat" in phone.caution
