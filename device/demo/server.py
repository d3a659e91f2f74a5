"""An adb server on loopback, with demo phones attached to it."""

import hashlib
import http.client
import itertools
import json
import select
import socketserver
import struct
import threading
from contextlib import suppress
from typing import Self

from . import shell
from .automation import ACTIONS, Automation
from .package import INSTALLED_AT, package_file
from .phone import Call, DemoPhone

POLL = 0.02
AUTOMATION_PORT = "tcp:9008"
SYNC_CHUNK = 64 * 1024


class DemoAdbServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.phones: dict[str, DemoPhone] = {}
        self._numbers = itertools.count(1)
        threading.Thread(target=self.serve_forever, args=(0.1,), name="demo adb", daemon=True).start()

    def add(self, serial: str | None = None, language: str = "en") -> DemoPhone:
        phone = DemoPhone(serial or f"demo-{next(self._numbers)}", language)
        self.phones[phone.serial] = phone
        return phone

    def remove(self, serial: str) -> None:
        if phone := self.phones.pop(serial, None):
            phone.faults.unplugged = True

    def attached(self) -> dict[str, DemoPhone]:
        return {serial: phone for serial, phone in [*self.phones.items()] if not phone.faults.unplugged}

    def close(self) -> None:
        for serial in [*self.phones]:
            self.remove(serial)
        self.shutdown()
        self.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Connection(socketserver.StreamRequestHandler):
    """One request to the server, or the choice of a phone and then one request to it."""

    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError, EOFError):
            if phone := self._host(self._request()):
                self._device(phone, self._request())

    def _read(self, size: int) -> bytes:
        data = self.rfile.read(size)
        if len(data) < size:
            raise EOFError
        return data

    def _request(self) -> str:
        return self._read(int(self._read(4), 16)).decode()

    def _reply(self, status: bytes, text: str) -> None:
        self.wfile.write(b"%s%04x%s" % (status, len(text.encode()), text.encode()))

    def _host(self, request: str) -> DemoPhone | None:
        assert isinstance(self.server, DemoAdbServer)
        phones = self.server.attached()
        serial = request.removeprefix("host:tport:serial:")
        if request == "host:version":
            self._reply(b"OKAY", "0029")
        elif request in ("host:devices", "host:devices-l"):
            details = f" product:demo model:{shell.MODEL.replace(' ', '_')}" if request.endswith("-l") else ""
            states = {
                name: "unauthorized" if p.faults.unauthorised else f"device{details}" for name, p in phones.items()
            }
            self._reply(b"OKAY", "".join(f"{name}\t{state}\n" for name, state in states.items()))
        elif serial == request:
            self._reply(b"FAIL", "unknown host service")
        elif serial not in phones:
            self._reply(b"FAIL", f"device '{serial}' not found")
        elif phones[serial].faults.unauthorised:
            self._reply(b"FAIL", "device unauthorized.\nOtherwise check for a confirmation dialog on your device.")
        else:
            self.wfile.write(b"OKAY" + struct.pack("<Q", 1))
            return phones[serial]
        return None

    def _device(self, phone: DemoPhone, service: str) -> None:
        while phone.faults.hung:
            self._linger(phone)
        if service.startswith("shell:") and "app_process" in service:
            self._run_server(phone, service)
        elif service.startswith(("shell:", "exec:")):
            self.wfile.write(b"OKAY" + shell.run(phone, service.partition(":")[2]))
        elif service == "sync:":
            self.wfile.write(b"OKAY")
            self._sync(phone)
        elif service == AUTOMATION_PORT and phone.server_running:
            self.wfile.write(b"OKAY")
            self._http(phone)
        else:
            self._reply(b"FAIL", "closed")

    def _linger(self, phone: DemoPhone) -> None:
        """Wait a moment on a silent connection, and end it if the client or the phone has gone."""
        readable = select.select([self.connection], [], [], POLL)[0]
        if phone.faults.unplugged or (readable and not self.connection.recv(1024)):
            raise EOFError

    def _run_server(self, phone: DemoPhone, service: str) -> None:
        """The automation server lives as long as the shell that started it."""
        phone.calls.append(Call("shell", service.removeprefix("shell:").split()))
        phone.kill_server()
        phone.server = ended = threading.Event()
        try:
            self.wfile.write(b"OKAY[server] INFO: [UiAutomator2Server] Starting Server\n")
            while not ended.is_set():
                self._linger(phone)
        finally:
            ended.set()

    def _sync_header(self) -> tuple[bytes, int]:
        return struct.unpack("<4sI", self._read(8))

    def _sync(self, phone: DemoPhone) -> None:
        requests = {b"STAT": self._stat, b"RECV": self._pull, b"SEND": self._push}
        while (header := self._sync_header())[0] in requests:
            requests[header[0]](phone, self._read(header[1]).decode())

    def _stat(self, phone: DemoPhone, path: str) -> None:
        status = (0o100644, phone.files[path][0], 1) if path in phone.files else (0, 0, 0)
        if file := package_file(path):
            status = (0o100644, len(file), int(INSTALLED_AT.timestamp()))
        self.wfile.write(struct.pack("<4s3I", b"STAT", *status))

    def _pull(self, _phone: DemoPhone, path: str) -> None:
        if file := package_file(path):
            packets = [(b"DATA", file[at : at + SYNC_CHUNK]) for at in range(0, len(file), SYNC_CHUNK)]
            packets.append((b"DONE", b""))
        else:
            packets = [(b"FAIL", b"open failed: No such file or directory")]
        self.wfile.write(b"".join(struct.pack("<4sI", kind, len(data)) + data for kind, data in packets))

    def _push(self, phone: DemoPhone, target: str) -> None:
        size, digest = 0, hashlib.md5(usedforsecurity=False)
        while (chunk := self._sync_header())[0] == b"DATA":
            digest.update(self._read(chunk[1]))
            size += chunk[1]
        phone.files[target.rpartition(",")[0]] = (size, digest.hexdigest())
        self.wfile.write(b"OKAY\0\0\0\0")

    def _http(self, phone: DemoPhone) -> None:
        line, headers = self.rfile.readline(), http.client.parse_headers(self.rfile)
        status, body = "200 OK", b"pong"
        if line.startswith(b"POST"):
            request = json.loads(self._read(int(headers["Content-Length"])))
            body = json.dumps(Automation(phone).answer(request)).encode()
            if request["method"] in ACTIONS and (loss := phone.faults.lost_reply):
                phone.faults.lost_reply = None
                if loss == "dropped":
                    return
                status, body = "500 Internal Server Error", b""
        self.wfile.write(
            f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n".encode() + body
        )
