"""One palette for a picture of any size, such as a sprite, which can land on any line."""

import numpy as np

from adl.imaging.color_words import WORD_COUNT, Bytes, Words, rgb_of, words_of
from adl.palette import mapping
from adl.palette.entries import Demand, recentered, seeded, swapped
from adl.palette.histogram import ENTRY_COUNT, Numbers
from adl.palette.rules import PaletteRules

ROUNDS = 12
ROWS_AT_ONCE = 64  # bounds the memory; a multiple of the dither pattern's height


def single_palette(counts: Numbers, entry_count: int) -> Words:
    """Black and the best colours, from a count of each word. If they fit, it has them all."""
    demand = Demand.of(np.arange(WORD_COUNT, dtype=np.uint16), counts[None].astype(np.float64))
    palettes = seeded(demand, entry_count)
    for _ in range(ROUNDS):
        palettes = recentered(swapped(palettes, demand), demand)
    return palettes.ravel()


def indices_in(palette: Words, rgb: Bytes, dither: bool, rules: PaletteRules) -> Bytes:
    """Each pixel's index in a palette of 16 words, among the entries that the rules allow."""
    # Repeats fill it up. They are never chosen, since the first of equals wins.
    entries = np.resize(rules.usable, ENTRY_COUNT).astype(np.uint8)
    palettes = words_of(rules.narrowed(rgb_of(palette[None, entries])))
    choose = mapping.dithered if dither else mapping.nearest
    strips = np.split(rules.narrowed(rgb), range(ROWS_AT_ONCE, len(rgb), ROWS_AT_ONCE))
    chosen = [choose(strip, palettes, np.zeros(len(strip), np.intp)) for strip in strips]
    return entries[np.vstack(chosen)]
