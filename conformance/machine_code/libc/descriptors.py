"""POSIX's `open`, `read` and their kin. A descriptor is one less than the `FILE *` of its file."""

import os
import stat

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
    stream = library.files.descriptor(descriptor)
    stream.write(library.memory.read(source, size))
    stream.flush()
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


@serves("int fileno(FILE *)")
def fileno(library: Library, stream: int) -> int:
    return stream - 1


@serves("int isatty(int)")
def isatty(library: Library, descriptor: int) -> int:
    return 0


def _describe(library: Library, target: int, mode: int, size: int) -> int:
    """A `struct stat` is three longs: the mode, the size and a time that is always 0."""
    library.memory.store_all("long", target, mode, size, 0)
    return 0


@serves("int stat(const char *, void *)")
@on_error(-1)
def status(library: Library, name: int, target: int) -> int:
    path = library.files.path(library.memory.string(name), changing=False)
    if path.is_dir():
        return _describe(library, target, stat.S_IFDIR | 0o755, 0)
    return _describe(library, target, stat.S_IFREG | 0o644, path.stat().st_size)


@serves("int fstat(int, void *)")
@on_error(-1)
def open_status(library: Library, descriptor: int, target: int) -> int:
    file = library.files.descriptor(descriptor).file
    position, size = file.tell(), file.seek(0, os.SEEK_END)
    file.seek(position)
    return _describe(library, target, stat.S_IFREG | 0o644, size)


@serves("int mkdir(const char *)")
@on_error(-1)
def mkdir(library: Library, name: int) -> int:
    library.files.path(library.memory.string(name), changing=True).mkdir()
    return 0
