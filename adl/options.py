"""How art is to be read and fitted. Plain values, so that a command line can be read quickly."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

Crop = bool | tuple[int, int, int, int]  # True for one screen, or else x, y, width and height
PaletteSource = Path | tuple[int, ...]  # a file of art, or $0RGB words


class Overlay(NamedTuple):
    path: Path
    name: str | None = None
    at: tuple[int, int] | None = None  # its top left, at its own size; else it fits the screen


@dataclass(frozen=True)
class ArtOptions:
    only: str | None = None
    with_paths: tuple[Path, ...] = ()  # more ADL to link against
    frames: int | None = None
    light: bool = False
    # For ScinthDefs.
    time: float | None = None
    parameters: Mapping[str, float] = field(default_factory=dict)
    images: Mapping[int, Path] = field(default_factory=dict)
    # For sheets.
    key: int | None = None  # 0xRRGGBB
    crop: Crop = False
    tiles: tuple[int, int] | None = None
    margin: int = 0
    spacing: int = 0
    # For fitting.
    over: tuple[Overlay, ...] = ()
    palette: PaletteSource | None = None
    reserve: Mapping[int, int | Path] = field(default_factory=dict)  # a colour, or a file's own
    color_bits: int | None = None
    dither: bool = False

    def files(self) -> list[Path]:
        """All that these options name, which are inputs as much as the source is."""
        named = [*self.with_paths, *self.images.values(), *(layer.path for layer in self.over)]
        palettes = [self.palette, *self.reserve.values()]
        return list(dict.fromkeys([*named, *(each for each in palettes if isinstance(each, Path))]))


def parse_key(text: str) -> int:
    if not (match := re.fullmatch(r"(?:#|\$|0x)?([0-9a-f]{6})", text.strip(), re.IGNORECASE)):
        raise ValueError(f"write the key as RRGGBB, such as FF00FF, not {text!r}")
    return int(match[1], 16)
