"""Palettes that show a picture with no error at all, where such can be found.

In general this is bin packing with shared items, so it is tried several ways. Cutting into bands
never misses: a picture of up to 16 bands always comes out exactly.
"""

from collections.abc import Iterable

import numpy as np

from adl.palette.histogram import ENTRY_COUNT, FREE_ENTRIES, PALETTE_COUNT, Histogram, Words

ColorSet = frozenset[int]


def exact_palettes(histogram: Histogram, scb_hint: Iterable[int] | None = None) -> Words | None:
    """Palettes such that each line finds all its colours in one of them."""
    present = histogram.weights[:, 1:] > 0
    if present.sum(axis=1).max() > FREE_ENTRIES:
        return None
    lines = [frozenset(histogram.colors[1:][line].tolist()) for line in present]
    groups = _bands(lines) or _hinted(lines, scb_hint) or _packed(lines) or _packed(_kin(lines))
    if groups is None:
        return None
    palettes = np.zeros((PALETTE_COUNT, ENTRY_COUNT), np.uint16)
    for palette, group in zip(palettes, groups, strict=False):
        palette[1 : len(group) + 1] = sorted(group)
    return palettes


def _bands(lines: list[ColorSet]) -> list[ColorSet] | None:
    """Making each band as tall as it can be gives the fewest."""
    bands = [lines[0]]
    for line in lines:
        if len(bands[-1] | line) <= FREE_ENTRIES:
            bands[-1] |= line
        else:
            bands.append(line)
    return _if_they_fit(bands)


def _hinted(lines: list[ColorSet], scbs: Iterable[int] | None) -> list[ColorSet] | None:
    if scbs is None:
        return None
    groups = [ColorSet()] * PALETTE_COUNT
    for line, scb in zip(lines, scbs, strict=True):
        groups[scb] |= line
    return _if_they_fit(groups)


def _packed(lines: list[ColorSet]) -> list[ColorSet] | None:
    """Fullest lines first, each into the palette that it adds least to."""
    groups: list[ColorSet] = []
    for line in sorted(dict.fromkeys(lines), key=len, reverse=True):
        with_room = [
            (len(line - group), number)
            for number, group in enumerate(groups)
            if len(group | line) <= FREE_ENTRIES
        ]
        if with_room:
            groups[min(with_room)[1]] |= line
        elif len(groups) == PALETTE_COUNT:
            return None
        else:
            groups.append(line)
    return groups


def _kin(lines: list[ColorSet]) -> list[ColorSet]:
    """Join the lines that have most in common, which probably came from one palette.

    Packing alone would put two sparse strangers together, and so spoil a palette for both.
    """
    waiting = sorted(dict.fromkeys(lines), key=len, reverse=True)
    families: list[ColorSet] = []
    while waiting and len(families) < PALETTE_COUNT:
        family = waiting[0]
        while True:
            waiting = [line for line in waiting if not line <= family]
            related = [
                line for line in waiting if line & family and len(line | family) <= FREE_ENTRIES
            ]
            if not related:
                break
            family |= max(related, key=lambda line: len(line & family) / len(line))
        families.append(family)
    return families + waiting


def _if_they_fit(groups: list[ColorSet]) -> list[ColorSet] | None:
    fit = len(groups) <= PALETTE_COUNT and max(map(len, groups)) <= FREE_ENTRIES
    return groups if fit else None
