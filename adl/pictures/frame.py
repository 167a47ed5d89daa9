"""A decoded picture, and what the decoders have in common."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import Bytes
from adl.imaging.screen import Rgba, Size
from adl.limits import MAX_PICTURE_SIDE
from joey.errors import InputError


@dataclass(frozen=True, eq=False)
class Frame:
    rgba: Rgba
    indices: Bytes | None = None  # (height, width), if the file is indexed
    palettes: Bytes | None = None  # (palettes, entries, 4), RGBA
    scbs: Bytes | None = None  # (height,), if there are several palettes
    # An ILBM's mask. It cuts out a brush, but an Amiga that shows the picture ignores it.
    stencil: NDArray[np.bool_] | None = None
    tall_pixels: bool = False  # twice as tall as wide

    @classmethod
    def indexed(cls, indices: Bytes, palettes: Bytes, scbs: Bytes | None = None) -> Self:
        """`palettes` is RGB or RGBA. An index past its end is black."""
        if palettes.shape[2] == 3:
            palettes = opaque(palettes)
        missing = max(0, int(indices.max()) + 1 - palettes.shape[1])
        palettes = np.hstack([palettes, opaque(np.zeros((len(palettes), missing, 3), np.uint8))])
        rgba = palettes[0 if scbs is None else scbs[:, None], indices]
        return cls(rgba, indices, palettes, scbs)


def opaque(rgb: Bytes) -> Rgba:
    return np.concatenate([rgb, np.full((*rgb.shape[:-1], 1), 255, np.uint8)], axis=-1)


def from_planes(planes: Bytes) -> Bytes:
    """Indices from (rows, planes, bytes), with the lowest plane first."""
    rows, plane_count, row_bytes = planes.shape
    indices = np.zeros((rows, row_bytes * 8), np.uint8)
    for plane in range(plane_count):
        indices |= np.unpackbits(planes[:, plane], axis=1) << plane
    return indices


def check_size(size: Size, path: Path) -> None:
    width, height = size
    if max(size) > MAX_PICTURE_SIDE:
        raise InputError(
            f"the picture is {width}x{height}; the limit is {MAX_PICTURE_SIDE:,} on a side", path
        )
    if min(size) == 0:
        raise InputError(f"the picture is {width}x{height}, so it has no pixels", path)


def read_start(path: Path, byte_count: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(byte_count)


def wrong_length(path: Path, kind: str, *lengths: int) -> InputError:
    found = path.stat().st_size
    fault = "cut short" if found < max(lengths) else "too long"
    wanted = " or ".join(f"{length:,}" for length in lengths)
    return InputError(f"the file is {fault}: it has {found:,} bytes, and {kind} has {wanted}", path)
