"""Put a picture of any size into a frame of a given size."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from adl.imaging.color_words import Bytes
from adl.imaging.screen import Rgba, Size

FLAT_ART_COLORS = 16  # blending so few colours would only spend palette entries on blur
EDGES_KEPT = 0.95  # with fewer, sampling is dropping thin lines or making moiré


def fit_into(rgba: Rgba, size: Size) -> Rgba:
    """Centre a picture on a transparent frame, first shrinking it in proportion if too large."""
    return centered(resized(rgba, fitted_size(size_of(rgba), size)), size)


def resized(rgba: Rgba, size: Size) -> Rgba:
    width, height = size_of(rgba)
    if size == (width, height):
        return rgba
    if size[0] % width == size[1] % height == 0:  # pixels that are not square
        return sampled(rgba, size)
    return _shrink(rgba, size)


def enlargement(rgba: Rgba) -> int:
    """The side of the largest equal squares, each of one colour, that make up the picture."""
    colors = np.ascontiguousarray(rgba).view(np.uint32)[..., 0]
    across = np.flatnonzero((colors[:, 1:] != colors[:, :-1]).any(axis=0)) + 1
    down = np.flatnonzero((colors[1:] != colors[:-1]).any(axis=1)) + 1
    return int(np.gcd.reduce([*across, *down, *colors.shape]))


def size_of(pixels: Bytes) -> Size:
    return pixels.shape[1], pixels.shape[0]


def fitted_size(own: Size, frame: Size) -> Size:
    """The size at which `fit_into` shows a picture."""
    scale = min(1, frame[0] / own[0], frame[1] / own[1])
    return max(1, round(own[0] * scale)), max(1, round(own[1] * scale))


def centered(pixels: Bytes, size: Size) -> Bytes:
    """Surround colours or indices with zeros."""
    width, height = size_of(pixels)
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    frame = np.zeros((size[1], size[0], *pixels.shape[2:]), np.uint8)
    frame[top : top + height, left : left + width] = pixels
    return frame


def sampled(pixels: Bytes, size: Size) -> Bytes:
    """Resize colours or indices without blending: each pixel takes the one under its centre."""
    width, height = size_of(pixels)
    return pixels[np.ix_(_centers(height, size[1]), _centers(width, size[0]))]


def _shrink(rgba: Rgba, size: Size) -> Rgba:
    image = Image.fromarray(rgba)
    if image.getcolors(FLAT_ART_COLORS) is None:
        return np.asarray(image.resize(size, Image.Resampling.LANCZOS))
    if _survives_sampling(rgba, size):
        return sampled(rgba, size)
    # Lanczos would ring around hard edges.
    return np.asarray(image.resize(size, Image.Resampling.HAMMING))


def _survives_sampling(rgba: Rgba, size: Size) -> bool:
    colors = np.ascontiguousarray(rgba).view(np.uint32)[..., 0]
    for lines, length in ((colors, size[0]), (colors.T, size[1])):
        kept = lines[:, _centers(lines.shape[1], length)]
        if _edge_count(kept) < EDGES_KEPT * _edge_count(lines):
            return False
    return True


def _edge_count(lines: NDArray[np.uint32]) -> int:
    return int(np.count_nonzero(lines[:, 1:] != lines[:, :-1]))


def _centers(length: int, count: int) -> NDArray[np.intp]:
    return (2 * np.arange(count) + 1) * length // (2 * count)
