"""A screenshot, and a screenshot together with the screen that it shows."""

import io
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from .screen import Screen


@dataclass(eq=False, frozen=True)
class Frame:
    """Kept as the phone encoded it, and decoded only when pixels are needed. It may be smaller than the screen."""

    data: bytes

    @classmethod
    def of(cls, image: Image.Image) -> "Frame":
        buffer = io.BytesIO()
        image.convert("RGB").save(buffer, "JPEG", quality=80)
        return cls(buffer.getvalue())

    @cached_property
    def size(self) -> tuple[int, int]:
        return Image.open(io.BytesIO(self.data)).size

    @cached_property
    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.data)).convert("RGB")


@dataclass(eq=False, frozen=True)
class View:
    screen: Screen
    frame: Frame | None = None  # None when the capture failed
