"""How much of each colour each line holds: all that the choice of palettes depends on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import LEVEL, WORD_COUNT, Words, color_counts, rgb_of

PALETTE_COUNT = 16
ENTRY_COUNT = 16

Numbers = NDArray[np.intp]
Amounts = NDArray[np.float64]  # whole numbers, held as floats for the sake of matrix products


@dataclass(frozen=True, eq=False)
class Histogram:
    colors: Words  # ascending, so black is first; it is there even if no pixel has it
    weights: Amounts  # (lines, colours)
    smoothness: NDArray[np.float64]  # (lines - 1,), the share of pixels that match the one below

    @classmethod
    def of(cls, words: Words, pixel_weights: Numbers | None = None) -> Self:
        present = color_counts(words) > 0
        present[0] = True
        colors = np.flatnonzero(present).astype(np.uint16)
        column_of = present.cumsum() - 1
        cells = column_of.take(words) + len(colors) * np.arange(len(words))[:, None]
        flat_weights = None if pixel_weights is None else pixel_weights.ravel()
        counts = np.bincount(cells.ravel(), flat_weights, len(words) * len(colors))
        smoothness = np.count_nonzero(words[:-1] == words[1:], axis=1) / words.shape[1]
        return cls(colors, counts.reshape(len(words), -1).astype(np.float64), smoothness)

    def counts(self) -> Numbers:
        """Of each of the 4,096 words, over all the lines."""
        return np.bincount(self.colors, self.weights.sum(axis=0), WORD_COUNT).astype(np.intp)

    def by_palette(self, scbs: Numbers) -> Amounts:
        """The lines of each palette added up, as (palettes, colours)."""
        return np.array([self.weights[scbs == each].sum(axis=0) for each in range(PALETTE_COUNT)])

    def line_errors(self, palettes: Words) -> Amounts:
        """The squared error of each line under each palette, as (lines, palettes)."""
        nearest = distances(palettes, self.colors).min(axis=1).astype(np.float64)
        errors: Amounts = np.einsum("lc,pc->lp", self.weights, nearest)
        return errors

    def errors(self, palettes: Words, scbs: Numbers) -> Amounts:
        """The squared error of each line under its own palette."""
        nearest = distances(palettes, self.colors).min(axis=1).astype(np.float64)
        errors: Amounts = np.einsum("lc,lc->l", self.weights, nearest[scbs])
        return errors


def levels_of(words: Words) -> NDArray[np.float32]:
    """Add a last axis of red, green and blue, each 0..15."""
    levels: NDArray[np.float32] = _LEVELS.take(words, axis=0)
    return levels


def distances(palettes: Words, colors: Words) -> NDArray[np.float32]:
    """Squared distance in levels, as (palettes, entries, colours)."""
    one, other = levels_of(palettes), levels_of(colors).T
    squares: NDArray[np.float32] = -2 * one @ other
    squares += (one**2).sum(axis=2, keepdims=True)
    squares += (other**2).sum(axis=0)
    return squares


_LEVELS = (rgb_of(np.arange(WORD_COUNT)) // LEVEL).astype(np.float32)
