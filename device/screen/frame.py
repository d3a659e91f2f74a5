"""A screenshot, and a screenshot together with the screen that it shows."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from ..errors import UserError
from .elements import Screen

BLACK = 12  # of 255, with room for JPEG noise
SYSTEM_BAR = 0.07  # the share of the height at each end that stays visible around a secure window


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
        with self._opened() as image:
            return image.size

    @cached_property
    def image(self) -> Image.Image:
        return self.decode()

    def decode(self, shrink: int = 1) -> Image.Image:
        """A JPEG can be decoded at a half, a quarter or an eighth of its size for much less."""
        with self._opened() as image:
            image.draft("RGB", (image.width // shrink or 1, image.height // shrink or 1))
            return image.convert("RGB")

    @contextmanager
    def _opened(self) -> Iterator[Image.Image]:
        try:
            yield Image.open(io.BytesIO(self.data))
        except (OSError, Image.DecompressionBombError):
            raise UserError("The screenshot is damaged or is not an image. Take it again as PNG or JPEG.") from None


@dataclass(eq=False, frozen=True)
class View:
    screen: Screen
    frame: Frame | None = None  # None when the capture failed

    @property
    def scale(self) -> float:
        """Screen pixels to one pixel of the frame. A dump of a dialog alone understates the screen's size."""
        width, height = self.frame.size if self.frame else (self.screen.width or 1, self.screen.height or 1)
        return max(self.screen.width / width, self.screen.height / height, 1)


def is_secure(view: View) -> bool:
    """Whether the app forbids screenshots: the frame is pure black, even where the tree says there is text."""
    if not view.frame:
        return False
    image = view.frame.decode(shrink=4).convert("L")
    shrink = view.scale * view.frame.size[0] / image.width
    keyboard_top = view.screen.keyboard.top / shrink if view.screen.keyboard else image.height
    top = int(image.height * SYSTEM_BAR)
    bottom = int(min(image.height * (1 - SYSTEM_BAR), keyboard_top - image.height * 0.02))
    if bottom <= top or not _is_black(image.crop((0, top, image.width, bottom))):
        return False
    labelled = [element.box for element in view.screen.elements if element.label]
    return not labelled or any(top <= box.centre.y / shrink < bottom for box in labelled) or _is_black(image)


def _is_black(image: Image.Image) -> bool:
    return not any(image.histogram()[BLACK:])
