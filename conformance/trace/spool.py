"""Keeps objects on disk, so that memory does not grow with the length of a trace."""

import io
import pickle
import tempfile
import weakref
import zlib
from types import FunctionType
from typing import Any


class Spool:
    """Objects lie compressed in a private temporary file, and each has a number."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = [0]
        self._code: dict[
            int, object
        ] = {}  # classes and functions: a port's may have no import path

    def put(self, thing: object) -> int:
        code, stream = self._code, io.BytesIO()

        class Writer(pickle.Pickler):
            def persistent_id(self, part: object) -> int | None:
                if not isinstance(part, type | FunctionType):
                    return None
                code[id(part)] = part
                return id(part)

        Writer(stream, protocol=5).dump(thing)  # earlier protocols lose an array's byte order
        self._file.seek(self._offsets[-1])
        size = self._file.write(zlib.compress(stream.getvalue(), 1))
        self._offsets.append(self._offsets[-1] + size)
        return len(self._offsets) - 2

    def get(self, number: int) -> Any:
        code = self._code

        class Reader(pickle.Unpickler):
            def persistent_load(self, key: int) -> object:
                return code[key]

        self._file.seek(self._offsets[number])
        packed = self._file.read(self._offsets[number + 1] - self._offsets[number])
        return Reader(io.BytesIO(zlib.decompress(packed))).load()
