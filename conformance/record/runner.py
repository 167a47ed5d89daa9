"""The parent's side: a program's calls, as it makes them."""

import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

from conformance.api.calls import PRESENT, WAIT
from conformance.record.host import ASK_KEYS, FINISHED, UNWIND_SECONDS, kill_with_descendants
from conformance.record.keys import RecordedKeys
from conformance.trace.step import Step
from joey.errors import InputError

# A program that never presents must end too. Each limit counts from the last present.
DEFAULT_PATIENCE_SECONDS = 30.0
MAX_IDLE_BLANKS = 3600  # a minute of waiting, most likely for a key
MAX_CALLS_IN_A_FRAME = 500_000  # several for each pixel

_START_HOST = (
    "import sys, pathlib, conformance.record.host as host; host.main(pathlib.Path(sys.argv[1]))"
)


def program_steps(
    program: Path,
    held_keys: Callable[[], set[str]] = set,
    patience: float | None = None,
    cancel: threading.Event | None = None,
) -> Generator[Step, None, None]:
    """Run the program for as long as this is read. Closing the generator ends it.

    `held_keys` is asked once every earlier step has been read. With `patience`, a program that
    goes that many seconds without a present is an error. Another thread can set `cancel` to end
    the program, which the reader then sees as an error too.
    """
    program.open("rb").close()  # fail here, in the usual words, if it cannot be read
    command = [sys.executable, "-P", "-u", "-c", _START_HOST, str(program)]
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    )
    assert child.stdin and child.stdout
    watchdog = _Watchdog(child, patience, cancel)
    try:
        while True:
            try:
                message = pickle.load(child.stdout)
            except (EOFError, pickle.UnpicklingError):
                break
            if isinstance(message, InputError):
                raise message
            if message == FINISHED:
                return
            if message == ASK_KEYS:
                with suppress(BrokenPipeError):
                    child.stdin.write(pickle.dumps(held_keys()))
                    child.stdin.flush()
                continue
            if message.call == PRESENT:
                watchdog.last_present = time.monotonic()
            yield message
        status = child.wait()
        if watchdog.fired:
            cause = f"no jlStagePresent in {patience:g} s; --timeout allows it longer"
            raise InputError(cause, program)
        how = signal.strsignal(-status) if status < 0 else f"status {status}"
        raise InputError(f"the program's process ended abruptly: {how}", program)
    finally:
        watchdog.stop.set()
        child.stdout.close()
        try:
            with suppress(BrokenPipeError):
                child.stdin.close()  # which tells it to end
            with suppress(subprocess.TimeoutExpired):
                child.wait(UNWIND_SECONDS)
        finally:
            kill_with_descendants(child.pid)
            child.wait()


class _Watchdog:
    def __init__(
        self, child: subprocess.Popen[bytes], patience: float | None, cancel: threading.Event | None
    ) -> None:
        self.cancel = cancel
        self.last_present = time.monotonic()
        self.fired = False
        self.stop = threading.Event()
        if patience is not None or cancel:
            threading.Thread(target=self._watch, args=[child, patience], daemon=True).start()

    def _watch(self, child: subprocess.Popen[bytes], patience: float | None) -> None:
        while not self.stop.wait(0.1):
            self.fired = patience is not None and time.monotonic() - self.last_present > patience
            if self.fired or (self.cancel and self.cancel.is_set()):
                kill_with_descendants(child.pid)
                return


def first_frames(
    steps: Generator[Step, None, None], limit: int, program: Path, keys: RecordedKeys
) -> Iterator[Step]:
    """Up to `limit` frames of a program, and then `cutOff` if it had more to show."""
    frames = 0
    held_back: list[Step] = []  # calls past the last frame count only if the program then ends
    blanks = calls = 0
    with closing(steps):
        try:
            for step in steps:
                keys.notice(step)
                if step.call == WAIT and keys.change_ahead():  # the player kept it waiting too
                    blanks = calls = 0
                blanks, calls = blanks + (step.call == WAIT), calls + 1
                if calls > MAX_CALLS_IN_A_FRAME:
                    cause = f"no jlStagePresent in {MAX_CALLS_IN_A_FRAME:,} calls, the limit"
                    raise InputError(cause, *(step.origin or (program, None)))
                if blanks > MAX_IDLE_BLANKS or (frames == limit and step.call == PRESENT):
                    break
                if frames == limit:
                    held_back.append(step)
                    continue
                if step.call == PRESENT:
                    frames, blanks, calls = frames + 1, 0, 0
                yield step
            else:
                yield from held_back
                return
        except InputError:
            if frames < limit:
                raise
    yield Step("cutOff")
