"""Asks the planner's model: through an OpenAI-compatible endpoint, or through a person and a chat assistant."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Protocol, cast

import httpx

from ..events import Purpose
from .errors import CloudError, Stopped
from .gate import PURPOSE_HEADER, Gate, Message
from .replies import Fault, content_of, fault_of, unreachable

OPENAI_URL = "https://api.openai.com/v1"
BACKOFF_SECONDS = (0.5, 2.0)  # before the second and the third attempt
LONGEST_WAIT = 60


class ChatModel(Protocol):
    def complete(self, messages: list[Message], purpose: Purpose) -> str: ...


def endpoint(base_url: str | None) -> httpx.URL:
    """The base URL, also when it was given with the path of the call on its end."""
    try:
        url = httpx.URL((base_url or "").strip() or OPENAI_URL)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise CloudError(f"The base URL is not a web address. Give it in full, such as {OPENAI_URL}.")
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions"))


class Cloud:
    """A request holds the model, the messages and `extra_body` alone: any other parameter is refused somewhere."""

    def __init__(
        self,
        gate: Gate,
        *,
        base_url: str | None,
        api_key: str | None,
        model: str,
        timeout: float,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        self.model, self._extra_body = model, extra_body
        self._gate, self._url, self._timeout = gate, endpoint(base_url), timeout
        self._key = gate.api_key = (api_key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise CloudError("The API key holds a character that no key has. Copy it again from the provider.")

    def complete(self, messages: list[Message], purpose: Purpose) -> str:
        waits = list(BACKOFF_SECONDS)
        while isinstance(outcome := self._attempt(messages, purpose), Fault):
            if not (outcome.passing and waits and outcome.retry_after <= LONGEST_WAIT):
                raise CloudError(outcome.message)
            if self._gate.stopped.wait(max(waits.pop(0), outcome.retry_after)):
                raise Stopped
        return outcome

    def _attempt(self, messages: list[Message], purpose: Purpose) -> str | Fault:
        import openai

        client = openai.OpenAI(
            base_url=str(self._url.copy_with(query=None)),
            default_query=dict(self._url.params),
            api_key=self._key or "unused",
            timeout=self._timeout,
            max_retries=0,  # the client's own waits cannot be ended by a stop
            http_client=cast(Any, httpx.Client(transport=self._gate)),
        )
        headers = {PURPOSE_HEADER: purpose} | ({} if self._key else {"Authorization": openai.Omit()})
        try:
            response = client.chat.completions.with_raw_response.create(
                model=self.model, messages=_encodable(messages), extra_headers=headers, extra_body=self._extra_body
            )
        except openai.APIStatusError as error:
            return fault_of(cast(httpx.Response, error.response), self._url.host, self.model, bool(self._key))
        except openai.APIConnectionError as error:
            return unreachable(error.__cause__ or error, self._url, self._timeout)
        return content_of(response.text, self._url.host)


class PastedCloud:
    """`ask` shows the request to the operator and returns the reply that they paste."""

    def __init__(self, gate: Gate, ask: Callable[[str], str]) -> None:
        self._gate, self._ask = gate, ask

    def complete(self, messages: list[Message], purpose: Purpose) -> str:
        return self._gate.hand_over(_encodable(messages), purpose, self._ask)


def _encodable(messages: list[Message]) -> Any:
    """Without half characters, such as a cut emoji leaves, which UTF-8 cannot hold."""
    return json.loads(json.dumps(messages, ensure_ascii=False).encode(errors="replace"))
