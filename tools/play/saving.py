"""Stores a play, which cannot be made again, without costing an older one."""

import os
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from conformance.trace.file import Header, write_trace
from conformance.trace.recording import Recording
from joey.errors import InputError
from joey.files import whole_file
from tools.terminal import say
from tools.verify.recording import keys_in, written


class _OnlyTrying(Exception):
    pass


def check_writable(output: Path) -> None:
    """Find out now, not after the play."""
    with suppress(_OnlyTrying), whole_file(output):
        raise _OnlyTrying


def save_play(
    recording: Recording, header: Header, output: Path, force: bool, keep_any: bool
) -> None:
    """An old file stays if it holds a play, and the new one is then written beside it."""
    path = output
    if output.is_file() and not force and (keep_any or _holds_a_play(output)):
        names = (output.with_stem(f"{output.stem}-{number}") for number in count(2))
        path = next(name for name in names if not name.exists())
        say(f"{output} is kept as it was; --force would replace it")
    try:
        write_trace(recording, path, header)
    except OSError as error:
        handle, spare = tempfile.mkstemp(".jltrace", "joey-play-")
        os.close(handle)
        write_trace(recording, Path(spare), header)
        raise InputError(f"{error.strerror}; the play is in {spare} instead", output) from None
    say(written(recording, path))


def _holds_a_play(trace: Path) -> bool:
    try:
        return bool(keys_in(trace).changes)
    except (InputError, OSError):  # it cannot be read, so it may
        return True
