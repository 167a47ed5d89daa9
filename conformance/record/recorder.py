"""A `hosted` machine that reports each call made on it as a step."""

import inspect
import operator
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import count, groupby
from types import FrameType
from typing import Any

from conformance.api.calls import CALLS, READ_DISPLAY
from conformance.api.description import NULL, STAGE, Call, Role
from conformance.reference.surface import Bytes
from conformance.trace.buffers import WHOLE_TRANSFER, Transfer, paste_step
from conformance.trace.step import Origin, Step
from joey import JL_SURFACE_HEIGHT, Machine, jlConfigT, jlSurfaceT
from joey.arguments import FilePath, file_path
from joey.registry import find_port

OUR_PACKAGES = ("joey", "ports", "conformance", "adl")


class Recorder:
    """What lasts from one `jlInit` to the next: where steps go, and the files that were saved."""

    def __init__(
        self, emit: Callable[[Step], None], held_keys: Callable[[], set[str]] = set
    ) -> None:
        self._emit = emit
        self.held_keys = held_keys
        self.slots: dict[str, int] = {}  # by path
        self.saved_hashes: dict[int, int] = {}  # by slot

    def machine(self, port: str = "hosted", config: jlConfigT | None = None) -> Machine:
        find_port(port)  # it runs on `hosted`, but a misspelt name is still a mistake
        return _RecordingMachine(self, config)

    def emit(self, step: Step) -> None:
        self._emit(replace(step, origin=_caller()))


def is_ours(frame: FrameType) -> bool:
    """Whether joey's code is running there, and not a user's."""
    return str(frame.f_globals.get("__name__")).partition(".")[0] in OUR_PACKAGES


def _caller() -> Origin | None:
    frame = sys._getframe(1)
    while is_ours(frame):
        if frame.f_back is None:
            return None
        frame = frame.f_back
    return Origin(frame.f_code.co_filename, frame.f_lineno)


class _RecordingMachine(Machine):
    """A call is recorded once it has succeeded. Those not spelt out here follow from the table."""

    def __init__(self, recorder: Recorder, config: jlConfigT | None) -> None:
        self._recorder = recorder
        super().__init__("hosted", config)

    def jlInit(self, config: jlConfigT | None = None) -> bool:
        started = super().jlInit(config)
        self._numbers: dict[jlSurfaceT | None, int] = {self.stage: STAGE, None: NULL}
        self._unused_numbers = count(1)
        self._record("jlInit", operator.index(config.maxSurfaces) if config else 0)
        return started

    def jlSurfaceCreate(self) -> jlSurfaceT | None:
        surface, number = super().jlSurfaceCreate(), next(self._unused_numbers)
        if surface is not None:
            self._numbers[surface] = number
        self._record("jlSurfaceCreate", number)
        return surface

    def jlSurfaceDestroy(self, s: jlSurfaceT | None) -> None:
        super().jlSurfaceDestroy(s)
        self._record("jlSurfaceDestroy", self._numbers[s])
        if s is not None and s is not self.stage:
            del self._numbers[s]

    def jlSurfaceSaveFile(self, src: jlSurfaceT, path: FilePath) -> bool:
        saved, slot = super().jlSurfaceSaveFile(src, path), NULL
        if saved:
            slots = self._recorder.slots
            slot = slots.setdefault(file_path(path), len(slots))
            self._recorder.saved_hashes[slot] = src.hash()
        self._record("jlSurfaceSaveFile", self._numbers[src], slot)
        return saved

    def jlSurfaceLoadFile(self, dst: jlSurfaceT, path: FilePath) -> bool:
        loaded = super().jlSurfaceLoadFile(dst, path)
        slot = self._recorder.slots.get(file_path(path), NULL) if loaded else NULL
        if loaded and self._recorder.saved_hashes.get(slot) != dst.hash():
            self._record_content(dst)
        else:
            self._record("jlSurfaceLoadFile", self._numbers[dst], slot)
        return loaded

    def screenshot(self) -> Bytes:
        picture = super().screenshot()
        self._record(READ_DISPLAY)
        return picture

    def keys(self) -> set[str]:
        held = super().keys() | self._recorder.held_keys()
        self._record("keys", tuple(sorted(held)))
        return held

    def _record(self, call: str, *args: object) -> None:
        self._recorder.emit(Step(call, args))

    def _record_content(self, surface: jlSurfaceT) -> None:
        """A file from elsewhere suits one port only, so the trace draws what it held."""
        number = self._numbers[surface]
        indices = WHOLE_TRANSFER.blank_buffer()
        Machine.jlSurfaceSnapIndexed(
            self, surface, *WHOLE_TRANSFER[:4], indices, *WHOLE_TRANSFER[4:]
        )
        self._recorder.emit(paste_step(number, WHOLE_TRANSFER, indices.tobytes()))
        for palette, colors in enumerate(surface.palettes.tolist()):
            self._record("jlPaletteSet", number, palette, tuple(colors))
        for palette, run in groupby(range(JL_SURFACE_HEIGHT), surface.scbs.tolist().__getitem__):
            lines = list(run)
            self._record("jlScbSetRange", number, lines[0], lines[-1], palette)

    def _record_from_table(self, call: Call, values: tuple[Any, ...]) -> None:
        stored: list[Any] = []
        # Outputs that Python returns come last, so `values` may end early.
        for kind, value in zip(call.parameters.values(), values, strict=False):
            if kind.role is Role.SURFACE:
                stored.append(self._numbers[value])
            elif kind.role is Role.VALUE:
                stored.append(bool(value) if kind.c_type == "bool" else operator.index(value))
            elif kind.role is Role.COLORS:
                stored.append(tuple(map(operator.index, value)))
            elif kind.role is Role.SOURCE:
                stored.append(value)
        if call.source:
            at = call.positions[call.source]
            stored[at] = Transfer.of(Step(call.name, tuple(stored))).keep(stored[at])
        self._record(call.name, *stored)


def _recorded(call: Call) -> Callable[..., Any]:
    method = getattr(Machine, call.name)
    signature = inspect.signature(method)

    def record(self: _RecordingMachine, *args: Any, **kwargs: Any) -> Any:
        result = method(self, *args, **kwargs)
        values = signature.bind(self, *args, **kwargs).args[1:] if kwargs else args
        self._record_from_table(call, values)
        return result

    return record


for _call in CALLS.values():
    if hasattr(Machine, _call.name) and _call.name not in vars(_RecordingMachine):
        setattr(_RecordingMachine, _call.name, _recorded(_call))
