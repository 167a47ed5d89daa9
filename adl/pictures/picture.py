"""A picture file on the screen."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from adl.imaging.color_words import Words, over_black, words_of
from adl.imaging.drawable import Drawable
from adl.imaging.scaling import centered, fit_into, fitted_size, sampled, size_of
from adl.imaging.screen import SCREEN_SIZE, Rgba, Screen, Size
from adl.palette import Fitter, preview
from adl.pictures.frame import Frame


class PictureFile(Drawable):
    def __init__(
        self, name: str, decode: Callable[[int], Frame], durations: Sequence[float] = ()
    ) -> None:
        """`durations` has the seconds of each frame, or nothing for a still picture."""
        self.name = name
        self.decode = decode
        self._durations = durations
        if durations:
            self.frame_count = len(durations)
            self.frame_seconds = fmean(durations)

    def seconds(self, frame: int) -> float:
        return self._durations[frame] if self._durations else self.frame_seconds

    def truecolor(self, frame: int = 0, size: Size | None = None) -> Rgba:
        decoded = self.decode(frame)
        return _placed(decoded.rgba, decoded, size)

    def cutout(self, frame: int = 0, size: Size | None = None) -> Rgba:
        decoded = self.decode(frame)
        rgba = decoded.rgba
        if decoded.stencil is not None:
            rgba = rgba.copy()
            rgba[~decoded.stencil, 3] = 0
        return _placed(rgba, decoded, size)

    def screens(self, dither: bool = False) -> Iterator[Screen]:
        later_frames = preview(self.on_screen, self.frame_count)
        fitter = Fitter(dither, later_frames, scb_hint=self.decode(0).scbs)
        for number in range(self.frame_count):
            frame = self.decode(number)
            rgba = _placed(frame.rgba, frame, SCREEN_SIZE)
            yield _with_own_indices(frame, rgba) or fitter.fit(rgba)

    @cached_property
    def notes(self) -> Sequence[str]:
        frame = self.decode(0)
        width, height = size_of(frame.rgba)
        shown = fitted_size((width, height * (1 + frame.tall_pixels)), SCREEN_SIZE)
        notes = []
        if shown != (width, height):
            notes.append(f"scaled from {width}x{height} to {shown[0]}x{shown[1]}")
        wanted = words_of(over_black(self.on_screen(0)))
        if changed := np.count_nonzero(next(self.screens()).words() != wanted):
            where = " in frame 0" if self.frame_count > 1 else ""
            notes.append(f"palette fitting changed {changed} of {wanted.size} pixels{where}")
        return notes


def own_palettes(frame: Frame) -> Words | None:
    """The file's palettes as words, if a surface can hold its indices as they are."""
    if frame.indices is None or frame.palettes is None or frame.indices.max() > 15:
        return None
    words = np.zeros((len(frame.palettes), 16), np.uint16)
    words[:, : frame.palettes.shape[1]] = words_of(over_black(frame.palettes[:, :16]))
    words[:, 0] = 0
    return words


def _placed(rgba: Rgba, frame: Frame, size: Size | None) -> Rgba:
    if size is None:
        return rgba
    return fit_into(rgba.repeat(2, axis=0) if frame.tall_pixels else rgba, size)


def _with_own_indices(frame: Frame, on_screen: Rgba) -> Screen | None:
    """The file's own indices and palettes, where they give just the picture wanted."""
    palettes = own_palettes(frame)
    if palettes is None or frame.indices is None:
        return None
    size = fitted_size(size_of(frame.indices), SCREEN_SIZE)
    screen = Screen(
        centered(sampled(frame.indices, size), SCREEN_SIZE),
        np.zeros(SCREEN_SIZE[1], np.uint8) if frame.scbs is None else frame.scbs,
        np.resize(palettes, (16, 16)),
    )
    return screen if np.array_equal(screen.words(), words_of(over_black(on_screen))) else None
