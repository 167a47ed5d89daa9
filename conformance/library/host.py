"""The child process that holds the library.

It runs by path and imports only the standard library, because every fuzzed trace gets a fresh
one. Each message is a length and then marshalled data. The first names the library and gives
the call table. Each later one is a call, its time limit, and a list of argument lists.
"""

import ctypes
import faulthandler
import marshal
import mmap
import os
import sys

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

    def call(self, name: str, args: list[object]) -> tuple[object, str]:
        """The result, or the output buffer if there is one, and any abuse of a buffer."""
        for position, argument in enumerate(args):
            if isinstance(argument, tuple):
                return self._call_with_buffer(name, args, position, *argument)
        return self.functions[name](*args), ""

    def _call_with_buffer(
        self, name: str, args: list[object], position: int, use: str, data: bytes
    ) -> tuple[object, str]:
        if use == "kept":  # the library may hold on to this pointer
            args[position] = ctypes.create_string_buffer(data)
            self.kept.append(args[position])
            return self.functions[name](*args), ""
        # An input ends right at the fence, so that reading past it crashes.
        before = _GUARD + data + (_GUARD if use == "output" else b"")
        if len(before) > self.arena.end:
            self.arena = Arena(len(before))
        start, end = self.arena.end - len(before), self.arena.end
        self.arena.memory[start:end] = before
        args[position] = self.arena.address + start + len(_GUARD)
        result = self.functions[name](*args)
        after = self.arena.memory[start:end]
        if use == "output":
            result = after[len(_GUARD) : len(_GUARD) + len(data)]
            before = _GUARD + result + _GUARD
        if after == before:
            return result, ""
        at = next(at for at in range(len(after)) if after[at] != before[at]) - len(_GUARD)
        return result, f"it wrote to byte {at} of its {use} buffer, which has {len(data)} bytes"


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the library reads or prints must not touch the messages.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    host = None
    while header := requests.read(4):
        name, seconds, payload = marshal.loads(requests.read(int.from_bytes(header)))
        # This ends a hung call even if the parent has gone.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        reply: object
        if host is not None:
            reply = [host.call(name, args) for args in payload]
        else:
            try:
                host = Host(name, payload)
                reply = list(host.functions)
            except OSError as error:
                reply = str(error)
        faulthandler.cancel_dump_traceback_later()
        data = marshal.dumps(reply)
        replies.write(len(data).to_bytes(4) + data)
        replies.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
