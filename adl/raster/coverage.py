"""Which pixels a triangle covers.

Corners are snapped to 1/256 of a pixel, and from there on coverage is exact integer arithmetic.
Coordinates are shifted by half a pixel, which puts the centre of pixel n at n * 256.

A triangle owns the rows from its top (inclusive) to its bottom (exclusive), and in each row the
centres from its left edge (inclusive) to its right edge (exclusive). That is the top-left rule.
All four bounds are "the first centre at or after this point", a division rounded up, so two
triangles that share an edge get the same bound: where one stops, the other starts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.raster.clipping import GUARD_BAND, Corners

Integers = NDArray[np.int64]

SUBPIXELS = 256
BATCH = 2**14  # spans or fragments handled together: few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Outlines:
    """Triangles on the canvas."""

    x: Integers  # (3, triangles), in subpixels
    y: Integers
    corners: Corners
    size: tuple[int, int]

    @classmethod
    def project(cls, corners: Corners, size: tuple[int, int]) -> Self:
        """Leaves out triangles with no area, and those whose bounds hold no pixel's centre."""
        width, height = size
        x = _snap(corners[0] / corners[3], width)
        y = _snap(-corners[1] / corners[3], height)
        (left, right), (top, bottom) = _bounds(x, width), _bounds(y, height)
        shown = np.flatnonzero((left < right) & (top < bottom) & (doubled_area(x, y) != 0))
        return cls(x.take(shown, axis=1), y.take(shown, axis=1), corners.take(shown, axis=2), size)

    def fragments(self) -> Iterator["Fragments"]:
        """Every covered pixel of every triangle, in drawing order, in batches."""
        width, height = self.size
        downwards = self.y.argsort(axis=0)
        x, y = (np.take_along_axis(values, downwards, axis=0) for values in (self.x, self.y))
        top, bottom = _bounds(y, height)
        for triangle, row in _count_off(top, bottom):
            left, right = _span(x.take(triangle, axis=1), y.take(triangle, axis=1), row)
            for span, column in _count_off(left.clip(0, width), right.clip(0, width)):
                yield Fragments(triangle.take(span), column, row.take(span))


@dataclass(frozen=True, eq=False)
class Fragments:
    triangle: Integers
    column: Integers
    row: Integers

    def take(self, chosen: Integers) -> "Fragments":
        return Fragments(
            self.triangle.take(chosen), self.column.take(chosen), self.row.take(chosen)
        )


def doubled_area(x: Integers, y: Integers) -> Integers:
    area: Integers = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    return area


def _snap(normalized: NDArray[np.float64], pixels: int) -> Integers:
    # Rounding can leave a clipped corner outside the guard band, when it came from very far away.
    subpixels = (normalized.clip(-GUARD_BAND, GUARD_BAND) + 1) * (pixels * SUBPIXELS / 2)
    return np.asarray(subpixels.round(), np.int64) - SUBPIXELS // 2


def _bounds(coordinates: Integers, pixels: int) -> tuple[Integers, Integers]:
    low, high = coordinates.min(axis=0), coordinates.max(axis=0)
    return _divide_up(low, SUBPIXELS).clip(0, pixels), _divide_up(high, SUBPIXELS).clip(0, pixels)


def _divide_up(dividend: Integers, divisor: Integers | int) -> Integers:
    quotient: Integers = -(-dividend // divisor)
    return quotient


def _span(x: Integers, y: Integers, row: Integers) -> tuple[Integers, Integers]:
    """The first column covered and the one past the last, for corners sorted from the top."""
    level = row * SUBPIXELS

    def crossing(x0: Integers, y0: Integers, x1: Integers, y1: Integers) -> Integers:
        rise = y1 - y0
        return _divide_up(x0 * rise + (level - y0) * (x1 - x0), rise * SUBPIXELS)

    upper = level < y[1]
    long_edge = crossing(x[0], y[0], x[2], y[2])
    short_edge = crossing(
        np.where(upper, x[0], x[1]),
        np.where(upper, y[0], y[1]),
        np.where(upper, x[1], x[2]),
        np.where(upper, y[1], y[2]),
    )
    return np.minimum(long_edge, short_edge), np.maximum(long_edge, short_edge)


def _count_off(starts: Integers, stops: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Each number of each range(start, stop), beside that range's index, about BATCH at a time."""
    lengths = stops - starts
    ends = lengths.cumsum()
    first, done = 0, 0
    while len(ends) and done < ends[-1]:
        last = int(ends.searchsorted(min(int(done) + BATCH, int(ends[-1])))) + 1
        owner = np.arange(first, last).repeat(lengths[first:last])
        offset = (stops[first:last] - ends[first:last]).repeat(lengths[first:last])
        yield owner, np.arange(done, ends[last - 1]) + offset
        first, done = last, int(ends[last - 1])
