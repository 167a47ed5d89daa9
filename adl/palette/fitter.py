"""Fit a picture, or the frames of an animation one after another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from adl.color_words import over_black, words_of
from adl.palette import mapping
from adl.palette.exact import exact_palettes
from adl.palette.histogram import Histogram, Numbers, Words
from adl.palette.mapping import Bytes
from adl.palette.search import search
from adl.palette.steady import Stillness, follow, with_room_for_movers
from adl.screen import SCREEN_SIZE, Screen

if TYPE_CHECKING:
    from adl.drawable import Drawable

PREVIEW_FRAMES = 8
REVIEW_EVERY = 16  # frames; a review costs a whole search
SUDDEN_RISE = 2  # in error from one frame to the next, as at a cut, which calls a review at once
# A new start makes colours jump, so it must divide the error by this much.
RESTART_GAIN_IF_MOVING, RESTART_GAIN_IF_STILL = 2, 3
UNSEEN_ERROR = 3200  # one pixel in twenty, out by one level


def fit(pixels: Bytes, dither: bool = False) -> Screen:
    """Fit one picture: (200, 320) of RGB or RGBA bytes."""
    return Fitter(dither).fit(pixels)


def fit_frames(drawable: "Drawable", dither: bool = False) -> Iterator[Screen]:
    fitter = Fitter(dither, preview(drawable))
    for frame in range(drawable.frame_count):
        yield fitter.fit(drawable.truecolor(frame, SCREEN_SIZE))


def preview(drawable: "Drawable") -> Iterator[Bytes]:
    """A few frames from across an animation, each drawn only if a `Fitter` asks for it."""
    last = drawable.frame_count - 1
    count = min(last, PREVIEW_FRAMES)
    for step in range(1, count + 1):
        yield drawable.truecolor(step * last // count, SCREEN_SIZE)


@dataclass(frozen=True)
class _Shown:
    rgb: Bytes
    screen: Screen
    error: float


class Fitter:
    """Fits the frames of one animation, in order, keeping its colours steady."""

    def __init__(
        self, dither: bool = False, preview: Iterable[Bytes] = (), scb_hint: Bytes | None = None
    ) -> None:
        """`preview` has frames that will come later; `scb_hint`, SCBs that the art was made for."""
        self._dither = dither
        self._preview = preview
        self._scb_hint = None if scb_hint is None else scb_hint.astype(np.intp)
        self._stillness = Stillness(*reversed(SCREEN_SIZE))
        self._last: _Shown | None = None
        self._frames_since_review = 0

    def fit(self, pixels: Bytes) -> Screen:
        """The next frame: (200, 320) of RGB or RGBA bytes."""
        if pixels.dtype != np.uint8 or pixels.shape not in ((200, 320, 3), (200, 320, 4)):
            raise ValueError(
                f"pixels must be uint8 of shape (200, 320, 3 or 4), not {pixels.dtype} "
                f"of shape {pixels.shape}"
            )
        rgb = over_black(pixels)
        if self._last is None:
            self._last = self._first(rgb)
        elif not np.array_equal(rgb, self._last.rgb):
            self._last = self._next(rgb, self._last)
        return self._last.screen

    def _first(self, rgb: Bytes) -> _Shown:
        words = words_of(rgb)
        truth = wanted = Histogram.of(words)
        palettes = exact_palettes(truth, self._scb_hint)
        if palettes is None:
            later_frames = (words_of(over_black(frame)) for frame in self._preview)
            wanted = with_room_for_movers(truth, words, later_frames)
            palettes = search(wanted, self._scb_hint)
        scbs = wanted.best_scbs(palettes)
        return _Shown(rgb, self._screen(rgb, palettes, scbs), truth.errors(palettes, scbs).sum())

    def _next(self, rgb: Bytes, last: _Shown) -> _Shown:
        words, shown = words_of(rgb), last.screen.words()
        truth = Histogram.of(words)
        same = rgb == last.rgb
        unchanged = same[..., 0] & same[..., 1] & same[..., 2]
        rests = self._stillness.advance(unchanged)
        palettes, scbs = last.screen.palettes, last.screen.scbs.astype(np.intp)
        errors = truth.errors(palettes, scbs)
        error = errors.sum()
        if error and (exact := exact_palettes(truth)) is not None:
            palettes, scbs, error = exact, truth.best_scbs(exact), 0
        elif error:
            wanted = Histogram.of(np.where(rests > 0, shown, words), np.maximum(rests, 1))
            palettes, scbs = follow(wanted, palettes, scbs, errors)
            review = self._review_is_due(error, last.error)
            error = truth.errors(palettes, scbs).sum()
            if review:
                fresh = search(truth)
                fresh_scbs = truth.best_scbs(fresh)
                fresh_error = truth.errors(fresh, fresh_scbs).sum()
                gain = RESTART_GAIN_IF_STILL if shown[rests > 0].any() else RESTART_GAIN_IF_MOVING
                if error > gain * fresh_error + UNSEEN_ERROR:
                    return _Shown(rgb, self._screen(rgb, fresh, fresh_scbs), fresh_error)
        screen = self._screen(rgb, palettes, scbs)
        if error or self._dither:
            _keep_colors(screen, shown, unchanged)
        return _Shown(rgb, screen, error)

    def _review_is_due(self, error: float, last_error: float) -> bool:
        self._frames_since_review += 1
        if error > SUDDEN_RISE * last_error or self._frames_since_review == REVIEW_EVERY:
            self._frames_since_review = 0
        return self._frames_since_review == 0

    def _screen(self, rgb: Bytes, palettes: Words, scbs: Numbers) -> Screen:
        choose = mapping.dithered if self._dither else mapping.nearest
        return Screen(choose(rgb, palettes, scbs), scbs.astype(np.uint8), palettes)


def _keep_colors(screen: Screen, shown: Words, unchanged: NDArray[np.bool_]) -> None:
    """A pixel whose source is unchanged keeps its colour, even if a closer one has turned up."""
    rows, columns = np.nonzero(unchanged & (screen.words() != shown))
    matches = screen.palettes[screen.scbs[rows]] == shown[rows, columns, None]
    held = matches.any(axis=1)
    screen.indices[rows[held], columns[held]] = matches[held].argmax(axis=1)
