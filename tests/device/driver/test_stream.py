import threading

import pytest
from ecoagent.device.driver import stream as streaming
from ecoagent.device.driver.stream import LiveStream
from ecoagent.device.driver.waiting import wait_for
from ecoagent.device.screen import Point
from support.wire import sent


def capturing(phone):
    return sum(thread.name == f"stream {phone.serial}" for thread in threading.enumerate())


@pytest.fixture
def stream(phone, monkeypatch):
    monkeypatch.setattr(streaming, "LOST", 0.02)
    stream = LiveStream(phone)
    yield stream
    assert wait_for(lambda: not capturing(phone), 20)


def test_one_capture_serves_all_viewers_and_ends_with_the_last(stream, phone, demo, hand):
    assert not demo.calls
    viewers = [[] for _ in range(10)]
    stops = [stream.watch(frames.append) for frames in viewers]
    assert wait_for(lambda: all(viewers), 20) and capturing(phone) == 1
    stops.pop()()
    left = viewers.pop()
    hand.open("Clock")
    assert wait_for(lambda: all(len(frames) > len(left) for frames in viewers), 20)
    for stop in stops:
        stop()
    assert len({id(frames[1]) for frames in viewers}) == 1


def test_a_still_screen_is_passed_on_once_and_a_later_viewer_starts_again(stream, phone, demo):
    for _ in range(2):
        demo.calls.clear()
        frames = []
        stop = stream.watch(frames.append)
        assert wait_for(lambda: len(sent(demo, "takeScreenshot")) >= 4, 20)
        stop()
        assert len(frames) == 1 and wait_for(lambda: not capturing(phone), 20)


def test_a_still_screen_is_left_alone_until_woken(stream, demo, hand, monkeypatch):
    monkeypatch.setattr(streaming, "STILL", 600)
    monkeypatch.setattr(streaming, "AFTERGLOW", 0)
    frames = []
    stop = stream.watch(frames.append)
    assert wait_for(lambda: frames, 20)
    hand.open("Clock")
    assert not wait_for(lambda: len(sent(demo, "takeScreenshot")) > 1, 0.2)
    stream.wake()
    assert wait_for(lambda: len(frames) == 2, 20)
    stop()
    stream.wake()


def test_it_survives_a_lost_phone_and_a_failing_viewer_and_restarts_nothing(stream, demo, hand):
    frames = []
    demo.faults.unplugged = True
    assert wait_for(lambda: not demo.server_running, 20)
    stream.watch(lambda _: 1 / 0)
    stop = stream.watch(frames.append)
    assert not wait_for(lambda: frames, 0.1)
    demo.faults.unplugged = False
    assert wait_for(lambda: frames, 20)
    hand.open("Clock")
    assert wait_for(lambda: len(frames) > 1, 20)
    stop()
    assert not demo.server_running


def test_streaming_does_not_disturb_actions(stream, phone, demo):
    stop = stream.watch(lambda _: None)
    for x in range(30):
        phone.tap(Point(x, 600))
        assert phone.dump().elements
    stop()
    assert sent(demo, "click") == [[x, 600] for x in range(30)]
