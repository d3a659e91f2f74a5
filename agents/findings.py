"""What the on-device agents answer. Each answer names its source and its evidence."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ..device.screen import Box, Point

Source = Literal["tree", "ocr", "model", "operator"]
Verdict = Literal["pass", "fail", "unsure"]


class Finding(BaseModel):
    model_config = ConfigDict(frozen=True)

    by: Source = "tree"
    evidence: str  # may quote the screen, so it never goes to the cloud
    model: str | None = None


class Location(Finding):
    """Where a target is, in screen pixels. No point means "not here" or "not sure"."""

    point: Point | None = None
    box: Box | None = None
    text: str = ""  # the value that a `read` of this target keeps
    ambiguous: bool = False  # several elements fit, so scrolling will not help


class Judgement(Finding):
    verdict: Verdict
    failed_check: int | None = None  # an index into the expectation's own checks
    probability: float | None = None  # of "yes", from a vision model
