"""The adb server: which phones it has, Wi-Fi phones, and connections with real timeouts."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlsplit

import adbutils

from ..errors import PhoneLost, UserError

DEFAULT_ADDRESS = "127.0.0.1:5037"
SERVER_TIMEOUT = 1.5  # seconds; the adb server answers for itself at once
PHONE_TIMEOUT = 10.0
WIFI_TIMEOUT = 15.0

ADB_FAULTS = (adbutils.AdbError, OSError, EOFError, ValueError)
STATE_REMEDIES = {
    "unauthorized": 'has not authorised this computer. Unlock it and accept "Allow USB debugging"',
    "offline": "is offline. Plug it in again, or switch its USB debugging off and on",
    "no": "may not be used by this user. Add a udev rule for it, or join the plugdev group",  # "no permissions"
}


@dataclass(frozen=True)
class PhoneInfo:
    serial: str
    model: str
    state: str

    @property
    def problem(self) -> str | None:
        """Why the phone cannot be driven, with the remedy."""
        if self.state == "device":
            return None
        remedy = STATE_REMEDIES.get(self.state, f'is in the state "{self.state}". Wait until Android has started')
        return f"The phone {self.serial} {remedy}."


class NotSent(ConnectionError):
    """No connection reached the phone, so it cannot have done anything."""


def endpoint(address: str, default_port: int = 5037) -> tuple[str, int]:
    try:
        parts = urlsplit("//" + address.strip())
        if parts.hostname and parts.netloc == address.strip() and parts.port != 0:
            return "127.0.0.1" if parts.hostname == "localhost" else parts.hostname, parts.port or default_port
    except ValueError:
        pass
    raise UserError(f'"{address}" is not an address. Write it as HOST:PORT, such as 192.168.1.20:{default_port}.')


class _Connection(adbutils.AdbConnection):
    """Unlike the stock one, it never starts adb and does not stall on Nagle's algorithm."""

    def __init__(self, host: str, port: int) -> None:
        self._endpoint = host, port
        super().__init__(host, port)

    def _safe_connect(self) -> socket.socket:
        connection = socket.create_connection(self._endpoint, SERVER_TIMEOUT)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection


class AdbServer(adbutils.AdbClient):
    def __init__(self, address: str) -> None:
        super().__init__(*endpoint(address))
        self.address = address

    def make_connection(self, timeout: float | None = None) -> adbutils.AdbConnection:
        connection = _Connection(self.host, self.port)
        connection.conn.settimeout(timeout or SERVER_TIMEOUT)
        return connection

    def server_version(self) -> int:
        return self._version

    @cached_property
    def _version(self) -> int:
        return super().server_version()  # adbutils would ask again before every call

    def phones(self) -> list[PhoneInfo]:
        with self._explained():
            try:
                listed = self.list()
            except ConnectionRefusedError:
                if (self.host, self.port) != endpoint(DEFAULT_ADDRESS):
                    raise
                self._start()
                listed = self.list()
        return [PhoneInfo(phone.serial, "", phone.state) for phone in listed]

    def require(self, serial: str) -> None:
        """Raise PhoneLost unless this phone is attached and ready."""
        phone = next((phone for phone in self.phones() if phone.serial == serial), None)
        if phone is None:
            raise PhoneLost(
                f'No phone with the serial "{serial}" is attached to the adb server at {self.address}. '
                "Plug it in with USB debugging on; `ecoagent doctor` lists the serials."
            )
        if phone.problem:
            raise PhoneLost(phone.problem)

    def request(self, command: str) -> str:
        """The server's reply to a command that makes it reach out to a phone."""
        with self._explained(), self.make_connection(WIFI_TIMEOUT) as connection:
            connection.send_command(command)
            try:
                connection.check_okay()
                return connection.read_string_block().strip()
            except adbutils.AdbError as refusal:
                return str(refusal)

    def _start(self) -> None:
        try:
            command = [adbutils.adb_path(), "-P", str(self.port), "start-server"]
            subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=20)
        except (adbutils.AdbError, OSError, subprocess.TimeoutExpired):
            raise PhoneLost(
                "adb is missing or does not start. Install Android's platform tools so that `adb` is on the PATH."
            ) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ADB_FAULTS:
            raise PhoneLost(
                f"No adb server answers at {self.address}. Check the address, and run `adb start-server` there."
            ) from None


class AdbPhone(adbutils.AdbDevice):
    """One phone on a server. Every socket gets `timeout`, where adbutils would wait ten minutes or for ever."""

    def __init__(self, server: AdbServer, serial: str, timeout: float) -> None:
        super().__init__(server, serial)
        self.server = server
        self.timeout = timeout

    def open_transport(self, command: str | None = None, timeout: float | None = None) -> adbutils.AdbConnection:
        try:
            return super().open_transport(command, self.timeout)
        except ADB_FAULTS as fault:
            raise NotSent from fault

    def create_connection(self, network: adbutils.Network, address: int | str) -> socket.socket:
        try:
            return super().create_connection(network, address)
        except ADB_FAULTS as fault:
            raise NotSent from fault

    def shell(self, cmdargs: Any, stream: bool = False, *_: Any, **options: Any) -> Any:
        if not stream:
            options["timeout"] = self.timeout
            return super().shell(cmdargs, **options)
        connection = self.open_shell(cmdargs)
        connection.conn.settimeout(None)  # a silent stream is not a dead one
        return connection

    def output(self, command: str) -> Iterator[bytes]:
        """What a command prints, byte for byte. `shell:` keeps the bytes too since Android 7."""
        for service in ("exec", "shell"):
            with self.open_transport() as connection:
                connection.send_command(f"{service}:{command}")
                with suppress(adbutils.AdbError):
                    connection.check_okay()
                    yield from iter(partial(connection.conn.recv, 1 << 18), b"")
                    return

    def optional(self, *command: str) -> str:
        """The output of a command that not every phone has; empty when it fails."""
        try:
            return self.shell(command)
        except ADB_FAULTS:
            return ""


def list_phones(address: str) -> list[PhoneInfo]:
    server = AdbServer(address)

    def named(phone: PhoneInfo) -> PhoneInfo:
        model = AdbPhone(server, phone.serial, SERVER_TIMEOUT).optional("getprop", "ro.product.model")
        return replace(phone, model=model)

    return [phone if phone.problem else named(phone) for phone in server.phones()]


def connect_wifi(address: str, target: str, code: str | None = None) -> str:
    """Connect to the phone at `target`, or with its `code` pair with it. Returns a sentence for the operator."""
    host, port = endpoint(target, default_port=5555)
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    code = "".join((code or "").split())
    if code and not (len(code) == 6 and code.isascii() and code.isdigit()):
        raise UserError('A pairing code has six digits. Read it under "Pair device with pairing code" on the phone.')
    server = AdbServer(address)
    server.phones()  # starts the local server if need be
    if code:
        reply = server.request(f"host:pair:{code}:{target}")
        if reply.startswith("Successfully paired"):
            return f"Paired with {target}. Now connect to the address under Wireless debugging, which has another port."
        raise UserError(
            f'Could not pair with {target} ({reply}). Keep "Pair device with pairing code" open on the phone, '
            "and use the address and code shown there."
        )
    reply = server.request(f"host:connect:{target}")
    if reply.startswith(("connected", "already connected")):
        return f"Connected to {target}."
    raise UserError(
        f"Could not connect to {target} ({reply}). Check that the phone is on this network, "
        "that Wireless debugging shows this address, and that it is paired with this computer."
    )
