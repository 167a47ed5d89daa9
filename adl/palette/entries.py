"""Choose the entries of palettes, given the colours that each must serve.

Everything here works on all the palettes at once.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import Words
from adl.palette.histogram import ENTRY_COUNT, Amounts, levels_of

SWAP_CANDIDATES = 12  # the worst served colours
FAR = np.float32(2**20)  # beyond any distance


@dataclass(frozen=True, eq=False)
class Demand:
    """For each palette, the colours asked of it, padded to one length with weights of 0."""

    colors: Words  # (palettes, colours)
    weights: Amounts
    terms: NDArray[np.float32]  # (palettes, 5, colours): red, green, blue, their squares, and 1

    @classmethod
    def of(cls, colors: Words, weights: Amounts) -> Self:
        """From one list of colours, and (palettes, colours) weights that are mostly 0."""
        longest = max(1, int(np.count_nonzero(weights, axis=1).max()))
        asked = np.argsort(weights == 0, axis=1, kind="stable")[:, :longest]
        levels = levels_of(colors)
        terms = np.column_stack([levels, (levels**2).sum(axis=1), np.ones(len(colors), np.float32)])
        return cls(
            colors[asked],
            np.take_along_axis(weights, asked, axis=1),
            np.ascontiguousarray(terms.take(asked, axis=0).transpose(0, 2, 1)),
        )

    def distances(self, entries: Words) -> NDArray[np.float32]:
        """Squared, from (palettes, entries) words, as (palettes, entries, colours)."""
        levels = levels_of(entries)
        ones = np.ones(entries.shape, np.float32)
        factors = np.dstack([-2 * levels, ones, (levels**2).sum(axis=2)])
        squares: NDArray[np.float32] = factors @ self.terms
        return squares


def seeded(demand: Demand, entry_count: int) -> Words:
    """From black alone, keep adding the colour that is worst served."""
    rows = np.arange(len(demand.colors))
    palettes = np.zeros((len(rows), entry_count), np.uint16)
    nearest = demand.distances(palettes[:, :1])[:, 0]
    for entry in range(1, entry_count):
        palettes[:, entry] = demand.colors[rows, (demand.weights * nearest).argmax(axis=1)]
        nearest = np.minimum(nearest, demand.distances(palettes[:, entry, None])[:, 0])
    return palettes


def recentered(palettes: Words, demand: Demand, slack: float = 0) -> Words:
    """One round of k-means: each entry goes to the middle of the colours that it serves.

    A channel stays while that middle is within half a level of it, plus `slack`.
    """
    served = _owners(demand.distances(palettes)) * demand.weights[:, None]
    sums = served @ demand.terms.transpose(0, 2, 1).astype(np.float64)
    totals = sums[..., 4:]
    middle = sums[..., :3] / np.maximum(totals, 1)
    levels = levels_of(palettes)
    moves = (totals > 0) & (np.abs(middle - levels) > 0.5 + slack)
    moves[:, 0] = False
    moved: Words = (np.where(moves, np.rint(middle), levels) @ [256, 16, 1]).astype(np.uint16)
    return moved


def swapped(palettes: Words, demand: Demand, least_gains: Amounts | float = 0) -> Words:
    """In each palette, trade one entry for a badly served colour, if that gains enough.

    K-means alone never gives up an entry in one part of the colour cube to use it in another.
    """
    rows = np.arange(len(palettes))
    distances = demand.distances(palettes)
    owners = _owners(distances)
    nearest = distances.min(axis=1, keepdims=True)
    second = (distances + owners * FAR).min(axis=1, keepdims=True)
    weights = demand.weights[:, None]
    worst = np.argsort(-(weights * nearest)[:, 0], axis=1, kind="stable")[:, :SWAP_CANDIDATES]
    candidates = np.take_along_axis(demand.colors, worst, axis=1)
    to_candidate = demand.distances(candidates)
    with_candidate = np.minimum(to_candidate, nearest)
    adding_gains = (weights * (nearest - with_candidate)).sum(axis=2, keepdims=True)
    if_orphaned = weights * (np.minimum(to_candidate, second) - with_candidate)
    removing_costs = if_orphaned @ owners.transpose(0, 2, 1).astype(np.float64)
    gains = (adding_gains - removing_costs)[..., 1:]  # (palettes, candidates, free entries)
    candidate, entry = np.divmod(gains.reshape(len(rows), -1).argmax(axis=1), gains.shape[2])
    trades = gains[rows, candidate, entry] > least_gains
    result = palettes.copy()
    result[trades, entry[trades] + 1] = candidates[rows, candidate][trades]
    return result


def _owners(distances: NDArray[np.float32]) -> NDArray[np.bool_]:
    """True at each colour's nearest entry; of equals, at the first."""
    ranked = distances * ENTRY_COUNT + np.arange(distances.shape[1], dtype=np.float32)[:, None]
    owners: NDArray[np.bool_] = ranked == ranked.min(axis=1, keepdims=True)
    return owners
