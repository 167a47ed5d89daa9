"""The child process: runs a program as `python PROGRAM` would, and sends its calls back.

It writes pickled messages to the standard output that it was given: a `Step`, `ASK_KEYS`
(answered on standard input), then `FINISHED` or an `InputError`.
"""

import os
import pickle
import runpy
import signal
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from conformance.calls import PRESENT, WAIT
from conformance.trace.recorder import Recorder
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
            pickle.dump(message, self._outgoing)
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


def _located(error: BaseException, program: Path) -> InputError:
    """The error, at the last line of the user's own code that it passed through."""
    if isinstance(error, SyntaxError):
        cause = f"{type(error).__name__}: {error.msg}"
        return InputError(
            cause, error.filename or program, error.lineno or None, error.offset or None
        )
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename).resolve()
        installed = "site-packages" in file.parts or frame.filename.startswith("<")
        if file == program.resolve() or (file.is_relative_to(sys.path[0]) and not installed):
            column = None if frame.colno is None else frame.colno + 1
            return InputError(cause, frame.filename, frame.lineno, column)
    return InputError(cause, program)


def main(program: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    channel = Channel()
    session.make_machine = Recorder(channel.send, channel.held_keys).machine
    sys.argv = [str(program)]
    sys.path.insert(0, str(program.resolve().parent))
    try:
        runpy.run_path(str(program), run_name="__main__")
    except SystemExit as stop:
        if stop.code not in (None, 0):
            return channel.send(_located(stop, program))
    except BaseException as error:
        return channel.send(_located(error, program))
    return channel.send(FINISHED)
