"""Apple IIgs, Super Hi-Res in 320 mode.

    bank $01  $2000 the stage --- present copies --->  bank $E1  $2000 pixels
                                                                 $9D00 SCBs
                                                                 $9E00 palettes, $0RGB

Sources: CiderPress II's notes on Super Hi-Res, and GSplus.
Not simulated: 640 mode, fill mode, line interrupts, shadowing, and tearing during the copy.
"""

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_HEIGHT
from joey.buffers import Bytes
from joey.geometry import WHOLE_SURFACE, Rect
from joey.port import Picture, Port
from joey.surface import Placement, jlSurfaceT
from ports.color import RGB444, color_lines
from ports.layouts.chunky import Chunky

STAGE_ADDRESS = 0x012000
SCB_ADDRESS = 0xE19D00
PALETTE_ADDRESS = 0xE19E00


class IIgs(Port):
    name = "iigs"
    title = "Apple IIgs"
    layout = Chunky
    byte_order = "little"
    refresh_rate = 59.92
    depth = (4, 4, 4)

    def __init__(self) -> None:
        super().__init__()
        self.screen = Chunky()
        self.scbs: Bytes = np.zeros(PALETTE_ADDRESS - SCB_ADDRESS, np.uint8)  # 56 are reserved
        self.palettes: NDArray[np.uint16] = np.zeros((16, 16), "<u2")

    def bank_e1(self) -> bytes:
        """Display memory from $2000 to $9FFF."""
        return self.screen.data.tobytes() + self.scbs.tobytes() + self.palettes.tobytes()

    def place_stage(self) -> Placement:
        return Placement(address=STAGE_ADDRESS)

    def update_page(self, page: int, stage: jlSurfaceT, dirty: list[Rect]) -> None:
        assert isinstance(stage.pixels, Chunky)
        for rect in dirty:
            self.screen.copy_from(stage.pixels, rect)
        self.scbs[:JL_SURFACE_HEIGHT] = stage.scbs
        self.palettes[:] = stage.palettes

    def scan_out(self, page: int) -> Picture:
        line_colors = RGB444[self.palettes & 0xFFF][self.scbs[:JL_SURFACE_HEIGHT] & 15]
        return color_lines(self.screen.read(WHOLE_SURFACE), line_colors)

    def describe_register(self, page: int, x: int, y: int) -> str:
        entry = 16 * int(self.scbs[y]) + int(self.screen.read(Rect(x, y, x + 1, y + 1))[0, 0])
        return f"${PALETTE_ADDRESS + 2 * entry:06X} = ${self.palettes.flat[entry]:04X}"
