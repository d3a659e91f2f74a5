"""Draws windows. A frame is a list of marks, each a cached mask in one colour, so equal frames are drawn once."""

import io
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter

from ..screen import Box
from .lettering import LINE_HEIGHT, icon_mask, shorten, text_mask, text_width, wrap
from .view import DENSITY, Placed, Window

# Each role's colour in the light theme and in the dark.
PALETTE = {
    "page": ("#f8f9ff", "#14171d"),
    "card": ("#e9edf7", "#232730"),
    "raised": ("#ffffff", "#343945"),
    "text": ("#191c22", "#e3e5ee"),
    "muted": ("#4a4f5c", "#b9bfce"),
    "line": ("#757b8a", "#8d93a2"),
    "track": ("#d9deeb", "#414755"),
    "accent": ("#1a5cd0", "#a9c7ff"),
    "on_accent": ("#ffffff", "#06305f"),
    "gain": ("#14753c", "#7fd99a"),
    "tint": ("#d3e2ff", "#27477a"),
    "on_tint": ("#08204a", "#d6e3ff"),
}
SHADOW_REACH = 32

Shape = tuple[Callable[..., Image.Image], *tuple[object, ...]]  # a function that makes a mask, and its arguments


class Mark(NamedTuple):
    shape: Shape | None  # None fills the clip
    x: int
    y: int
    colour: str
    clip: Box
    opacity: float = 1


def screenshot(windows: list[Window], screen: Box, dark: bool, scale: float, quality: int) -> bytes:
    marks = []
    for window in windows:
        if window.dims:
            marks.append(Mark(None, 0, 0, "black", screen, window.dims))
        marks += (mark for placed in window.root.walk() for mark in _marks(placed, window.focus))
    return _jpeg(tuple(marks), screen, dark, scale, quality)


def _marks(placed: Placed, focus: str | None) -> Iterator[Mark]:
    node, box, clip = placed.node, placed.box, placed.clip
    outline = (box.width, box.height, round(min(node.radius * DENSITY, box.width / 2, box.height / 2)))
    focused = node.entry is not None and node.entry.key == focus
    if node.shadow:
        yield Mark((_shadow, *outline), box.left - SHADOW_REACH, box.top - SHADOW_REACH + 6, "black", clip)
    if node.fill == "wallpaper":
        yield Mark((_wallpaper, box.width, box.height), box.left, box.top, "", clip)
    elif node.fill and node.radius:
        yield Mark((_rounded, *outline), box.left, box.top, node.fill, clip)
    elif node.fill:
        yield Mark(None, 0, 0, node.fill, placed.visible)
    if node.outline:
        colour, thickness = ("accent", 4) if focused else (node.outline, 2)
        yield Mark((_ring, *outline, thickness), box.left, box.top, colour, clip)
    if node.icon:
        half = round(node.size * DENSITY / 2)
        yield Mark((icon_mask, node.icon, node.size), box.centre.x - half, box.centre.y - half, node.colour, clip)
    elif node.colour and (node.text or node.entry):
        yield from _text_marks(placed, focused)


def _text_marks(placed: Placed, focused: bool) -> Iterator[Mark]:
    node, box = placed.node, placed.box
    words, colour = (node.text, node.colour) if node.text else (node.hint, "line")
    style = (box.width / DENSITY - 2 * node.inset, node.size, node.bold)
    lines = wrap(words, *style) if node.wraps else (shorten(words, *style),)
    pitch = round(node.size * DENSITY * LINE_HEIGHT)
    x, y = box.left, box.top if node.wraps else box.centre.y - pitch // 2
    for index, line in enumerate(lines):
        width = round(text_width(line, node.size, node.bold) * DENSITY)
        x = box.centre.x - width // 2 if node.centred else box.left + round(node.inset * DENSITY)
        yield Mark((text_mask, line, node.size, node.bold), x, y + index * pitch, colour, placed.visible)
        x += width if node.text else -4
    if focused:
        yield Mark((_rounded, 4, pitch, 2), x + 1, y + (len(lines) - 1) * pitch, "accent", placed.visible)


