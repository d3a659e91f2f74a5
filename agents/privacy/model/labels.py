"""What the encoder can tell of short texts: whether one is somebody's content, and which are near a task."""

from collections.abc import Iterable, Sequence

import numpy as np

from .encoder import Encoder

SHORTLIST = 60


def content_odds(encoder: Encoder, labels: Iterable[str]) -> dict[str, float]:
    """For each label, how likely it is to be its owner's rather than an app's."""
    tokens = _tokens(encoder, labels)
    rows = encoder.run([*tokens.values()], "labels")
    return {label: float(1 / (1 + np.exp(-row.mean()))) for label, row in zip(tokens, rows, strict=True)}


def nearness(encoder: Encoder, task: str, phrases: Iterable[str]) -> dict[str, float]:
    """The phrases nearest to the task, in any language, the nearest first.

    All are ranked by how well the task's words cover theirs, and the best of them by their meaning too.
    """
    tokens, asked = _tokens(encoder, phrases, " .…:：?？!！。"), [token.id for token in encoder.tokenize(task)][:128]
    if not (tokens and asked):
        return {}
    lengths = np.array([*map(len, tokens.values())])
    starts, words = lengths.cumsum() - lengths, encoder.words([id for ids in tokens.values() for id in ids])
    weights = np.linalg.norm(words, axis=1)  # a word that says little has a short vector
    fits = (_unit(words) @ _unit(encoder.words(asked)).T).max(1)
    covered = np.add.reduceat(fits * weights, starts) / np.add.reduceat(weights, starts)
    covered = dict(zip(tokens, covered * (1 - 0.3 / lengths), strict=True))  # a longer match tells more
    best = sorted(covered, key=covered.__getitem__, reverse=True)[:SHORTLIST]
    states = encoder.run([asked, *(tokens[phrase] for phrase in best)])
    meanings = _unit(np.array([state.mean(0) for state in states]))
    scores = {
        phrase: float(covered[phrase] + fit) / 2 for phrase, fit in zip(best, meanings[1:] @ meanings[0], strict=True)
    }
    return dict(sorted(scores.items(), key=lambda scored: -scored[1]))


def _tokens(encoder: Encoder, texts: Iterable[str], ends: str = "") -> dict[str, Sequence[int]]:
    return {text: ids for text in texts if (ids := [token.id for token in encoder.tokenize(text.strip(ends))])}


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
