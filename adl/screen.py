"""A picture in the form that a surface holds."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH, jlSurfaceT


@dataclass(frozen=True, eq=False)
class Screen:
    indices: NDArray[np.uint8]  # (200, 320), each 0..15
    scbs: NDArray[np.uint8]  # (200,), the palette of each line
    palettes: NDArray[np.uint16]  # (16, 16) $0RGB words, with colour 0 black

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

    def rgb(self) -> NDArray[np.uint8]:
        """The picture as (200, 320, 3) bytes."""
        words = self.palettes[self.scbs[:, None], self.indices]
        return ((words[..., None] >> np.array([8, 4, 0]) & 15) * 17).astype(np.uint8)
