"""Fit a picture, or the frames of an animation one after another."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import Bytes, Words, over_black, words_of
from adl.imaging.screen import SCREEN_SIZE, Screen
from adl.palette import mapping
from adl.palette.exact import exact_palettes
from adl.palette.histogram import ENTRY_COUNT, PALETTE_COUNT, Histogram, Numbers
from adl.palette.lines import best_scbs
from adl.palette.rules import NO_RULES, PaletteRules
from adl.palette.search import search
from adl.palette.single import indices_in, single_palette
from adl.palette.steady import Stillness, adapted, follow, with_room_for_movers

PREVIEW_FRAMES = 8
REVIEW_EVERY = 8  # frames; a review costs a whole search
RISE_TO_REVIEW = 1.25  # in error since the last review, as at a cut, which calls the next at once
# A new start makes colours jump, so it must divide the error by this much.
RESTART_GAIN_IF_MOVING, RESTART_GAIN_IF_STILL = 1.5, 3
# If the last frame's palettes are this much worse than their followers, colours jump in any case.
UPHEAVAL = 2
UNSEEN_ERROR = 3200  # one pixel in twenty, out by one level
# Seams stand out when a picture slides past them, so a single palette is worth some error.
SINGLE_PALETTE_ALLOWANCE = 1.6
RESTART_GAIN_FROM_SINGLE_PALETTE = 2  # above the allowance, so that the choice does not waver


def fit(pixels: Bytes, dither: bool = False) -> Screen:
    """Fit one picture: (200, 320) of RGB or RGBA bytes."""
    return Fitter(dither).fit(pixels)


def preview(draw: Callable[[int], Bytes], frame_count: int) -> Iterator[Bytes]:
    """A few frames from across an animation, each drawn only if a `Fitter` asks for it."""
    last = frame_count - 1
    count = min(last, PREVIEW_FRAMES)
    return (draw(step * last // count) for step in range(1, count + 1))


@dataclass(frozen=True, eq=False)
class _Choice:
    palettes: Words
    scbs: Numbers
    error: float
    single: bool = False  # all lines are to keep to one palette

    @classmethod
    def of(cls, truth: Histogram, palettes: Words, scbs: Numbers | None = None) -> Self:
        scbs = best_scbs(truth, palettes) if scbs is None else scbs
        return cls(palettes, scbs, truth.errors(palettes, scbs).sum())

    @classmethod
    def of_single(cls, truth: Histogram, palette: Words) -> Self:
        palettes, scbs = np.tile(palette, (PALETTE_COUNT, 1)), np.zeros(SCREEN_SIZE[1], np.intp)
        return cls(palettes, scbs, truth.errors(palettes, scbs).sum(), single=True)

    def screen(self, rgb: Bytes, dither: bool = False) -> Screen:
        choose = mapping.dithered if dither else mapping.nearest
        # More black fills them up. It is never chosen, since the first of equals wins.
        palettes = np.pad(self.palettes, ((0, 0), (0, ENTRY_COUNT - self.palettes.shape[1])))
        return Screen(choose(rgb, palettes, self.scbs), self.scbs.astype(np.uint8), palettes)


@dataclass(frozen=True, eq=False)
class _Shown:
    rgb: Bytes
    choice: _Choice
    screen: Screen


class Fitter:
    """Fits the frames of one animation, in order, keeping its colours steady."""

    def __init__(
        self,
        dither: bool = False,
        preview: Iterable[Bytes] = (),
        scb_hint: Bytes | None = None,
        rules: PaletteRules = NO_RULES,
    ) -> None:
        """`preview` has frames that will come later; `scb_hint`, SCBs that the art was made for."""
        self._dither = dither
        self._preview = preview
        self._rules = rules
        self._entry_count = len(rules.usable)
        self._scb_hint = None if scb_hint is None else scb_hint.astype(np.intp)
        self._stillness = Stillness(*reversed(SCREEN_SIZE))
        self._last: _Shown | None = None
        self._frames_since_review = 0
        self._reviewed_error = 0.0

    def fit(self, pixels: Bytes) -> Screen:
        """The next frame: (200, 320) of RGB or RGBA bytes."""
        if pixels.dtype != np.uint8 or pixels.shape not in ((200, 320, 3), (200, 320, 4)):
            raise ValueError(
                f"pixels must be uint8 of shape (200, 320, 3 or 4), not {pixels.dtype} "
                f"of shape {pixels.shape}"
            )
        rules, rgb = self._rules, over_black(pixels)
        if rules.given is not None:
            palettes = np.tile(rules.given_palette(), (PALETTE_COUNT, 1))
            indices = indices_in(palettes[0], rgb, self._dither, rules)
            return Screen(indices, np.zeros(len(rgb), np.uint8), palettes)
        fitted = self._fit(rules.narrowed(rgb))
        indices = rules.usable.astype(np.uint8).take(fitted.indices)
        return Screen(indices, fitted.scbs, rules.widened(fitted.palettes))

    def _fit(self, rgb: Bytes) -> Screen:
        if self._last is None:
            choice = self._first(words_of(rgb))
            self._last = _Shown(rgb, choice, choice.screen(rgb, self._dither))
        elif not np.array_equal(rgb, self._last.rgb):
            self._last = self._next(rgb, self._last)
        return self._last.screen

    def _first(self, words: Words) -> _Choice:
        truth = Histogram.of(words)
        if (exact := exact_palettes(truth, self._entry_count, self._scb_hint)) is not None:
            return _Choice.of(truth, exact)
        later_frames = (
            words_of(self._rules.narrowed(over_black(frame))) for frame in self._preview
        )
        wanted = with_room_for_movers(truth, words, later_frames)
        palettes = search(wanted or truth, self._entry_count, self._scb_hint)
        choice = _Choice.of(truth, palettes, best_scbs(wanted or truth, palettes))
        return choice if wanted else _single_if_near(choice, truth)

    def _next(self, rgb: Bytes, last: _Shown) -> _Shown:
        words, shown = words_of(rgb), last.screen.words()
        truth = Histogram.of(words)
        same = rgb == last.rgb
        unchanged = same[..., 0] & same[..., 1] & same[..., 2]
        rests = self._stillness.advance(unchanged)
        choice = _Choice.of(truth, last.choice.palettes, last.choice.scbs)
        if choice.error and (exact := exact_palettes(truth, self._entry_count)) is not None:
            choice = _Choice.of(truth, exact)
        elif choice.error:
            wanted = Histogram.of(np.where(rests > 0, shown, words), np.maximum(rests, 1))
            stale, choice = choice, _followed(last.choice, truth, wanted)
            upheaval = stale.error > UPHEAVAL * choice.error
            if self._review_is_due(choice.error) or upheaval:
                still = np.where(rests > 0, shown, 0)
                restart = self._restart(choice, truth, rgb, still, upheaval)
                self._reviewed_error = (restart or choice).error
                if restart:
                    return _Shown(rgb, restart, restart.screen(rgb, self._dither))
        screen = choice.screen(rgb, self._dither)
        if choice.error or self._dither:
            _keep_colors(screen, shown, unchanged)
        return _Shown(rgb, choice, screen)

    def _review_is_due(self, error: float) -> bool:
        self._frames_since_review += 1
        risen = error > RISE_TO_REVIEW * self._reviewed_error
        if risen or self._frames_since_review == REVIEW_EVERY:
            self._frames_since_review = 0
        return self._frames_since_review == 0

    def _restart(
        self, now: _Choice, truth: Histogram, rgb: Bytes, still: Words, upheaval: bool
    ) -> _Choice | None:
        """A new start, if it is worth the jump. `still` is what shows at rest, and 0 elsewhere."""
        fresh = _Choice.of(truth, search(truth, self._entry_count))
        gain = 1 if upheaval else RESTART_GAIN_IF_MOVING
        if not still.any():
            fresh = _single_if_near(fresh, truth)
            if fresh.single and not now.single:
                return fresh
        elif (fresh.screen(rgb, self._dither).words() != still)[still > 0].any():
            gain = RESTART_GAIN_IF_STILL
        if now.single and not fresh.single:
            gain = max(gain, RESTART_GAIN_FROM_SINGLE_PALETTE)
        unseen = UNSEEN_ERROR if gain > 1 else 0
        return fresh if now.error > gain * fresh.error + unseen else None


def _followed(last: _Choice, truth: Histogram, wanted: Histogram) -> _Choice:
    errors = truth.errors(last.palettes, last.scbs)
    if last.single:
        return _Choice.of_single(truth, adapted(wanted, last.palettes, last.scbs, errors)[0])
    return _Choice.of(truth, *follow(wanted, last.palettes, last.scbs, errors))


def _single_if_near(choice: _Choice, truth: Histogram) -> _Choice:
    """For a picture that moves all over: one palette, if that is nearly as good as `choice`."""
    single = _Choice.of_single(truth, single_palette(truth.counts(), choice.palettes.shape[1]))
    return single if single.error <= SINGLE_PALETTE_ALLOWANCE * choice.error else choice


def _keep_colors(screen: Screen, shown: Words, unchanged: NDArray[np.bool_]) -> None:
    """A pixel whose source is unchanged keeps its colour, even if a closer one has turned up."""
    rows, columns = np.nonzero(unchanged & (screen.words() != shown))
    matches = screen.palettes[screen.scbs[rows]] == shown[rows, columns, None]
    held = matches.any(axis=1)
    screen.indices[rows[held], columns[held]] = matches[held].argmax(axis=1)
