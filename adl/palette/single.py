"""One palette for a picture of any size, such as a sprite, which can land on any line."""

import numpy as np

from adl.imaging.color_words import WORD_COUNT, Bytes, Words
from adl.palette import mapping
from adl.palette.entries import Demand, recentered, seeded, swapped
from adl.palette.histogram import ENTRY_COUNT, Numbers

ROUNDS = 12
ROWS_AT_ONCE = 64  # bounds the memory; a multiple of the dither pattern's height


def single_palette(counts: Numbers) -> Words:
    """Black and 15 colours, from a count of each word. It has them all, if there are no more."""
    demand = Demand.of(np.arange(WORD_COUNT, dtype=np.uint16), counts[None].astype(np.float64))
    palettes = seeded(demand)
    for _ in range(ROUNDS):
        palettes = recentered(swapped(palettes, demand), demand)
    return palettes.ravel()


def indices_in(palette: Words, rgb: Bytes, dither: bool) -> Bytes:
    """Each pixel's index in a palette of up to 16 words."""
    # Repeats fill it up. They are never chosen, since the first of equals wins.
    palettes = np.resize(palette, (1, ENTRY_COUNT))
    choose = mapping.dithered if dither else mapping.nearest
    strips = np.split(rgb, range(ROWS_AT_ONCE, len(rgb), ROWS_AT_ONCE))
    return np.vstack([choose(strip, palettes, np.zeros(len(strip), np.intp)) for strip in strips])
