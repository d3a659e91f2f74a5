"""Text and icons as masks, and the breaking of text into lines."""

import json
import re
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .view import DENSITY

FONTS = Path(__file__).parent / "fonts"
LINE_HEIGHT = 1.375
LONGEST_DRAWN = 1500
# Roboto has no Chinese, Japanese or Korean. The computer's own font is used if it has one of these; else boxes show.
EAST_ASIAN = re.compile("[\u2e80-\ud7af\uff00-\uffef]")
EAST_ASIAN_FONTS = {  # each file's face for Simplified Chinese
    "NotoSansCJK-Regular.ttc": 2,
    "NotoSansCJK-VF.ttc": 2,
    "NotoSansSC-Regular.otf": 0,
    "wqy-microhei.ttc": 0,
    "wqy-zenhei.ttc": 0,
    "DroidSansFallbackFull.ttf": 0,
    "Hiragino Sans GB.ttc": 0,
    "STHeiti Medium.ttc": 0,
    "msyh.ttc": 0,
    "simsun.ttc": 0,
}
EMOJI = re.compile("[\U00010000-\U0010ffff]")


@cache
def _font(name: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONTS / f"{name}.ttf", size * DENSITY, layout_engine=ImageFont.Layout.BASIC)


@cache
def _east_asian_font(size: float) -> ImageFont.FreeTypeFont:
    for name, face in EAST_ASIAN_FONTS.items():
        with suppress(OSError):
            return ImageFont.truetype(name, size * DENSITY, face)
    return _font("Roboto-Regular", size)


@cache
def _icons() -> dict[str, str]:
    return json.loads((FONTS / "icons.json").read_bytes())


@lru_cache(4096)
def _glyph(character: str, size: float, bold: bool) -> tuple[Image.Image, float]:
    """A character's mask, which starts a quarter of its height to the left of it, and its advance in pixels."""
    font = _font("Roboto-Medium" if bold else "Roboto-Regular", size)
    height, baseline = round(size * DENSITY * LINE_HEIGHT), size * DENSITY * 1.04
    if EAST_ASIAN.match(character):
        font = _east_asian_font(size)
    elif EMOJI.match(character):
        font, character = _font("MaterialIcons-Regular", size), _icons()["mood"]
        baseline *= 1.14
    # Such a character is a square in any font, so that a screen is laid out alike on every computer.
    advance = size * DENSITY if EAST_ASIAN.match(character) else font.getlength(character)
    mask = Image.new("L", (round(advance) + height // 2, height))
    ImageDraw.Draw(mask).text((height // 4, baseline), character, 255, font, anchor="ls")
    return mask, advance


def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(_glyph(character, size, bold)[1] for character in text) / DENSITY


def text_mask(text: str, size: float, bold: bool) -> Image.Image:
    height = round(size * DENSITY * LINE_HEIGHT)
    line, x = Image.new("L", (round(text_width(text, size, bold) * DENSITY) + 2, height)), 0.0
    for character in text:
        mask, advance = _glyph(character, size, bold)
        line.paste(255, (round(x) - height // 4, 0), mask)
        x += advance
    return line


def icon_mask(name: str, size: float) -> Image.Image:
    mask = Image.new("L", (round(size * DENSITY), round(size * DENSITY)))
    ImageDraw.Draw(mask).text((0, mask.height), _icons()[name], 255, _font("MaterialIcons-Regular", size), anchor="ls")
    return mask


@lru_cache(1024)
def wrap(text: str, width: float, size: float, bold: bool = False) -> tuple[str, ...]:
    lines = []
    for paragraph in text[:LONGEST_DRAWN].split("\n"):
        line, used = "", 0.0
        for character in paragraph:
            used += text_width(character, size, bold)
            if used > width and line and character != " ":
                full, space, rest = line.rpartition(" ")
                lines.append(full if space else line)
                line = rest if space else ""
                used = text_width(line + character, size, bold)
            line += character
        lines.append(line)
    return tuple(lines)


@lru_cache(1024)
def shorten(text: str, width: float, size: float, bold: bool) -> str:
    """One line that fits, with an ellipsis if some was cut."""
    line = text[:200].replace("\n", " ")
    if text_width(line, size, bold) <= width:
        return line
    while line and text_width(line + "…", size, bold) > width:
        line = line[:-1]
    return line + "…"
