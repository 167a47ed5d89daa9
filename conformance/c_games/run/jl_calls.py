"""Serves a game's jl calls, by their rows in the call table."""

import os
import struct
from functools import cache, partial
from itertools import count
from typing import Any

from conformance.api.calls import CALLS, DESTROY, INIT, PRESENT, READ_DISPLAY, SAVE, WAIT
from conformance.api.description import Call, Kind, Role, Scope
from conformance.machine_code.heap import Heap
from conformance.machine_code.libc import Function, Library
from conformance.machine_code.libc.files import PathPolicy
from conformance.machine_code.memory import POINTER, Fault, LendingMemory
from conformance.record.key_script import is_key
from conformance.record.recorder import Recorder
from joey import Machine, jlConfigT, jlSurfaceT
from joey.buffers import bytes_needed

_TYPES = {
    "void": "void",
    "bool": "unsigned char",
    "uint8_t": "unsigned char",
    "int16_t": "short",
    "uint16_t": "unsigned short",
    "uint32_t": "unsigned long",
}
_BLOCKS_CHECKED_A_FRAME = 32
_FIRST_HANDLE_OFFSET = -0x0800_0000  # from the start of memory: nothing is mapped there


class _NoSuchFile(Exception):
    """Or none that the game can reach."""


class JlCalls:
    """One game's machine and surfaces. A `jlSurfaceT *` is a number that points at nothing."""

    def __init__(
        self,
        memory: LendingMemory,
        base: int,
        long_alignment: int,
        recorder: Recorder,
        find_file: PathPolicy,
    ) -> None:
        self._memory = memory
        self._order = ">" if memory.model.byte_order == "big" else "<"
        self._config = struct.Struct(f"{self._order}IH{2 if long_alignment == 4 else 0}xI")
        self._recorder = recorder
        self._find_file = find_file
        self._machine: Machine | None = None
        self._surfaces: dict[int, jlSurfaceT] = {}
        self._handles: dict[jlSurfaceT, int] = {}
        self._unused_handles = count(base + _FIRST_HANDLE_OFFSET, 4)
        self.counts = {PRESENT: 0, WAIT: 0}

    @property
    def machine(self) -> Machine:
        if self._machine is None or not self._machine.running:
            raise Fault("it was called outside jlInit..jlShutdown")
        return self._machine

    def call(self, row: Call, library: Library, values: tuple[int, ...]) -> int:
        given = dict(zip(_passed(row), values, strict=True))
        try:
            arguments = [self._argument(row, *each, given) for each in _passed(row).items()]
        except _NoSuchFile:
            return False
        if row.name in self.counts:
            self.counts[row.name] += 1
        if row.name == PRESENT:
            self._check_heap(library.heap)
        try:
            if row.name == INIT and self._machine is None:
                self._machine = self._recorder.machine(config=arguments[0])
                return True
            method = getattr(self._machine if row.name == INIT else self.machine, row.name)
            if outputs := row.with_role(Role.COLORS_OUT):  # Python returns them
                colors = struct.pack(f"{self._order}16H", *method(*arguments[:-1]))
                self._memory.write(given[outputs[0]], colors)
                return 0
            result = method(*arguments)
        except (ValueError, TypeError, RuntimeError) as misuse:
            raise Fault(str(misuse)) from None
        if row.name == DESTROY and arguments[0] not in (None, self.machine.stage):
            del self._surfaces[self._handles.pop(arguments[0])]
        if isinstance(result, jlSurfaceT):
            return self._handle(result)
        return library.constant(result.encode()) if isinstance(result, str) else result or 0

    def _check_heap(self, heap: Heap) -> None:
        """A game may never free a block or end. Many blocks are checked less often."""
        if self.counts[PRESENT] % (1 + len(heap.live) // _BLOCKS_CHECKED_A_FRAME) == 0:
            heap.check_guards()

    def _handle(self, surface: jlSurfaceT) -> int:
        if surface not in self._handles:
            self._handles[surface] = next(self._unused_handles)
            self._surfaces[self._handles[surface]] = surface
        return self._handles[surface]

    def _argument(self, row: Call, name: str, kind: Kind, given: dict[str, int]) -> Any:
        value, memory = given[name], self._memory
        match kind.role:
            case Role.VALUE:
                return bool(value) if kind.c_type == "bool" else value
            case Role.SURFACE:
                if value not in self._surfaces and (value or kind.low >= 0):
                    wrong = "not a surface, or one that was destroyed" if value else "NULL"
                    raise Fault(f"{name} is {wrong}")
                return self._surfaces.get(value)
            case Role.SOURCE | Role.TARGET:
                assert row.buffer
                _, _, w, h, stride, _ = row.buffer(given)
                return memory.view(value, bytes_needed(w, h, stride), kind.role is Role.TARGET)
            case Role.COLORS:
                return struct.unpack(f"{self._order}16H", memory.view(value, 32))
            case Role.COLORS_OUT:
                return None
            case Role.CONFIG:
                fields = self._config.unpack(memory.view(value, self._config.size)) if value else ()
                return jlConfigT(*fields)
            case Role.SLOT:
                path = self._find_file(os.fsdecode(memory.string(value)), row.name == SAVE)
                if path is None or path.is_dir():
                    raise _NoSuchFile
                return path
        raise NotImplementedError(f"{row.name} has a parameter that a C game cannot pass: {name}")

    def key_down(self, name: int) -> bool:
        key = self._memory.string(name).decode(errors="replace")
        if is_key(key):
            self._recorder.asked_about(key)
        else:
            self._recorder.observe(f'joeyKeyDown: no key is called "{key}"; names are like "left"')
        return key in self.machine.keys()  # noqa: SIM118


@cache
def _passed(row: Call) -> dict[str, Kind]:
    return {name: kind for name, kind in row.parameters.items() if kind.c_type}


def _serve(row: Call, process: Any, *values: int) -> int:
    return int(process.jl.call(row, process, values))


def _function(row: Call) -> Function:
    parameters = tuple(_TYPES.get(kind.c_type, POINTER) for kind in _passed(row).values())
    return Function(row.name, _TYPES.get(row.returns, POINTER), parameters, partial(_serve, row))


FUNCTIONS = (
    *(
        _function(row)
        for row in CALLS.values()
        if row.scope is Scope.API and row.name != READ_DISPLAY
    ),
    Function(
        "joeyKeyDown", "unsigned char", (POINTER,), lambda process, name: process.jl.key_down(name)
    ),
    Function(
        "joeyFrameCount", "unsigned long", (), lambda process: process.jl.machine.jlFrameCount()
    ),
)
