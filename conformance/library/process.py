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
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conformance.calls import API_CALLS, CALLS, PASTE, SNAP, Role
from conformance.mismatch import Aspect, Mismatch
from conformance.trace.buffers import FILLER, Transfer, paste_buffer
from conformance.trace.step import Step
from joey.errors import InputError

DEFAULT_TIMEOUT_SECONDS = 2.0
ESSENTIAL_CALLS = ("jlSurfaceCreate", "jlSurfaceDestroy", PASTE, SNAP)
_LOAD_SECONDS = 20
_HOST = Path(__file__).with_name("host.py")
_TABLE = {
    name: (CALLS[name].returns, [k.c_type for k in CALLS[name].parameters.values() if k.c_type])
    for name in API_CALLS
}
# Fresh memory from malloc is then junk, as it is on the real machines.
_DIRTY_MALLOC = {"MALLOC_PERTURB_": "165", "MallocScribble": "1", "MallocPreScribble": "1"}
_OUTPUT_SIZES = {Role.COLORS_OUT: 32, Role.DISPLAY_OUT: 128_000}


@dataclass(frozen=True)
class Library:
    path: Path  # absolute
    timeout: float = DEFAULT_TIMEOUT_SECONDS  # for one call
    color_bits: int = 4  # of each channel, that its display keeps

    def exports(self) -> frozenset[str]:
        """The jl calls that it has."""
        process = LibraryProcess(self)
        process.close()
        return process.exports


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

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self._cleanup.close()

    def call(self, step: Step, pointers: dict[int, int | None], path: Path | None = None) -> Any:
        """An output buffer comes back as bytes."""
        return self.call_for_each(step, pointers, (), path)[0]

    def call_for_each(
        self,
        step: Step,
        pointers: dict[int, int | None],
        numbers: Sequence[int],
        path: Path | None = None,
    ) -> list[Any]:
        """Make a call once for each number as its second argument, in one round trip."""
        args = _c_arguments(step, pointers, path)
        argument_lists = [[args[0], number, *args[2:]] for number in numbers] or [args]
        replies = self._ask(step.call, self.library.timeout, argument_lists)
        for _, abuse in replies:
            if abuse:
                raise Mismatch(Aspect.MEMORY, abuse)
        return [result for result, _ in replies]

    def _load(self) -> frozenset[str]:
        path = self.library.path
        try:
            reply = self._ask(str(path), _LOAD_SECONDS, _TABLE)
        except Mismatch as mismatch:
            reply = mismatch.detail
        if isinstance(reply, str):
            raise InputError(f"the library does not load: {reply.removeprefix(f'{path}: ')}", path)
        if missing := [name for name in ESSENTIAL_CALLS if name not in reply]:
            hint = 'a port needs them to be tested at all (in C++, declare them extern "C")'
            raise InputError(f"the library does not export {', '.join(missing)}; {hint}", path)
        return frozenset(reply)

    def _ask(self, name: str, seconds: float, payload: object) -> Any:
        assert self._child.stdin and self._child.stdout
        self._errors.truncate(0)
        request, start = marshal.dumps((name, seconds, payload)), time.monotonic()  # type: ignore[arg-type]
        with suppress(BrokenPipeError, EOFError):
            self._child.stdin.write(len(request).to_bytes(4) + request)
            self._child.stdin.flush()
            size = int.from_bytes(self._child.stdout.read(4))
            return marshal.loads(self._child.stdout.read(size))
        status = self._child.wait()
        if status == 1 and time.monotonic() - start >= seconds:
            raise Mismatch(Aspect.HANG, f"it hung: {name} did not return in {seconds:g} s")
        how = f"it ended the process with status {status}"
        if status < 0:
            how = f"it crashed: {signal.strsignal(-status)}"
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 300))
        last_words = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        raise Mismatch(Aspect.CRASH, ", after printing: ".join([f"{how} in {name}", *last_words]))


def _c_arguments(step: Step, pointers: dict[int, int | None], path: Path | None) -> list[object]:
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
                args.append(("input", paste_buffer(step).tobytes()))
            case Role.TARGET:
                args.append(("output", bytes([FILLER]) * Transfer.of(step).size))
            case Role.COLORS_OUT | Role.DISPLAY_OUT:
                args.append(("output", bytes([FILLER]) * _OUTPUT_SIZES[kind.role]))
    return args
