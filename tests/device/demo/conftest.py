import time
from types import SimpleNamespace

import pytest
from ecoagent.device.demo import system


@pytest.fixture
def still_time(monkeypatch):
    """Time passes on demo phones only by `skip`."""
    now = time.monotonic()
    monkeypatch.setattr(system, "time", SimpleNamespace(monotonic=lambda: now))
