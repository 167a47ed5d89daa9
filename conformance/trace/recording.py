"""A checked trace that can be read again and again, without living in memory."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import starmap

from conformance.api.calls import CUT_OFF, PRESENT, WAIT
from conformance.api.description import Scope
from conformance.trace.spool import Spool
from conformance.trace.step import Step
from conformance.trace.validity import InvalidStep, Validator
from joey.errors import InputError

BATCH_STEPS = 128  # at most 8 MB of pastes in memory at once
NO_HASH = -1


class Recording:
    """The steps lie compressed in a private temporary file, which goes with this object."""

    def __init__(self, name: str, steps: Iterable[Step]) -> None:
        self.name = name
        self.calls = 0
        self.cut_off = False
        self.frame_ends = array("q")  # the count of steps up to and including each present
        self.waits = array("q", [0])  # before the first present, and then after each
        self.hashes = array("q")  # the stage's at each present, by the port that the run was on
        self._length = 0
        self._batches = Spool()
        validator, batch = Validator(), []
        for step in steps:
            try:
                validator.check(step)
            except InvalidStep as error:
                cause = f"call {self._length}, {step.call}, cannot be replayed: {error}"
                raise error_at(step, cause, name) from None
            self._count(step)
            batch.append((step.call, step.args, step.origin, step.answer))
            if len(batch) == BATCH_STEPS:
                self._batches.put(batch)
                batch = []
        self._batches.put(batch)

    @property
    def frames(self) -> int:
        return len(self.frame_ends)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Step]:
        return self.steps_from(0)

    def steps_from(self, start: int) -> Iterator[Step]:
        for batch in range(start // BATCH_STEPS, len(self._batches)):
            fields = self._batches.get(batch)[max(0, start - batch * BATCH_STEPS) :]
            yield from starmap(Step, fields)

    def frame_of(self, index: int) -> int:
        """A call after the last present is in a frame that never ends."""
        return bisect_right(self.frame_ends, index)

    def calls_of(self, frame: int) -> range:
        start = self.frame_ends[min(frame, self.frames) - 1] if frame and self.frames else 0
        end = self.frame_ends[frame] if frame < self.frames else self._length - self.cut_off
        return range(start, end)

    def _count(self, step: Step) -> None:
        self._length += 1
        self.calls += step.row.scope is not Scope.MARK
        self.cut_off = step.call == CUT_OFF
        if step.call == WAIT:
            self.waits[-1] += 1
        elif step.call == PRESENT:
            self.frame_ends.append(self._length)
            self.waits.append(0)
            self.hashes.append(NO_HASH if step.answer is None else step.answer)


def error_at(step: Step, cause: str, source: str) -> InputError:
    """An error at the line that made the call, or failing that in the source as a whole."""
    return InputError(cause, *step.origin[:2]) if step.origin else InputError(cause, source)
