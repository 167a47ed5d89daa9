"""The child process that holds the library.

It runs by path and imports only the standard library, because every fuzzed trace gets a fresh
one. Each message is a length and then marshalled data. The first names the library and gives
the call table. Each later one is a list of calls, which are answered one by one.
"""

import _thread  # `threading` is slow to import
import ctypes
import faulthandler
import marshal
import mmap
import os
import sys
import time
from itertools import starmap

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any

_GUARD = bytes(range(128, 256)) * 4  # no byte of it is a colour index
_C_TYPES = {
    "void": None,
    "bool": ctypes.c_bool,
    "uint8_t": ctypes.c_uint8,
    "int16_t": ctypes.c_int16,
    "uint16_t": ctypes.c_uint16,
    "uint32_t": ctypes.c_uint32,
    "const char *": ctypes.c_char_p,
}


class Arena:
    """Memory for one buffer, which ends where a page that cannot be touched begins."""

    def __init__(self, size: int) -> None:
        self.end = size + -size % mmap.PAGESIZE
        self.memory = mmap.mmap(-1, self.end + mmap.PAGESIZE)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        fence, length = ctypes.c_void_p(self.address + self.end), ctypes.c_size_t(mmap.PAGESIZE)
        if sys.platform == "win32":
            no_access, old = 1, ctypes.byref(ctypes.c_ulong())
            ctypes.windll.kernel32.VirtualProtect(fence, length, no_access, old)
        else:
            ctypes.CDLL(None).mprotect(fence, length, 0)


class Host:
    def __init__(self, path: str, table: dict[str, tuple[str, list[str]]]) -> None:
        library = ctypes.CDLL(path)
        self.functions = {name: getattr(library, name) for name in table if hasattr(library, name)}
        for name, function in self.functions.items():
            returns, parameters = table[name]
            function.restype = _C_TYPES.get(returns, ctypes.c_void_p)
            function.argtypes = [_C_TYPES.get(c_type, ctypes.c_void_p) for c_type in parameters]
        self.arena = Arena(2**20)
        self.kept: list[object] = []

    def call(self, name: str, args: list[object], count: int) -> object:
        lists = [[args[0], number, *args[2:]] for number in range(count)] or [args]
        for position, argument in enumerate(args):
            if isinstance(argument, str):
                args[position] = argument.encode()
            elif isinstance(argument, tuple):
                made = [self._call_with_buffer(name, each, position, *argument) for each in lists]
                break
        else:
            made = list(starmap(self.functions[name], lists))
        return made if count else 0 if made[0] is None else made[0]

    def _call_with_buffer(
        self, name: str, args: list[object], position: int, use: str, data: bytes, slack: int
    ) -> object:
        if use == "kept":  # the library may hold on to this pointer
            args[position] = ctypes.create_string_buffer(data)
            self.kept.append(args[position])
            return self.functions[name](*args)
        # An input ends at the fence, but for its slack, so that reading past it crashes.
        tail = _GUARD[:slack] + (_GUARD if use == "output" else b"")
        before = _GUARD + data + tail
        if len(before) > self.arena.end:
            self.arena = Arena(len(before))
        start, end = self.arena.end - len(before), self.arena.end
        self.arena.memory[start:end] = before
        args[position] = self.arena.address + start + len(_GUARD)
        result = self.functions[name](*args)
        after = self.arena.memory[start:end]
        if use == "output":
            result = after[len(_GUARD) : len(_GUARD) + len(data)]
            before = _GUARD + result + tail
        if after == before:
            return result
        at = next(at for at in range(len(after)) if after[at] != before[at]) - len(_GUARD)
        raise BufferError(f"it wrote to byte {at} of its {use} buffer, which has {len(data)} bytes")


class Watchdog:
    """Ends the process when a call takes too long, even if the parent has gone."""

    def __init__(self, seconds: float, stuck_seconds: float, log: int) -> None:
        self.busy_since: float | None = None
        _thread.start_new_thread(self._watch, (seconds, stuck_seconds, log))

    def _watch(self, seconds: float, stuck_seconds: float, log: int) -> None:
        while (since := self.busy_since) is None or time.monotonic() - since < seconds:
            # A library that ruins the heap can stop this thread too. Then this timer runs out.
            faulthandler.dump_traceback_later(stuck_seconds, exit=True, file=log)
            time.sleep(0.05)
        os._exit(1)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the library reads or prints must not touch the messages.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    def reply(message: "Any") -> None:
        data = marshal.dumps(message)
        replies.write(len(data).to_bytes(4) + data)
        replies.flush()

    path, load_seconds, seconds, table = marshal.loads(
        requests.read(int.from_bytes(requests.read(4)))
    )
    # Loading holds the interpreter's lock, which this kind of watchdog does not need.
    faulthandler.dump_traceback_later(load_seconds, exit=True, file=nowhere)
    try:
        host = Host(path, table)
    except OSError as error:
        return reply(str(error))
    reply(list(host.functions))
    watchdog = Watchdog(seconds, load_seconds, nowhere)
    while header := requests.read(4):
        try:
            for call in marshal.loads(requests.read(int.from_bytes(header))):
                watchdog.busy_since = time.monotonic()
                reply(host.call(*call))
        except BufferError as abuse:
            reply(str(abuse))
        watchdog.busy_since = None
    os._exit(0)


if __name__ == "__main__":
    main()
