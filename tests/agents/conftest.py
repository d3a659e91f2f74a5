import pytest
from ecoagent.agents.step import confirmation, fingers, locator, recovery, text_input, uncovering
from ecoagent.agents.step.controls import switches
from ecoagent.app.hub import Hub
from ecoagent.app.settings import load_settings
from ecoagent.device.driver import settle
from support.provider import Provider


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def hub(provider):
    with Hub(load_settings(demo=True, vlm=False, base_url=provider.url)) as hub:
        hub.demo_station().demo.transition = 0
        yield hub


@pytest.fixture
def phone(hub):
    return hub.demo_station().demo


@pytest.fixture
def impatient(monkeypatch):
    """For tests in which nothing is slow, so that failures come at once."""
    monkeypatch.setattr(locator, "TARGET_PATIENCE", 0)
    monkeypatch.setattr(confirmation, "CHANGE_PATIENCE", 0)
    monkeypatch.setattr(confirmation, "CONTENT_PATIENCE", 0)
    monkeypatch.setattr(confirmation, "LATE_PATIENCE", 0)
    monkeypatch.setattr(locator, "LATE_PATIENCE", 0)
    monkeypatch.setattr(recovery, "SPLASH_SECONDS", 0)


@pytest.fixture
def instant(impatient, monkeypatch, hub):
    """For small apps in this process, which answer at once and have no planner behind them."""
    for name in ("QUIET", "CHANGE_WAIT", "DIGITS_WAIT"):
        monkeypatch.setattr(settle, name, 0)
    monkeypatch.setattr(fingers, "REST_SECONDS", 0)
    monkeypatch.setattr(switches, "SWITCH_PATIENCE", 0)
    monkeypatch.setattr(text_input, "FOCUS_PATIENCE", 0)
    monkeypatch.setattr(uncovering, "COVER_PATIENCE", 0)
    hub.configure(max_replans=0)
