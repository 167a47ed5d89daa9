"""Each step as C89 statements, with the checks that the helpers in `runtime.c` carry out."""

import textwrap
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from conformance.api.calls import CALLS, PRESENT, WAIT
from conformance.api.description import NULL, Role, Scope
from conformance.export.sparse import sparse
from conformance.judge.mismatch import surface_name
from conformance.judge.subject import Expected
from conformance.reference.machine import Reference
from conformance.reference.surface import Bytes, Surface
from conformance.subjects.outside.hashes import HashRules
from conformance.subjects.outside.portable import portable, slack
from conformance.subjects.outside.watch import Watch
from conformance.trace.buffers import FILLER, Transfer, paste_buffer
from conformance.trace.player import play_on_reference
from conformance.trace.printing import C_WORDS, call_text
from conformance.trace.slots import damage_of
from conformance.trace.step import Step

_LONGEST_ARRAY = 16_000  # C89 promises objects of 32,767 bytes, and a 16-bit int must index one
REMEMBERED_HASHES = 1024  # the size of the table in runtime.c


@dataclass(frozen=True)
class Checks:
    """A replay uses only the parts of the API that its trace does, so half a port can link it."""

    stage: bool
    scbs: bool
    palettes: bool
    hashes: bool
    errors: bool

    @classmethod
    def of(cls, steps: Iterable[Step]) -> "Checks":
        calls, stage = set(), False
        for step in steps:
            calls.add(step.call)
            stage = stage or 0 in step.surfaces()
        return cls(
            stage=stage or not calls.isdisjoint(["jlStageGet", PRESENT]),
            scbs=not calls.isdisjoint(["jlScbSet", "jlScbSetRange", "jlScbGet"]),
            palettes=not calls.isdisjoint(["jlPaletteSet", "jlPaletteGet"]),
            hashes="jlSurfaceHash" in calls,
            errors="jlLastError" in calls,
        )


