"""Text, drawn at the size at which it is shown."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

LEGIBLE_SIZE = 9  # pixels; scaled text is raised towards this where its box has room
SQUEEZE = 0.85  # our font is bold, so text that was sized for a regular one may shrink this far
SHADES = 4  # of an edge, besides none: each costs a palette entry
SMALL_SIZE = 8  # up to here, rounding the font's own spacing joins some letters and parts others
SOLID_INK = 110  # of 255


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont:
    # pygame's own font has Latin, Greek and Cyrillic. Finding it does not import pygame.
    package = find_spec("pygame")
    assert package and package.origin
    file = Path(package.origin).with_name("freesansbold.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _spacing(character: str, size: int) -> tuple[int, int]:
    """How far right of the pen a glyph is drawn, and how far the pen then moves."""
    advance = round(_font(size).getlength(character))
    if size <= SMALL_SIZE:
        # As in a bitmap font: the width of the ink, and at least one clear column.
        cell = Image.new("L", (4 * size, 2 * size))
        ImageDraw.Draw(cell).text((size, 0), character, 255, _font(size))
        columns = np.flatnonzero(np.asarray(cell).max(axis=0) > SOLID_INK).tolist()
        if columns:
            needed = columns[-1] - columns[0] + 2
            spare = max(0, advance - needed)  # without it, "1.00" reads as "100"
            return size - columns[0] + (spare + 1) // 2, needed + spare
    return 0, advance


def _width(line: str, size: int) -> int:
    return sum(_spacing(character, size)[1] for character in line)


@cache
def has_glyph(character: str) -> bool:
    def shape(text: str) -> bytes:
        return bytes(_font(24).getmask(text))

    return shape(character) != shape("\U0010ffff")


class Text:
    """Lines that break only where the text says, with no kerning."""

    def __init__(self, text: str) -> None:
        self.lines = re.split(r"\r\n?|\n", text.replace("\t", " "))

    def fits(self, size: int, width: int, height: int) -> bool:
        widest = max(_width(line, size) for line in self.lines)
        return widest <= width and self._height(size) <= height

    def coverage(
        self, size: int, width: int, height: int, horizontal: str, vertical: str
    ) -> NDArray[np.float32]:
        """How much of each pixel of a box is ink, from 0 to 1, top row first."""
        image = Image.new("L", (width, height))
        draw = ImageDraw.Draw(image)
        ascent, line_height = _line_metrics(size)
        block = self._height(size)
        top = {"Top": 0, "Bottom": height - block}.get(vertical, height - (height + block) // 2)
        for line in self.lines:
            slack = width - _width(line, size)
            left = {"Right": slack, "Center": int(slack / 2)}.get(horizontal, 0)
            if -size - line_height < top < height + size:
                for x, character in _visible(line, left, size, width):
                    draw.text((x, top + ascent), character, 255, _font(size), anchor="ls")
            top += line_height + line_height // 4
        shades = np.rint(np.asarray(image, np.float32) * (SHADES / 255))
        return np.asarray(shades / SHADES, np.float32)

    def _height(self, size: int) -> int:
        line_height = _line_metrics(size)[1]
        return len(self.lines) * line_height + (len(self.lines) - 1) * (line_height // 4)


def choose_size(texts: Sequence[Text], asked: int, scale: float, width: int, height: int) -> int:
    """One size for texts that each have a box of `width` by `height`."""
    scaled = max(1, round(asked * scale))
    largest = max(scaled, min(asked, LEGIBLE_SIZE))
    for size in range(largest, round(scaled * SQUEEZE) - 1, -max(1, scaled // 32)):
        if all(text.fits(size, width, height) for text in texts):
            return size
    return scaled


@cache
def _line_metrics(size: int) -> tuple[int, int]:
    """The ascent, and the height of a line: that of the ink of "H" and "g" together."""
    _, top, _, bottom = _font(size).getbbox("Hg", anchor="ls")
    return int(-top), int(bottom - top)


def _visible(line: str, left: int, size: int, width: int) -> Iterator[tuple[int, str]]:
    for character in line:
        if left > width + size:
            return
        shift, advance = _spacing(character, size)
        if left > -2 * size:
            yield left + shift, character
        left += advance
