"""Finds people, places and organisations with a local model.

The six layers run on NumPy, because importing torch and transformers would add seconds to every command.
"""

import atexit
import json
import threading
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ..vault.placeholders import Span

MODEL = "dslim/distilbert-NER"  # Apache-2.0
WINDOW, OVERLAP = 192, 24  # in the model's tokens
KINDS = {"PER": "PERSON", "LOC": "PLACE", "ORG": "ORG", "MISC": "TEXT"}
_loading, _reading = threading.Lock(), threading.Lock()
atexit.register(_reading.acquire)  # a thread that is in native code when Python exits would abort the process


class Recogniser:
    def __init__(self) -> None:
        config = json.loads(_fetch("config.json").read_bytes())
        self._layers, self._heads = config["n_layers"], config["n_heads"]
        self._kinds = [KINDS.get(label[2:]) for label in config["id2label"].values()]
        weights_file, tokenizer_file = _fetch("model.safetensors"), _fetch("tokenizer.json")
        with _reading:
            weights, self._tokenizer = load_file(weights_file), Tokenizer.from_file(str(tokenizer_file))
        self._weights = {name.removeprefix("distilbert."): weight for name, weight in weights.items()}
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(WINDOW, stride=OVERLAP)

    def knows(self, word: str) -> bool:
        """Whether the word, in this letter case, is common enough to be in the model's vocabulary."""
        return self._tokenizer.token_to_id(word) is not None

    def entities(self, text: str) -> list[Span]:
        """One span for each word of an entity, however long the text is."""
        first = self._tokenizer.encode(text)
        found: dict[int, Span] = {}
        for window in [first, *first.overflowing]:
            labels = self.logits(window.ids).argmax(-1)
            for word in {word for word in window.word_ids if word is not None}:
                tokens, place = window.word_to_tokens(word), window.word_to_chars(word)
                if tokens and place and (kind := self._kinds[labels[tokens[0]]]):
                    found[place[0]] = Span(*place, kind)
        return sorted(found.values())

    def logits(self, ids: list[int]) -> np.ndarray:
        words, positions = (self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position"))
        state = self._norm("embeddings.LayerNorm", words[ids] + positions[: len(ids)])
        for layer in (f"transformer.layer.{number}" for number in range(self._layers)):
            state = self._norm(f"{layer}.sa_layer_norm", state + self._attend(f"{layer}.attention", state))
            wide = self._linear(f"{layer}.ffn.lin1", state)
            wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
            state = self._norm(f"{layer}.output_layer_norm", state + self._linear(f"{layer}.ffn.lin2", wide))
        return self._linear("classifier", state)

    def _attend(self, name: str, state: np.ndarray) -> np.ndarray:
        query, key, value = (
            self._linear(f"{name}.{part}_lin", state).reshape(len(state), self._heads, -1).swapaxes(0, 1)
            for part in "qkv"
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = shares / shares.sum(-1, keepdims=True) @ value
        return self._linear(f"{name}.out_lin", mixed.swapaxes(0, 1).reshape(state.shape))

    def _linear(self, name: str, state: np.ndarray) -> np.ndarray:
        return (self._weights[f"{name}.weight"] @ state.T).T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, state: np.ndarray) -> np.ndarray:
        scaled = (state - state.mean(-1, keepdims=True)) / np.sqrt(state.var(-1, keepdims=True) + 1e-12)
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def load_recogniser() -> Recogniser:
    """The process's one recogniser. A failure is not remembered, so the next run tries again."""
    with _loading:
        return _loaded()


@cache
def _loaded() -> Recogniser:
    return Recogniser()


def _fetch(name: str) -> Path:
    cached = try_to_load_from_cache(MODEL, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(MODEL, name))
