"""One HTTP exchange that can be abandoned: on stop, at a deadline, or when the reply is too large."""

import ipaddress
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing

import httpx

from .errors import CloudError, Stopped

MAX_REPLY_BYTES = 4_000_000
CONNECT_SECONDS = 10


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def exchange(request: httpx.Request, seconds: float, stopped: threading.Event, direct: bool = False) -> httpx.Response:
    """`seconds` bounds the whole exchange, since some providers keep a slow one open with blank lines.

    `direct`: through no proxy.
    """
    request.extensions["timeout"] = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)).as_dict()
    reply: Future[httpx.Response] = Future()
    abandoned = threading.Event()

    def work() -> None:
        try:
            reply.set_result(_send(request, direct, lambda: abandoned.is_set() or stopped.is_set()))
        except Exception as error:
            reply.set_exception(error)

    deadline = time.monotonic() + seconds
    threading.Thread(target=work, name="cloud request", daemon=True).start()
    try:
        while not wait([reply], timeout=0.02).done:
            if stopped.is_set():
                raise Stopped
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("timed out")
    finally:
        abandoned.set()
    return reply.result()


def _send(request: httpx.Request, direct: bool, unwanted: Callable[[], bool]) -> httpx.Response:
    with _client(direct or is_loopback(request.url.host)) as client:
        if unwanted():
            raise Stopped
        with closing(client.send(request, stream=True, follow_redirects=False)) as response:
            content = bytearray()
            for chunk in response.iter_bytes():
                content += chunk
                if unwanted():
                    raise Stopped
                if len(content) > MAX_REPLY_BYTES:
                    raise CloudError(f"The reply is larger than {MAX_REPLY_BYTES:,} bytes. Check the base URL.")
    kept = {name: response.headers[name] for name in ("retry-after", "location") if name in response.headers}
    return httpx.Response(response.status_code, headers=httpx.Headers(kept, encoding="utf-8"), content=bytes(content))


def _client(direct: bool) -> httpx.Client:
    """A client without a transport of its own follows HTTPS_PROXY and NO_PROXY."""
    try:
        return httpx.Client(transport=httpx.HTTPTransport() if direct else None)
    except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
        raise CloudError(
            f"The proxy or certificate settings cannot be used ({error}). "
            "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None
