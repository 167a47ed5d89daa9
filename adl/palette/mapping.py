"""Give each pixel an index into its line's palette."""

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import LEVEL, WORD_COUNT, Bytes, Words, rgb_of, words_of
from adl.palette.histogram import ENTRY_COUNT, Numbers, distances

BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
LUMA = np.array([30, 59, 11])


def nearest(rgb: Bytes, palettes: Words, scbs: Numbers) -> Bytes:
    """The closest entry to each pixel; of equals, the first."""
    # |p - e|² less the constant |p|², times 16 and plus the index, so that the minimum names its
    # own entry. Every partial sum is below 2**24, and so exact in float32.
    entries = rgb_of(palettes).astype(np.float32)
    offsets = (entries**2).sum(axis=2) * ENTRY_COUNT + np.arange(ENTRY_COUNT, dtype=np.float32)
    terms = np.dstack([entries * (-2 * ENTRY_COUNT), offsets])
    pixels = np.ones((rgb.shape[0], 4, rgb.shape[1]), np.float32)
    pixels[:, :3] = rgb.transpose(0, 2, 1)
    scores = (terms[scbs] @ pixels).min(axis=1)
    indices: Bytes = (scores.astype(np.int32) % ENTRY_COUNT).astype(np.uint8)
    return indices


def dithered(rgb: Bytes, palettes: Words, scbs: Numbers) -> Bytes:
    """Pattern dither: find 16 entries that average to the pixel, and take one by its position.

    A pixel depends on no other, so nothing crawls when another part of the picture moves.
    """
    keys = scbs[:, None] << 24 | rgb @ np.array([1 << 16, 1 << 8, 1])
    distinct, case_of = np.unique(keys, return_inverse=True)
    wanted = (distinct[:, None] >> np.array([16, 8, 0]) & 255).astype(np.int16)
    mixes = _mixes(wanted, distinct >> 24, palettes)
    rows, columns = np.indices(keys.shape) % len(BAYER)
    indices: Bytes = mixes[case_of.reshape(keys.shape), BAYER[rows, columns]]
    return indices


def _mixes(wanted: NDArray[np.int16], palette: Numbers, palettes: Words) -> Bytes:
    """For each wanted colour, the entries to mix, darkest first."""
    closest = distances(palettes, np.arange(WORD_COUNT, dtype=np.uint16)).argmin(axis=1)
    entries = rgb_of(palettes.ravel())
    order = entries @ LUMA * ENTRY_COUNT + np.arange(palettes.size) % ENTRY_COUNT
    mixes = np.empty((len(wanted), BAYER.size), np.int32)
    owed = np.zeros_like(wanted)
    for step in range(BAYER.size):
        aim = words_of(np.clip(wanted + owed // 2, 0, 255).astype(np.uint8))
        chosen = closest.take(palette * WORD_COUNT + aim) + palette * ENTRY_COUNT
        mixes[:, step] = order.take(chosen)
        # A debt that no nearby entry can pay would end in specks of some distant colour.
        owed = np.clip(owed + wanted - entries.take(chosen, axis=0), -4 * LEVEL, 4 * LEVEL)
    return (np.sort(mixes, axis=1) % ENTRY_COUNT).astype(np.uint8)
