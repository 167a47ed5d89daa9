"""Checks of scalar arguments. Each names the argument, and returns it as a plain Python value."""

import operator
import os
from collections.abc import Collection, Mapping, Set
from typing import SupportsIndex

import numpy as np

from joey.constants import JL_SURFACE_COLORS_PER_PALETTE, JL_SURFACE_HEIGHT

Integer = SupportsIndex
FilePath = str | os.PathLike[str]
_BOOLEANS = (bool, np.bool_)


def integer(name: str, value: Integer, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if low <= number <= high:
        return number
    raise ValueError(f"{name} must be from {low} to {high}, not {number}")


def point(x: Integer, y: Integer) -> tuple[int, int]:
    return integer("x", x, -0x8000, 0x7FFF), integer("y", y, -0x8000, 0x7FFF)


def rectangle(x: Integer, y: Integer, w: Integer, h: Integer) -> tuple[int, int, int, int]:
    return (
        integer("x", x, -0x8000, 0x7FFF),
        integer("y", y, -0x8000, 0x7FFF),
        integer("w", w, 0, 0xFFFF),
        integer("h", h, 0, 0xFFFF),
    )


def nibble(name: str, value: Integer) -> int:
    return integer(name, value, 0, 15)


def line_number(name: str, value: Integer) -> int:
    return integer(name, value, 0, JL_SURFACE_HEIGHT - 1)


def flag(name: str, value: bool) -> bool:
    return bool(value if isinstance(value, _BOOLEANS) else integer(name, value, 0, 1))


def palette_words(name: str, colors: Collection[Integer]) -> list[int]:
    if not isinstance(colors, Collection) or isinstance(colors, Set | Mapping):
        raise TypeError(f"{name} must be a sequence of integers, not {type(colors).__name__}")
    if len(colors) != JL_SURFACE_COLORS_PER_PALETTE:
        raise ValueError(f"{name} must hold 16 colours, not {len(colors)}")
    return [integer(f"{name}[{index}]", word, 0, 0xFFFF) for index, word in enumerate(colors)]


def file_path(path: FilePath) -> str:
    try:
        return os.fsdecode(path)
    except TypeError:
        raise TypeError(f"path must be a string or a path, not {type(path).__name__}") from None
