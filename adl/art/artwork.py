"""One loaded picture, ADL drawable or synth."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from adl.art.palettes import Colors, as_shown
from adl.art.sprite import Sprite
from adl.imaging.color_words import WORD_COUNT, Bytes, Words, color_counts, words_of
from adl.imaging.drawable import Drawable
from adl.imaging.scaling import centered, fitted_size, sampled, size_of
from adl.imaging.screen import Rgba, Screen, Size
from adl.limits import MAX_PICTURE_SIDE
from adl.messages.naming import pick
from adl.palette.single import indices_in, single_palette
from adl.pictures import PictureFile
from adl.pictures.picture import own_palettes
from adl.sources import Options, open_drawables
from joey import jlSurfaceT

FilePath = str | os.PathLike[str]

SOLID_ALPHA = 128  # a surface has no translucency, so a pixel is drawn or it is not


def load(
    path: FilePath,
    name: str | None = None,
    *,
    with_paths: Iterable[FilePath] = (),
    frames: int | None = None,
) -> "Art":
    """`name` picks one of several drawables. `frames` is for a model's turn, or a synth's run."""
    if frames is not None and frames < 1:
        raise ValueError(f"frames ({frames}) must be at least 1")
    if isinstance(with_paths, str | os.PathLike):
        with_paths = [with_paths]
    options = Options(only=name, with_paths=tuple(map(Path, with_paths)), frames=frames)
    drawables = open_drawables(Path(path), options)
    return Art(pick(drawables, None, "drawable", how="art.load(path, name)"))


class Art:
    def __init__(self, drawable: Drawable) -> None:
        self.drawable = drawable
        self.frame_count = drawable.frame_count
        # By dither: the frames fitted so far, and the rest. Each depends on those before it.
        self._screens: dict[bool, tuple[list[Screen], Iterator[Screen]]] = {}

    def draw(self, surface: jlSurfaceT, frame: int = 0, *, dither: bool = False) -> None:
        """Fill the surface, replacing its pixels, its SCBs and all its palettes."""
        self.screen(frame, dither=dither).draw(surface)

    def screen(self, frame: int = 0, *, dither: bool = False) -> Screen:
        """What `draw` draws. A frame is fitted once, and then kept."""
        self._check_frame(frame)
        if dither not in self._screens:
            self._screens[dither] = [], self.drawable.screens(dither)
        fitted, rest = self._screens[dither]
        fitted.extend(islice(rest, max(0, frame + 1 - len(fitted))))
        return fitted[frame]

    def sprite(
        self,
        frame: int = 0,
        *,
        size: Size | None = None,
        palette: Colors | None = None,
        dither: bool = False,
    ) -> Sprite:
        """Indices and a mask: for the `palette` that you have, or with a palette of its own."""
        self._check_frame(frame)
        rgba = self._cutout(frame, size)
        mask = rgba[..., 3] >= SOLID_ALPHA
        wanted = words_of(rgba)
        own_indices, own_palette = self._as_in_the_file(frame, size_of(rgba))
        if palette is not None:
            colors = as_shown(palette)
        elif own_palette is not None and (own_palette[own_indices] == wanted)[mask].all():
            colors = own_palette
        else:
            colors = single_palette(color_counts(wanted[mask]))
        indices = indices_in(colors, rgba[..., :3], dither) * mask
        if own_indices is not None:
            # Two entries can be one colour, and a program may count on telling them apart.
            still_right = colors.take(own_indices, mode="clip") == wanted
            kept = (own_indices < len(colors)) & (still_right | ~mask)
            indices = np.where(kept, own_indices, indices)
        return Sprite(indices, mask, tuple(np.pad(colors, (0, 16 - len(colors))).tolist()))

    def sprites(
        self, *, size: Size | None = None, palette: Colors | None = None, dither: bool = False
    ) -> list[Sprite]:
        """Every frame as a sprite, all with one palette."""
        frames = range(self.frame_count)
        if palette is None:
            own = [self.sprite(frame, size=size, dither=dither) for frame in frames]
            if len({sprite.palette for sprite in own}) == 1:
                return own
            palette = shared_palette(self, size=size)
        colors = list(palette)
        return [self.sprite(frame, size=size, palette=colors, dither=dither) for frame in frames]

    def _cutout(self, frame: int, size: Size | None) -> Rgba:
        if size is not None and not 1 <= min(size) <= max(size) <= MAX_PICTURE_SIDE:
            raise ValueError(f"size {size} must be from 1 to {MAX_PICTURE_SIDE:,} on a side")
        return self.drawable.cutout(frame, size)

    def _as_in_the_file(self, frame: int, size: Size) -> tuple[Bytes, Words] | tuple[None, None]:
        if isinstance(self.drawable, PictureFile):
            decoded = self.drawable.decode(frame)
            palettes = own_palettes(decoded)
            if palettes is not None and decoded.indices is not None:
                shown = fitted_size(size_of(decoded.indices), size)
                return centered(sampled(decoded.indices, shown), size), palettes[0]
        return None, None

    def _check_frame(self, frame: int) -> None:
        if not 0 <= frame < self.frame_count:
            raise ValueError(f"frame ({frame}) must be from 0 to {self.frame_count - 1}")


def shared_palette(*artworks: Art, size: Size | None = None) -> list[int]:
    """One palette for every frame of all these, so that they can be on the same line."""
    counts = np.zeros(WORD_COUNT, np.intp)
    for artwork in artworks:
        for frame in range(artwork.frame_count):
            rgba = artwork._cutout(frame, size)
            counts += color_counts(words_of(rgba)[rgba[..., 3] >= SOLID_ALPHA])
    colors: list[int] = single_palette(counts).tolist()
    return colors
