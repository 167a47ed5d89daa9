"""What triangles are drawn on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.limits import MAX_PICTURE_SIDE
from joey.errors import InputError

FAR_DEPTH = 2**32 - 1  # the near plane is at 0


@dataclass(frozen=True, eq=False)
class Canvas:
    color: NDArray[np.uint8]  # (height, width, 4), top row first; changed in place
    depth: NDArray[np.uint32] | None = None  # (height, width); without it there is no depth test

    @classmethod
    def cleared(
        cls, size: tuple[int, int], background: tuple[int, int, int], depth_test: bool = True
    ) -> Self:
        """An opaque canvas of (width, height) pixels."""
        width, height = size
        if not (0 < width <= MAX_PICTURE_SIDE and 0 < height <= MAX_PICTURE_SIDE):
            raise InputError(
                f"a picture is 1 to {MAX_PICTURE_SIDE:,} pixels on a side, not {width}x{height}"
            )
        word = np.array([*background, 255], np.uint8).view(np.uint32)[0]
        color = np.full((height, width, 1), word).view(np.uint8)
        return cls(color, np.full((height, width), FAR_DEPTH, np.uint32) if depth_test else None)

    @property
    def size(self) -> tuple[int, int]:
        return self.color.shape[1], self.color.shape[0]

    def read(self, pixels: NDArray[np.int64]) -> NDArray[np.float32]:
        """The (4, n) colours, 0..1, of pixels that are numbered row by row."""
        channels = self.color.view(np.uint32).take(pixels)[:, None].view(np.uint8).T
        return channels.astype(np.float32, order="C") / np.float32(255)

    def write(self, pixels: NDArray[np.int64], colors: NDArray[np.float32]) -> None:
        """The reverse of `read`. One colour, as (4, 1), serves for all the pixels."""
        channels = np.rint(colors * 255).astype(np.uint8)
        self.color.view(np.uint32).put(pixels, np.stack(list(channels), axis=1).view(np.uint32))
