import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from ecoagent.device.android import AndroidPhone
from ecoagent.device.driver import adb
from ecoagent.device.driver.adb import AdbServer, PhoneInfo, connect_wifi, list_phones
from ecoagent.device.driver.lease import PhoneBusy, is_leased, lease
from ecoagent.device.errors import PhoneLost, UserError


@pytest.fixture
def closed_address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def adb_calls(tmp_path, monkeypatch):
    """The file in which a stand-in for the adb program notes its arguments."""
    program, calls = tmp_path / "adb", tmp_path / "calls"
    program.write_text(f'#!/bin/sh\necho "$@" >> "{calls}"\n')
    program.chmod(0o755)
    monkeypatch.setenv("ADBUTILS_ADB_PATH", str(program))
    return calls


@contextmanager
def adb_server_saying(reply):
    """It has no phones, and gives this reply to every other request."""
    requests = []

    def serve():
        while True:
            try:
                connection, _ = listener.accept()
            except OSError:
                return
            with connection:
                requests.append(connection.recv(1024)[4:].decode())
                text = "" if requests[-1] == "host:devices" else reply
                connection.sendall(f"OKAY{len(text):04x}{text}".encode())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}", requests
        listener.shutdown(socket.SHUT_RDWR)


def test_phones_are_listed_with_model_and_state(server, demo):
    other = server.add("waiting")
    other.faults.unauthorised = True
    ready, waiting = list_phones(server.address)
    server.remove("waiting")
    assert ready == PhoneInfo(demo.serial, "Demo phone", "device") and ready.problem is None
    assert waiting.state == "unauthorized" and "Allow USB debugging" in waiting.problem


def test_a_hung_phone_is_still_listed(server, demo, monkeypatch):
    monkeypatch.setattr(adb, "SERVER_TIMEOUT", 0.3)
    demo.faults.hung = True
    assert list_phones(server.address) == [PhoneInfo(demo.serial, "", "device")]


def test_an_unknown_serial_is_named(server, demo):
    with pytest.raises(UserError, match='No phone with the serial "typo"'):
        AndroidPhone(server.address, "typo")
    assert not demo.calls


def test_an_unauthorised_phone_gets_its_remedy(server, demo):
    demo.faults.unauthorised = True
    with pytest.raises(PhoneLost, match="Allow USB debugging"):
        AndroidPhone(server.address, demo.serial)


def test_the_chosen_serial_is_the_one_driven(server, demo, phone):
    other = server.add()
    phone.press("home")
    server.remove(other.serial)
    assert len(demo.actions) == 1 and not other.calls


@pytest.mark.parametrize(
    "address", ["", ":5037", "localhost:port", "localhost:99999", "localhost:0", "tcp://localhost"]
)
def test_a_malformed_address_is_refused(address):
    with pytest.raises(UserError, match="HOST:PORT"):
        adb.endpoint(address)


def test_a_closed_custom_port_never_starts_adb(closed_address, adb_calls):
    for attempt in (list_phones, lambda address: AndroidPhone(address, "any")):
        with pytest.raises(PhoneLost, match=f"No adb server answers at {closed_address}"):
            attempt(closed_address)
    assert not adb_calls.exists()


def test_the_default_address_starts_adb_on_its_own_port(closed_address, adb_calls, monkeypatch):
    monkeypatch.setattr(adb, "DEFAULT_ADDRESS", closed_address)
    with pytest.raises(PhoneLost):
        list_phones(closed_address.replace("127.0.0.1", "localhost"))
    assert adb_calls.read_text().split() == ["-P", closed_address.split(":")[1], "start-server"]


def test_a_missing_adb_is_named(closed_address, tmp_path, monkeypatch):
    monkeypatch.setattr(adb, "DEFAULT_ADDRESS", closed_address)
    monkeypatch.setenv("ADBUTILS_ADB_PATH", str(tmp_path / "absent"))
    with pytest.raises(PhoneLost, match="adb is missing"):
        list_phones(closed_address)


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(adb, "SERVER_TIMEOUT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(PhoneLost, match="No adb server answers"):
        list_phones(f"127.0.0.1:{silent.getsockname()[1]}")


def test_connections_do_not_wait_for_nagle(server):
    with AdbServer(server.address).make_connection() as connection:
        assert connection.conn.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.parametrize(
    ("target", "code", "reply", "request_", "said"),
    [
        ("127.0.0.1", None, "connected to 127.0.0.1:5555", "host:connect:127.0.0.1:5555", "Connected"),
        (" 127.0.0.1:41234 ", "", "already connected to 127.0.0.1:41234", "host:connect:127.0.0.1:41234", "Connected"),
        ("127.0.0.1:37099", "123 456", "Successfully paired to it", "host:pair:123456:127.0.0.1:37099", "Paired"),
    ],
)
def test_wifi(target, code, reply, request_, said):
    with adb_server_saying(reply) as (address, requests):
        assert connect_wifi(address, target, code).startswith(said)
    assert requests[-1] == request_


@pytest.mark.parametrize(
    ("code", "reply", "message"),
    [
        (None, "failed to connect to '127.0.0.1:5555': Connection refused", "Could not connect.*Connection refused"),
        ("123456", "Failed: Wrong password or connection was dropped.", "Could not pair.*Wrong password"),
        ("12:345", "never asked", "six digits"),
    ],
)
def test_wifi_failures_are_not_taken_for_success(code, reply, message):
    with adb_server_saying(reply) as (address, _), pytest.raises(UserError, match=message):
        connect_wifi(address, "127.0.0.1", code)


def test_a_lease_holds_across_processes_until_the_holder_is_killed(server):
    holder = f"from ecoagent.device.driver.lease import lease\nwith lease({server.address!r}, 'one'): print(); input()"
    with subprocess.Popen([sys.executable, "-uc", holder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with (
            pytest.raises(PhoneBusy, match="one is busy"),
            lease(server.address.replace("127.0.0.1", "localhost"), "one"),
        ):
            pass
        assert not is_leased(server.address, "two")
        process.kill()
    assert not is_leased(server.address, "one")


def test_a_lease_can_be_given_back_by_another_thread(server):
    held = lease(server.address, "one")
    held.__enter__()
    assert is_leased(server.address, "one")
    thread = threading.Thread(target=held.__exit__, args=(None, None, None))
    thread.start()
    thread.join()
    assert not is_leased(server.address, "one")
