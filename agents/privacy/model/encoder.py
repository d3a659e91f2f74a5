"""Runs an encoder on NumPy, because importing torch and transformers would add seconds to every command."""

import atexit
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import safe_open
from safetensors.numpy import load_file

from .tokens import END, START, Tokenizer

HEADS = 12
WORDS = "embeddings.word_embeddings.weight"  # most of a model's file, so only the rows in use are read
BATCH_TOKENS = 500
_loading, _reading = threading.Lock(), threading.Lock()
atexit.register(_reading.acquire)  # a thread that is in native code when Python exits would abort the process

Weights = dict[str, np.ndarray]


class Model(NamedTuple):
    name: str  # on the Hugging Face Hub
    layers: int  # that are used
    prefix: str = ""  # of its weights' names
    first_position: int = 0


TAGGING = Model("FacebookAI/xlm-roberta-base", 8, "roberta.", 2)  # MIT; four more layers add little but time
MEANING = Model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 12)  # Apache-2.0


class Encoder:
    def __init__(self, model: Model) -> None:
        self._model, self.tokenize, path = model, load_tokenizer(), fetch(model, "model.safetensors")
        used = ("embeddings.", *(f"encoder.layer.{number}." for number in range(model.layers)))
        with _reading:
            file = safe_open(path, "numpy")
            names = {name.removeprefix(model.prefix) for name in file.keys()} - {WORDS}  # noqa: SIM118
            self._weights = {name: file.get_tensor(model.prefix + name) for name in names if name.startswith(used)}
            self._words = file.get_slice(model.prefix + WORDS)

    def words(self, ids: Sequence[int]) -> np.ndarray:
        """Each token's vector, out of context."""
        distinct, places = np.unique(ids, return_inverse=True)
        return np.concatenate([self._words[id : id + 1] for id in distinct.tolist()])[places]

    def run(self, texts: Sequence[Sequence[int]], adapter: str | None = None) -> list[np.ndarray]:
        """For each text, a row for each of its tokens: the adapter's logits, or without one the encoder's state."""
        batches: list[list[int]] = []
        for number in sorted(range(len(texts)), key=lambda number: -len(texts[number])):
            if not batches or len(batches[-1]) * len(texts[batches[-1][0]]) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append(number)
        rows = {}
        for batch in batches:
            rows.update(zip(batch, self._forward([texts[number] for number in batch], adapter), strict=True))
        return [rows[number] for number in range(len(texts))]

    def _forward(self, texts: Sequence[Sequence[int]], adapter: str | None) -> list[np.ndarray]:
        weights = self._weights | (_adapter(adapter) if adapter else {})
        lengths = np.array([len(text) + 2 for text in texts])
        real = np.arange(lengths.max()) < lengths[:, None]  # only attention needs the texts padded to one length
        state = self.words([id for text in texts for id in (START, *text, END)])
        state += weights["embeddings.position_embeddings.weight"][self._model.first_position + real.nonzero()[1]]
        state = _norm(weights, "embeddings", state + weights["embeddings.token_type_embeddings.weight"][0])
        for layer in (f"encoder.layer.{number}" for number in range(self._model.layers)):
            if adapter and f"{layer}.output.dense.down" not in weights:
                break  # the adapter was trained on fewer layers
            mixed = self._attend(weights, f"{layer}.attention.self", state, real)
            state += _linear(weights, f"{layer}.attention.output.dense", mixed)
            state = _norm(weights, f"{layer}.attention.output", state)
            wide = _linear(weights, f"{layer}.intermediate.dense", state)
            wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
            state = _norm(weights, f"{layer}.output", state + _linear(weights, f"{layer}.output.dense", wide))
        rows = _linear(weights, "head", state) if adapter else state
        return [part[1:-1] for part in np.split(rows, lengths.cumsum()[:-1])]

    def _attend(self, weights: Weights, name: str, state: np.ndarray, real: np.ndarray) -> np.ndarray:
        padded = np.zeros((3, *real.shape, state.shape[-1]), state.dtype)
        padded[:, real] = [_linear(weights, f"{name}.{part}", state) for part in ("query", "key", "value")]
        query, key, value = padded.reshape(3, *real.shape, HEADS, -1).swapaxes(2, 3)
        scores = np.where(real[:, None, None], query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5, -np.inf)
        return (softmax(scores) @ value).swapaxes(1, 2)[real].reshape(state.shape)


def softmax(logits: np.ndarray) -> np.ndarray:
    shares = np.exp(logits - logits.max(-1, keepdims=True))
    return shares / shares.sum(-1, keepdims=True)


def _linear(weights: Weights, name: str, state: np.ndarray) -> np.ndarray:
    """An adapter adds a low-rank term (LoRA) to each layer."""
    result = (weights[f"{name}.weight"] @ state.T).T + weights[f"{name}.bias"]
    if f"{name}.down" in weights:
        result += state @ weights[f"{name}.down"] @ weights[f"{name}.up"]
    return result


def _norm(weights: Weights, name: str, state: np.ndarray) -> np.ndarray:
    scaled = (state - state.mean(-1, keepdims=True)) / np.sqrt(state.var(-1, keepdims=True) + 1e-12)
    return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


@cache
def _adapter(name: str) -> Weights:
    saved = load_file(Path(__file__).with_name(f"{name}.safetensors"))
    return {part: weight.astype(np.float32) for part, weight in saved.items()}


def load_encoder(model: Model) -> Encoder:
    """The process's one encoder of that model. A failure is not remembered, so the next run tries again."""
    with _loading:
        return _loaded(model)


@cache
def _loaded(model: Model) -> Encoder:
    return Encoder(model)


@cache
def load_tokenizer() -> Tokenizer:
    """Both models have the same vocabulary."""
    path = fetch(TAGGING, "sentencepiece.bpe.model")
    with _reading:
        return Tokenizer(path)


def fetch(model: Model, file: str) -> Path:
    cached = try_to_load_from_cache(model.name, file)
    return Path(cached if isinstance(cached, str) else hf_hub_download(model.name, file))
