"""Palettes that a program hands in."""

import operator
from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np

from adl.imaging.color_words import Words

Colors = Iterable[SupportsIndex]


def as_shown(palette: Colors) -> Words:
    """What `jlPaletteSet` would make of it: 12 bits each, and colour 0 black."""
    words = [operator.index(color) for color in palette]
    if not 1 <= len(words) <= 16:
        raise ValueError(f"palette has {len(words)} colours; it needs 1 to 16")
    if wrong := [word for word in words if not 0 <= word <= 0xFFFF]:
        raise ValueError(f"palette holds {wrong[0]:#x}, which is not a $0RGB word")
    return np.array([0, *(word & 0xFFF for word in words[1:])], np.uint16)


def faded(palette: Colors, brightness: float) -> list[int]:
    """A palette on its way between black (0) and itself (1)."""
    if not 0 <= brightness <= 1:
        raise ValueError(f"brightness ({brightness}) must be from 0 to 1")
    return [
        sum(int((word >> shift & 15) * brightness + 0.5) << shift for shift in (8, 4, 0))
        for word in as_shown(palette).tolist()
    ]