class Statements:
    def __init__(self, checks: Checks) -> None:
        self.checks = checks
        self._reference = Reference()
        self._watch = Watch()
        self._has_presented = False
        self._hash_rules = HashRules(REMEMBERED_HASHES)

    def for_step(self, step: Step) -> tuple[list[str], list[str]]:
        """The statements that make the call, and those that check the surfaces afterwards."""
        expected = Expected(self._reference, play_on_reference(self._reference, step))
        due = self._watch.due_after(step, expected.named_by(step))
        self._hash_rules.notice(step)
        given = portable(step)
        if given is None or CALLS[step.call].scope in (Scope.PYTHON, Scope.MARK):
            return [], []
        making = list(self._make(given, expected.result))
        return making, self.check_surfaces(due)

    def check_surfaces(self, numbers: Iterable[int] | None = None) -> list[str]:
        surfaces = self._reference.surfaces
        return [
            line
            for number in dict.fromkeys(surfaces if numbers is None else numbers)
            if number in surfaces and (number or self.checks.stage)
            for line in self._check(number, surfaces[number])
        ]

    def _make(self, step: Step, result: Any) -> Iterator[str]:
        values = step.named()
        names = {Role.SOURCE: "buffer", Role.TARGET: "buffer", Role.COLORS: "COLORS"}
        names |= {Role.COLORS_OUT: "COLORS", Role.CONFIG: "&config"}
        if "path" in values:
            names[Role.SLOT] = _path(values["path"])
        text = call_text(step, names, C_WORDS)
        match step.call:
            case "jlInit":
                self._has_presented, self._hash_rules = False, HashRules(REMEMBERED_HASHES)
                yield f"start({step.args[0]}u);"
                yield from ["stage = jlStageGet();"] * self.checks.stage
            case "jlShutdown":
                yield "stop();"
            case "jlStageGet":
                yield f"expect({text} == stage);"
            case "jlSurfaceCreate":
                yield from self._create(step.args[0], text) if result else []
            case "jlSurfacePasteIndexed":
                yield from _fill_buffer(paste_buffer(step), slack(step))
                yield "protect_end();"
                yield f"{text};"
                yield _check_buffer(paste_buffer(step))
            case "jlSurfaceSnapIndexed":
                yield f"new_buffer({Transfer.of(step).size}ul, 0x{FILLER:02X}, {slack(step)});"
                yield f"{text};"
                yield _check_buffer(result)
            case "jlPaletteSet":
                yield f"{{ static const uint16_t words[16] = {_words(values['colors16'])};"
                yield f"  new_colors(words); {text};"
                yield "  check_colors(words); }"
            case "jlPaletteGet":
                yield f"{{ static const uint16_t words[16] = {_words(result)};"
                yield f"  new_buffer(32ul, 0x{FILLER:02X}, 0); {text};"
                yield "  check_colors(words); }"
            case "jlScbGet" | "jlSamplePixel":
                yield f"expect({text} == {result});"
            case "jlSurfaceSaveFile" | "jlSurfaceLoadFile":
                yield from self._file_call(step, text, result)
            case "damageLength" | "damageScb" | "damageColorZero":
                offset, data = damage_of(step)
                edit = "0, 0" if data is None else f"0x{data[0]:02X}, {len(data)}"
                yield f"damage({names[Role.SLOT]}, {offset}l, {edit});"
            case "jlTestReadDisplay":
                pass  # the display is checked after each wait
            case _:
                yield f"{text};"
        self._has_presented |= step.call == PRESENT
        if step.call == WAIT and self._has_presented:
            words = self._reference.presented.words().astype("<u2")
            yield f"check_display({_crc(words)}, {_crc(words & 0xEEE)});"

    def _create(self, new: int, text: str) -> Iterator[str]:
        yield f"expect(({text}) != NULL);"
        for number in self._reference.surfaces:
            if number != new and (number or self.checks.stage):
                yield f"expect({surface_name(new)} != {surface_name(number)});"

    def _file_call(self, step: Step, text: str, succeeds: bool) -> Iterator[str]:
        number, slot = step.args
        name = surface_name(number)
        failing_load = step.call == "jlSurfaceLoadFile" and not succeeds
        if slot not in self._reference.files:
            slot, text = NULL, text.replace(_path(slot), _path(NULL))
        yield from [f"keep_pixels({name});"] * failing_load
        yield from ["keep_error();"] * self.checks.errors
        yield f"expect({'' if succeeds else '!'}{text});"
        yield from ["check_error();"] * self.checks.errors
        yield from [f"restore_pixels({name});"] * failing_load
        if step.call == "jlSurfaceSaveFile" and succeeds:
            saved = self._reference.surfaces[number]
            parts = (saved.scbs, saved.palettes.astype("<u2"), saved.palettes.astype(">u2"))
            yield f"check_file({_path(slot)}, {', '.join(map(_crc, parts))});"

    def _check(self, number: int, surface: Surface) -> Iterator[str]:
        name = surface_name(number)
        yield f"check_pixels({name}, {_crc(surface.pixels)});"
        if self.checks.scbs:
            yield f"check_scbs({name}, {_crc(surface.scbs)});"
        if self.checks.palettes:
            yield f"check_palettes({name}, {_crc(surface.palettes.astype('<u2'))});"
        if self.checks.hashes:
            place, is_new, unlike = self._hash_rules.demand(number, surface)
            yield f"check_hash({name}, {place}, {is_new:d}, {-1 if unlike is None else unlike});"


def _fill_buffer(buffer: Bytes, misalignment: int) -> Iterator[str]:
    background, runs = sparse(buffer, _LONGEST_ARRAY)
    yield f"new_buffer({buffer.size}ul, 0x{background:02X}, {misalignment});"
    for offset, data in runs:
        values = "\n    ".join(textwrap.wrap(", ".join(map(str, data)), 92))
        yield f"{{ static const uint8_t data[] = {{{values}}};"
        yield f"  put({offset}ul, data, sizeof data); }}"


def _check_buffer(buffer: Bytes) -> str:
    return f"check_buffer({_crc(buffer)});"


def _crc(array: Any) -> str:
    return f"0x{zlib.crc32(array.tobytes()):08X}ul"


def _path(slot: int) -> str:
    return "NO_PATH" if slot == NULL else f"path({slot}l)"


def _words(words: Iterable[int]) -> str:
    return f"{{{', '.join(f'0x{word:03X}' for word in words)}}}"
