"""Art as the indices, masks and palettes that every format is written from."""

from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from adl.imaging.color_words import Bytes, Words, words_of
from adl.imaging.drawable import Drawable
from adl.imaging.scaling import size_of
from adl.imaging.screen import SCREEN_SIZE, Size
from adl.palette.sprites import SOLID_ALPHA, Cutout, fit_sprites
from joey.errors import InputError
from tools.terminal import progress

MAX_EXPORTED_PIXELS = 2**26  # over all frames: a thousand screens, or the largest picture


@dataclass(frozen=True, eq=False)
class ExportedFrame:
    indices: Bytes
    mask: NDArray[np.bool_]  # true where it is solid
    palettes: Words  # (palettes, 16)
    scbs: Bytes | None  # for a screen; a sprite has one palette, and can land on any line
    seconds: float

    def line_palettes(self) -> Words:
        return self.palettes[np.zeros(len(self.indices), int) if self.scbs is None else self.scbs]


class Artwork:
    """The frames that were asked for, at the size that was asked for."""

    def __init__(self, drawable: Drawable, frames: range, size: Size | None, dither: bool) -> None:
        self.drawable, self._frames, self._size, self._dither = drawable, frames, size, dither
        self.size = width, height = size or size_of(drawable.cutout(frames[0]))
        if len(frames) * width * height > MAX_EXPORTED_PIXELS:
            cause = f"{len(frames):,} frames of {width}x{height} pass the limit of "
            raise InputError(cause + f"{MAX_EXPORTED_PIXELS:,} pixels", drawable.name)

    def fitted(self) -> list[ExportedFrame]:
        """What fills the screen is fitted as `joey view` shows it, and the rest as sprites."""
        # Pixels that are not square are resized for the screen, but not for their own size.
        cutout = partial(self.drawable.cutout, self._frames[0])
        if self.size == SCREEN_SIZE and np.array_equal(cutout(self._size), cutout(SCREEN_SIZE)):
            return self._screens()
        return self.with_one_palette()

    def with_one_palette(self) -> list[ExportedFrame]:
        drawable, cutouts = self.drawable, []
        with progress(f"drawing {drawable.name}", len(self._frames)) as advance:
            for frame in self._frames:
                rgba = drawable.cutout(frame, self._size)
                cutouts.append(Cutout(rgba, drawable.indexed(frame, self._size)))
                advance()
        fitted, palette = fit_sprites(cutouts, drawable.rules, self._dither)
        return [
            ExportedFrame(indices, cutout.mask, palette[None], None, drawable.seconds(frame))
            for frame, indices, cutout in zip(self._frames, fitted, cutouts, strict=True)
        ]

    def changes(self, frames: list[ExportedFrame]) -> list[str]:
        """How far the first frame is from the art."""
        wanted = words_of(self.drawable.cutout(self._frames[0], self._size))
        first = frames[0]
        got = np.take_along_axis(first.line_palettes(), first.indices, axis=1)
        changed = np.count_nonzero((got != self.drawable.rules.rounded(wanted)) & first.mask)
        where = f" in frame {self._frames[0]}" if self.drawable.frame_count > 1 else ""
        note = f"palette fitting changed {changed} of {first.mask.sum()} pixels{where}"
        return [note] if changed else []

    def _screens(self) -> list[ExportedFrame]:
        drawable, frames = self.drawable, []
        screens = islice(drawable.screens(self._dither), self._frames.start, self._frames.stop)
        with progress(f"fitting {drawable.name}", len(self._frames)) as advance:
            for frame, screen in zip(self._frames, screens, strict=True):
                mask = drawable.cutout(frame, SCREEN_SIZE)[..., 3] >= SOLID_ALPHA
                seconds = drawable.seconds(frame)
                frames.append(
                    ExportedFrame(screen.indices, mask, screen.palettes, screen.scbs, seconds)
                )
                advance()
        return frames
