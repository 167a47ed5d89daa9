"""Apple IIgs Super Hi-Res screen dumps (file type $C1): display memory as it lies.

32,000 bytes of pixels | 200 SCBs | 56 reserved | 256 little-endian $0RGB words
"""

from pathlib import Path

import numpy as np

from adl.imaging.color_words import Bytes, rgb_of
from adl.pictures.frame import Frame, read_start, wrong_length
from joey.errors import InputError

LENGTH = 32_768
SCBS_AT = 32_000
PALETTES_AT = 32_256
FILL_MODE = 0x20
MODE_640 = 0x80

LOOKALIKES = {38_400: "a 3200-colour picture", 32_712: "a file from jlSurfaceSaveFile"}


def read_screen_dump(path: Path) -> Frame:
    if lookalike := LOOKALIKES.get(path.stat().st_size):
        raise InputError(f"by its length this is {lookalike}, not an IIgs screen dump", path)
    data = read_start(path, LENGTH + 1)
    if len(data) != LENGTH:
        raise wrong_length(path, "an unpacked IIgs screen dump", LENGTH)
    scbs = np.frombuffer(data, np.uint8, 200, SCBS_AT)
    if len(wide := np.flatnonzero(scbs & MODE_640)):
        raise InputError(f"640-wide lines are not supported, and line {wide[0]} is one", path)
    pairs = np.frombuffer(data, np.uint8, SCBS_AT).reshape(200, 160)
    indices = np.dstack([pairs >> 4, pairs & 15]).reshape(200, 320)
    filled = scbs & FILL_MODE > 0
    indices[filled] = _fill(indices[filled])
    words = np.frombuffer(data, "<u2", 256, PALETTES_AT).reshape(16, 16) & 0xFFF
    return Frame.indexed(indices, rgb_of(words), (scbs & 15).astype(np.uint8))


def _fill(lines: Bytes) -> Bytes:
    """In fill mode, index 0 repeats the pixel to its left."""
    last_drawn = np.maximum.accumulate((lines > 0) * np.arange(lines.shape[1]), axis=1)
    return np.take_along_axis(lines, last_drawn, axis=1)
