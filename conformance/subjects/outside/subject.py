"""Judges an outside port on what JoeyLib's specification says, and on nothing else."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from conformance.api.calls import CALLS, LOAD, PRESENT, READ_DISPLAY, SAVE, SNAP, WAIT
from conformance.api.description import NULL, STAGE, WRITTEN, Scope
from conformance.judge.mismatch import (
    Aspect,
    Mismatch,
    compare_display,
    compare_result,
    compare_snap,
    compare_surface,
)
from conformance.judge.subject import Expected, Subject
from conformance.reference.display import color_table, picture
from conformance.reference.surface import HEIGHT, WIDTH, Surface
from conformance.subjects.outside.arguments import c_arguments
from conformance.subjects.outside.connection import Connection
from conformance.subjects.outside.files import Files, compare_saved
from conformance.subjects.outside.hashes import HashRules
from conformance.subjects.outside.portable import portable
from conformance.subjects.outside.watch import Watch
from conformance.trace.buffers import WHOLE_TRANSFER, Transfer, paste_step
from conformance.trace.printing import call_text
from conformance.trace.step import Step
from joey.port import Picture

HASH = "jlSurfaceHash"
_DISPLAY_CALLS = {"jlStageGet", PRESENT, WAIT, READ_DISPLAY}
_COLOR_WRITERS = {"jlPaletteSet", "jlScbSet", "jlScbSetRange", "jlSurfaceCopy", LOAD}
_COLOR_READERS = {"jlPaletteGet", "jlScbGet", "jlSurfaceHash", READ_DISPLAY, SAVE, LOAD}


class OutsideSubject(Subject):
    """Uses only the calls in `usable`. It skips a step with any other, and pastes in its effect."""

    def __init__(
        self, name: str, connect: Callable[[Path], Connection], usable: Iterable[str], bits: int
    ) -> None:
        self.name, self.outside = name, self
        self.depth = (bits, bits, bits)
        self._connect = connect
        self.usable = set(usable)
        if SAVE not in self.usable:
            self.usable.discard(LOAD)  # it can load only what it saved
        self.skipped: set[str] = set()
        self.process: Connection | None = None
        self._stage_hash: int | None = None
        self._lost_a_surface = False
        self._files = Files()

    @property
    def alive(self) -> bool:
        """Whether it can be given more calls. After a crash or a hang it is left in peace."""
        return not (self._lost_a_surface or (self.process and self.process.has_ended))

    def follow(self, step: Step, expected: Expected) -> None:
        if not self.alive:
            return
        if self.process is None and step.call != "jlInit":
            self._start(Step("jlInit", (0,)))
        self._follow(step, expected)
        surfaces = expected.reference.surfaces
        for number in self._watch.due_after(step, expected.named_by(step)):
            if number not in self._pointers or number not in surfaces:
                continue
            assert self.process
            if step.call != HASH and self.process.surely_holds(
                self._pointers[number], surfaces[number]
            ):
                self._hashes.forget(number)
                self._stage_hash = None
            else:
                self._check_surface(number, surfaces[number])
        for number in self._watch.unseen:
            self._hashes.forget(number)  # only a single call is bound to change a hash

    def check_everything(self, expected: Expected) -> None:
        if self.alive and self.process:
            for number in self._pointers.keys() & expected.reference.surfaces.keys():
                self._check_surface(number, expected.reference.surfaces[number])

    def stage_hash(self) -> int | None:
        if not (self.alive and self.process and HASH in self.usable and STAGE in self._pointers):
            return None
        if self._stage_hash is None:
            with suppress(Mismatch):  # the next full look will meet it again
                self._stage_hash = self._look(Step(HASH, (STAGE,)))
        return self._stage_hash

    def close(self) -> None:
        if self.process:
            self.process.close()
        self._files.close()

    def content(self, number: int, assumed: Surface) -> Surface:
        """A surface as the library reports it, with `assumed` for what it cannot report."""
        return self._inspect(number, assumed)[0]

    def display(self) -> Picture | None:
        """What the library's display shows now, if it can say."""
        if not (self.alive and self.process and self.usable >= _DISPLAY_CALLS):
            return None
        words = np.frombuffer(self._look(Step(READ_DISPLAY)), self._words).reshape(HEIGHT, WIDTH)
        colors = color_table(self.depth)
        shown: Picture = colors.take(words, mode="wrap")
        shown ^= words >> 12  # a stray high bit shows too
        return shown

    def _start(self, init: Step) -> None:
        """A C port need not survive a second jlInit, so each gets a new process."""
        if self.process:
            self.process.close()
        self.process = self._connect(self._files.folder)
        self._words = np.dtype(self.process.byte_order + "u2")
        self._pointers = {NULL: 0}
        self._hashes, self._watch = HashRules(), Watch()
        self._stage_hash = None
        self._has_presented = self._has_landed = False
        if "jlInit" in self.usable:
            compare_result(True, bool(self._call(portable(init) or init)))
        if "jlStageGet" in self.usable:
            self._adopt(STAGE, Step("jlStageGet"))
            self._check_surface(STAGE, Surface())

    def _follow(self, step: Step, expected: Expected) -> None:
        scope = CALLS[step.call].scope
        if scope is Scope.DAMAGE:
            self._files.damage(step)
        if scope is not Scope.API:
            return
        if step.call == "jlInit":
            self._start(step)
        elif STAGE in step.surfaces() and STAGE not in self._pointers:
            self.skipped.add("jlStageGet")  # an ordinary surface stands in
            self._adopt(STAGE, Step("jlSurfaceCreate", (1,)))
        if step.call not in self.usable:
            self._skip(step, expected)
        elif step.call != "jlInit" and (given := portable(step)):
            self._make(given, expected)

    def _make(self, step: Step, expected: Expected) -> None:
        match step.call:
            case "jlSurfaceCreate":
                if expected.result:  # running out of surfaces is a ruling of ours
                    self._adopt(step.args[0], step)
            case "jlSurfaceDestroy":
                if step.args[0] != STAGE or "jlStageGet" in self.usable:
                    self._call(step)
                if step.args[0] > STAGE:
                    del self._pointers[step.args[0]]
            case "jlStageGet":
                if self._call(step) != self._pointers[STAGE]:
                    raise Mismatch(Aspect.RESULT, "returned another surface than before")
            case "jlSurfaceSaveFile" | "jlSurfaceLoadFile":
                self._make_file_call(step, expected)
            case "jlSurfaceSnapIndexed":
                compare_snap(step, expected.result, np.frombuffer(self._call(step), np.uint8))
            case "jlPaletteGet":
                compare_result(
                    expected.result, np.frombuffer(self._call(step), self._words).tolist()
                )
            case "jlSamplePixel" | "jlScbGet":
                compare_result(expected.result, self._call(step))
            case "jlTestReadDisplay":
                self._check_display(expected.reference.presented)
            case _:
                self._call(step)
        if step.call == PRESENT:
            self._has_presented, self._has_landed = True, False
        elif step.call == WAIT:
            self._has_landed = self._has_presented
            self._check_display(expected.reference.presented)

    def _make_file_call(self, step: Step, expected: Expected) -> None:
        number, slot = step.args
        wanted, error = expected.reference.surfaces[number], self._last_error()
        succeeded = bool(self._call(step))
        if step.call == SAVE and expected.result and not succeeded:
            self._files.prove_room()
        compare_result(expected.result, succeeded)
        if self._last_error() != error:
            raise Mismatch(Aspect.RESULT, "it set jlLastError", witness=[Step("jlLastError")])
        if step.call == SAVE and expected.result:
            compare_saved(wanted, self._files.read(slot))
        if step.call == LOAD and not expected.result:
            self._restore_pixels(number, wanted)  # a failed load may overwrite them

    def _skip(self, step: Step, expected: Expected) -> None:
        if step.call != READ_DISPLAY:
            self.skipped.add(step.call)
        if step.call in _COLOR_WRITERS:
            self.usable -= _COLOR_READERS
        for kind, number in step.typed():
            if kind is WRITTEN:
                self._restore_pixels(number, expected.reference.surfaces[number])

    def _restore_pixels(self, number: int, wanted: Surface) -> None:
        if not np.array_equal(self._snap(number, WHOLE_TRANSFER), wanted.pixels):
            self._look(paste_step(number, WHOLE_TRANSFER, wanted.pixels.tobytes()))

    def _adopt(self, number: int, step: Step) -> None:
        pointer = self._call(step)
        if pointer in self._pointers.values():
            self._lost_a_surface = True  # no later call could be given this surface
            null = f"NULL with {sum(held > STAGE for held in self._pointers)} created and in use"
            what = null if not pointer else "a surface that is still in use"
            raise Mismatch(Aspect.RESULT, f"{step.call} returned {what}")
        self._pointers[number] = pointer
        self._hashes.forget(number)

    def _check_surface(self, number: int, wanted: Surface) -> None:
        content, its_hash = self._inspect(number, wanted)
        if number == STAGE:
            self._stage_hash = its_hash
        try:
            compare_surface(number, wanted, content)
        except Mismatch as mismatch:
            if mismatch.aspect is Aspect.PIXELS and self._snap_is_to_blame(mismatch, wanted):
                whole_snap = Step(SNAP, (number, *WHOLE_TRANSFER))
                detail = f"{mismatch}. Another call reads it rightly, so the fault is in "
                detail += call_text(whole_snap)
                raise Mismatch(Aspect.BUFFER, detail, mismatch.pictures, [whole_snap]) from None
            raise
        if its_hash is not None:
            self._hashes.check(number, wanted, its_hash)

    def _snap_is_to_blame(self, mismatch: Mismatch, wanted: Surface) -> bool:
        [sample] = mismatch.witness
        number, x, y = sample.args
        opinions = [self._snap(number, Transfer(0, y, WIDTH, 1, WIDTH, False))[0, x]]
        if sample.call in self.usable:
            opinions.append(self._look(sample))
        return wanted.pixels[y, x] in opinions

    def _check_display(self, presented: Surface) -> None:
        if self._has_landed and (got := self.display()) is not None:
            try:
                compare_display(picture(presented, self.depth), got)
            except Mismatch as mismatch:
                # The top three bits of each channel, in a picture's packed pixels.
                if mismatch.pictures and not ((mismatch.pictures.wanted ^ got) & 0xE0E0E0).any():
                    mismatch.detail += ". If the display keeps three bits, pass --color-bits 3"
                raise

    def _last_error(self) -> object:
        return self._look(Step("jlLastError")) if "jlLastError" in self.usable else None

    def _snap(self, number: int, area: Transfer) -> Any:
        return np.frombuffer(self._look(Step(SNAP, (number, *area))), np.uint8).reshape(-1, area.w)

    def _call(self, step: Step) -> Any:
        assert self.process
        return self.process.call(step.call, c_arguments(step, self._pointers, self.process))

    def _look(self, step: Step) -> Any:
        return self._look_at({step: 0})[step.call]

    def _look_at(self, looks: dict[Step, int]) -> dict[str, Any]:
        """Calls of our own, each with its count, to see what a step did."""
        assert self.process
        steps = {step.call: step for step in looks if step.call in self.usable}
        requests = [
            (call, c_arguments(step, self._pointers, self.process), looks[step])
            for call, step in steps.items()
        ]
        try:
            return dict(zip(steps, self.process.call_all(requests), strict=True))
        except Mismatch as mismatch:
            step = steps[self.process.last_call]
            detail = f"when {step.call} was then called to check it, {mismatch}"
            raise Mismatch(mismatch.aspect, detail, witness=[step]) from None

    def _inspect(self, number: int, assumed: Surface) -> tuple[Surface, int | None]:
        """A surface's content, and its hash."""
        seen = self._look_at(
            {
                Step(SNAP, (number, *WHOLE_TRANSFER)): 0,
                Step("jlScbGet", (number, 0)): HEIGHT,
                Step("jlPaletteGet", (number, 0)): 16,
                Step(HASH, (number,)): 0,
            }
        )
        pixels = np.frombuffer(seen[SNAP], np.uint8).reshape(HEIGHT, WIDTH)
        got = Surface(pixels, assumed.scbs, assumed.palettes)
        if scbs := seen.get("jlScbGet"):
            got.scbs = np.frombuffer(bytes(scbs), np.uint8)
        if palettes := seen.get("jlPaletteGet"):
            got.palettes = np.frombuffer(b"".join(palettes), self._words).reshape(16, 16)
        return got, seen.get(HASH)
