"""A picture in the form that a surface holds."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import Bytes, Words, rgb_of
from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH, jlSurfaceT

Size = tuple[int, int]  # width, height
Rgba = NDArray[np.uint8]  # (height, width, 4), straight alpha, top row first

SCREEN_SIZE: Size = (JL_SURFACE_WIDTH, JL_SURFACE_HEIGHT)


@dataclass(frozen=True, eq=False)
class Screen:
    indices: Bytes  # (200, 320), each 0..15
    scbs: Bytes  # (200,), the palette of each line
    palettes: Words  # (16, 16) $0RGB words, with colour 0 black

    def draw(self, surface: jlSurfaceT) -> None:
        """Replace the surface's pixels, SCBs and palettes."""
        machine = surface.machine
        for number, colors in enumerate(self.palettes.tolist()):
            machine.jlPaletteSet(surface, number, colors)
        first = 0
        for palette, lines in groupby(self.scbs.tolist()):
            count = len(list(lines))
            machine.jlScbSetRange(surface, first, first + count - 1, palette)
            first += count
        width, height = JL_SURFACE_WIDTH, JL_SURFACE_HEIGHT
        machine.jlSurfacePasteIndexed(surface, 0, 0, width, height, self.indices, width, False)

    def rgb(self) -> Bytes:
        """The picture as (200, 320, 3) bytes."""
        return rgb_of(self.words())

    def words(self) -> Words:
        """The picture as (200, 320) $0RGB words."""
        words: Words = self.palettes.take(self.scbs[:, None] << 4 | self.indices)
        return words
