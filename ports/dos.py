"""DOS, unchained VGA ("mode Y").

    plane x % 4, offset page + 80 y + x // 4:   SCB << 4 | index  --->  DAC, 256 x 3 x 6 bits
    page 0 at $0000, page 1 at $4000

Both pages share the one DAC, so new colours are loaded in the blank that shows their page,
and the present waits for it. An SCB is part of every byte of its row.

Sources: DOSBox Staging.
Not simulated: the sequencer and CRTC registers, and the time that a DAC load takes.
"""

import numpy as np

from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH
from joey.buffers import Bytes
from joey.geometry import Rect
from joey.port import Picture
from joey.surface import jlSurfaceT
from ports.color import channels, light
from ports.layouts.chunky import Chunky
from ports.rows import with_whole_rows
from ports.two_pages import TwoPagePort

# Two chunky bytes, read as a little-endian word, hold one pixel for each plane at these bits.
_PLANE_SHIFTS = np.array([4, 0, 12, 8], np.uint16).reshape(4, 1, 1)


class Dos(TwoPagePort):
    name = "dos"
    title = "DOS, VGA"
    layout = Chunky
    byte_order = "little"
    refresh_rate = 70.09
    depth = (6, 6, 6)
    color_change_waits = True

    def __init__(self) -> None:
        super().__init__()
        # [page, plane, y, x // 4]
        self.vram: Bytes = np.zeros((2, 4, JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH // 4), np.uint8)
        self.dac: Bytes = np.zeros((256, 3), np.uint8)
        self.page_scbs = [bytes(JL_SURFACE_HEIGHT)] * 2
        self.loaded_palettes = b""
        self.blank_already_waited = False

    def start(self, stage: jlSurfaceT) -> None:
        super().start(stage)
        self.load_dac(stage)

    def present(self, stage: jlSurfaceT, dirty: list[Rect]) -> None:
        super().present(stage, dirty)
        self.blank_already_waited = stage.palettes.tobytes() != self.loaded_palettes
        if self.blank_already_waited:
            self.blank()
            self.load_dac(stage)

    def wait_for_blank(self) -> None:
        if not self.blank_already_waited:
            self.blank()
        self.blank_already_waited = False

    def load_dac(self, stage: jlSurfaceT) -> None:
        self.dac[:] = np.stack(channels(stage.palettes.ravel(), self.depth), axis=-1)
        self.loaded_palettes = stage.palettes.tobytes()

    def update_page(self, page: int, stage: jlSurfaceT, dirty: list[Rect]) -> None:
        scbs = stage.scbs.tobytes()
        if scbs != self.page_scbs[page]:
            dirty = with_whole_rows(dirty, stage.scbs != np.frombuffer(self.page_scbs[page], "u1"))
            self.page_scbs[page] = scbs
        words = stage.pixels.data.view("<u2")
        for left, top, right, bottom in dirty:
            area = np.s_[..., top:bottom, left // 4 : (right + 3) // 4]
            planes = (words[area] >> _PLANE_SHIFTS).astype(np.uint8)
            planes &= 0x0F
            np.bitwise_or(planes, stage.scbs[top:bottom, None] << 4, out=self.vram[page][area])

    def scan_out(self, page: int) -> Picture:
        colors = light(self.dac[:, 0], self.dac[:, 1], self.dac[:, 2], self.depth)
        entries = np.stack(list(self.vram[page]), axis=-1).reshape(JL_SURFACE_HEIGHT, -1)
        return colors.take(entries, mode="wrap")

    def describe_register(self, page: int, x: int, y: int) -> str:
        entry = self.vram[page, x % 4, y, x // 4]
        red, green, blue = self.dac[entry]
        return f"DAC ${entry:02X} = {red}, {green}, {blue}"
