"""RenderWare's container: an id, a payload size and a version stamp, then the payload."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from joey.errors import InputError

STRUCT = 0x01
EXTENSION = 0x03
FRAME_LIST = 0x0E
CLUMP = 0x10
NODE_NAME = 0x0253F2FE

_HEADER = struct.Struct("<III")
_VERSION_3_6_0_3 = 0x1803FFFF


def packed(identifier: int, payload: bytes) -> bytes:
    return _HEADER.pack(identifier, len(payload), _VERSION_3_6_0_3) + payload


@dataclass(frozen=True)
class Chunk:
    identifier: int
    payload: memoryview
    start: int = 0  # of the payload, in the file

    def parts(self) -> Iterator["Chunk"]:
        """The chunks that the payload consists of."""
        position = 0
        while position < len(self.payload):
            where = (
                f"cut short, or not RenderWare data: the chunk at byte {self.start + position:,}"
            )
            if len(self.payload) - position < _HEADER.size:
                raise InputError(f"{where} has only part of a header")
            identifier, size, _ = _HEADER.unpack_from(self.payload, position)
            position += _HEADER.size
            payload = self.payload[position : position + size]
            if len(payload) < size:
                raise InputError(f"{where} needs {size:,} bytes, and has {len(payload):,}")
            yield Chunk(identifier, payload, self.start + position)
            position += size
