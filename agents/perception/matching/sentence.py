"""Plain words, from which each part is taken as it is understood."""

import re
from typing import Self

from .lexicon import CHINESE, whole_words

QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|「([^」]+)」|‘([^’]+)’|(?<!\w)\'([^\']+)\'(?!\w)')
FIRST_MARK = 0xF0000  # a quotation stands in the text as one private-use character
MARK = "[\U000f0000-\U000f0fff]"


class Sentence:
    """The grammar is in lower case, so capitals protect a name ("Top Tracks") as quotation marks do."""

    def __init__(self, text: str, quotes: list[str]) -> None:
        self.text, self._quotes = " ".join(text.split()), quotes

    @classmethod
    def of(cls, words: str, quoted: str = "") -> Self:
        """`quoted` is a part of the words to treat as if it stood in quotation marks."""
        quotes = [quoted]
        words = re.sub(MARK, "", words)
        if quoted:
            words = re.sub(
                f"[\"“'「]?{chr(FIRST_MARK)}[\"”'」]?", chr(FIRST_MARK), words.replace(quoted, chr(FIRST_MARK), 1)
            )

        def protect(match: re.Match[str]) -> str:
            quotes.append(match[match.lastindex or 0])
            return chr(FIRST_MARK + len(quotes) - 1)

        text = QUOTED.sub(protect, words.strip().rstrip(".。"))
        return cls(
            text.lower() if text.isupper() else re.sub("^[A-Z](?=[a-z ])", lambda first: first[0].lower(), text), quotes
        )

    def part(self, text: str) -> "Sentence":
        return Sentence(text, self._quotes)

    @property
    def quotes(self) -> tuple[str, ...]:
        return tuple(self._quotes[ord(mark) - FIRST_MARK] for mark in re.findall(MARK, self.text))

    @property
    def unquoted(self) -> str:
        return re.sub(MARK, " ", self.text).strip()

    @property
    def spelled_out(self) -> str:
        return re.sub(MARK, lambda mark: self._quotes[ord(mark[0]) - FIRST_MARK], self.text)

    def find(self, expression: str) -> re.Match[str] | None:
        return whole_words(expression).search(self.text)

    def take(self, expression: str) -> re.Match[str] | None:
        if match := self.find(expression):
            self.cut(match)
        return match

    def take_key(self, table: dict[str, str], around: str = "{}") -> str | None:
        """The first key whose words are there, within the surrounding expression."""
        return next((key for key, words in table.items() if self.take(around.format(f"(?:{words})"))), None)

    def cut(self, match: re.Match[str]) -> None:
        self.text = " ".join(f"{self.text[: match.start()]} {self.text[match.end() :]}".split())

    def drop(self, expression: str) -> None:
        self.reword(expression, " ")

    def reword(self, expression: str, replacement: str) -> None:
        self.text = " ".join(whole_words(expression).sub(replacement, self.text).split())

    def split(self, link: re.Match[str]) -> "Sentence":
        """Keep the subject and return what the link ties it to, which Chinese puts first and English last."""
        own, other = self.text[: link.start()], self.text[link.end() :]
        if CHINESE.search(link[0]):
            own, other = other, own
        self.text = own.strip()
        return self.part(other)
