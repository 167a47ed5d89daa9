"""Values across a triangle.

Depth varies linearly over the screen. A vertex attribute does not, but attribute / w and 1 / w both
do, and their ratio is the perspective-correct value. The sums are in float64, so that an attribute
which is the same at all three corners comes out as exactly that float32 at every pixel.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.raster.coverage import SUBPIXELS, Fragments, Outlines, doubled_area

Reals = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Gradients:
    """Values that are linear over the screen. Each field is (values, triangles)."""

    at_origin: Reals
    per_column: Reals
    per_row: Reals

    @classmethod
    def through(cls, outlines: Outlines, values: Reals) -> Self:
        """`values` is (values, 3, triangles): what each is at each corner."""
        x, y = outlines.x, outlines.y
        scale = SUBPIXELS / doubled_area(x, y)
        second, third = values[:, 1] - values[:, 0], values[:, 2] - values[:, 0]
        per_column = (second * (y[2] - y[0]) - third * (y[1] - y[0])) * scale
        per_row = (third * (x[1] - x[0]) - second * (x[2] - x[0])) * scale
        at_origin = values[:, 0] - (per_column * x[0] + per_row * y[0]) / SUBPIXELS
        return cls(at_origin, per_column, per_row)

    def at(self, fragments: Fragments) -> Reals:
        """(values, fragments)"""
        values = self.per_column.take(fragments.triangle, axis=1)
        values *= fragments.column.astype(np.float64)
        down = self.per_row.take(fragments.triangle, axis=1)
        down *= fragments.row.astype(np.float64)
        values += down
        values += self.at_origin.take(fragments.triangle, axis=1)
        return values
