"""Fit a picture, or the frames of an animation one after another."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from adl.color_words import over_black, words_of
from adl.palette import mapping
from adl.palette.exact import exact_palettes
from adl.palette.histogram import Histogram
from adl.palette.search import search
from adl.screen import SCREEN_SIZE, Screen

if TYPE_CHECKING:
    from adl.drawable import Drawable


def fit(pixels: NDArray[np.uint8], dither: bool = False) -> Screen:
    """Fit one (200, 320) picture of RGB or RGBA bytes."""
    rgb = over_black(pixels)
    histogram = Histogram.of(words_of(rgb))
    palettes = exact_palettes(histogram)
    if palettes is None:
        palettes = search(histogram)
    scbs = histogram.line_errors(palettes).argmin(axis=1)
    indices = (mapping.dithered if dither else mapping.nearest)(rgb, palettes, scbs)
    return Screen(indices, scbs.astype(np.uint8), palettes)


class Fitter:
    """Fits the frames of one animation, in order."""

    def __init__(
        self,
        dither: bool = False,
        preview: Sequence[NDArray[np.uint8]] = (),
        scb_hint: NDArray[np.uint8] | None = None,
    ) -> None:
        self._dither = dither

    def fit(self, pixels: NDArray[np.uint8]) -> Screen:
        """The next frame: (200, 320) of RGB or RGBA bytes."""
        return fit(pixels, self._dither)


def fit_frames(drawable: "Drawable", dither: bool = False) -> Iterator[Screen]:
    fitter = Fitter(dither)
    for frame in range(drawable.frame_count):
        yield fitter.fit(drawable.truecolor(frame, SCREEN_SIZE))


def preview(drawable: "Drawable") -> list[NDArray[np.uint8]]:
    return []
