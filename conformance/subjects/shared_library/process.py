"""Starts the host process, and turns its death into a finding."""

import marshal
import os
import signal
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from conformance.api.calls import API_CALLS, CALLS, PASTE, SNAP
from conformance.api.description import Role
from conformance.judge.mismatch import Aspect, Mismatch
from conformance.subjects.outside.portable import slack
from conformance.trace.buffers import FILLER, Transfer, paste_buffer
from conformance.trace.step import Step
from joey.constants import DEFAULT_MAX_SURFACES
from joey.errors import InputError

DEFAULT_TIMEOUT_SECONDS = 2.0
ESSENTIAL_CALLS = ("jlSurfaceCreate", "jlSurfaceDestroy", PASTE, SNAP)
MOST_SURFACES = 20  # that the fuzzer holds at once, besides the stage
_FEWEST_SURFACES = 2
_LOAD_SECONDS = 20
_HOST = Path(__file__).with_name("host.py")
_TABLE = {
    name: (CALLS[name].returns, [k.c_type for k in CALLS[name].parameters.values() if k.c_type])
    for name in API_CALLS
}
# Fresh memory from malloc is then junk, as it is on the real machines.
_DIRTY_MALLOC = {"MALLOC_PERTURB_": "165", "MallocScribble": "1", "MallocPreScribble": "1"}
_OUTPUT_SIZES = {Role.COLORS_OUT: 32, Role.DISPLAY_OUT: 128_000}


Pointers = dict[int, int | None]  # by surface number


class Look(NamedTuple):
    step: Step
    repeats: int = 0  # if not 0, the call is made for each line or palette up to this one


@dataclass(frozen=True)
class Library:
    path: Path  # absolute
    timeout: float = DEFAULT_TIMEOUT_SECONDS  # for one call
    color_bits: int = 4  # of each channel, that its display keeps
    room: int = MOST_SURFACES

    def exports(self) -> frozenset[str]:
        """The jl calls that it has."""
        process = LibraryProcess(self)
        process.close()
        return process.exports

    def measure_room(self) -> int:
        """How many surfaces it will hold at once. A small pool is no fault, but a leak is."""
        process = LibraryProcess(self)
        with closing(process), suppress(Mismatch):  # the search will meet it again, and shrink it
            if "jlInit" in process.exports:
                process.call(Step("jlInit", (DEFAULT_MAX_SURFACES + 1,)), {})
            for count in range(MOST_SURFACES):
                if process.call(Step("jlSurfaceCreate", (1,)), {}) is None:
                    return max(count, _FEWEST_SURFACES)
        return MOST_SURFACES


class LibraryProcess:
    def __init__(self, library: Library) -> None:
        self.library = library
        with ExitStack() as stack:
            # Whatever the library writes, core dumps included, stays out of the user's folder.
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="joey-"))
            self._errors = stack.enter_context(Path(folder, "stderr").open("a+b", buffering=0))
            self._child = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-I", "-S", _HOST],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._errors,
                    cwd=folder,
                    env=_DIRTY_MALLOC | dict(os.environ),
                    start_new_session=True,  # Ctrl-C must not look like a crash
                )
            )
            stack.callback(self._child.kill)
            self.exports = self._load()
            self._cleanup = stack.pop_all()

    @property
    def has_ended(self) -> bool:
        return self._child.returncode is not None

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self._cleanup.close()

    def call(self, step: Step, pointers: Pointers, path: Path | None = None) -> Any:
        """An output buffer comes back as bytes."""
        self._send([(step.call, _c_arguments(step, pointers, path), 0)])
        return self._results(step.call)[0]

    def look(self, looks: Sequence[Look], pointers: Pointers) -> list[list[Any]]:
        """Calls of our own, made in one round trip to see what a step did."""
        self._send([(step.call, _c_arguments(step, pointers, None), n) for step, n in looks])
        results, problems = [], []
        for step, _ in looks:
            try:
                results.append(self._results(step.call))
            except Mismatch as mismatch:
                detail = f"when {step.call} was then called to check it, {mismatch}"
                problems.append(Mismatch(mismatch.aspect, detail, witness=[step]))
        if problems:  # only now, so that no reply is left unread
            raise problems[0]
        return results

    def _results(self, name: str) -> Any:
        results, abuse = self._receive(name, self.library.timeout)
        if abuse:
            raise Mismatch(Aspect.MEMORY, abuse)
        return results

    def _load(self) -> frozenset[str]:
        path = self.library.path
        self._send((str(path), _LOAD_SECONDS, self.library.timeout, _TABLE))
        try:
            reply = self._receive("its start-up code", _LOAD_SECONDS)
        except Mismatch as mismatch:
            reply = mismatch.detail
        if isinstance(reply, str):
            raise InputError(f"the library does not load: {reply.removeprefix(f'{path}: ')}", path)
        if missing := [name for name in ESSENTIAL_CALLS if name not in reply]:
            hint = 'a port needs them to be tested at all (in C++, declare them extern "C")'
            raise InputError(f"the library does not export {', '.join(missing)}; {hint}", path)
        return frozenset(reply)

    def _send(self, request: Any) -> None:
        assert self._child.stdin
        self._errors.truncate(0)
        self._sent_at, data = time.monotonic(), marshal.dumps(request)
        with suppress(BrokenPipeError):  # the missing reply will say why
            self._child.stdin.write(len(data).to_bytes(4) + data)
            self._child.stdin.flush()

    def _receive(self, name: str, seconds: float) -> Any:
        assert self._child.stdout
        with suppress(EOFError):
            size = int.from_bytes(self._child.stdout.read(4))
            return marshal.loads(self._child.stdout.read(size))
        status = self._child.wait()
        if status == 1 and time.monotonic() - self._sent_at >= seconds:
            raise Mismatch(Aspect.HANG, f"it hung: {name} did not return in {seconds:g} s")
        how = f"it ended the process with status {status}"
        if status < 0:
            how = f"it crashed: {signal.strsignal(-status)}"
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 300))
        last_words = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        raise Mismatch(Aspect.CRASH, ", after printing: ".join([f"{how} in {name}", *last_words]))


def _c_arguments(step: Step, pointers: Pointers, path: Path | None) -> list[object]:
    values, args = step.named(), list[object]()
    for name, kind in CALLS[step.call].parameters.items():
        match kind.role:
            case Role.VALUE:
                args.append(values[name])
            case Role.SURFACE:
                args.append(pointers[values[name]])
            case Role.SLOT if path:
                args.append(os.fsencode(path))
            case Role.CONFIG:
                args.append(("kept", struct.pack("@IHI", 0, values[name], 0)))
            case Role.COLORS:
                args.append(("input", struct.pack("=16H", *values[name])))
            case Role.SOURCE:
                args.append(("input", paste_buffer(step).tobytes(), slack(step)))
            case Role.TARGET:
                args.append(("output", bytes([FILLER]) * Transfer.of(step).size, slack(step)))
            case Role.COLORS_OUT | Role.DISPLAY_OUT:
                args.append(("output", bytes([FILLER]) * _OUTPUT_SIZES[kind.role]))
    return args
