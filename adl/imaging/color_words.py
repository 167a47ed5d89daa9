"""Between eight bits a channel and the $0RGB words of a palette."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint16]  # each $0RGB

WORD_COUNT = 4096
LEVEL = 17  # one step of a nibble, in eight bits

_RGB = ((np.arange(WORD_COUNT)[:, None] >> np.array([8, 4, 0]) & 15) * LEVEL).astype(np.uint8)


def rgb_of(words: ArrayLike) -> Bytes:
    """Add a last axis of red, green and blue."""
    rgb: Bytes = _RGB.take(np.asarray(words), axis=0)
    return rgb


def words_of(rgb: Bytes) -> Words:
    """The nearest word to each colour."""
    levels = (rgb.astype(np.uint16) + LEVEL // 2) // LEVEL
    return (levels[..., 0] << 8 | levels[..., 1] << 4 | levels[..., 2]).astype(np.uint16)


def color_counts(words: Words) -> NDArray[np.intp]:
    """How often each of the 4,096 words occurs."""
    return np.bincount(words.ravel(), minlength=WORD_COUNT)


def over_black(pixels: Bytes) -> Bytes:
    """RGB or RGBA as it looks on an empty screen."""
    if pixels.shape[-1] == 3 or pixels[..., 3].min() == 255:
        return pixels[..., :3].copy()
    return np.asarray((pixels[..., :3] * pixels[..., 3:].astype(np.uint16) + 127) // 255, np.uint8)
