"""Text, drawn at the size at which it is shown."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import Bytes
from adl.widgets.glyphs import Glyph, advance, glyph, line_metrics

LEGIBLE_SIZE = 9  # pixels; scaled text is raised towards this where its box has room
SMALLEST_SIZE = 6
SQUEEZE = 0.85  # our font is bold, so text that was sized for a regular one may shrink this far
SHADES = 4  # of an edge, besides none: each costs a palette entry
SMALL_SIZE = 12  # up to here, rounding the font's spacing joins some letters and parts others
SOLID_INK = 110  # of 255


@lru_cache(maxsize=4096)
def _spacing(character: str, size: int) -> tuple[int, int]:
    """How far right of the pen a glyph is drawn, and how far the pen then moves."""
    width = advance(character, size)
    if size <= SMALL_SIZE:
        # As in a bitmap font: the width of the ink, and at least one clear column.
        ink, left, _ = glyph(character, size)
        if columns := np.flatnonzero((ink > SOLID_INK).any(axis=0)).tolist():
            needed = columns[-1] - columns[0] + 2
            spare = max(0, width - needed)  # without it, "1.00" reads as "100"
            return (spare + 1) // 2 - left - columns[0], needed + spare
    return 0, width


def _width(line: str, size: int) -> int:
    return sum(_spacing(character, size)[1] for character in line)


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
        image = np.zeros((height, width), np.uint8)
        ascent, line_height = line_metrics(size)
        block = self._height(size)
        top = {"Top": 0, "Bottom": height - block}.get(vertical, height - (height + block) // 2)
        for line in self.lines:
            slack = width - _width(line, size)
            left = {"Right": slack, "Center": int(slack / 2)}.get(horizontal, 0)
            if -size - line_height < top < height + size:
                for x, character in _visible(line, left, size, width):
                    _stamp(image, glyph(character, size), x, top + ascent)
            top += line_height + line_height // 4
        shades = np.rint(np.asarray(image, np.float32) * (SHADES / 255))
        return np.asarray(shades / SHADES, np.float32)

    def _height(self, size: int) -> int:
        line_height = line_metrics(size)[1]
        return len(self.lines) * line_height + (len(self.lines) - 1) * (line_height // 4)


def choose_size(
    texts: Sequence[Text], asked: int, scale: float, width: int, height: int, free: bool
) -> int:
    """One size for texts that each have a box of `width` by `height`.

    `free` text has only the default size, which suits a far larger screen, so it shrinks to fit.
    """
    scaled = max(1, round(asked * scale))
    largest = max(scaled, min(asked, LEGIBLE_SIZE))
    smallest = min(scaled, SMALLEST_SIZE) if free else round(scaled * SQUEEZE)
    if free:  # with a clear pixel all round
        width, height = width - 2, height - 2
    for size in range(largest, smallest - 1, -max(1, scaled // 32)):
        if all(text.fits(size, width, height) for text in texts):
            return size
    return smallest if free else scaled


def _visible(line: str, left: int, size: int, width: int) -> Iterator[tuple[int, str]]:
    for character in line:
        if left > width + size:
            return
        shift, step = _spacing(character, size)
        if left > -2 * size:
            yield left + shift, character
        left += step


def _stamp(image: Bytes, shape: Glyph, x: int, baseline: int) -> None:
    left, top = x + shape.left, baseline - shape.top
    ink = shape.ink[max(0, -top) :, max(0, -left) :]
    under = image[max(0, top) :, max(0, left) :][: ink.shape[0], : ink.shape[1]]
    np.maximum(under, ink[: under.shape[0], : under.shape[1]], out=under)
