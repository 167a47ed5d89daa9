"""The values of `errno`. They are Linux's on every host, so that a run is the same everywhere."""

import errno

ENOENT, EIO, EBADF, ENOMEM, EACCES, EEXIST, EISDIR = 2, 5, 9, 12, 13, 17, 21
EINVAL, EMFILE, EFBIG, EDOM, ERANGE = 22, 24, 27, 33, 34

MESSAGES = {
    0: "Success",
    ENOENT: "No such file or directory",
    EIO: "Input/output error",
    EBADF: "Bad file descriptor",
    ENOMEM: "Cannot allocate memory",
    EACCES: "Permission denied",
    EEXIST: "File exists",
    EISDIR: "Is a directory",
    EINVAL: "Invalid argument",
    EMFILE: "Too many open files",
    EFBIG: "File too large",
    EDOM: "Numerical argument out of domain",
    ERANGE: "Numerical result out of range",
}

_FROM_HOST = {
    errno.ENOENT: ENOENT,
    errno.EBADF: EBADF,
    errno.EACCES: EACCES,
    errno.EEXIST: EEXIST,
    errno.EISDIR: EISDIR,
    errno.EINVAL: EINVAL,
    errno.EMFILE: EMFILE,
    errno.EFBIG: EFBIG,
}


def number_of(error: OSError) -> int:
    return _FROM_HOST.get(error.errno or errno.EBADF, EIO)


def message(number: int) -> bytes:
    return MESSAGES.get(number, f"Unknown error {number}").encode()
