"""Keeps an output file from replacing what cannot be made again."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from joey.errors import InputError

FORCE_HINT = "--force replaces it"
_guarded: list[Path] = []


@contextmanager
def never_an_input(output: Path, force: bool) -> Iterator[None]:
    """Within the block it is an error to read `output`, here or in a program that is run."""
    if force or not output.is_file():
        yield
        return
    _watch_reads()
    _guarded.append(output)
    try:
        yield
    finally:
        _guarded.remove(output)


def note_read(path: str | os.PathLike[str]) -> None:
    for output in _guarded:
        with suppress(OSError, ValueError):  # what does not exist is not the output
            if output.samefile(path):
                cause = (
                    f"the output would replace the source, or a file that it reads; {FORCE_HINT}"
                )
                raise InputError(cause, output)


@cache
def _watch_reads() -> None:
    """Python announces every file that is opened, whichever reader or library opens it."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(args[0], int) and not args[2] & os.O_WRONLY:
            note_read(args[0])

    sys.addaudithook(hook)
