"""How close two texts are in meaning, for words that the synonym table lacks. Without the model, nothing is close."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache

from ....device.errors import UserError

MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2 as ONNX, Apache-2.0
FILES = ("tokenizer.json", "onnx/model.onnx")
MOST_TOKENS = 64
MOST_TEXTS = 80  # of one screen, at a few milliseconds each


def closeness(words: str, texts: Sequence[str]) -> dict[str, float]:
    """Cosines: about 0.2 for unrelated texts and over 0.6 for paraphrases. The model reads only English."""
    embed = _embedder()
    if not (embed and words and words.isascii()):
        return {}
    readable = [text for text in dict.fromkeys(texts) if text and text.isascii()]
    return {text: float(embed(words) @ embed(text)) for text in readable[:MOST_TEXTS]}


def load_model() -> None:
    """Download it if need be. A question never does."""
    try:
        for name in FILES:
            if not _cached(name):
                hf_hub_download(MODEL, name)
        _load()
        _embedder.cache_clear()
    except Exception as error:  # the hub, the tokenizer and the runtime share no narrower type
        raise UserError(
            f"The word model {MODEL} could not be loaded ({type(error).__name__}), so fewer targets in plain words are "
            "found. Connect to the internet once so that it can be downloaded."
        ) from error


def _cached(name: str) -> str | None:
    path = try_to_load_from_cache(MODEL, name)
    return path if isinstance(path, str) else None


@cache
def _embedder() -> Callable[[str], np.ndarray] | None:
    """A missing or damaged model is for `load_model` to report."""
    try:
        return _load()
    except Exception:
        return None


@cache
def _load() -> Callable[[str], np.ndarray]:
    vocabulary, weights = map(_cached, FILES)
    if not (vocabulary and weights):
        raise FileNotFoundError(MODEL)
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    @lru_cache(maxsize=4096)
    def embed(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = np.asarray(session.run(None, feed)[0])[0].mean(0)
        return vector / np.linalg.norm(vector)

    return embed
