"""A checked trace that can be read again and again, without living in memory."""

import pickle
import tempfile
import weakref
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice

from conformance.api.calls import CUT_OFF, PRESENT
from conformance.api.description import Scope
from conformance.trace.step import Step
from conformance.trace.validity import InvalidStep, Validator
from joey.errors import InputError

_BATCH_STEPS = 32  # at most 2 MB of pastes in memory at once
_KEPT_IN_MEMORY = 256 * 1024  # so that a folder of stills does not use up file handles


class Recording:
    """The steps lie compressed in a private temporary file, which goes with this object."""

    def __init__(self, name: str, steps: Iterable[Step]) -> None:
        self.name = name
        self.frames = 0
        self.calls = 0
        self.cut_off = False
        self._file = tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = [0]
        self._length = 0
        checked = self._checked(steps)
        while batch := list(islice(checked, _BATCH_STEPS)):
            size = self._file.write(zlib.compress(pickle.dumps(batch), 1))
            self._offsets.append(self._offsets[-1] + size)
            self._length += len(batch)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Step]:
        return self.steps_from(0)

    def steps_from(self, start: int) -> Iterator[Step]:
        for batch in range(start // _BATCH_STEPS, len(self._offsets) - 1):
            self._file.seek(self._offsets[batch])
            packed = self._file.read(self._offsets[batch + 1] - self._offsets[batch])
            yield from pickle.loads(zlib.decompress(packed))[max(0, start - batch * _BATCH_STEPS) :]

    def _checked(self, steps: Iterable[Step]) -> Iterator[Step]:
        validator = Validator()
        for index, step in enumerate(steps):
            try:
                validator.check(step)
            except InvalidStep as error:
                cause = f"call {index}, {step.call}, cannot be replayed: {error}"
                file, line = step.origin or (self.name, None)
                raise InputError(cause, file, line) from None
            self.frames += step.call == PRESENT
            self.calls += step.row.scope is not Scope.MARK
            self.cut_off = step.call == CUT_OFF
            yield step
