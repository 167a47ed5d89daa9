"""Cutting triangles down to what lies between the near and far planes."""

import numpy as np
from numpy.typing import NDArray

# (4 + attributes, 3, triangles): x, y, z and w, then whatever is interpolated, at each corner.
Corners = NDArray[np.float64]

# Spans are cut to the canvas exactly, so the sides are clipped only this many half-canvases from
# its centre: rarely, yet near enough for products of fixed-point coordinates to fit in 64 bits.
GUARD_BAND = 64

# Each keeps the points where sign * coordinate <= reach * w.
_PLANES = [
    (axis, sign, reach)
    for axis, reach in ((2, 1), (0, GUARD_BAND), (1, GUARD_BAND))
    for sign in (-1, 1)
]


def clip(corners: Corners) -> Corners:
    """The visible pieces, in the order of the triangles that they came from."""
    corners = keep(corners, np.isfinite(corners[:4]).all(axis=(0, 1)))
    for axis, sign, reach in _PLANES:
        distance = reach * corners[3] - sign * corners[axis]
        if (distance < 0).any():
            corners = _cut(corners, distance)
    return keep(corners, (corners[3] > 0).all(axis=0))


def keep(corners: Corners, wanted: NDArray[np.bool] | np.bool) -> Corners:
    return corners if wanted.all() else corners.compress(wanted, axis=2)


def _cut(corners: Corners, distance: NDArray[np.float64]) -> Corners:
    """Keep what is at a distance of 0 or more from one plane."""
    inside = distance >= 0
    inside_count = inside.sum(axis=0)
    piece_count = np.array([0, 1, 2, 1])[inside_count]
    first_piece = piece_count.cumsum() - piece_count
    pieces = corners.repeat(piece_count, axis=2)

    def crossing(
        triangles: NDArray[np.intp], inner: NDArray[np.intp], outer: NDArray[np.intp]
    ) -> NDArray[np.float64]:
        # Always from the inner corner, so that two triangles cut a shared edge at the same point.
        start, end = corners[:, inner, triangles], corners[:, outer, triangles]
        near, far = distance[inner, triangles], distance[outer, triangles]
        point: NDArray[np.float64] = start + (end - start) * (near / (near - far))
        return point

    # With one corner inside, the other two slide towards it.
    tips = np.flatnonzero(inside_count == 1)
    inner = inside[:, tips].argmax(axis=0)
    for outer in ((inner + 1) % 3, (inner + 2) % 3):
        pieces[:, outer, first_piece[tips]] = crossing(tips, inner, outer)

    # With two inside, a quadrilateral is left, which makes two triangles.
    stumps = np.flatnonzero(inside_count == 2)
    outer = inside[:, stumps].argmin(axis=0)
    after, before = (outer + 1) % 3, (outer + 2) % 3
    shared = crossing(stumps, after, outer)
    pieces[:, outer, first_piece[stumps]] = shared
    pieces[:, after, first_piece[stumps] + 1] = shared
    pieces[:, outer, first_piece[stumps] + 1] = crossing(stumps, before, outer)
    return pieces
