"""The tasks that the demo cloud has recorded replies for."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ...device.demo import DemoPhone


class Sample(NamedTuple):
    title: str
    task: str


SAMPLES = [
    Sample("A failed step and a replan", "Turn on the dark theme"),
]


def set_stage(phone: "DemoPhone", task: str) -> None:
    """A sample's replies were written for a phone in its first state."""
    if any(sample.task == task.strip() for sample in SAMPLES):
        phone.reset()
