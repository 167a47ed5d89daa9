"""Indexed pictures for paint programs. Several frames are laid out as one sheet."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from adl.imaging.color_words import Bytes, Words, rgb_of
from adl.imaging.screen import SCREEN_SIZE, Size
from adl.palette.histogram import ENTRY_COUNT, PALETTE_COUNT
from adl.pictures import atari, ilbm
from joey.errors import InputError
from tools.export.frames import ExportedFrame


@dataclass(frozen=True, eq=False)
class Sheet:
    indices: Bytes
    mask: NDArray[np.bool_]
    colors: Words  # one palette after another

    def with_transparent_entry(self) -> tuple[Bytes, Bytes, int | None]:
        """Indices, RGB colours, and the entry that stands for no pixel, if there are any such."""
        if self.mask.all():
            return self.indices, rgb_of(self.colors), None
        indices = self.indices
        if len(np.unique(indices[self.mask])) == 256:  # every palette's entry 0 is the same black
            indices = np.where(indices == ENTRY_COUNT, 0, indices)
        spare = set(range(min(len(self.colors) + 1, 256))) - set(np.unique(indices[self.mask]))
        under_the_mask = np.bincount(self.indices[~self.mask], minlength=256)
        key = max(sorted(spare), key=lambda entry: under_the_mask[entry])
        colors = np.pad(self.colors, (0, int(key == len(self.colors))))
        return np.where(self.mask, indices, key).astype(np.uint8), rgb_of(colors), key


def palettes_of(frames: Sequence[ExportedFrame]) -> list[tuple[int, ...]]:
    """The different palettes that lines use. A single screen's stay where they are."""
    if len(frames) == 1 and (scbs := frames[0].scbs) is not None:
        kept = list(map(tuple, frames[0].palettes[: scbs.max() + 1].tolist()))
        if len(set(kept)) > 1:
            return kept
    lines = (tuple(line) for frame in frames for line in frame.line_palettes().tolist())
    return list(dict.fromkeys(lines))


def sheet_of(frames: Sequence[ExportedFrame], columns: int) -> Sheet:
    palettes = palettes_of(frames)
    assert len(palettes) <= PALETTE_COUNT
    height, width = frames[0].indices.shape
    indices = np.zeros((-(-len(frames) // columns) * height, columns * width), np.uint8)
    mask = np.zeros(indices.shape, bool)
    for number, frame in enumerate(frames):
        top, left = number // columns * height, number % columns * width
        area = np.s_[top : top + height, left : left + width]
        scbs = [palettes.index(tuple(line)) for line in frame.line_palettes().tolist()]
        indices[area] = frame.indices + ENTRY_COUNT * np.array(scbs)[:, None]
        mask[area] = frame.mask
    return Sheet(indices, mask, np.array(palettes, np.uint16).ravel())


def columns_for(count: int, size: Size, largest: Size, output: Path) -> int:
    """As many as fit across a screen, and if possible so that the last row is full."""
    width, height = size
    possible = [
        columns
        for columns in range(1, min(count, largest[0] // width) + 1)
        if -(-count // columns) * height <= largest[1]
    ]
    if not possible:
        what = f"{count:,} frames of {width}x{height} do" if count > 1 else f"{width}x{height} does"
        cause = f"{what} not fit in {largest[0]}x{largest[1]}, the most for this format; "
        raise InputError(cause + "use --size, --crop, --frame or --frames", output)
    return min(possible, key=lambda n: (count % n > 0, abs(n * width - SCREEN_SIZE[0])))


def png(sheet: Sheet) -> bytes:
    indices, colors, key = sheet.with_transparent_entry()
    image = Image.fromarray(indices)
    image.putpalette(colors.tobytes())
    stream = io.BytesIO()
    image.save(stream, "PNG", transparency=key)
    return stream.getvalue()


def iff(sheet: Sheet) -> bytes:
    return ilbm.ilbm(*sheet.with_transparent_entry())


def pi1(sheet: Sheet, color_bits: int) -> bytes:
    height, width = sheet.indices.shape
    padding = (0, SCREEN_SIZE[1] - height), (0, SCREEN_SIZE[0] - width)
    return atari.degas(np.pad(sheet.indices, padding), sheet.colors, color_bits)
