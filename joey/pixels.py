"""What a pixel layout implements."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from joey.buffers import Bytes
from joey.geometry import Rect


class Pixels(ABC):
    """320x200 colour indices in a machine's own layout, edited in place.

    Every rectangle that arrives here is already clipped, and is not empty. Keep no view of
    `data` in an attribute: a machine is snapshotted with `copy.deepcopy`, which cuts views loose.
    """

    name: ClassVar[str]
    data: NDArray[Any]  # the only copy of the pixels; its bytes are those of the save file

    @abstractmethod
    def write(self, rect: Rect, indices: Bytes) -> None:
        """Store the low nibble of each byte."""

    @abstractmethod
    def read(self, rect: Rect) -> Bytes:
        """One index a byte."""

    @abstractmethod
    def fill(self, rect: Rect, color: int) -> None: ...

    @abstractmethod
    def copy_from(self, source: Self, rect: Rect) -> None:
        """Copy every byte or word that holds a pixel of `rect`, to the same place."""

    @abstractmethod
    def chunky(self) -> Bytes:
        """The 32,000 bytes that the hash covers: two pixels a byte, the left one high."""

    @abstractmethod
    def locate(self, x: int, y: int, base: int) -> str:
        """Where a pixel is kept when `data` starts at address `base`, for people to read."""

    def load(self, native: bytes) -> None:
        self.data[...] = np.frombuffer(native, self.data.dtype).reshape(self.data.shape)
