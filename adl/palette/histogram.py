"""How much of each colour each line holds: all that the choice of palettes depends on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.color_words import LEVEL, WORD_COUNT, rgb_of

PALETTE_COUNT = 16
ENTRY_COUNT = 16
FREE_ENTRIES = ENTRY_COUNT - 1  # entry 0 is always black

Words = NDArray[np.uint16]
Numbers = NDArray[np.intp]
Amounts = NDArray[np.float64]  # whole numbers, held as floats for the sake of matrix products


@dataclass(frozen=True, eq=False)
class Histogram:
    colors: Words  # ascending, so black is first; it is there even if no pixel has it
    weights: Amounts  # (lines, colours)

    @classmethod
    def of(cls, words: Words, pixel_weights: Numbers | None = None) -> Self:
        present = np.bincount(words.ravel(), minlength=WORD_COUNT) > 0
        present[0] = True
        colors = np.flatnonzero(present).astype(np.uint16)
        column_of = present.cumsum() - 1
        cells = column_of.take(words) + len(colors) * np.arange(len(words))[:, None]
        flat_weights = None if pixel_weights is None else pixel_weights.ravel()
        counts = np.bincount(cells.ravel(), flat_weights, len(words) * len(colors))
        return cls(colors, counts.reshape(len(words), -1).astype(np.float64))

    @cached_property
    def levels(self) -> Amounts:
        return levels_of(self.colors)

    def by_palette(self, scbs: Numbers) -> Amounts:
        """The lines of each palette added up, as (palettes, colours)."""
        pooled: Amounts = (scbs == np.arange(PALETTE_COUNT)[:, None]) @ self.weights
        return pooled

    def line_errors(self, palettes: Words) -> Amounts:
        """The squared error of each line under each palette, as (lines, palettes)."""
        errors: Amounts = self.weights @ distances(palettes, self.colors).min(axis=1).T
        return errors


def levels_of(words: Words) -> Amounts:
    """Add a last axis of red, green and blue, each 0..15."""
    return (rgb_of(words) // LEVEL).astype(np.float64)


def distances(first: Words, second: Words) -> NDArray[np.int16]:
    """Squared distance in levels, from every word of `first` to every word of flat `second`."""
    total: NDArray[np.int16] = sum(
        _SQUARES[:, second >> shift & 15].take(first >> shift & 15, axis=0) for shift in (8, 4, 0)
    )
    return total


_SQUARES = ((np.arange(16)[:, None] - np.arange(16)) ** 2).astype(np.int16)
