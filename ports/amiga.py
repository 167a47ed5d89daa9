"""Amiga 500, original chip set.

    chip RAM, 512 KB   [page 0][page 1][copper 0][copper 1][stage][surface] ...
    Fast RAM           [surface] ...                        once chip RAM is full

    a page's copper list, for each line:   WAIT line above, $E0
                                           MOVE COLOR00 ... MOVE COLOR15

Sources: the Amiga Hardware Reference Manual, and FS-UAE.
Not simulated: the blitter, sprites, the border, DMA timing, and the system's own chip RAM.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_HEIGHT, JL_SURFACE_PIXELS_SIZE
from joey.port import Picture
from joey.surface import Colors, Placement
from ports.color import RGB444
from ports.layouts.planar import Planar
from ports.two_pages import RasterPalettePort

CHIP_RAM_BYTES = 512 * 1024
FAST_RAM_ADDRESS = 0x200000
COLOR00 = 0x180
FIRST_LINE = 0x2C
# Sixteen moves fit between two rows only if they start here, on PAL and NTSC alike.
WAIT_POSITION = 0xE0


class Amiga(RasterPalettePort):
    name = "amiga"
    title = "Amiga 500"
    layout = Planar
    byte_order = "big"
    refresh_rate = 49.92
    depth = (4, 4, 4)

    def __init__(self) -> None:
        super().__init__()
        self.screens = [Planar(), Planar()]
        # [page, line, instruction, word]
        self.copper: NDArray[np.uint16] = np.zeros((2, JL_SURFACE_HEIGHT, 17, 2), ">u2")
        lines_above = FIRST_LINE - 1 + np.arange(JL_SURFACE_HEIGHT)
        self.copper[:, :, 0, 0] = lines_above << 8 | WAIT_POSITION | 1
        self.copper[:, :, 0, 1] = 0xFFFE
        self.copper[:, :, 1:, 0] = COLOR00 + 2 * np.arange(16)
        size = JL_SURFACE_PIXELS_SIZE
        self.free_chip = list(range(2 * size + self.copper.nbytes, CHIP_RAM_BYTES - size + 1, size))
        self.free_fast: list[int] = []
        self.fast_end = FAST_RAM_ADDRESS

    def place_surface(self) -> Placement:
        if self.free_chip:
            return Placement("chip", heapq.heappop(self.free_chip))
        if self.free_fast:
            return Placement("fast", heapq.heappop(self.free_fast))
        self.fast_end += JL_SURFACE_PIXELS_SIZE
        return Placement("fast", self.fast_end - JL_SURFACE_PIXELS_SIZE)

    def release(self, placement: Placement) -> None:
        free = self.free_chip if placement.memory == "chip" else self.free_fast
        heapq.heappush(free, placement.address)

    def write_line_palettes(self, page: int, colors: Colors) -> None:
        self.copper[page, :, 1:, 1] = colors.palettes[colors.scbs]

    def line_colors(self, page: int) -> Picture:
        return RGB444.take(self.copper[page, :, 1:, 1], mode="wrap")

    def describe_register(self, page: int, x: int, y: int) -> str:
        index = self.index_at(page, x, y)
        return f"COLOR{index:02} = ${self.copper[page, y, 1 + index, 1]:04X}"
