"""POSIX's `open`, `read` and their kin. A descriptor is one less than the `FILE *` of its file."""

import os

from conformance.machine_code.libc.library import Library, Served
from conformance.machine_code.libc.stdio import on_error

serves = Served()

O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 1, 2, 0x40, 0x80, 0x200, 0x400


@serves("int open(const char *, int)")
@on_error(-1)
def open_file(library: Library, name: int, flags: int) -> int:
    files, path = library.files, library.memory.string(name)
    if flags & O_CREAT:
        files.close(files.open(path, b"wx" if flags & O_EXCL else b"a"))
    mode = b"r+" if flags & (O_WRONLY | O_RDWR) else b"r"
    if flags & (O_TRUNC | O_APPEND):
        files.close(files.open(path, b"r"))  # these two modes would create it
        mode = b"w+" if flags & O_TRUNC else b"a+"
    return files.open(path, mode) - 1


@serves("int close(int)")
@on_error(-1)
def close(library: Library, descriptor: int) -> int:
    library.files.descriptor(descriptor)
    library.files.close(descriptor + 1)
    return 0


@serves("long read(int, void *, size_t)")
@on_error(-1)
def read(library: Library, descriptor: int, target: int, size: int) -> int:
    data = library.files.descriptor(descriptor).read(size)
    library.memory.write(target, data)
    return len(data)


@serves("long write(int, const void *, size_t)")
@on_error(-1)
def write(library: Library, descriptor: int, source: int, size: int) -> int:
    library.files.descriptor(descriptor).write(library.memory.read(source, size))
    return size


@serves("long lseek(int, long, int)")
@on_error(-1)
def lseek(library: Library, descriptor: int, offset: int, whence: int) -> int:
    stream = library.files.descriptor(descriptor)
    stream.seek(offset, whence)
    return stream.tell()


@serves("int access(const char *, int)")
@on_error(-1)
def access(library: Library, name: int, mode: int) -> int:
    library.files.path(library.memory.string(name), changing=bool(mode & os.W_OK)).stat()
    return 0