@lru_cache(16)
def _jpeg(marks: tuple[Mark, ...], screen: Box, dark: bool, scale: float, quality: int) -> bytes:
    image = Image.new("RGB", (max(1, round(screen.width * scale)), max(1, round(screen.height * scale))))
    for mark in marks:
        colour = PALETTE[mark.colour][dark] if mark.colour in PALETTE else mark.colour
        clip = Box(*(round(edge * scale) for edge in mark.clip))
        if mark.shape:
            _stamp(image, _sprite(mark.shape, scale), round(mark.x * scale), round(mark.y * scale), colour, clip)
        elif mark.opacity < 1:
            image = image.point([round(level * (1 - mark.opacity)) for level in range(256)] * 3)
        else:
            image.paste(colour, clip)
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def _stamp(image: Image.Image, sprite: Image.Image, x: int, y: int, colour: str, clip: Box) -> None:
    part = Box(
        max(0, clip.left - x),
        max(0, clip.top - y),
        min(sprite.width, clip.right - x),
        min(sprite.height, clip.bottom - y),
    )
    if part.width <= 0 or part.height <= 0:
        return
    if (part.width, part.height) != sprite.size:
        sprite = sprite.crop(part)
    corner = (x + part.left, y + part.top)
    if colour:
        image.paste(colour, corner, sprite)
    else:
        image.paste(sprite, corner)


@lru_cache(768)
def _sprite(shape: Shape, scale: float) -> Image.Image:
    if scale == 1:
        return shape[0](*shape[1:])
    full = _sprite(shape, 1)
    size = (max(1, round(full.width * scale)), max(1, round(full.height * scale)))
    return full.resize(size, Image.Resampling.HAMMING)


def _rounded(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("L", (width, height), 255)
    if radius > 0:
        disc = Image.new("L", (radius * 6, radius * 6))
        ImageDraw.Draw(disc).ellipse((0, 0, disc.width - 1, disc.height - 1), 255)
        disc = disc.reduce(3)
        for x, to_x in ((0, 0), (radius, width - radius)):
            for y, to_y in ((0, 0), (radius, height - radius)):
                mask.paste(disc.crop((x, y, x + radius, y + radius)), (to_x, to_y))
    return mask


def _ring(width: int, height: int, radius: int, thickness: int) -> Image.Image:
    mask = _rounded(width, height, radius)
    mask.paste(0, (thickness, thickness), _rounded(width - 2 * thickness, height - 2 * thickness, radius - thickness))
    return mask


def _shadow(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("L", (width + 2 * SHADOW_REACH, height + 2 * SHADOW_REACH))
    mask.paste(64, (SHADOW_REACH, SHADOW_REACH), _rounded(width, height, radius))
    return mask.filter(ImageFilter.GaussianBlur(SHADOW_REACH / 4))


def _wallpaper(width: int, height: int) -> Image.Image:
    """A dusk sky over three ranges of hills."""
    sky = Image.new("RGB", (1, 5))
    sky.putdata([(24, 40, 112), (66, 72, 172), (168, 104, 190), (255, 160, 142), (255, 206, 150)])
    image = sky.resize((width, height), Image.Resampling.BICUBIC)
    sun = min(width, height) // 4
    image.paste("#ffe9c4", (width * 5 // 9, height * 52 // 100), _rounded(sun, sun, sun // 2))
    for colour, centre, top in (("#7a55ad", 0.1, 0.55), ("#4b3f96", 1.0, 0.6), ("#262a68", 0.3, 0.71)):
        hill = Image.new("L", (width, height))
        bounds = ((centre - 1.1) * width, top * height, (centre + 1.1) * width, (top + 0.9) * height)
        ImageDraw.Draw(hill).ellipse(bounds, 255)
        image.paste(colour, (0, 0), hill.filter(ImageFilter.BoxBlur(1)))
    return image
