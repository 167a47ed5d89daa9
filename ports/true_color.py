"""A display with no palette: a present expands each index into the pixel's own colour."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH
from joey.geometry import Rect
from joey.port import Port
from joey.surface import Colors, jlSurfaceT
from ports.color import Numbers
from ports.layouts.chunky import Chunky
from ports.rows import with_whole_rows


class TrueColorPort(Port):
    layout = Chunky
    byte_order = "little"
    pixel_type: ClassVar[type[np.unsignedinteger[Any]]]

    def __init__(self) -> None:
        super().__init__()
        self.framebuffer = np.zeros((JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH), self.pixel_type)

    @abstractmethod
    def encode(self, words: NDArray[np.uint16]) -> Numbers:
        """`$0RGB` words as pixels of the framebuffer."""

    def start(self, stage: jlSurfaceT) -> None:
        self.prepare(stage.colors())
        super().start(stage)

    def prepare(self, colors: Colors) -> None:
        """Tabulate the two pixels of every chunky byte under every palette."""
        self.colors = colors
        pixels = self.encode(colors.palettes)
        pairs = np.empty((16, 16, 16, 2), self.pixel_type)
        pairs[..., 0] = pixels[:, :, None]
        pairs[..., 1] = pixels[:, None, :]
        self.pairs = pairs.view(f"u{2 * pairs.itemsize}").ravel()
        self.line_starts = colors.scbs.astype(np.uint16)[:, None] << 8

    def update_page(self, page: int, stage: jlSurfaceT, dirty: list[Rect]) -> None:
        old, new = self.colors, stage.colors()
        if new != old:
            recolored = (old.palettes[old.scbs] != new.palettes[new.scbs]).any(axis=1)
            dirty = with_whole_rows(dirty, recolored)
            self.prepare(new)
        target = self.framebuffer.view(self.pairs.dtype)
        for left, top, right, bottom in dirty:
            area = np.s_[top:bottom, left // 2 : (right + 1) // 2]
            entries = stage.pixels.data[area] + self.line_starts[top:bottom]
            self.pairs.take(entries, mode="wrap", out=target[area])
