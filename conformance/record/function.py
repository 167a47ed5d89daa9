"""Runs a Python function as a program, in this process, for users' own tests."""

import inspect
import os
import warnings
from collections.abc import Callable, Sequence
from unittest.mock import patch

from conformance.api.calls import CUT_OFF, INIT, WAIT
from conformance.record.each_port import ports_alike
from conformance.record.journal import Journal
from conformance.record.keys import Keys, KeyTime
from conformance.record.recorder import Recorder
from conformance.record.run import Ending, Evidence, Run
from conformance.record.runner import DEFAULT_PROGRAM_FRAMES, MAX_CALLS_IN_A_FRAME, MAX_IDLE_BLANKS
from conformance.record.surroundings import PORT_VARIABLE, Surroundings
from conformance.trace.recording import Recording
from conformance.trace.step import Step
from joey import session
from joey.errors import InputError


class _CutOff(BaseException):
    pass


def runs_of_function(
    function: Callable[..., object], ports: Sequence[str], keys: Keys, frames: int | None
) -> list[Run]:
    """It is called once if it cannot tell the ports apart. An error on all of them is raised."""
    journal, calls = Journal.temporary(), [_Call(function, ports[0], keys, frames)]
    try:
        runs = [calls[0].run(journal)]
        runs[0].ports += ports_alike(runs[0], ports[1:])
        for port in (port for port in ports if port not in runs[0].ports):
            journal.undo()
            calls.append(_Call(function, port, keys, frames))
            runs.append(calls[-1].run(journal))
        if len(runs) > 1:
            journal.undo()
    finally:
        journal.discard()
    if calls[0].raised and all(call.raised for call in calls):
        raise calls[0].raised
    if runs[0].recording.cut_off and not (frames or runs[0].error):
        checked = runs[0].recording.frames
        warnings.warn(f"only {checked} frames were checked; frames=N sets how many", stacklevel=3)
    return runs


class _Call:
    def __init__(
        self, function: Callable[..., object], port: str, keys: Keys, frames: int | None
    ) -> None:
        self.raised: BaseException | None = None
        self._function, self._port, self._keys, self._frames = function, port, keys, frames
        self._steps: list[Step] = []
        self._evidence, self._time = Evidence(), KeyTime()
        self._frame_start = 0

    def run(self, journal: Journal) -> Run:
        evidence, ending, error = self._evidence, Ending.FINISHED, None
        recorder = Recorder(
            self._take, lambda: self._keys.held(self._time), self._port, evidence.add
        )
        try:
            with (
                patch.dict(os.environ, {PORT_VARIABLE: self._port}),
                patch.object(session, "make_machine", recorder.machine),
                session.using(recorder.machine(), replaceable=True) as machine,
                Surroundings(recorder, journal),
            ):
                self._call(*([machine.stage] if _takes_stage(self._function) else []))
        except _CutOff:
            ending = Ending.FRAME_LIMIT
        except (Exception, SystemExit) as raised:
            self.raised, ending = raised, Ending.ERROR
            error = InputError(f"{type(raised).__name__}: {raised}")
        steps = self._steps if ending is Ending.FINISHED else [*self._steps, Step(CUT_OFF)]
        return Run([self._port], Recording("the drawing", steps), ending, error, (), evidence)

    def _call(self, *arguments: object) -> None:
        try:
            self._function(*arguments)
        except SystemExit as ended:
            if ended.code not in (None, 0):
                raise

    def _take(self, step: Step) -> None:
        if step.call == INIT and self._steps:  # a whole game, which may never end
            self._frames = self._frames or DEFAULT_PROGRAM_FRAMES
        before, self._time = self._time, self._time.after(step.call)
        if self._time.frames > before.frames:
            self._frame_start = len(self._steps)
        is_idle = step.call == WAIT and self._time.blanks > MAX_IDLE_BLANKS
        is_stuck = is_idle or len(self._steps) - self._frame_start > MAX_CALLS_IN_A_FRAME
        if self._frames and (is_stuck or self._time.frames > self._frames):
            raise _CutOff
        self._evidence.notice(step)
        self._steps.append(step)


def _takes_stage(function: Callable[..., object]) -> bool:
    """A game's `main` takes nothing, or only what has a default, such as `argv=None`."""
    first = next(iter(inspect.signature(function).parameters.values()), None)
    return first is not None and (first.default is first.empty or first.name == "stage")
