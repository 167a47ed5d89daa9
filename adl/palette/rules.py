"""What a game asks of the palettes that its art is given."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import LEVEL, WORD_COUNT, Bytes, Words, rgb_of, words_of
from adl.palette.histogram import ENTRY_COUNT, Numbers

Colors = Iterable[SupportsIndex]

# The nibbles that three bits widen to. An ST shows each of them as a level of its own.
THREE_BIT_LEVELS = np.array([0, 2, 4, 6, 9, 11, 13, 15])


def as_shown(palette: Colors) -> Words:
    """What `jlPaletteSet` would make of it: 12 bits each, and colour 0 black."""
    words = [operator.index(color) for color in palette]
    if not 1 <= len(words) <= ENTRY_COUNT:
        raise ValueError(f"palette has {len(words)} colours; it needs 1 to 16")
    if wrong := [word for word in words if not 0 <= word <= 0xFFFF]:
        raise ValueError(f"palette holds {wrong[0]:#x}, which is not a $0RGB word")
    return np.array([0, *(word & 0xFFF for word in words[1:])], np.uint16)


@dataclass(frozen=True, eq=False)
class PaletteRules:
    given: Words | None = None  # the one palette to use, from `as_shown`
    reserved: Mapping[int, int] = field(default_factory=dict)  # entries to leave, and their colours
    color_bits: int = 4

    def __post_init__(self) -> None:
        if self.color_bits not in (3, 4):
            raise ValueError(f"color_bits ({self.color_bits}) must be 3 or 4")
        if wrong := [entry for entry in self.reserved if entry not in range(1, ENTRY_COUNT)]:
            raise ValueError(f"entry {wrong[0]} cannot be reserved, only 1 to 15")
        if len(self.reserved) == ENTRY_COUNT - 1:
            raise ValueError("every entry is reserved, so none is left for the art")

    @cached_property
    def usable(self) -> Numbers:
        """The entries that the art may be drawn with, 0 first."""
        count = ENTRY_COUNT if self.given is None else len(self.given)
        return np.array([entry for entry in range(count) if entry not in self.reserved])

    def rounded(self, words: Words) -> Words:
        """The colours as the display shows them."""
        return words if self.color_bits == 4 else _ST_WORDS.take(words)

    def completed(self, palettes: Words) -> Words:
        """A copy, with entry 0 and the reserved entries as they must be."""
        palettes = palettes.copy()
        palettes[..., [0, *self.reserved]] = as_shown([0, *self.reserved.values()])
        return self.rounded(palettes)

    def given_palette(self) -> Words:
        assert self.given is not None
        return self.completed(np.pad(self.given, (0, ENTRY_COUNT - len(self.given))))

    # Fitting knows nothing of these rules. It is given colours by `narrowed`, it fills the first
    # entries of each palette, and `widened` puts its result where it belongs.

    def narrowed(self, rgb: Bytes) -> Bytes:
        """With three bits, the display's eight levels become the lowest eight of the sixteen."""
        return rgb if self.color_bits == 4 else _NARROWED.take(rgb)

    def widened(self, fitted: Words) -> Words:
        palettes = np.zeros((*fitted.shape[:-1], ENTRY_COUNT), np.uint16)
        colors = fitted[..., : len(self.usable)]
        if self.color_bits == 3:
            colors = _from_three_bits(rgb_of(colors) // LEVEL)
        palettes[..., self.usable] = colors
        return self.completed(palettes)


def _from_three_bits(levels: NDArray[np.integer]) -> Words:
    return words_of((THREE_BIT_LEVELS[levels] * LEVEL).astype(np.uint8))


_ST_WORDS = _from_three_bits(rgb_of(np.arange(WORD_COUNT)) // LEVEL >> 1)
# Each value keeps its place between two levels, but is nearest to the one that `rounded` gives.
_LEVELS_SHOWN = (np.arange(256) + LEVEL // 2) // LEVEL // 2 * LEVEL
_NARROWED = (
    np.interp(np.arange(256), THREE_BIT_LEVELS * LEVEL, np.arange(8) * LEVEL)
    .clip(_LEVELS_SHOWN - LEVEL // 2, _LEVELS_SHOWN + LEVEL // 2)
    .round()
    .astype(np.uint8)
)
NO_RULES = PaletteRules()
