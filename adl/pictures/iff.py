"""The chunks of an IFF file, as programs really wrote them."""

import re
import struct
from collections.abc import Mapping
from pathlib import Path

from joey.errors import InputError

Chunks = dict[bytes, bytes]

_CHUNK_NAME = re.compile(rb"[ -~]{4}")


def read_chunks(data: bytes, start: int, path: Path) -> Chunks:
    """The first of each name in the FORM at `start`.

    Some ST programs gave the FORM too short a length, and left odd chunks unpadded.
    """
    stated_end = start + 8 + int.from_bytes(data[start + 4 : start + 8])
    chunks: Chunks = {}
    position = start + 12
    while position + 8 <= len(data):
        name, length = struct.unpack_from(">4sI", data, position)
        end = position + 8 + length
        if position >= stated_end and (name == b"FORM" or not _CHUNK_NAME.match(name)):
            break  # the next picture, or padding
        if end <= len(data):
            chunks.setdefault(name, data[position + 8 : end])
        elif name == b"CMAP" or b"BODY" not in chunks:
            raise InputError(f"the file is cut short, inside its {label(name)} chunk", path)
        position = end + 1 if length % 2 and not _starts_chunk(data, end) else end
    if len(data) < stated_end and chunks.keys().isdisjoint({b"BODY", b"ABIT"}):
        raise InputError("the file is cut short: it has no 'BODY' chunk", path)
    return chunks


def form(kind: bytes, chunks: Mapping[bytes, bytes]) -> bytes:
    return _chunk(b"FORM", kind + b"".join(_chunk(*each) for each in chunks.items()))


def label(name: bytes) -> str:
    return ascii(name.decode("latin-1").strip())


def _starts_chunk(data: bytes, position: int) -> bool:
    """One byte early, at a pad that is not zero, a name's last letter makes the length absurd."""
    length = int.from_bytes(data[position + 4 : position + 8])
    return bool(_CHUNK_NAME.match(data, position)) and length < len(data)


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + len(data).to_bytes(4) + data + bytes(len(data) % 2)
