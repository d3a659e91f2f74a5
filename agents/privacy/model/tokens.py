"""Splits a text into the encoder's tokens, each with its place in the text."""

from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

START, END, UNKNOWN = 0, 2, 3  # the encoder's ids; those of the other pieces are one above SentencePiece's


class Token(NamedTuple):
    id: int
    start: int
    end: int


class Tokenizer:
    def __init__(self, path: Path) -> None:
        self._pieces = SentencePieceProcessor(model_file=str(path))

    def __call__(self, text: str) -> list[Token]:
        """No token holds both punctuation and anything else, so that a value can end at any mark."""
        text = text.encode(errors="replace").decode().replace("\n", "¶").replace("\t", "|")
        found = self._pieces.encode(text, return_type="offset_mapping")
        tokens = []
        for piece, (start, end) in zip(found["ids"], found["offsets"], strict=True):
            own = text[start:end].lstrip()
            start = end - len(own)
            if len(own) > 1 and any(map(_is_mark, own)):
                for is_mark, characters in groupby(own, _is_mark):
                    for part in [*characters] if is_mark else ["".join(characters)]:
                        piece = self._pieces.piece_to_id(self._pieces.normalize(part).lstrip("▁"))
                        tokens.append(Token(piece + 1 if piece else UNKNOWN, start, start := start + len(part)))
            elif own:
                tokens.append(Token(piece + 1 if piece else UNKNOWN, start, end))
        return tokens


def _is_mark(character: str) -> bool:
    return character in ".,;:!?\"'()|“”‘’，。；：！？、「」《》（）"
