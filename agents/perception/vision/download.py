"""Model files: finding them without the network, and downloading them with progress."""

import json
from collections.abc import Callable
from pathlib import Path

from .backend import ModelError

WEIGHTS = ("model.safetensors", "pytorch_model.bin")
Progress = Callable[[int, int], None]  # bytes done and in all; raises to cancel


def find(model: str) -> Path | None:
    """The folder with the whole of a model: the one that was named, or one in the Hugging Face cache."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(model).expanduser()).is_dir():
        return folder
    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError as error:
        raise ModelError(f"{model} is neither a folder nor a hub name like Qwen/Qwen2-VL-2B-Instruct.") from error
    return Path(config).parent if isinstance(config, str) and _has_weights(Path(config).parent) else None


def _has_weights(folder: Path) -> bool:
    for name in WEIGHTS:
        index = folder / f"{name}.index.json"
        shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else [name]
        if all((folder / shard).exists() for shard in set(shards)):
            return True
    return False


def fetch(model: str, progress: Progress = lambda done, total: None) -> Path:
    """Download a model unless it is here already."""
    if folder := find(model):
        return folder
    try:
        _download(model, progress)
    except (Cancelled, ModelError):
        raise
    except Exception as error:  # the hub's, its HTTP client's and the disk's have no common base
        remedy = "Check the name, the network and the free disk space, or choose another model."
        raise ModelError.because(f"{model} could not be downloaded", error, remedy) from error
    if folder := find(model):
        return folder
    raise ModelError(f"{model} has no weights that transformers can load. Choose another model, or a model server.")


class Cancelled(Exception):
    """Raised by a progress callback."""


def _download(model: str, progress: Progress) -> None:
    """File by file on this thread, since `snapshot_download`'s pool would keep the process from exiting."""
    from huggingface_hub import HfApi, RepoFile, hf_hub_download
    from tqdm import tqdm

    sizes = {file.path: file.size for file in HfApi().list_repo_tree(model) if isinstance(file, RepoFile)}
    weights = ".safetensors" if any(name.endswith(".safetensors") for name in sizes) else ".bin"
    # The weights come last, so that a model whose weights are here is whole.
    names = [
        name for endings in ((".json", ".txt", ".jinja", ".model"), weights) for name in sizes if name.endswith(endings)
    ]
    done, total = 0, sum(sizes[name] for name in names)

    class Meter(tqdm):
        def __init__(self, **options: object) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(done + int(self.n), total)

    for name in names:
        progress(done, total)
        hf_hub_download(model, name, tqdm_class=Meter)
        done += sizes[name]
