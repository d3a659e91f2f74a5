import pytest
from ecoagent.device.demo import DemoAdbServer


@pytest.fixture
def server():
    with DemoAdbServer() as server:
        yield server


@pytest.fixture
def phone(server):
    """Reached through --adb, so the product takes it for a real one."""
    phone = server.add()
    phone.transition = 0
    return phone
