"""A surface: pixels in the port's layout, an SCB for each line, and 16 palettes."""

import zlib
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from joey.constants import EGA_PALETTE, JL_SURFACE_HEIGHT, JL_SURFACE_PALETTE_COUNT
from joey.pixels import Pixels

if TYPE_CHECKING:
    from joey.machine import Machine


class Placement(NamedTuple):
    """Where a port keeps a surface's pixels."""

    memory: str = "main"
    address: int = 0


class Colors(NamedTuple):
    """A surface's SCBs and palettes at one moment, as bytes so that they compare quickly."""

    scb_bytes: bytes
    palette_bytes: bytes

    @property
    def scbs(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.scb_bytes, np.uint8)

    @property
    def palettes(self) -> NDArray[np.uint16]:
        return np.frombuffer(self.palette_bytes, "<u2").reshape(JL_SURFACE_PALETTE_COUNT, -1)


class jlSurfaceT:
    """Programs may read `machine` and `memory`. The rest is for ports, and marks nothing dirty."""

    def __init__(self, machine: "Machine", pixels: Pixels, placement: Placement) -> None:
        self.machine = machine
        self.placement = placement
        self.pixels = pixels
        self.scbs = np.zeros(JL_SURFACE_HEIGHT, np.uint8)
        self.palettes = np.array([EGA_PALETTE] * JL_SURFACE_PALETTE_COUNT, "<u2")

    @property
    def memory(self) -> str:
        """`"chip"` or `"fast"` on the Amiga, and `"main"` elsewhere."""
        return self.placement.memory

    def colors(self) -> Colors:
        return Colors(self.scbs.tobytes(), self.palettes.tobytes())

    def set_palettes(self, which: int | slice, words: NDArray[np.uint16]) -> None:
        self.palettes[which] = words & 0x0FFF
        self.palettes[which, 0] = 0

    def hash(self) -> int:
        checksum = zlib.crc32(self.pixels.chunky().data)
        return zlib.crc32(self.palettes.data, zlib.crc32(self.scbs.data, checksum))
