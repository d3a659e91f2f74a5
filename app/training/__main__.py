"""Trains one of the adapters on a CPU: `python -m ecoagent.app.training tagger|labels|effects`."""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoModel

from ...agents.privacy.model import MEANING, TAGGING, Model, encoder
from ...agents.privacy.model.effects import EFFECTS, effect_tokens
from ...agents.privacy.model.tokens import END, START, Tokenizer
from ...agents.privacy.task.tagger import BEGINS, CONTINUES, KINDS, OUTSIDE, WINDOW
from .examples import FREE_TEXT, Examples

IGNORED, PADDING = -100, 1
BATCH_TOKENS = 640

Row = tuple[list[int], list[tuple[int, int]]]  # token ids, and two targets for each


class Job(NamedTuple):
    rows: Callable[[Examples, Tokenizer], Iterator[Row]]
    loss: Callable[[Tensor, Tensor], Tensor]
    outputs: int
    model: Model
    rank: int
    passes: int
    rate: float = 1.5e-3


class Adapted(nn.Module):
    """A frozen linear layer with a trained low-rank term (LoRA)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(frozen.in_features, rank) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features))

    def forward(self, state: Tensor) -> Tensor:
        rows = state.flatten(0, 1)
        return self.frozen(rows).addmm_(rows @ self.down.to(rows), self.up.to(rows)).unflatten(0, state.shape[:2])


def tagger_rows(examples: Examples, tokenize: Tokenizer) -> Iterator[Row]:
    for task in examples.tasks():
        text, owners = "", []
        for number, piece in enumerate(task):
            text += piece.text
            owners += [number if piece.kind not in (None, "APP") else None] * len(piece.text)
        tokens, targets, before = tokenize(text)[:WINDOW], [], None
        for token in tokens:
            owner = next((number for number in owners[token.start : token.end] if number is not None), None)
            kind = None if owner is None else task[owner].kind
            place = CONTINUES if owner == before else BEGINS
            targets.append((place, KINDS.index("TEXT" if kind in FREE_TEXT else kind)) if kind else (OUTSIDE, IGNORED))
            before = owner
        yield [token.id for token in tokens], targets


def label_rows(examples: Examples, tokenize: Tokenizer) -> Iterator[Row]:
    for text, is_content in examples.labels():
        if ids := [token.id for token in tokenize(text)]:
            yield ids, [(is_content, IGNORED)] * len(ids)


def effect_rows(examples: Examples, tokenize: Tokenizer) -> Iterator[Row]:
    for text, effect in examples.effects():
        if ids := effect_tokens(tokenize, text):
            yield ids, [(EFFECTS.index(effect), IGNORED)] * len(ids)


def tagger_loss(logits: Tensor, targets: Tensor) -> Tensor:
    logits, (places, kinds) = logits.flatten(0, 1), targets.flatten(0, 1).T
    total = cross_entropy(logits[:, :3], places, reduction="sum")
    return (total + 0.5 * cross_entropy(logits[:, 3:], kinds, reduction="sum")) / BATCH_TOKENS


def label_loss(logits: Tensor, targets: Tensor) -> Tensor:
    real = targets[..., 0] != IGNORED
    return binary_cross_entropy_with_logits((logits[..., 0] * real).sum(1) / real.sum(1), targets[:, 1, 0].float())


def effect_loss(logits: Tensor, targets: Tensor) -> Tensor:
    real = targets[..., :1] != IGNORED
    return cross_entropy((logits * real).sum(1) / real.sum(1), targets[:, 1, 0])


def batches(rows: list[Row]) -> list[list[Row]]:
    """Of rows of like length, in random order."""
    made: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row[0]) + 4 * random.random()):
        if (len(made[-1]) + 1) * (len(row[0]) + 2) > BATCH_TOKENS:
            made.append([])
        made[-1].append(row)
    return random.sample(made, len(made))


def train(work: list[list[Row]], job: Job) -> dict[str, Tensor]:
    options = {
        "add_pooling_layer": False,
        "attn_implementation": "eager",
        "attention_probs_dropout_prob": 0,
        "hidden_dropout_prob": 0,
    }
    model = AutoModel.from_pretrained(
        job.model.name, num_hidden_layers=job.model.layers, dtype=torch.bfloat16, **options
    )
    model.embeddings.dropout.p = 0.1
    model.requires_grad_(False)
    for name, layer in [*model.named_modules()]:
        if isinstance(layer, nn.Linear):
            model.set_submodule(name, Adapted(layer, job.rank))
    model.head = nn.Linear(model.config.hidden_size, job.outputs)
    trained = {name: weight for name, weight in model.train().named_parameters() if weight.requires_grad}
    optimiser = torch.optim.AdamW(trained.values(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, job.rate, len(work), pct_start=0.08, anneal_strategy="linear"
    )
    for batch in tqdm(work, mininterval=20):
        ids = pad_sequence([torch.tensor([START, *row[0], END]) for row in batch], True, PADDING)
        targets = pad_sequence(
            [torch.tensor([(IGNORED,) * 2, *row[1], (IGNORED,) * 2]) for row in batch], True, IGNORED
        )
        state = model(ids, attention_mask=ids != PADDING).last_hidden_state
        job.loss(model.head(state.float()), targets).backward()
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return {name: weight.detach().half() for name, weight in trained.items()}


JOBS = {
    "tagger": Job(tagger_rows, tagger_loss, 3 + len(KINDS), TAGGING, rank=12, passes=6),
    "labels": Job(label_rows, label_loss, 1, MEANING, rank=8, passes=4),
    "effects": Job(effect_rows, effect_loss, len(EFFECTS), MEANING._replace(layers=6), rank=16, passes=9, rate=4e-3),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("--folder", type=Path, default=Path(encoder.__file__).parent)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    job = JOBS[options.job]
    examples, tokenize = Examples(seed=0), encoder.load_tokenizer()
    work = [batch for _ in range(job.passes) for batch in batches([*job.rows(examples, tokenize)])]
    save_file(train(work, job), options.folder / f"{options.job}.safetensors")
