"""A C89 header of arrays that the jl calls take as they are."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from joey.errors import InputError
from tools.export.frames import ExportedFrame

MAX_ARRAY_BYTES = 32_767  # the largest object that C89 promises, and that a 16-bit int can index
POINTER_BYTES = 4
LONGEST_NAME = 18  # C89 tells names apart by 31 characters, and the longest ending has 13
SIGNATURE = "Written by joey export"
BLANKS_A_SECOND, LONGEST_HOLD = 60, 0xFFFF


def header(frames: Sequence[ExportedFrame], output: Path) -> Iterator[str]:
    """Its names come from the file's. Nothing in it depends on where or when it was made."""
    name = _identifier(output.stem)
    height, width = frames[0].indices.shape
    strips = -(-height // (MAX_ARRAY_BYTES // width))
    strip_height = -(-height // strips)
    strips = -(-height // strip_height)
    if len(frames) * strips > (most := MAX_ARRAY_BYTES // POINTER_BYTES):
        cause = f"a 16-bit compiler takes no more than {most:,} frames and strips in one table"
        raise InputError(cause, output)
    masked = not all(frame.mask.all() for frame in frames)
    is_screen = frames[0].scbs is not None
    numbers = {"WIDTH": width, "HEIGHT": height, "FRAMES": len(frames), "STRIPS": strips}
    numbers |= {"STRIP_HEIGHT": strip_height, "MASKED": int(masked)}

    def cut(pictures: list[NDArray[np.generic]]) -> list[NDArray[np.generic]]:
        tops = range(0, height, strip_height)
        return [picture[top : top + strip_height] for picture in pictures for top in tops]

    yield f"/* {SIGNATURE}. Change the art and export it again. */\n"
    yield f"#ifndef {name.upper()}_ART_H\n#define {name.upper()}_ART_H\n\n#include <stdint.h>\n\n"
    yield from (f"#define {name.upper()}_{what} {number}\n" for what, number in numbers.items())
    yield "\n/* [frame * STRIPS + strip]: for jlSurfacePasteIndexed, with a stride of WIDTH.\n"
    yield "   A strip has STRIP_HEIGHT rows, but a frame's last has those that are left. */\n"
    yield from _table("uint8_t", f"{name}_pixels", cut([frame.indices for frame in frames]))
    if masked:
        yield "\n/* Laid out like the pixels: 1 is solid, and 0 is transparent. */\n"
        yield from _table("uint8_t", f"{name}_masks", cut([frame.mask for frame in frames]))
    if is_screen:
        yield "\n/* [frame] + 16 * n: palette n, for jlPaletteSet. */\n"
        yield from _table("uint16_t", f"{name}_palettes", [frame.palettes for frame in frames])
        yield "\n/* [frame][line]: that line's palette, for jlScbSet. */\n"
        scbs = [np.reshape(frame.scbs, (-1, 20)) for frame in frames if frame.scbs is not None]
        yield from _table("uint8_t", f"{name}_scbs", scbs)
    else:
        yield "\n/* For jlPaletteSet. */\n"
        yield _array("uint16_t", f"{name}_palette", frames[0].palettes)
    if len(frames) > 1:
        ends = np.rint(np.cumsum([frame.seconds for frame in frames]) * BLANKS_A_SECOND)
        holds = np.diff(ends, prepend=0).clip(1, LONGEST_HOLD).astype(int)
        yield "\n/* [frame]: how long it is shown, in sixtieths of a second. */\n"
        yield _array("uint16_t", f"{name}_holds", holds[None])
    yield "\n#endif\n"


def is_ours(path: Path) -> bool:
    """An empty file has nothing to lose."""
    start = path.read_bytes()[:100]
    return not start or SIGNATURE.encode() in start


def _identifier(stem: str) -> str:
    name = re.sub("[^a-z0-9]+", "_", stem.lower()).strip("_")
    name = name if name[:1].isalpha() else f"art_{name}"
    if len(name) > LONGEST_NAME:  # both ends, since files of one set differ at either
        name = name[: LONGEST_NAME // 2] + name[-LONGEST_NAME // 2 :]
    return name


def _table(c_type: str, name: str, arrays: Sequence[NDArray[np.generic]]) -> Iterator[str]:
    """Pointers to arrays, of which equal ones are stored once."""
    numbers: dict[bytes, int] = {}
    entries = []
    for array in arrays:
        if (content := array.tobytes()) not in numbers:
            numbers[content] = len(numbers)
            yield _array(c_type, f"{name}{numbers[content]}", array)
        entries.append(f"    {name}{numbers[content]},\n")
    yield f"static const {c_type} *const {name}[{len(entries)}] = {{\n{''.join(entries)}}};\n"


def _array(c_type: str, name: str, rows: NDArray[np.generic]) -> str:
    is_color = rows.dtype == np.uint16
    spell, per_line = ("0x{:03X}".format, 8) if is_color else (str, 40)
    lines = (
        f"    {','.join(map(spell, row[start : start + per_line]))},\n"
        for row in rows.astype(int).tolist()
        for start in range(0, len(row), per_line)
    )
    return f"static const {c_type} {name}[{rows.size}] = {{\n{''.join(lines)}}};\n"
