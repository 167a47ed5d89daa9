"""DVX, a window on a DOS desktop.

    stage --- present expands --->  window buffer, one word a pixel    RRRRRGGGGGGBBBBB

Sources: JoeyLib's manual says only that DVX expands pixels. RGB565 is our choice.
Not simulated: the desktop, and its compositing of the window.
"""

import numpy as np
from numpy.typing import NDArray

from joey.port import Picture
from ports.color import EVERY_WORD, Numbers, channels, light
from ports.true_color import TrueColorPort

_LIGHT = light(EVERY_WORD >> 11, EVERY_WORD >> 5 & 63, EVERY_WORD & 31, (5, 6, 5))


class Dvx(TrueColorPort):
    name = "dvx"
    title = "DVX window"
    refresh_rate = 60.0
    depth = (5, 6, 5)
    pixel_type = np.uint16

    def encode(self, words: NDArray[np.uint16]) -> Numbers:
        red, green, blue = channels(words, self.depth)
        return red << 11 | green << 5 | blue

    def scan_out(self, page: int) -> Picture:
        return _LIGHT.take(self.framebuffer, mode="wrap")

    def describe_register(self, page: int, x: int, y: int) -> str:
        return f"RGB565 = ${self.framebuffer[y, x]:04X}"
