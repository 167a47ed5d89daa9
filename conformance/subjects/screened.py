"""Judges one of joey's own ports a frame at a time, which a long game needs.

Hashing a surface after every call costs several times what the call does. So this compares every
result, but the stage only at each present, and the display only when it should have changed. It
says whether anything is wrong, and not where: a port that fails is then judged call by call.
Ports from other packages and libraries always are, and so is every port under the fuzzer.
"""

from typing import Any, NamedTuple

from conformance.judge.mismatch import compare_result, compare_snap
from conformance.judge.subject import Expected
from conformance.reference.surface import Bytes, Surface
from conformance.subjects.simulated import Simulated
from conformance.trace.buffers import Transfer, paste_buffer
from conformance.trace.step import Step


class _Prepared(NamedTuple):
    """A step's arguments, made ready once for all the ports."""

    step: Step | None = None
    arguments: list[Any] | None = None  # None if the call does more than draw or read
    surfaces: tuple[int, ...] = ()  # their positions
    target: int = 0  # the position of the buffer that it fills
    blank: Bytes | None = None


_latest = [_Prepared()]


class Screened(Simulated):
    is_screening = True
    _last_seen: Surface | None = None  # on the display

    def follow(self, step: Step, expected: Expected) -> None:
        if (prepared := _latest[0]).step is not step:
            prepared = _latest[0] = _prepare(step)
        _, template, surfaces, target, blank = prepared
        if template is None:
            return super().follow(step, expected)
        arguments = template.copy()
        for position in surfaces:
            arguments[position] = self.player.surfaces[arguments[position]]
        if blank is None:
            return compare_result(expected.result, getattr(self.machine, step.call)(*arguments))
        arguments[target] = filled = blank.copy()
        getattr(self.machine, step.call)(*arguments)
        if filled.tobytes() != expected.result.tobytes():
            compare_snap(step, expected.result, filled)
        return None

    def _check_picture(self) -> None:
        if self.model.shown is not self._last_seen:
            self._last_seen = self.model.shown
            super()._check_picture()


def _prepare(step: Step) -> _Prepared:
    row = step.row
    if not row.is_plain:
        return _Prepared(step)
    arguments, blank, target = list(step.args), None, 0
    if row.source:
        arguments[row.positions[row.source]] = paste_buffer(step)
    if row.target:
        target, blank = list(row.parameters).index(row.target), Transfer.of(step).blank_buffer()
        arguments.insert(target, None)
    return _Prepared(step, arguments, row.places_of_surfaces, target, blank)
