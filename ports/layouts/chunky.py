"""Two pixels a byte, 160 bytes a row.

byte 0    byte 1
[x0|x1]   [x2|x3]   ...      the left pixel is the high nibble
"""

from typing import Self

import numpy as np

from joey import JL_SURFACE_BYTES_PER_ROW, JL_SURFACE_HEIGHT
from joey.buffers import Bytes
from joey.geometry import Rect
from joey.pixels import Pixels

# numpy takes longer to convert a Python number than to process a small sprite.
_SPREAD, _LOW_NIBBLES, _FOUR, _EIGHT = (np.array(n, "<u2") for n in (0x1001, 0x0F0F, 4, 8))
# For each colour, what every byte becomes when one of its pixels takes that colour.
_EVERY_BYTE = np.arange(256, dtype=np.uint8)
_WITH_LEFT_PIXEL = [_EVERY_BYTE & 0x0F | color << 4 for color in range(16)]
_WITH_RIGHT_PIXEL = [_EVERY_BYTE & 0xF0 | color for color in range(16)]


def unpack_pairs(chunky: Bytes) -> Bytes:
    """$00LR times $1001 is $R0LR. Four bits to the right that is $0R0L: in memory, L then R."""
    pairs = chunky.astype("<u2")
    pairs *= _SPREAD
    pairs >>= _FOUR
    return pairs.view(np.uint8)


class Chunky(Pixels):
    name = "chunky"

    def __init__(self) -> None:
        self.data = np.zeros((JL_SURFACE_HEIGHT, JL_SURFACE_BYTES_PER_ROW), np.uint8)

    def write(self, rect: Rect, indices: Bytes) -> None:
        left, top, right, bottom = rect
        target = self.data[top:bottom, left // 2 : (right + 1) // 2]
        if left % 2 or right % 2:  # fill out the bytes at the edges with the pixels beside them
            padded = unpack_pairs(target)
            padded[:, left % 2 : left % 2 + right - left] = indices
            indices = padded
        # A pair read as a little-endian word is $0R0L once masked. Times $1001 it is $LR0L.
        pairs = indices.view("<u2") & _LOW_NIBBLES
        pairs *= _SPREAD
        pairs >>= _EIGHT
        target[...] = pairs

    def read(self, rect: Rect) -> Bytes:
        left, top, right, bottom = rect
        indices = unpack_pairs(self.data[top:bottom, left // 2 : (right + 1) // 2])
        return indices[:, left % 2 : left % 2 + right - left]

    def fill(self, rect: Rect, color: int) -> None:
        left, top, right, bottom = rect
        rows = self.data[top:bottom]
        if left % 2:
            rows[:, left // 2] = _WITH_RIGHT_PIXEL[color].take(rows[:, left // 2])
        if right % 2:
            rows[:, right // 2] = _WITH_LEFT_PIXEL[color].take(rows[:, right // 2])
        rows[:, (left + 1) // 2 : right // 2] = color * 0x11

    def copy_from(self, source: Self, rect: Rect) -> None:
        left, top, right, bottom = rect
        area = np.s_[top:bottom, left // 2 : (right + 1) // 2]
        self.data[area] = source.data[area]

    def chunky(self) -> Bytes:
        return self.data

    def locate(self, x: int, y: int, base: int) -> str:
        address = base + y * JL_SURFACE_BYTES_PER_ROW + x // 2
        return f"${address:06X}, {'low' if x % 2 else 'high'} nibble"
