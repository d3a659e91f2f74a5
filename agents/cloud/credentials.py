"""Keeps whatever opens the provider's door out of everything that is recorded or shown."""

import re
from collections.abc import Iterable
from urllib.parse import quote

import httpx

# Local servers take dummy keys such as "ollama" or "placeholder", which are also ordinary words.
SHORTEST_REAL_KEY = 12


def public_url(url: httpx.URL) -> str:
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))


class Credentials:
    def __init__(self, values: Iterable[str] = ()) -> None:
        spellings = {spelling for v in values if v for spelling in (v, quote(v, safe=""), v.replace("/", "\\/"))}
        self._spellings = sorted(spellings, key=len, reverse=True)

    @classmethod
    def of(cls, request: httpx.Request, api_key: str) -> "Credentials":
        token = request.headers.get("authorization", "").partition(" ")[2]
        in_query = [value for name, value in request.url.params.multi_items() if "version" not in name]
        return cls([api_key, token, request.url.password or request.url.username, *in_query])

    def scrub(self, text: str) -> str:
        for spelling in self._spellings:
            if len(spelling) >= SHORTEST_REAL_KEY:
                text = text.replace(spelling, "[key]")
        return text

    def scrub_error(self, text: str) -> str:
        """An error is where providers quote a key, so here even a short one goes."""
        for spelling in self._spellings:
            if len(spelling) < SHORTEST_REAL_KEY:
                text = re.sub(rf"(?<![\w.]){re.escape(spelling)}(?!\w)", "[key]", text)
        return self.scrub(text)
