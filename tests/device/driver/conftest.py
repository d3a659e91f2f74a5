import pytest
from ecoagent.device import android
from ecoagent.device.android import AndroidPhone
from ecoagent.device.driver import automation, launcher, settle, text_entry
from support.hand import Hand
from support.wire import Wire


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    """Without transitions the demo phone answers at once, so nothing is worth a long wait."""
    monkeypatch.setattr(automation, "RETRY_PAUSES", (0, 0, 0.02, 0.02))
    monkeypatch.setattr(android, "EMPTY_DUMP_PAUSES", (0, 0.001, 0.002, 0.003))
    monkeypatch.setattr(settle, "CHANGE_WAIT", 0.05)
    monkeypatch.setattr(text_entry, "KEY_WAIT", 0.1)
    monkeypatch.setattr(launcher, "START_WAIT", 0.1)


@pytest.fixture
def demo(server):
    demo = server.add()
    demo.transition = 0
    yield demo
    server.remove(demo.serial)


@pytest.fixture
def wire(monkeypatch):
    return Wire(monkeypatch)


@pytest.fixture
def phone(server, demo):
    phone = AndroidPhone(server.address, demo.serial)
    demo.calls.clear()
    yield phone
    phone.close()


@pytest.fixture
def hand(demo):
    return Hand.on(demo)
