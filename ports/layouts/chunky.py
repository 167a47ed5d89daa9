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
        rows = self.data[top:bottom]
        if left % 2:
            rows[:, left // 2] = rows[:, left // 2] & 0xF0 | indices[:, 0] & 0x0F
        if right % 2:
            rows[:, right // 2] = rows[:, right // 2] & 0x0F | indices[:, -1] << 4
        first, end = (left + 1) // 2, right // 2
        if first < end:
            # A pair read as a little-endian word is $0R0L once masked. Times $1001 it is $LR0L.
            pairs = indices[:, 2 * first - left : 2 * end - left].view("<u2") & _LOW_NIBBLES
            pairs *= _SPREAD
            pairs >>= _EIGHT
            rows[:, first:end] = pairs

    def read(self, rect: Rect) -> Bytes:
        left, top, right, bottom = rect
        indices = unpack_pairs(self.data[top:bottom, left // 2 : (right + 1) // 2])
        return indices[:, left % 2 : left % 2 + right - left]

    def fill(self, rect: Rect, color: int) -> None:
        left, top, right, bottom = rect
        rows = self.data[top:bottom]
        if left % 2:
            rows[:, left // 2] = rows[:, left // 2] & 0xF0 | color
        if right % 2:
            rows[:, right // 2] = rows[:, right // 2] & 0x0F | color << 4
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
