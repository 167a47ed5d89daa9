"""The buffers of pastes and snaps, as a trace keeps them and as a replay passes them.

A paste keeps only its window: the bytes that reach the surface. Its rows lie `pitch` bytes
apart, which is the window's width, or the stride if the rows overlap. A replay puts the window
back among filler bytes, so that a port which reads outside it draws something visible.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from conformance.trace.step import Step
from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH
from joey.buffers import Buffer, Bytes, as_array, bytes_needed, read_window, write_window
from joey.geometry import Rect, bytes_behind, clip

FILLER = 0xAA  # neither an index nor zero, so a missed write shows
MAX_BUFFER_BYTES = 256 * 2**20  # a replay allocates the whole buffer, for each port


class Transfer(NamedTuple):
    """The shape of a paste or snap."""

    x: int
    y: int
    w: int
    h: int
    stride: int
    double_wide: bool

    @classmethod
    def of(cls, step: Step) -> "Transfer":
        return cls(*step.args[1:5], *step.args[-2:])

    @property
    def size(self) -> int:
        return bytes_needed(self.w, self.h, self.stride)

    @property
    def scale(self) -> int:
        """Pixels for each byte."""
        return 2 if self.double_wide else 1

    def visible(self) -> Rect | None:
        return clip(self.x, self.y, self.scale * self.w, self.h)

    def window(self) -> Rect | None:
        visible = self.visible()
        return visible and bytes_behind(visible, self.x, self.y, self.double_wide)

    def kept_size(self) -> int:
        window = self.window()
        if window is None:
            return 0
        return bytes_needed(window.width, window.height, min(self.stride, window.width))

    def keep(self, buffer: Buffer) -> bytes:
        """The bytes of a paste's buffer that a trace stores."""
        window = self.window()
        if window is None:
            return b""
        return self.pack(read_window(as_array("src", buffer, self.size), self.stride, window))

    def pack(self, rows: Bytes) -> bytes:
        """The window's rows as a trace stores them."""
        return rows[:-1, : self.stride].tobytes() + rows[-1:].tobytes()

    def blank_buffer(self) -> Bytes:
        return np.full(self.size, FILLER, np.uint8)


@lru_cache(maxsize=1)  # every port is given the same buffer in turn
def paste_buffer(step: Step) -> Bytes:
    transfer, kept = Transfer.of(step), np.frombuffer(step.args[5], np.uint8)
    if kept.size == transfer.size:
        return kept
    buffer = transfer.blank_buffer()
    if window := transfer.window():
        pitch = min(transfer.stride, window.width)
        rows = read_window(kept, pitch, Rect(0, 0, window.width, window.height))
        write_window(buffer, transfer.stride, window, rows)
    buffer.flags.writeable = False
    return buffer


WHOLE_TRANSFER = Transfer(0, 0, JL_SURFACE_WIDTH, JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH, False)


def paste_step(surface: int, transfer: Transfer, kept: bytes) -> Step:
    return Step("jlSurfacePasteIndexed", (surface, *transfer[:4], kept, *transfer[4:]))
