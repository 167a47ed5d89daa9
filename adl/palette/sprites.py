"""Frames of any size as indices and masks, all with one palette."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import WORD_COUNT, Bytes, Words, color_counts, words_of
from adl.imaging.screen import Rgba
from adl.palette.histogram import ENTRY_COUNT
from adl.palette.own import Indexed, own_palette, renumbering
from adl.palette.rules import PaletteRules
from adl.palette.single import indices_in, single_palette

SOLID_ALPHA = 128  # a surface has no translucency, so a pixel is drawn or it is not


class Cutout(NamedTuple):
    rgba: Rgba
    own: Indexed | None

    @property
    def mask(self) -> NDArray[np.bool_]:
        return self.rgba[..., 3] >= SOLID_ALPHA


def fit_sprites(
    cutouts: Sequence[Cutout], rules: PaletteRules, dither: bool
) -> tuple[list[Bytes], Words]:
    """The indices of each, and their palette."""
    if rules.given is not None:
        palette = rules.given_palette()
    elif kept := _as_in_the_file(cutouts, rules):
        return kept
    else:
        palette = palette_for(cutouts, rules)
    return [_indices(cutout, palette, rules, dither) for cutout in cutouts], palette


def palette_for(cutouts: Iterable[Cutout], rules: PaletteRules) -> Words:
    counts = np.zeros(WORD_COUNT, np.intp)
    own_counts = np.zeros((WORD_COUNT, ENTRY_COUNT), np.intp)
    for cutout in cutouts:
        words = words_of(rules.narrowed(cutout.rgba[cutout.mask]))
        counts += color_counts(words)
        if cutout.own is not None:
            np.add.at(own_counts, (words, cutout.own.indices[cutout.mask] % ENTRY_COUNT), 1)
    fitted = single_palette(counts, len(rules.usable))
    agreement = np.zeros((ENTRY_COUNT, ENTRY_COUNT), np.intp)
    agreement[rules.usable] = own_counts[fitted]
    palette = rules.widened(fitted)
    palette[renumbering(agreement, rules)] = palette.copy()
    return palette


def _as_in_the_file(
    cutouts: Sequence[Cutout], rules: PaletteRules
) -> tuple[list[Bytes], Words] | None:
    owns = [cutout.own for cutout in cutouts if cutout.own is not None]
    if len(owns) < len(cutouts):
        return None
    colors, used = owns[0].colors, np.zeros(0, np.uint8)
    for cutout, own in zip(cutouts, owns, strict=True):
        solid = own.indices[cutout.mask]
        if not np.array_equal(colors[solid], words_of(cutout.rgba[cutout.mask])):
            return None
        used = np.union1d(used, solid)
    if (kept := own_palette(colors, used, rules)) is None:
        return None
    palette, table = kept
    return [table[own.indices] for own in owns], palette


def _indices(cutout: Cutout, palette: Words, rules: PaletteRules, dither: bool) -> Bytes:
    indices = indices_in(palette, cutout.rgba[..., :3], dither, rules) * cutout.mask
    if cutout.own is None:
        return indices
    # Two entries can be one colour, and a program may count on telling them apart.
    own = cutout.own.indices
    still_right = palette.take(own, mode="clip") == rules.rounded(words_of(cutout.rgba))
    return np.where(np.isin(own, rules.usable) & (still_right | ~cutout.mask), own, indices)
