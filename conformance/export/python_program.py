"""A trace as a Python program, which asserts the right result of each call that has one."""

import textwrap
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from conformance.api.calls import CALLS, PASTE, READ_DISPLAY, SNAP
from conformance.api.description import NULL, STAGE, Role, Scope
from conformance.export.sparse import sparse
from conformance.reference.machine import Reference
from conformance.reference.surface import LAYOUTS
from conformance.subjects.simulated import follow_display, model_of
from conformance.trace.buffers import FILLER, Transfer, paste_buffer
from conformance.trace.player import play_on_reference
from conformance.trace.printing import call_text
from conformance.trace.slots import damage_of
from conformance.trace.step import Step
from joey.buffers import Bytes
from joey.port import Port, to_rgb

_LISTED_BYTES = 24  # a longer buffer is written in hex, or checked by its CRC


def python_program(steps: Sequence[Step], port: type[Port]) -> str:
    body = list(_statements(steps, port))
    text = "\n".join(body)
    modules = ["zlib"] * ("zlib." in text) + ["tempfile"] * ("folder" in text)
    lines = [f"import {module}" for module in sorted(modules)]
    if "folder" in text:
        lines.append("from pathlib import Path")
    lines += ["from joey import *", ""]
    if "folder" in text:
        lines += ["temporary = tempfile.TemporaryDirectory()", "folder = Path(temporary.name)"]
    return "\n".join([*lines, *body]) + "\n"


def _statements(steps: Sequence[Step], port: type[Port]) -> Iterator[str]:
    reference, display = Reference(), model_of(port)
    uses_stage = any(STAGE in step.surfaces() for step in steps)
    running = False
    for step in steps if steps[0].call == "jlInit" else [Step("jlInit", (0,)), *steps]:
        result = play_on_reference(reference, step)
        display = follow_display(display, step, reference)
        if step.call == "jlInit":
            config = f"jlConfigT(maxSurfaces={step.args[0]}), " if step.args[0] else ""
            yield from ["jlShutdown()"] * running
            yield f"jlInit({config}port={port.name!r})"
            yield from ["stage = jlStageGet()"] * uses_stage
        elif step.call == READ_DISPLAY:
            checksum = zlib.crc32(to_rgb(display.picture()).data)
            yield f"assert zlib.crc32(screenshot()) == 0x{checksum:08x}"
        elif step.call == "jlFrameCount":
            yield f"assert jlFrameCount() == {display.blanks}"
        elif CALLS[step.call].scope is Scope.DAMAGE:
            yield from _damage(step) if step.args[0] in reference.files else []
        elif CALLS[step.call].scope is Scope.API:
            yield from _call(step, result)
        if step.call == "jlSurfaceSaveFile" and result and port.layout.name in LAYOUTS:
            saved = reference.surfaces[step.args[0]].file(port.layout.name, port.byte_order)
            content = f"({_path(step.args[1])}).read_bytes()"
            yield f"assert zlib.crc32({content}) == 0x{zlib.crc32(saved):08x}"
        running = step.call != "jlShutdown"


def _call(step: Step, result: Any) -> Iterator[str]:
    values = step.named()
    names = {Role.SOURCE: "src", Role.TARGET: "dst"}
    if "path" in values:
        names[Role.SLOT] = _path(values["path"])
    if "colors16" in values:
        names[Role.COLORS] = _words(values["colors16"])
    text = call_text(step, names)
    if step.call == PASTE:
        yield from _buffer(paste_buffer(step))
    if step.call == SNAP:
        yield f"dst = bytearray([0x{FILLER:02X}]) * {Transfer.of(step).size}"
        yield text
        if result.size <= _LISTED_BYTES:
            yield f"assert list(dst) == {result.tolist()}"
        else:
            yield f"assert zlib.crc32(dst) == 0x{zlib.crc32(result):08x}"
    elif result is None or step.call == "jlSurfaceCreate":
        yield text
    elif isinstance(result, bool):
        yield f"assert {'' if result else 'not '}{text}"
    elif step.call == "jlSurfaceHash":
        yield f"assert {text} == 0x{result:08x}"
    else:
        yield f"assert {text} == {_words(result) if isinstance(result, list) else result}"


def _buffer(buffer: Bytes) -> Iterator[str]:
    if buffer.size <= _LISTED_BYTES:
        yield f"src = bytes({buffer.tolist()})"
        return
    background, runs = sparse(buffer, buffer.size)
    yield f"src = bytearray([0x{background:02X}]) * {buffer.size}"
    for offset, data in runs:
        digits = "\n    ".join(f'"{line}"' for line in textwrap.wrap(data.hex(), 96))
        yield f"src[{offset}:{offset + len(data)}] = bytes.fromhex({digits})"


def _damage(step: Step) -> Iterator[str]:
    offset, data = damage_of(step)
    action = f"truncate({offset})" if data is None else f"seek({offset}); file.write({data!r})"
    yield f'with open({_path(step.args[0])}, "r+b") as file:'
    yield f"    file.{action}"


def _path(slot: int) -> str:
    return 'folder / "missing" / "file"' if slot == NULL else f'folder / "file{slot}"'


def _words(words: Iterable[int]) -> str:
    return f"[{', '.join(f'0x{word:03X}' for word in words)}]"
