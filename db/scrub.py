"""Taking a value out of stored events, once it has turned out to be a secret."""

import json
import re
from typing import Any

# Fields that hold keywords and ids, which a secret such as "home" must not disturb.
NOT_TEXT = frozenset({
    "kind", "frame", "request", "question", "token", "origin", "serial", "package", "mode", "status", "purpose",
    "author", "topic", "choice", "choices", "action", "is", "role", "side", "direction", "by", "verdict", "id",
})  # fmt: skip
SHORT = 6  # a shorter value counts only as a whole word, or the PIN 12 would be cut out of every date


class Scrubber:
    def __init__(self, value: str, token: str) -> None:
        spellings = {value}
        for _ in range(2):  # a reply is JSON that holds JSON
            spellings |= {json.dumps(text, ensure_ascii=only)[1:-1] for text in spellings for only in (True, False)}
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        if len(value) < SHORT:
            pattern = rf"(?:(?<![a-z0-9_])|(?<=\\n))(?:{pattern})(?![a-z0-9_])"
        self._pattern, self._token = re.compile(pattern, re.IGNORECASE), token

    def text(self, text: str) -> str:
        return self._pattern.sub(lambda _: self._token, text)

    def data(self, data: Any) -> Any:
        """The same JSON data without the value. A placeholder that stood for it is left with none."""
        match data:
            case str():
                return self.text(data)
            case list():
                return [self.data(item) for item in data]
            case dict():
                clean = {key: item if key in NOT_TEXT else self.data(item) for key, item in data.items()}
                return clean | {"value": None} if clean.get("value") == self._token else clean
        return data
