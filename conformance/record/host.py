"""The child process: runs a program as `python PROGRAM` would, and sends its calls back.

It writes pickled messages to the standard output that it was given: a `Step`, `ASK_KEYS`
(answered on standard input), then `FINISHED` or an `InputError`.
"""

import _thread
import atexit
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from types import FrameType, ModuleType
from typing import BinaryIO

from conformance.api.calls import PRESENT, WAIT
from conformance.record.recorder import OUR_PACKAGES, Recorder, is_ours
from conformance.trace.step import Step
from joey import session
from joey.errors import InputError

ASK_KEYS = "keys"
FINISHED = "finished"
UNWIND_SECONDS = 1.0
_LINES_SHOWN = 6


class Channel:
    """Takes the standard streams for itself, and points the program's prints at standard error."""

    def __init__(self) -> None:
        incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._closed = False
        self._answers: SimpleQueue[set[str]] = SimpleQueue()
        threading.Thread(target=self._listen, args=[incoming], daemon=True).start()

    def send(self, message: object) -> None:
        with suppress(OSError, ValueError):  # the parent has had enough: `_listen` will end this
            self._outgoing.write(pickle.dumps(message))
            if not isinstance(message, Step) or message.call in (PRESENT, WAIT):
                self._outgoing.flush()

    def finish(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # there is nothing left to unwind
        self.send(FINISHED)
        with suppress(OSError):
            self._outgoing.close()

    def held_keys(self) -> set[str]:
        self.send(ASK_KEYS)
        return set() if self._closed else self._answers.get()

    def _listen(self, incoming: BinaryIO) -> None:
        with suppress(EOFError):
            while True:
                self._answers.put(pickle.load(incoming))
        # The parent is done, or has died. Let the program's `finally` blocks run, then make sure.
        self._closed = True
        _thread.interrupt_main()
        self._answers.put(set())
        time.sleep(UNWIND_SECONDS)
        kill_with_descendants(os.getpid())


def kill_with_descendants(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _describe(error: BaseException, folder: Path) -> str:
    if isinstance(error, SyntaxError):
        hint = "; save the file as UTF-8" if "null bytes" in str(error) else ""
        return f"{type(error).__name__}: {error.msg}{hint}"
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    taken = [name for name in OUR_PACKAGES if (folder / f"{name}.py").exists()]
    if taken and isinstance(error, ImportError | AttributeError):
        cause += f"; rename {taken[0]}.py, since joey needs that import name"
    return cause


def _located(error: BaseException, program: Path, folder: Path) -> InputError:
    """The error at the last line of the user's own code that it passed, and how it got there."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = _describe(error, folder)
    if isinstance(error, SyntaxError):
        column = error.offset if error.offset and error.offset > 0 else None
        return InputError(cause, error.filename or program, error.lineno or None, column)

    def is_users(file: Path, frame: FrameType) -> bool:
        beside_it = file.is_relative_to(folder) and "site-packages" not in file.parts
        return file == program or (beside_it and not is_ours(frame))

    lines = zip(
        traceback.extract_tb(error.__traceback__),
        traceback.walk_tb(error.__traceback__),
        strict=False,
    )
    own = [line for line, (frame, _) in lines if is_users(Path(line.filename), frame)]
    if not own:
        return InputError(cause, program)
    last, *callers = own[: -_LINES_SHOWN - 1 : -1]
    cause += "".join(f"\n  called from {line.filename}:{line.lineno}" for line in callers)
    return InputError(
        cause, last.filename, last.lineno, None if last.colno is None else last.colno + 1
    )


def main(program: Path) -> None:
    signal.signal(signal.SIGINT, lambda *_: sys.exit())
    channel, folder = Channel(), program.resolve().parent
    session.make_machine = Recorder(channel.send, channel.held_keys).machine
    sys.argv = [str(program)]
    sys.path.insert(0, str(folder))
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(program.absolute())

    def fail(error: BaseException | None) -> None:
        if error and not (isinstance(error, SystemExit) and error.code in (None, 0)):
            channel.send(_located(error, program, folder))

    threading.excepthook = lambda raised: fail(raised.exc_value)
    # This runs last: after the program's threads have ended, and after its own handlers.
    atexit.register(channel.finish)
    try:
        exec(compile(program.read_bytes(), program, "exec"), vars(module))
    except BaseException as error:
        fail(error)
