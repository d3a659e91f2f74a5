"""Coordinates, rotation, displays, secure windows and the lock screen."""

import io

import pytest
from ecoagent.device.android import AndroidPhone
from ecoagent.device.errors import PhoneError, PhoneLost
from ecoagent.device.screen import Box, Point
from ecoagent.device.screen.frame import View, is_secure
from ecoagent.device.screen.gestures import scroll_path, swipe_path
from PIL import Image
from support.wire import sent

WINDOWS = """  Window #1 Window{a1 u0 com.bank/.Login}:
    mAttrs={(0,0)(fillxfill) ty=BASE_APPLICATION
      fl=LAYOUT_IN_SCREEN SECURE HARDWARE_ACCELERATED}
    isVisible=%s
  Window #2 Window{a2 u0 StatusBar}:
      fl=NOT_FOCUSABLE}
    isVisible=true
"""


def png(size):
    data = io.BytesIO()
    Image.new("RGB", size, "red").save(data, "PNG")
    return data.getvalue()


def labels(screen):
    return {element.label for element in screen.elements}


def test_points_travel_as_whole_pixels_inside_the_screen(phone, demo):
    phone.tap(Point(0, 0))  # the stock client reads values below 1 as fractions
    phone.long_press(Point(-5, 99999))
    phone.swipe(Point(10.4, 700.6), Point(720, 700))
    assert sent(demo, "click") == [[0, 0], [0, 1599, 800]]
    assert sent(demo, "swipe") == [[10, 701, 719, 700, 55]]


def test_sizes_follow_a_rotation(phone, demo):
    phone.dump()
    demo.faults.rotated = True
    screen = phone.dump()
    assert (screen.width, screen.height) == phone.screenshot().size == (1600, 720)
    phone.tap(Point(1500, 100))
    assert sent(demo, "click") == [[1500, 100]]


def test_a_point_chosen_before_a_rotation_is_not_tapped(phone, demo):
    phone.dump()
    demo.faults.rotated = True
    with pytest.raises(PhoneLost, match="rotated"):
        phone.tap(Point(100, 100))
    assert not demo.actions


def test_scrolling_and_swiping_have_opposite_senses(phone, hand):
    box = Box(100, 200, 300, 600)
    assert swipe_path(box, "left") == (Point(270, 400), Point(130, 400))
    assert scroll_path(box, "right") == (Point(245, 400), Point(155, 400))
    hand.open("Settings")
    before = phone.dump()
    phone.swipe(*scroll_path(Box(0, 0, before.width, before.height), "down"))
    assert "Location" in labels(phone.dump()) - labels(before)


def test_a_preview_is_scaled_by_the_phone(phone, demo):
    assert phone.screenshot(0.5, 60).size == (360, 800)
    assert sent(demo, "takeScreenshot") == [[0.5, 60]]


@pytest.mark.parametrize("result", [None, "", "bm90IGFuIGltYWdl"])
def test_screencap_stands_in_for_a_bad_screenshot(phone, wire, result):
    wire.only_the_basics()
    wire.rpc("takeScreenshot", lambda _: {"result": result})
    view = View(phone.dump(), phone.screenshot())
    assert view.frame.size == (720, 1600) and not is_secure(view)


def test_a_secure_window_is_black_and_still_reads(phone, hand):
    hand.open("Settings").tap("Passwords & accounts", "Password Manager")
    view = View(phone.dump(), phone.screenshot())
    assert is_secure(view) and labels(view.screen) - {""}


@pytest.mark.parametrize(
    ("windows", "secure"),
    [
        (WINDOWS % "true", True),
        (WINDOWS % "false", False),
        ("", False),
        ("Window #1 fl=81812100 isVisible=true", True),
        ("Window #1 fl=#81810100 isVisible=true", False),
    ],
)
def test_no_picture_means_secure_only_when_a_visible_window_says_so(phone, demo, wire, windows, secure):
    demo.faults.null_screenshots = 1
    wire.shell("screencap", "Capturing failed.")
    wire.shell("dumpsys window windows", windows)
    view = View(phone.dump(), phone.screenshot())
    assert is_secure(view) == secure == (view.frame is not None)


def test_a_cut_off_picture_is_a_failed_capture(phone, demo, wire):
    demo.faults.null_screenshots = 1
    wire.shell("screencap", png((720, 1600))[:200])
    assert phone.screenshot() is None


def test_a_foldable_s_active_display_is_captured_despite_its_warning(phone, demo, wire):
    demo.faults.null_screenshots, demo.faults.second_display = 1, True
    wire.shell("dumpsys display", "DisplayViewport{isActive=true, displayId=0, uniqueId='local:4619827259835644673',")
    received = wire.shell("screencap", b"[Warning] Multiple displays were found\n" + png((40, 30)))
    assert phone.screenshot().size == (40, 30)
    assert received == ["screencap -p -d 4619827259835644673"]


def test_each_display_shows_only_its_own_windows(server, phone, demo, wire):
    demo.faults.second_display = True
    cover = AndroidPhone(server.address, demo.serial, display=1)
    assert "Cover screen" in labels(cover.dump()) - labels(phone.dump())

    received = wire.shell("input|screencap", lambda command: png((480, 400)) if "screencap" in command else "")
    cover.tap(Point(20, 30))
    cover.press("back")
    assert cover.screenshot().size == (480, 400)
    assert received == [
        "input -d 1 tap 20 30",
        "input -d 1 keyevent KEYCODE_BACK",
        "screencap -p -d 4619827259835644673",
    ]
    assert not demo.actions


def test_an_absent_display_never_falls_back_to_the_main_one(server, demo):
    phone = AndroidPhone(server.address, demo.serial, display=3)
    with pytest.raises(PhoneLost, match="display 3"):
        phone.dump()
    with pytest.raises(PhoneError, match="display 3"):
        phone.tap(Point(5, 5))
    assert phone.screenshot() is None and not demo.actions


@pytest.mark.parametrize("basic", [False, True])
@pytest.mark.parametrize("fault", ["locked", "screen_off"])
def test_a_locked_phone_is_recognised_and_left_alone(phone, demo, wire, fault, basic):
    if basic:
        wire.only_the_basics()
    assert not phone.is_locked()
    setattr(demo.faults, fault, True)
    assert phone.is_locked() and not demo.actions


@pytest.mark.parametrize("basic", [False, True])
def test_the_notification_shade_is_no_lock_screen(phone, wire, basic):
    if basic:
        wire.only_the_basics()
    wire.rpc("deviceInfo", lambda usual: {"result": usual()["result"] | {"currentPackageName": "com.android.systemui"}})
    assert not phone.is_locked()


def test_a_dump_is_asked_for_as_deep_as_it_can_be_read(phone, demo):
    phone.dump()
    assert sent(demo, "dumpWindowHierarchy")[0][1] > 200
