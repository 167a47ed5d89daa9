"""Atari ST, low resolution.

    video base ---> screen 0 or screen 1, 32,000 bytes each
    each line:      16 words of the page's table ---> $FF8240     .....RRR.GGG.BBB

Sources: Hatari.
Not simulated: the STE's fourth bit, the borders, and the time that the raster loop takes.
"""

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_HEIGHT
from joey.port import Picture
from joey.surface import Colors
from ports.color import EVERY_WORD, channels, light
from ports.layouts.interleaved import Interleaved
from ports.two_pages import RasterPalettePort

PALETTE_ADDRESS = 0xFF8240
_LIGHT = light(EVERY_WORD >> 8 & 7, EVERY_WORD >> 4 & 7, EVERY_WORD & 7, (3, 3, 3))


class AtariST(RasterPalettePort):
    name = "st"
    title = "Atari ST"
    layout = Interleaved
    byte_order = "big"
    refresh_rate = 50.05
    depth = (3, 3, 3)

    def __init__(self) -> None:
        super().__init__()
        self.screens = [Interleaved(), Interleaved()]
        self.line_palettes: NDArray[np.uint16] = np.zeros((2, JL_SURFACE_HEIGHT, 16), ">u2")

    def write_line_palettes(self, page: int, colors: Colors) -> None:
        red, green, blue = channels(colors.palettes, self.depth)
        self.line_palettes[page] = (red << 8 | green << 4 | blue)[colors.scbs]

    def line_colors(self, page: int) -> Picture:
        return _LIGHT.take(self.line_palettes[page, :])

    def describe_register(self, page: int, x: int, y: int) -> str:
        index = self.index_at(page, x, y)
        return f"${PALETTE_ADDRESS + 2 * index:06X} = ${self.line_palettes[page, y, index]:04X}"
