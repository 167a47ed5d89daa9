"""Starts the host process, and turns its death into a finding."""

import marshal
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from conformance.api.calls import API_CALLS, CALLS
from conformance.judge.mismatch import Aspect, Mismatch
from conformance.subjects.outside.connection import Argument, Connection, Request
from conformance.subjects.outside.port import OutsidePort
from joey.errors import InputError

_LOAD_SECONDS = 20
_HOST = Path(__file__).with_name("host.py")
_TABLE = {
    name: (CALLS[name].returns, [k.c_type for k in CALLS[name].parameters.values() if k.c_type])
    for name in API_CALLS
}
# Fresh memory from malloc is then junk, as it is on the real machines.
_DIRTY_MALLOC = {"MALLOC_PERTURB_": "165", "MallocScribble": "1", "MallocPreScribble": "1"}


class Library(OutsidePort):
    def connect(self, folder: Path) -> Connection:
        return LibraryProcess(self, folder)


class LibraryProcess(Connection):
    byte_order = "<" if sys.byteorder == "little" else ">"
    config_format = "@IHI"

    def __init__(self, library: Library, folder: Path) -> None:
        self.library = library
        with ExitStack() as stack:
            self._errors = stack.enter_context(tempfile.TemporaryFile("a+b", buffering=0))
            self._child = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-I", "-S", _HOST],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._errors,
                    cwd=folder,  # so that what it writes stays out of the user's folder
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

    def call(self, name: str, arguments: Sequence[Argument]) -> Any:
        return self.call_all([(name, arguments, 0)])[0]

    def call_all(self, requests: Sequence[Request]) -> list[Any]:
        self._send(requests)
        results = []
        for self.last_call, _, _ in requests:
            results.append(self._receive(self.last_call, self.library.timeout))
            if isinstance(results[-1], str):
                raise Mismatch(Aspect.MEMORY, results[-1])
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
        status, self.has_ended = self._child.wait(), True
        if status == 1 and time.monotonic() - self._sent_at >= seconds:
            raise Mismatch(Aspect.HANG, f"it hung: {name} did not return in {seconds:g} s")
        how = f"it ended the process with status {status}"
        if status < 0:
            how = f"it crashed: {signal.strsignal(-status)}"
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 300))
        last_words = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        raise Mismatch(Aspect.CRASH, ", after printing: ".join([f"{how} in {name}", *last_words]))
