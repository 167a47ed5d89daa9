"""The `.jltrace` format. docs/trace-format.md describes it byte by byte."""

import gzip
import struct
import zlib
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from conformance.api.calls import CALLS
from conformance.api.description import Kind, Role
from conformance.trace.step import Step
from joey.errors import InputError
from joey.files import whole_file

MAGIC = b"JLTRACE\x1a"
VERSION = 1
END_MARK = 0
_BY_CODE = {call.code: call for call in CALLS.values()}


def write_trace(steps: Iterable[Step], path: Path) -> None:
    with whole_file(path) as file:
        file.write(MAGIC + struct.pack("<H", VERSION))
        # Without a name or a time, the same calls give the same file.
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as stream:
            for step in steps:
                fields = (_pack(kind, value) for kind, value in step.typed())
                stream.write(bytes([CALLS[step.call].code]) + b"".join(fields))
            stream.write(bytes([END_MARK]))


def read_trace(path: Path) -> Iterator[Step]:
    with path.open("rb") as file:
        try:
            if not MAGIC.startswith(file.read(len(MAGIC))):
                raise InputError("this is not a joey trace", path)
            version = _read_number(file, "H")
            if version != VERSION:
                age = "newer" if version > VERSION else "unknown"
                cause = (
                    f"trace format version {version} is {age}; this joey reads version {VERSION}"
                )
                raise InputError(cause, path)
            with gzip.GzipFile(fileobj=file) as stream:
                yield from _read_steps(stream)
        except EOFError:
            raise InputError("the trace is cut short: its end mark is missing", path) from None
        except (gzip.BadGzipFile, zlib.error, struct.error, ValueError) as error:
            raise InputError(f"the trace is damaged: {error}", path) from None


def _read_steps(stream: BufferedIOBase) -> Iterator[Step]:
    while (code := _read_number(stream, "B")) != END_MARK:
        if code not in _BY_CODE:
            raise ValueError(f"there is no call number {code}")
        call = _BY_CODE[code]
        yield Step(call.name, tuple(_unpack(kind, stream) for kind in call.stored.values()))
    if stream.read(1):  # reading to the end also checks gzip's CRC
        raise ValueError("data follows its end mark")


def _pack(kind: Kind, value: Any) -> bytes:
    if kind.packing:
        return struct.pack("<" + kind.packing, value)
    if kind.role is Role.COLORS:
        value = struct.pack("<16H", *value)
    elif kind.role is Role.KEYS:
        value = "\n".join(value).encode()
    return struct.pack("<H", len(value)) + bytes(value)


def _unpack(kind: Kind, stream: BufferedIOBase) -> Any:
    if kind.packing:
        return _read_number(stream, kind.packing)
    data = _read_exactly(stream, _read_number(stream, "H"))
    if kind.role is Role.COLORS:
        return struct.unpack("<16H", data)
    if kind.role is Role.KEYS:
        return tuple(data.decode().splitlines())
    return data


def _read_number(stream: BufferedIOBase, code: str) -> Any:
    return struct.unpack("<" + code, _read_exactly(stream, struct.calcsize("<" + code)))[0]


def _read_exactly(stream: BufferedIOBase, count: int) -> bytes:
    data = stream.read(count)
    if len(data) < count:
        raise EOFError
    return data
