import pytest
from ecoagent.agents.step import confirmation, locator
from ecoagent.app.hub import Hub
from ecoagent.app.settings import load_settings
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
