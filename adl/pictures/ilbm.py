"""IFF pictures: the Amiga's planar ILBM, and the chunky PBM of Deluxe Paint for DOS."""

import struct
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from adl.imaging.color_words import Bytes
from adl.pictures.frame import Frame, check_size, from_planes, opaque, read_start
from joey.errors import InputError

MASK_PLANE, TRANSPARENT_COLOR = 1, 2  # Header.masking
RAW, BYTE_RUN_1 = 0, 1  # Header.compression
EIGHT_BIT_COLOR_MAP = 0x80  # Header.flags
INTERLACE, EXTRA_HALF_BRITE, HAM, HIGH_RESOLUTION = 0x4, 0x80, 0x800, 0x8000  # CAMG
LINE_PALETTE_CHUNKS = (b"SHAM", b"CTBL", b"PCHG", b"BEAM", b"RAST")

HEADER_FORMAT = struct.Struct(">HH4xBBBBH6x")

Chunks = dict[bytes, memoryview]


class Header(NamedTuple):
    width: int
    height: int
    planes: int
    masking: int
    compression: int
    flags: int
    transparent_color: int


def is_iff(path: Path) -> bool:
    return read_start(path, 4) == b"FORM"


def read_ilbm(path: Path) -> Frame:
    chunky = _form_type(path) == b"PBM "
    chunks = _chunks(path)
    header = _header(chunks, path)
    mode = _display_mode(header, chunks)
    _check_supported(header, mode, chunks, path)
    stencil = None
    if chunky:
        rows = _body(header, header.width + header.width % 2, chunks, path)
        channels = [rows[:, : header.width]]
    else:
        plane_bytes = (header.width + 15) // 16 * 2
        stored = header.planes + (header.masking == MASK_PLANE)
        rows = _body(header, stored * plane_bytes, chunks, path).reshape(-1, stored, plane_bytes)
        channels = [
            from_planes(rows[:, first : min(first + 8, header.planes)])[:, : header.width]
            for first in range(0, header.planes, 8)
        ]
        if header.masking == MASK_PLANE:
            stencil = from_planes(rows[:, -1:])[:, : header.width] > 0
    if len(channels) == 1:
        frame = Frame.indexed(channels[0], _palette(header, mode, chunks)[None])
        if header.masking == TRANSPARENT_COLOR:
            stencil = channels[0] != header.transparent_color
    else:
        pixels = np.dstack(channels)
        frame = Frame(opaque(pixels) if len(channels) == 3 else pixels)
    tall_pixels = mode & (HIGH_RESOLUTION | INTERLACE) == HIGH_RESOLUTION
    return replace(frame, stencil=stencil, tall_pixels=tall_pixels)


def _form_type(path: Path) -> bytes:
    start = read_start(path, 12)
    if not b"FORM".startswith(start[:4]):
        raise InputError("not an ILBM picture: it does not begin with FORM", path)
    if len(start) < 12:
        raise InputError("the file is cut short, inside its first 12 bytes", path)
    if start[8:] not in (b"ILBM", b"PBM "):
        raise InputError(f"IFF type {_label(start[8:])} is not supported, only ILBM and PBM", path)
    return start[8:]


def _chunks(path: Path) -> Chunks:
    data = memoryview(path.read_bytes())
    end = 8 + int.from_bytes(data[4:8])
    chunks: Chunks = {}
    position = 12
    while position + 8 <= min(end, len(data)):
        name, length = struct.unpack_from(">4sI", data, position)
        position += 8
        if position + length > len(data):
            raise InputError(f"the file is cut short, inside its {_label(name)} chunk", path)
        chunks[name] = data[position : position + length]
        position += length + length % 2
    for name in (b"BMHD", b"BODY"):
        if name not in chunks:
            fault = "the file is cut short" if len(data) < end else "there is no picture"
            raise InputError(f"{fault}: it has no {_label(name)} chunk", path)
    return chunks


def _header(chunks: Chunks, path: Path) -> Header:
    if len(chunks[b"BMHD"]) < HEADER_FORMAT.size:
        raise InputError("the BMHD chunk is cut short", path)
    header = Header(*HEADER_FORMAT.unpack_from(chunks[b"BMHD"]))
    check_size((header.width, header.height), path)
    return header


def _display_mode(header: Header, chunks: Chunks) -> int:
    if b"CAMG" in chunks:
        return int.from_bytes(chunks[b"CAMG"][:4])
    # Early programs wrote no mode. Six planes could be only these, told apart by their colours.
    color_count = len(chunks.get(b"CMAP", b"")) // 3
    return {16: HAM, 32: EXTRA_HALF_BRITE}.get(color_count, 0) if header.planes == 6 else 0


def _check_supported(header: Header, mode: int, chunks: Chunks, path: Path) -> None:
    if mode & HAM:
        raise InputError("HAM (hold-and-modify) pictures are not supported", path)
    if b"DCOL" in chunks:
        raise InputError("direct-colour pictures (a DCOL chunk) are not supported", path)
    for name in LINE_PALETTE_CHUNKS:
        if name in chunks:
            raise InputError(f"per-line palettes in a {_label(name)} chunk are not supported", path)
    if header.planes not in (*range(1, 9), 24, 32):
        raise InputError(f"{header.planes} planes are not supported, only 1 to 8, 24 or 32", path)
    if header.compression not in (RAW, BYTE_RUN_1):
        raise InputError(
            f"compression {header.compression} is not supported, only none and ByteRun1", path
        )


def _body(header: Header, row_bytes: int, chunks: Chunks, path: Path) -> Bytes:
    length = header.height * row_bytes
    codec = "packbits" if header.compression == BYTE_RUN_1 else "raw"  # one scheme, two names
    try:
        # As one long row, since real files have runs that cross from one plane into the next.
        stream = Image.frombytes("L", (length, 1), bytes(chunks[b"BODY"]), codec, "L")
    except ValueError:
        raise InputError("the BODY chunk is cut short: it ends before the last row", path) from None
    return np.asarray(stream).reshape(header.height, row_bytes)


def _palette(header: Header, mode: int, chunks: Chunks) -> Bytes:
    if b"CMAP" not in chunks:
        greys = np.linspace(0, 255, 2**header.planes).round().astype(np.uint8)
        return np.column_stack([greys] * 3)
    color_map = chunks[b"CMAP"][: 256 * 3]
    colors = np.frombuffer(color_map, np.uint8, len(color_map) // 3 * 3).reshape(-1, 3)
    if not header.flags & EIGHT_BIT_COLOR_MAP and not (colors & 15).any():
        colors = (colors | colors >> 4).astype(np.uint8)  # old programs wrote white as F0 F0 F0
    if mode & EXTRA_HALF_BRITE and header.planes == 6:
        colors = np.vstack([colors[:32], colors[:32] >> 1])
    return colors


def _label(name: bytes) -> str:
    return ascii(name.decode("latin-1").strip())
