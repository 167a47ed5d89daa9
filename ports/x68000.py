"""Sharp X68000, text layer.

    $E00000 + $20000 a plane, 128 bytes a row     rows   0..199  page 0
                                                  rows 512..711  page 1, by the text scroll
    each line:   16 words of the page's table ---> $E82200       GGGGGRRRRRBBBBBI

Sources: MAME.
Not simulated: the rows outside both pages, the other layers, the I bit (written as 0 and
ignored), and the time that the raster loop takes.
"""

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_HEIGHT
from joey.port import Picture
from joey.surface import Colors
from ports.color import EVERY_WORD, channels, light
from ports.layouts.planar import Planar
from ports.two_pages import RasterPalettePort

TEXT_ROW_BYTES = 128
PALETTE_ADDRESS = 0xE82200
_LIGHT = light(EVERY_WORD >> 6 & 31, EVERY_WORD >> 11, EVERY_WORD >> 1 & 31, (5, 5, 5))


class X68000(RasterPalettePort):
    name = "x68000"
    title = "Sharp X68000"
    layout = Planar
    byte_order = "big"
    refresh_rate = 55.46
    depth = (5, 5, 5)

    def __init__(self) -> None:
        super().__init__()
        self.screens = [Planar(TEXT_ROW_BYTES), Planar(TEXT_ROW_BYTES)]
        self.line_palettes: NDArray[np.uint16] = np.zeros((2, JL_SURFACE_HEIGHT, 16), ">u2")

    def write_line_palettes(self, page: int, colors: Colors) -> None:
        red, green, blue = channels(colors.palettes, self.depth)
        self.line_palettes[page] = (green << 11 | red << 6 | blue << 1)[colors.scbs]

    def line_colors(self, page: int) -> Picture:
        return _LIGHT.take(self.line_palettes[page, :])

    def describe_register(self, page: int, x: int, y: int) -> str:
        index = self.index_at(page, x, y)
        return f"${PALETTE_ADDRESS + 2 * index:06X} = ${self.line_palettes[page, y, index]:04X}"
