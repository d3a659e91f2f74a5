"""Was this value ever sent?"""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...agents.events import RequestSent, ScreenshotShared
from ...agents.privacy.vault.search import Haystack, Needle
from ...db.ledger import Ledger
from ...device.errors import UserError
from ..console.render import counted

MAX_VALUE = 2_000
CONTEXT = 50  # characters shown on each side of a match


@dataclass(frozen=True)
class Hit:
    run: str
    request: str  # empty for the words that went with a screenshot
    at: float
    destination: str
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Answer:
    hits: list[Hit]  # one for each request that holds the value, oldest first
    searched: int
    deleted: int
    scrubbed: int
    screenshots: int

    @property
    def summary(self) -> str:
        if self.hits:
            return f"Yes. It is in {len(self.hits):,} of {counted(self.searched, 'stored request')}."
        return f"{'Not found' if self.caveats else 'Never sent'}. Searched {counted(self.searched, 'stored request')}."

    @property
    def caveats(self) -> list[str]:
        """What the search could not see."""
        blind = [
            (self.deleted, "deleted request", "could not be searched"),
            (self.scrubbed, "request", "had a secret removed after sending, and a search cannot find that secret"),
            (self.screenshots, "screenshot", "left the machine, and a search cannot look inside pictures"),
        ]
        return [f"{counted(number, noun)} {why}." for number, noun, why in blind if number]


def was_sent(ledger: Ledger, value: str, owner: str | None = None, run_id: str | None = None) -> Answer:
    """Looks through letter case, spacing, the grouping of digits and JSON's escapes."""
    if not 0 < len(value.strip()) <= MAX_VALUE:
        raise UserError(f"Give a value to search for, such as a name or a number, of up to {MAX_VALUE:,} characters.")
    needles = {Needle(unicodedata.normalize(form, value), inside_words=True) for form in ("NFC", "NFD", "NFKC")}

    @lru_cache(64)  # every request repeats the planner's instructions
    def excerpt(text: str) -> tuple[str, str, str] | None:
        places = (place for reading in Haystack.readings(text) for needle in needles for place in needle.find(reading))
        for start, end in places:
            return text[max(0, start - CONTEXT) : start], text[start:end], text[end : end + CONTEXT]
        return None

    ever = ledger.count(RequestSent, owner, run_id)
    hits, searched, screenshots = [], 0, ledger.count(ScreenshotShared, owner, run_id)
    for run, request in ledger.events(RequestSent, owner, run_id):
        texts = texts_in(request.body)
        searched += 1
        screenshots += sum(map(is_picture, texts))
        if found := next(filter(None, (excerpt(text) for text in texts if not is_picture(text))), None):
            hits.append(Hit(run, request.request, request.at, request.destination, *found))
    for run, shared in ledger.events(ScreenshotShared, owner, run_id):
        if found := excerpt(shared.text):
            hits.append(Hit(run, "", shared.at, shared.destination, *found))
        searched, ever = searched + bool(shared.text), ever + bool(shared.text)
    hits.sort(key=lambda hit: hit.at)
    scrubbed = ledger.count(RequestSent, owner, run_id, scrubbed=True)
    return Answer(hits, searched, max(0, ever - searched), scrubbed, screenshots)


def texts_in(body: str) -> list[str]:
    """The strings of a JSON body, or the whole of any other."""
    try:
        return list(strings(json.loads(body)))
    except ValueError:
        return [body]


def strings(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from strings(item)


def is_picture(text: str) -> bool:
    return text.startswith("data:image/")
