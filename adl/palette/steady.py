"""Carry palettes from one frame to the next, changing as little as will do.

A still part of the picture asks for the colours that it shows already, and counts many times
over. A moving part asks for its true colours. Entries and lines move only for a gain, but a
small one will do: many small steps are seen less than the leap that waiting would end in.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import WORD_COUNT, Words
from adl.palette.entries import Demand, recentered, swapped
from adl.palette.histogram import PALETTE_COUNT, Amounts, Histogram, Numbers
from adl.palette.lines import best_scbs
from adl.palette.search import with_idle_palettes_shared

BLOCK = 8  # single pixels stand still by chance, in any slow movement; whole blocks do not
LONGEST_REST = 32  # in frames, and so the most that a still pixel counts for
ROUNDS = 2  # of moving entries and then lines, in each frame
ENTRY_SLACK = 0.125  # of a level, so that an entry does not waver between two
SWAP_GAIN = 1 / 32  # of the palette's error
LINE_GAIN = 0.25  # of the line's error: a line that changes palette changes all its colours
STILL_PIXELS_WORTH_GUARDING = 32  # on one line
MOVER_WEIGHT = 4  # what moves is what is looked at
MOVERS_SHARE = 32  # pixels of one line, at most: a large mover is in the first frame already
MOVER_REACH = 16  # lines beyond where a colour was seen, since a preview skips frames


class Stillness:
    """For how many frames each part of the picture has been at rest."""

    def __init__(self, height: int, width: int) -> None:
        self._rests = np.full((height // BLOCK, width // BLOCK), LONGEST_REST)

    def advance(self, unchanged: NDArray[np.bool_]) -> Numbers:
        """Take in which pixels are as in the last frame. Gives each one's rest, 0 if it moves."""
        rows, columns = self._rests.shape
        quiet = unchanged.reshape(rows, BLOCK, -1).all(axis=1).reshape(rows, -1, BLOCK).all(axis=2)
        self._rests = np.minimum(self._rests + 1, LONGEST_REST) * quiet
        # A still region's edge runs through blocks that also hold movement.
        padded = np.pad(self._rests, 1)
        nearby = np.max([padded[y : y + rows, x : x + columns] for y, x in np.ndindex(3, 3)], 0)
        rests: Numbers = nearby.repeat(BLOCK, axis=1).repeat(BLOCK, axis=0) * unchanged
        return rests


def follow(
    wanted: Histogram, palettes: Words, scbs: Numbers, line_errors: Amounts
) -> tuple[Words, Numbers]:
    """Adapt to `wanted`. `line_errors` is how far each line would be from the truth otherwise."""
    for _ in range(ROUNDS):
        palettes, scbs = with_idle_palettes_shared(palettes, scbs, line_errors)
        palettes = adapted(wanted, palettes, scbs, line_errors)
        leaving = np.arange(PALETTE_COUNT) != scbs[:, None]
        scbs = best_scbs(wanted, palettes, leaving * LINE_GAIN * line_errors[:, None])
    return palettes, scbs


def adapted(wanted: Histogram, palettes: Words, scbs: Numbers, line_errors: Amounts) -> Words:
    """As `follow`, but each line keeps to its palette."""
    demand = Demand.of(wanted.colors, wanted.by_palette(scbs))
    least_gains: Amounts = np.bincount(scbs, line_errors, PALETTE_COUNT) * np.float64(SWAP_GAIN)
    palettes = recentered(palettes, demand, ENTRY_SLACK)
    for _ in range(palettes.shape[1]):
        before, palettes = palettes, swapped(palettes, demand, least_gains)
        if np.array_equal(before, palettes):
            break
        palettes = recentered(palettes, demand, ENTRY_SLACK)
    return palettes


def with_room_for_movers(
    own: Histogram, first: Words, later_frames: Iterable[Words]
) -> Histogram | None:
    """The first frame's `own` colours, and those of things that will pass over its still parts.

    Otherwise they would have to take their entries from the background when they arrive.
    None if no part is still.
    """
    still = first > 0
    movers = np.zeros((len(first), WORD_COUNT))
    frame_count = 0
    for frame in later_frames:
        moved = frame != first
        still &= ~moved
        if still.sum(axis=1).max() < STILL_PIXELS_WORTH_GUARDING:
            return None
        seen = Histogram.of(frame, moved.astype(np.intp))
        movers[:, seen.colors] += seen.weights
        frame_count += 1
    if frame_count == 0:
        return own
    colors = np.union1d(own.colors, np.flatnonzero(movers.any(axis=0))).astype(np.uint16)
    movers = movers[:, colors]
    lines = np.arange(len(first))[:, None]
    top = np.where(movers > 0, lines, len(first)).min(axis=0) - MOVER_REACH
    bottom = np.where(movers > 0, lines, 0).max(axis=0) + MOVER_REACH
    passes = (top <= lines) & (lines <= bottom)
    per_line = MOVER_WEIGHT * movers.sum(axis=0) / np.maximum(frame_count * passes.sum(axis=0), 1)
    guarded = still.sum(axis=1, keepdims=True) >= STILL_PIXELS_WORTH_GUARDING
    # In sixteenths of a pixel, since a mover's weight on one line can be a small fraction.
    weights = np.ceil(16 * per_line) * (passes & guarded)
    totals = np.maximum(weights.sum(axis=1, keepdims=True), 16 * MOVERS_SHARE)
    weights = np.ceil(weights * 16 * MOVERS_SHARE / totals)
    weights[:, colors.searchsorted(own.colors)] += 16 * own.weights
    return Histogram(colors, weights, own.smoothness)
