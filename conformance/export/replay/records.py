"""The records of a `.jlr` file. They are private to the interpreter that is written with it.

A record is an operation, a count and that many numbers, each of seven bits to a byte with its sign
in the lowest bit. Bulk data lies in DATA records, once each, and others give its offset.
"""

import hashlib
from collections.abc import Iterable
from enum import IntEnum, auto
from typing import BinaryIO

MAGIC = b"JLREPLAY"
_REMEMBERED = 200_000  # pieces of data; memory stays flat over a long trace


class Op(IntEnum):
    """run.c says what each one's numbers are."""

    END = 0
    DATA = auto()
    CALL = auto()
    BUFFER = auto()
    DISK_ROOM = auto()
    AGAIN = auto()
    RUN_OUT = auto()
    DAMAGE = auto()
    KEEP_SURFACE = auto()
    FORGET_SURFACE = auto()
    KEEP_ERROR = auto()
    KEEP_PIXELS = auto()
    RESTORE_PIXELS = auto()
    CHECK_RESULT = auto()
    CHECK_SURFACE = auto()
    CHECK_ERROR = auto()
    CHECK_PIXELS = auto()
    CHECK_SCBS = auto()
    CHECK_PALETTES = auto()
    CHECK_HASH = auto()
    CHECK_FILE = auto()
    CHECK_DISPLAY = auto()
    # A surface's history, which is read only to find the right value of a wrong pixel.
    FILLED = auto()
    COPIED = auto()
    PASTED = auto()


class Records:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = file.write(MAGIC)
        self._offsets: dict[bytes, int] = {}  # by a digest of the data

    def add(self, op: Op, *numbers: int) -> int:
        """Gives its offset."""
        start = self.size
        self.size += self._file.write(bytes([op, len(numbers)]) + b"".join(map(_packed, numbers)))
        return start

    def data(self, content: bytes) -> int:
        key = hashlib.sha256(content).digest()[:16]
        if key not in self._offsets:
            if len(self._offsets) == _REMEMBERED:
                self._offsets.clear()
            self.add(Op.DATA, len(content))
            self._offsets[key] = self.size
            self.size += self._file.write(content)
        return self._offsets[key]

    def rows(self, offsets: Iterable[int]) -> int:
        """A list of where rows of data lie, each as its distance from the one before."""
        steps, last = [], 0
        for offset in offsets:
            steps.append(_packed(offset - last))
            last = offset
        return self.data(b"".join(steps))


def _packed(number: int) -> bytes:
    number, digits = 2 * number if number >= 0 else -2 * number - 1, bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*digits, number])
