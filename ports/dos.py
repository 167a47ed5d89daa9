"""DOS, unchained VGA ("mode Y").

    plane x % 4, offset page + 80 y + x // 4:   SCB << 4 | index  --->  DAC, 256 x 3 x 6 bits
    page 0 at $0000, page 1 at $4000

Both pages share the one DAC, so new colours are loaded in the blank that shows their page,
and the present waits for it. An SCB is part of every byte of its row.

Sources: DOSBox Staging.
Not simulated: the sequencer and CRTC registers, and the time that a DAC load takes.
"""

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH
from joey.buffers import Bytes
from joey.geometry import Rect
from joey.port import Picture
from joey.surface import jlSurfaceT
from ports.color import channels, light
from ports.layouts.chunky import Chunky, unpack_pairs
from ports.rows import with_whole_rows
from ports.two_pages import TwoPagePort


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
        # VGA memory is 32 bits wide: each address holds one byte of each of the four planes.
        self.addresses: NDArray[np.uint32] = np.zeros(
            (2, JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH // 4), np.uint32
        )
        self.scb_bits = [np.zeros((JL_SURFACE_HEIGHT, 1), np.uint32)] * 2  # SCB << 4 in each byte
        self.dac: Bytes = np.zeros((256, 3), np.uint8)
        self.page_scbs = [bytes(JL_SURFACE_HEIGHT)] * 2
        self.loaded_palettes = b""
        self.blank_already_waited = False

    @property
    def vram(self) -> Bytes:
        """Display memory as the processor sees it: [page, plane, y, x // 4]."""
        return self.addresses[..., None].view(np.uint8).transpose(0, 3, 1, 2)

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
            self.scb_bits[page] = stage.scbs[:, None] * np.uint32(0x10101010)
        chunky, addresses = stage.pixels.data, self.addresses[page]
        for left, top, right, bottom in dirty:
            first, end = left // 4, (right + 3) // 4
            indices = unpack_pairs(chunky[top:bottom, 2 * first : 2 * end]).view(np.uint32)
            palettes = self.scb_bits[page][top:bottom]
            np.bitwise_or(indices, palettes, out=addresses[top:bottom, first:end])

    def scan_out(self, page: int) -> Picture:
        colors = light(self.dac[:, 0], self.dac[:, 1], self.dac[:, 2], self.depth)
        entries: Bytes = self.addresses[page].view(np.uint8)
        return colors.take(entries, mode="wrap")

    def describe_register(self, page: int, x: int, y: int) -> str:
        entry = self.vram[page, x % 4, y, x // 4]
        red, green, blue = self.dac[entry]
        return f"DAC ${entry:02X} = {red}, {green}, {blue}"
