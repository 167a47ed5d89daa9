"""Choose palettes and SCBs together, for a picture that does not fit exactly.

It is k-means twice over: colours gather around entries, and lines around palettes.
"""

import numpy as np

from adl.imaging.color_words import Words
from adl.palette.entries import Demand, recentered, seeded, swapped
from adl.palette.histogram import PALETTE_COUNT, Amounts, Histogram, Numbers
from adl.palette.lines import best_scbs

MAX_ROUNDS = 8
WORTH_ANOTHER_ROUND = 0.97  # the error after a round, as a share of that before


def search(histogram: Histogram, entry_count: int, scb_hint: Numbers | None = None) -> Words:
    """`scb_hint` is a grouping of the lines that is likely to be good."""
    if len(histogram.colors) - 1 == entry_count:
        return _each_less_one(histogram.colors)
    line_count = len(histogram.weights)
    scbs = np.arange(line_count) * PALETTE_COUNT // line_count if scb_hint is None else scb_hint
    palettes = seeded(Demand.of(histogram.colors, histogram.by_palette(scbs)), entry_count)
    error = np.inf
    for _ in range(MAX_ROUNDS):
        demand = Demand.of(histogram.colors, histogram.by_palette(scbs))
        for step in (recentered, swapped, swapped, recentered):
            palettes = step(palettes, demand)
        scbs = best_scbs(histogram, palettes)
        errors = histogram.errors(palettes, scbs)
        if errors.sum() >= WORTH_ANOTHER_ROUND * error:
            break
        error = errors.sum()
        palettes, scbs = with_idle_palettes_shared(palettes, scbs, errors)
    return palettes


def with_idle_palettes_shared(
    palettes: Words, scbs: Numbers, errors: Amounts
) -> tuple[Words, Numbers]:
    """Make each unused palette a copy of the most strained, with a share of its lines.

    No pixel changes, but the two can then grow apart.
    """
    idle = np.flatnonzero(np.bincount(scbs, minlength=PALETTE_COUNT) == 0)
    palettes, scbs = palettes.copy(), scbs.copy()
    for palette in idle:
        can_split = np.bincount(scbs, errors > 0) > 1
        if not can_split.any():
            break
        strained = (np.bincount(scbs, errors) * can_split).argmax()
        lines = np.flatnonzero((scbs == strained) & (errors > 0))
        palettes[palette] = palettes[strained]
        scbs[lines[len(lines) // 2 :]] = palette
    return palettes, scbs


def _each_less_one(colors: Words) -> Words:
    """One colour too many, as in much ST and Amiga art: let each line choose its loss."""
    palettes = np.tile(colors[1:], (PALETTE_COUNT, 1))
    np.fill_diagonal(palettes, colors[1])
    palettes[:, 0] = 0
    return palettes
