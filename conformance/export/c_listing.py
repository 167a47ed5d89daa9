"""A few steps as plain C statements, to read or to paste into a test of one's own."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from conformance.api.calls import CALLS, PASTE, READ_DISPLAY, SNAP
from conformance.api.description import NULL, STAGE, Role, Scope
from conformance.export.sparse import sparse
from conformance.judge.mismatch import surface_name
from conformance.reference.machine import Reference
from conformance.subjects.outside.portable import portable
from conformance.trace.buffers import FILLER, Transfer, paste_buffer
from conformance.trace.player import play_on_reference
from conformance.trace.printing import C_WORDS, call_text
from conformance.trace.slots import damage_of
from conformance.trace.step import Step
from joey.buffers import Bytes

_LISTED_BYTES = 24


def listing(steps: Sequence[Step]) -> str:
    """It needs the port's header, assert.h and string.h. Damage to a file is only described."""
    reference, lines = Reference(), []
    numbers = sorted({number for step in steps for number in step.surfaces()})
    if numbers:
        lines.append(f"jlSurfaceT {', '.join(f'*{surface_name(n)}' for n in numbers)};")
    for index, step in enumerate(steps):
        result = play_on_reference(reference, step)
        lines += _statements(portable(step) or step, result)
        if STAGE in numbers and step.call == "jlInit":
            lines.append("stage = jlStageGet();")
        elif STAGE in numbers and index == 0:
            lines.insert(1, "stage = jlStageGet();")
    return "\n".join(lines)


def _statements(step: Step, result: Any) -> Iterator[str]:
    values, scope = step.named(), CALLS[step.call].scope
    if scope is Scope.DAMAGE:
        offset, data = damage_of(step)
        edit = f"is made {offset} bytes long"
        if data is not None:
            edit = f"gets {_array(data, '0x{:02X}')} at byte {offset}"
        yield f"/* {_path(values['path'])} {edit} */"
    if scope is not Scope.API:
        return
    names = {Role.SOURCE: "src", Role.TARGET: "dst", Role.COLORS: "colors", Role.CONFIG: "&config"}
    names |= {Role.COLORS_OUT: "colors", Role.DISPLAY_OUT: "screen"}
    call = call_text(step, names | {Role.SLOT: _path(values.get("path", NULL))}, C_WORDS)
    if block := list(_block(step, call, result)):
        yield "{\n" + textwrap.indent("\n".join(block), "    ") + "\n}"
    elif step.call in ("jlSurfaceSaveFile", "jlSurfaceLoadFile"):
        yield f"assert({'' if result else '!'}{call});"
    elif step.call in ("jlSamplePixel", "jlScbGet"):
        yield f"assert({call} == {result});"
    else:
        yield f"{call};"


def _block(step: Step, call: str, result: Any) -> Iterator[str]:
    """The statements of a call that needs a variable."""
    if step.call == "jlInit":
        yield f"static jlConfigT config = {{0, {step.args[0]}, 0}};"
    elif step.call == PASTE:
        yield from _source(paste_buffer(step))
    elif step.call == SNAP:
        yield f"static uint8_t dst[{Transfer.of(step).size or 1}];"
        yield f"memset(dst, 0x{FILLER:02X}, sizeof dst);"
    elif step.call == "jlPaletteSet":
        yield f"uint16_t colors[16] = {_array(step.args[2], '0x{:03X}')};"
    elif step.call == "jlPaletteGet":
        yield f"uint16_t colors[16], wanted[16] = {_array(result, '0x{:03X}')};"
    elif step.call == READ_DISPLAY:
        yield "static uint16_t screen[64000];"
    else:
        return
    yield f"{call};"
    if step.call == "jlPaletteGet":
        yield "assert(!memcmp(colors, wanted, sizeof wanted));"
    elif step.call == SNAP and 0 < result.size <= _LISTED_BYTES:
        yield f"assert(!memcmp(dst, {_string(result.tobytes())}, {result.size}));"


def _source(buffer: Bytes) -> Iterator[str]:
    if buffer.size <= _LISTED_BYTES:
        yield f"uint8_t src[] = {_array(buffer.tolist() or [0])};"
        return
    background, runs = sparse(buffer, _LISTED_BYTES)
    yield f"static uint8_t src[{buffer.size}];"
    yield f"memset(src, 0x{background:02X}, sizeof src);"
    for offset, data in runs:
        yield f"memcpy(src + {offset}, {_string(data)}, {len(data)});"


def _array(values: Iterable[int], form: str = "{}") -> str:
    return f"{{{', '.join(map(form.format, values))}}}"


def _string(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02X}" for byte in data) + '"'


def _path(slot: int) -> str:
    return '"missing/file"' if slot == NULL else f'"file{slot}"'
