"""Indices with a mask, and the masked draw that the jl API lacks."""

import operator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import Bytes
from adl.pictures.sheets import cells
from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH, jlSurfaceT


@dataclass(frozen=True, eq=False)
class Sprite:
    indices: Bytes  # (height, width), each 0..15
    mask: NDArray[np.bool_]  # (height, width), true where the sprite is solid
    palette: tuple[int, ...]  # the 16 $0RGB words that the indices are meant for

    @property
    def width(self) -> int:
        return int(self.indices.shape[1])

    @property
    def height(self) -> int:
        return int(self.indices.shape[0])

    def draw(self, surface: jlSurfaceT, x: int, y: int) -> None:
        """Draw the solid pixels, clipped, with the top left at (x, y). No palette changes."""
        x, y = operator.index(x), operator.index(y)
        left, top = max(x, 0), max(y, 0)
        width = min(x + self.width, JL_SURFACE_WIDTH) - left
        height = min(y + self.height, JL_SURFACE_HEIGHT) - top
        if width <= 0 or height <= 0:
            return
        visible = np.s_[top - y : top - y + height, left - x : left - x + width]
        machine = surface.machine
        pixels = np.zeros((height, width), np.uint8)
        if not self.mask[visible].all():
            machine.jlSurfaceSnapIndexed(surface, left, top, width, height, pixels, width, False)
        np.copyto(pixels, self.indices[visible], where=self.mask[visible])
        machine.jlSurfacePasteIndexed(surface, left, top, width, height, pixels, width, False)

    def tiles(
        self, width: int, height: int, *, margin: int = 0, spacing: int = 0
    ) -> list["Sprite"]:
        """Cut a sheet into cells, in reading order."""
        areas = cells((self.width, self.height), (width, height), margin, spacing)
        return [self._part(area) for area in areas]

    def mirrored(self) -> "Sprite":
        """Facing the other way, left for right."""
        return self._part(np.s_[:, ::-1])

    def _part(self, area: tuple[slice, slice]) -> "Sprite":
        return Sprite(self.indices[area].copy(), self.mask[area].copy(), self.palette)
