"""From `$0RGB` words to palette registers, and from registers to a picture.

A channel changes width by keeping its top bits and repeating them below, so that black stays
black and white stays white.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_COLORS_PER_PALETTE, JL_SURFACE_HEIGHT
from joey.buffers import Bytes
from joey.port import Picture

Numbers = NDArray[np.integer[Any]]

_LINE_STARTS = (
    np.arange(JL_SURFACE_HEIGHT, dtype=np.uint16)[:, None] * JL_SURFACE_COLORS_PER_PALETTE
)


def resize(channel: Numbers, bits: int, new_bits: int) -> Numbers:
    while bits < new_bits:
        channel, bits = channel << bits | channel, 2 * bits
    return channel >> bits - new_bits


def channels(words: Numbers, depth: tuple[int, int, int]) -> tuple[Numbers, Numbers, Numbers]:
    """The red, green and blue of `$0RGB` words, at a port's depth."""
    return (
        resize(words >> 8 & 15, 4, depth[0]),
        resize(words >> 4 & 15, 4, depth[1]),
        resize(words & 15, 4, depth[2]),
    )


def light(red: Numbers, green: Numbers, blue: Numbers, depth: tuple[int, int, int]) -> Picture:
    """Register fields as the pixels of a picture."""
    pixels = np.zeros((*red.shape, 4), np.uint8)
    for index, channel in enumerate((red, green, blue)):
        pixels[..., index] = resize(channel.astype(np.uint16), depth[index], 8)
    return pixels.view(np.uint32)[..., 0]


def color_lines(indices: Bytes, line_colors: Picture) -> Picture:
    """Look up each line's indices in that line's 16 colours."""
    picture: Picture = line_colors.take(indices + _LINE_STARTS, mode="wrap")
    return picture


EVERY_WORD = np.arange(0x10000, dtype=np.uint16)  # ports decode registers through tables of these
RGB444 = light(*channels(EVERY_WORD[:0x1000], (4, 4, 4)), (4, 4, 4))
