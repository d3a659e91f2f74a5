"""The models that the console offers. Any other hub name, folder or server can be chosen in the settings."""

from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["observer", "executor"]

TEST_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


@dataclass(frozen=True)
class ModelChoice:
    model: str  # a hub name, a folder, or the server's name for it
    url: str | None = None
    format: str = "showui"  # of an executor's prompt and reply
    api_key: str | None = field(default=None, repr=False)  # the model server's own
    extra_body: dict[str, Any] = field(default_factory=dict)  # for each request to that server


@dataclass(frozen=True)
class Offer:
    role: Role
    model: str
    size: int  # roughly, in bytes; the hub gives the exact size once the download is allowed
    note: str
    format: str = "showui"


CATALOGUE = [
    Offer("observer", "Qwen/Qwen2-VL-2B-Instruct", 4_400_000_000, "The paper's observer"),
    Offer("observer", "Qwen/Qwen3-VL-2B-Instruct", 4_300_000_000, "Its successor"),
    Offer("observer", "HuggingFaceTB/SmolVLM-500M-Instruct", 1_000_000_000, "Describes screens, but cannot judge them"),
    Offer("executor", "showlab/ShowUI-2B", 4_400_000_000, "The paper's executor"),
    Offer("executor", "Qwen/Qwen3-VL-2B-Instruct", 4_300_000_000, "Can also be the observer", "qwen3-vl"),
    Offer("executor", "OS-Copilot/OS-Atlas-Base-7B", 16_600_000_000, "Needs a large GPU", "os-atlas"),
]
