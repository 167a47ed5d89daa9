"""Choose palettes and SCBs together."""

import numpy as np

from adl.palette import entries
from adl.palette.histogram import PALETTE_COUNT, Histogram, Words


def search(histogram: Histogram) -> Words:
    line_count = len(histogram.weights)
    scbs = np.arange(line_count) * PALETTE_COUNT // line_count
    palettes = entries.seeded(histogram.colors, histogram.by_palette(scbs))
    for _ in range(5):
        palettes = entries.recentered(palettes, histogram.colors, histogram.by_palette(scbs))
        scbs = histogram.line_errors(palettes).argmin(axis=1)
    return palettes
