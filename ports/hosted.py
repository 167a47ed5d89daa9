"""A modern host.

    stage --- present expands --->  framebuffer, four bytes a pixel    red, green, blue, zero

Sources: JoeyLib's manual.
Not simulated: the window system, scaling, and waiting for the monitor.
"""

import numpy as np
from numpy.typing import NDArray

from joey.port import Picture
from ports.color import RGB444, Numbers
from ports.true_color import TrueColorPort


class Hosted(TrueColorPort):
    name = "hosted"
    title = "Modern host"
    refresh_rate = 60.0
    depth = (8, 8, 8)
    pixel_type = np.uint32

    def encode(self, words: NDArray[np.uint16]) -> Numbers:
        return RGB444[words]

    def scan_out(self, page: int) -> Picture:
        return self.framebuffer.copy()

    def describe_register(self, page: int, x: int, y: int) -> str:
        return f"RGB = #{self.framebuffer[y, x].tobytes()[:3].hex().upper()}"
