"""Give each line a palette.

Where two lines of a smooth picture have different palettes, one colour is rounded two ways and the
seam shows. Lines that chose alone would flit between near equals, and leave streaks.
"""

import numpy as np

from adl.imaging.color_words import Words
from adl.palette.histogram import Amounts, Histogram, Numbers

SEAM_COST = 3  # in lines' worth of error, where the picture is perfectly smooth


def best_scbs(histogram: Histogram, palettes: Words, extra_costs: Amounts | float = 0) -> Numbers:
    """The least error and seams. `extra_costs` is (lines, palettes). An exact fit stays exact."""
    errors = histogram.line_errors(palettes)
    least = errors.min(axis=1)
    seams = np.floor(SEAM_COST * histogram.smoothness * np.minimum(least[:-1], least[1:]))
    return _cheapest_path(errors + extra_costs, seams.tolist())


def _cheapest_path(costs: Amounts, seams: list[float]) -> Numbers:
    """Viterbi's algorithm, where any change of palette below line n costs `seams[n]`."""
    totals = costs.copy()  # of the cheapest way down to each line and palette
    by_changing = []
    for above, below, seam in zip(totals, totals[1:], seams, strict=False):
        by_changing.append(min(above.tolist()) + seam)
        below += np.minimum(above, by_changing[-1])
    scbs: Numbers = totals.argmin(axis=1)
    for line in reversed(range(len(seams))):
        if totals[line, scbs[line + 1]] <= by_changing[line]:
            scbs[line] = scbs[line + 1]
    return scbs
