"""Atari ST pictures. Each is a header of big-endian words, then display memory as it lies.

Degas:      resolution | 16 colours | screen | 32 bytes of colour cycling, in Degas Elite
NEOchrome:  0 | resolution | 16 colours | up to byte 128, cycling and such | screen
"""

from pathlib import Path

import numpy as np

from adl.imaging.color_words import LEVEL, Bytes
from adl.pictures.frame import Frame, from_planes, read_start, wrong_length
from joey.errors import InputError

DEGAS_LENGTHS = (32_034, 32_066)
NEOCHROME_LENGTH = 32_128
COMPRESSED = 0x8000
OTHER_RESOLUTIONS = {1: "medium resolution (640x200)", 2: "high resolution (640x400)"}


def read_degas(path: Path) -> Frame:
    data = read_start(path, max(DEGAS_LENGTHS) + 1)
    resolution = int.from_bytes(data[:2])
    if resolution - COMPRESSED in (0, *OTHER_RESOLUTIONS):
        raise InputError("compressed Degas pictures are not supported; save it as .pi1", path)
    _check_resolution(resolution, "Degas", path)
    if len(data) not in DEGAS_LENGTHS:
        raise wrong_length(path, "a Degas picture", *DEGAS_LENGTHS)
    return _frame(data, palette_at=2, screen_at=34)


def read_neochrome(path: Path) -> Frame:
    data = read_start(path, NEOCHROME_LENGTH + 1)
    _check_resolution(int.from_bytes(data[:4]), "NEOchrome", path)
    if len(data) != NEOCHROME_LENGTH:
        raise wrong_length(path, "a NEOchrome picture", NEOCHROME_LENGTH)
    return _frame(data, palette_at=4, screen_at=128)


def _check_resolution(resolution: int, kind: str, path: Path) -> None:
    if name := OTHER_RESOLUTIONS.get(resolution):
        raise InputError(f"the ST's {name} is not supported, only low (320x200)", path)
    if resolution:
        raise InputError(f"not a {kind} picture: its header names no ST resolution", path)


def _frame(data: bytes, palette_at: int, screen_at: int) -> Frame:
    # A row is 20 groups of 16 pixels, and a group is one word of each plane.
    groups = np.frombuffer(data, np.uint8, 32_000, screen_at).reshape(200, 20, 4, 2)
    indices = from_planes(groups.transpose(0, 2, 1, 3).reshape(200, 4, 40))
    return Frame.indexed(indices, _palette(data[palette_at : palette_at + 32])[None])


def _palette(data: bytes) -> Bytes:
    """The ST has three bits a channel. The STE puts a fourth, the lowest, above them."""
    nibbles = np.frombuffer(data, ">u2")[:, None] >> np.array([8, 4, 0]) & 15
    top_three = nibbles & 7
    if (nibbles & 8).any():
        return np.asarray((top_three << 1 | nibbles >> 3) * LEVEL, np.uint8)
    return np.asarray(top_three << 5 | top_three << 2 | top_three >> 1, np.uint8)
