"""The child process: runs a program as `python PROGRAM` would, and sends its calls back.

It writes pickled messages to the standard output that it was given: a `Step`, `ASK_KEYS`
(answered on standard input), then `FINISHED` or an `InputError`.
"""

import atexit
import os
import pickle
import signal
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import BinaryIO

from conformance.calls import PRESENT, WAIT
from conformance.trace.recorder import Recorder, is_ours
from conformance.trace.step import Step
from joey import session
from joey.errors import InputError

ASK_KEYS = "keys"
FINISHED = "finished"


class Channel:
    """Takes the standard streams for itself, and points the program's prints at standard error."""

    def __init__(self) -> None:
        incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._answers: SimpleQueue[set[str]] = SimpleQueue()
        threading.Thread(target=self._listen, args=[incoming], daemon=True).start()

    def send(self, message: object) -> None:
        try:
            self._outgoing.write(pickle.dumps(message))
            if not isinstance(message, Step) or message.call in (PRESENT, WAIT):
                self._outgoing.flush()
        except BrokenPipeError:
            os._exit(1)

    def held_keys(self) -> set[str]:
        self.send(ASK_KEYS)
        return self._answers.get()

    def _listen(self, incoming: BinaryIO) -> None:
        try:
            while True:
                self._answers.put(pickle.load(incoming))
        except EOFError:
            os._exit(1)  # the parent has gone, and an endless program must not outlive it


def _located(error: BaseException, program: Path, folder: Path) -> InputError:
    """The error, at the last line of the user's own code that it passed through."""
    if isinstance(error, SyntaxError):
        cause = f"{type(error).__name__}: {error.msg}"
        column = error.offset if error.offset and error.offset > 0 else None
        return InputError(cause, error.filename or program, error.lineno or None, column)
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    summaries = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for frame, running in reversed([*zip(summaries, frames, strict=False)]):
        file = Path(frame.filename)
        beside_it = file.is_relative_to(folder) and "site-packages" not in file.parts
        if file == program or (beside_it and not is_ours(running)):
            column = None if frame.colno is None else frame.colno + 1
            return InputError(cause, file, frame.lineno, column)
    return InputError(cause, program)


def main(program: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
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
    atexit.register(channel.send, FINISHED)
    try:
        exec(compile(program.read_bytes(), program, "exec"), vars(module))
    except BaseException as error:
        fail(error)
