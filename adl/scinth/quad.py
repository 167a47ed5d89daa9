"""The Quad: a grid over the canvas, whose cells are split along the rising diagonal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adl.imaging.screen import Size
from adl.scinth.values import ONE, Component, Vector

POLYGON_MODES = ("fill", "line", "point")


@dataclass(frozen=True)
class Quad:
    columns: int
    rows: int
    polygon_mode: str

    def vertices(self, size: Size) -> Vector:
        """Their positions in pixels: a row of x and a column of y."""
        x = np.linspace(0, size[0], self.columns + 1, dtype=np.float32)
        y = np.linspace(0, size[1], self.rows + 1, dtype=np.float32)
        return x[None, :], y[:, None]

    def interpolate(self, component: Component, size: Size, lines: range) -> Component:
        """From values at the vertices to values at the pixel centres of some lines."""
        if np.ndim(component) == 0:
            return component
        column, u = _cells(range(size[0]), size[0], self.columns)
        row, v = _cells(lines, size[1], self.rows)
        u, v = u[None, :], v[:, None]
        # Where the values vary along one axis alone, both triangles lie in one plane.
        if component.shape[0] == 1:
            return component[:, column] + u * np.diff(component, axis=1)[:, column]
        if component.shape[1] == 1:
            return component[row] + v * np.diff(component, axis=0)[row]
        left, right = component[:, column], component[:, column + 1]
        across = right - left
        upper = (left + u * across)[row] + v * np.diff(left, axis=0)[row]
        lower = (right - (ONE - u) * across)[row + 1] - (ONE - v) * np.diff(right, axis=0)[row]
        return np.where(u + v <= ONE, upper, lower)

    def coverage(self, size: Size, lines: range) -> NDArray[np.bool] | None:
        """Which pixels of some lines are drawn. None means all of them."""
        if self.polygon_mode == "fill":
            return None
        x, width = _spans(range(size[0]), size[0], self.columns)
        y, height = (part[:, None] for part in _spans(lines, size[1], self.rows))
        on_column, on_row = (x == 0) | (x == width), (y == 0) | (y == height)
        if self.polygon_mode == "point":
            return np.asarray(on_column & on_row)
        # The diagonal is x / width + y / height = 1. A step along its shorter axis changes `error`
        # by 2 * longer, so each step along the longer axis has exactly one pixel in this range.
        error = 2 * (x * height + y * width - width * height)
        longer = np.maximum(width, height)
        return np.asarray(on_column | on_row | ((-longer < error) & (error <= longer)))


def _cells(pixels: range, side: int, edges: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The cell that holds each pixel's centre, and how far across it that is."""
    fraction, cell = np.modf((np.arange(pixels.start, pixels.stop) + 0.5) * edges / side)
    return cell.astype(np.intp), fraction.astype(np.float32)


def _spans(pixels: range, side: int, edges: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """With each vertex moved to the pixel that holds it: the offset into a cell, and its extent."""
    corners = np.minimum(np.arange(edges + 1, dtype=np.int64) * side // edges, side - 1)
    positions = np.arange(pixels.start, pixels.stop)
    cell = np.minimum(np.searchsorted(corners, positions, side="right") - 1, edges - 1)
    return positions - corners[cell], np.diff(corners)[cell]
