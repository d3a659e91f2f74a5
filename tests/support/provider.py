"""A scripted OpenAI-compatible provider on loopback. It keeps what it really received.

    with Provider(plan_as_dict, fault(429, retry_after="0"), "plain text") as provider:
        ...  # base URL: provider.url; afterwards: provider.bodies, provider.requests

Leaving the block fails the test if a request had no reply in the script, or a reply was left unused.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: bytes = b""
    status: int | None = 200  # None closes the connection without an answer
    headers: dict = field(default_factory=dict)
    after: threading.Event | None = None  # held back until this is set, or the provider closes


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes

    @property
    def messages(self):
        return json.loads(self.body)["messages"]


def raw(body, status=200, headers=None):
    return Reply((body if isinstance(body, str) else json.dumps(body)).encode(), status, headers or {})


def says(content, finish="stop", usage=None, after=None, **message):
    """A chat completion. `content` is a text, a Plan or a plan's data; `usage` is (prompt, completion) tokens."""
    content = content.as_data() if hasattr(content, "as_data") else content
    content = json.dumps(content, ensure_ascii=False) if isinstance(content, dict) else content
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    body = {"id": "scripted", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return Reply(json.dumps(body).encode(), after=after)


def fault(status, message="Scripted fault", retry_after=None, code=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return raw({"error": {"message": message, "type": "scripted", "code": code}}, status, headers)


def hangs():
    return Reply(status=None, after=threading.Event())


def drops():
    return Reply(status=None)


class Provider:
    """Each reply is a Reply, something that `says` takes, or a function from the Received request to either."""

    def __init__(self, *replies):
        self.script = list(replies)
        self.requests = []
        self.unexpected = []
        self._arrival = threading.Condition()
        self._closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def bodies(self):
        return [request.body for request in self.requests]

    def will(self, *replies):
        self.script.extend(replies)

    def wait_for_requests(self, count=1):
        with self._arrival:
            assert self._arrival.wait_for(lambda: len(self.requests) >= count, 60), "the request never came"

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.close()
        if not failure:
            assert not self.unexpected, f"requests beyond the script: {self.unexpected}"
            assert not self.script, f"{len(self.script)} scripted replies were never asked for"

    def answer(self, request):
        with self._arrival:
            self.requests.append(request)
            if not self.script:
                self.unexpected.append(request.body[-400:])
            reply = self.script.pop(0) if self.script else fault(400, "The script has no reply for this request")
            self._arrival.notify_all()
        reply = reply(request) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else says(reply)
        while reply.after and not reply.after.wait(0.01) and not self._closed.is_set():
            pass
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.provider.answer(Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        if reply.status is None:
            return
        try:
            self.send_response(reply.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(reply.body),
                **reply.headers,
            }.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)
        except ConnectionError:
            pass  # the client stopped waiting

    do_GET = do_POST

    def log_message(self, *_):
        pass
