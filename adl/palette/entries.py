"""Choose the entries of palettes, given the colours that each must serve.

Each function works on all palettes at once: `weights` is (palettes, colours).
"""

import numpy as np

from adl.palette.histogram import ENTRY_COUNT, Amounts, Words, distances, levels_of


def seeded(colors: Words, weights: Amounts) -> Words:
    """From black alone, keep adding the colour that is worst served."""
    palettes = np.zeros((len(weights), ENTRY_COUNT), np.uint16)
    nearest = distances(palettes[:, 0], colors)
    for entry in range(1, ENTRY_COUNT):
        palettes[:, entry] = colors[(weights * nearest).argmax(axis=1)]
        nearest = np.minimum(nearest, distances(palettes[:, entry], colors))
    return palettes


def recentered(palettes: Words, colors: Words, weights: Amounts) -> Words:
    """One round of k-means: each entry goes to the middle of the colours that it serves."""
    palette, color = np.nonzero(weights)
    weight = weights[palette, color]
    owner = distances(palettes, colors)[palette, :, color].argmin(axis=1) + palette * ENTRY_COUNT
    totals = np.bincount(owner, weight, palettes.size)
    words = np.zeros(palettes.size, np.uint16)
    for channel in levels_of(colors[color]).T:
        mean = np.bincount(owner, weight * channel, palettes.size) / np.maximum(totals, 1)
        words = words << 4 | np.rint(mean).astype(np.uint16)
    moved = np.where(totals > 0, words, palettes.ravel()).reshape(palettes.shape)
    moved[:, 0] = 0
    return moved
