"""Turns every kind of source into a recording."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from conformance.calls import PRESENT
from conformance.program.keys import RecordedKeys
from conformance.program.runner import DEFAULT_PATIENCE_SECONDS, first_frames, program_steps
from conformance.trace.file import read_trace
from conformance.trace.recorder import Recorder
from conformance.trace.recording import Recording
from conformance.trace.step import Step
from joey.errors import InputError
from tools.options import SourceOptions
from tools.terminal import counted, progress

if TYPE_CHECKING:
    from adl.drawable import Drawable

DEFAULT_PROGRAM_FRAMES = 600  # ten seconds of an endless program
DEMO = Path(__file__).parent / "demo" / "night_flight.py"


@dataclass
class Source(ABC):
    name: str
    options: SourceOptions

    @abstractmethod
    def steps(self) -> Iterator[Step]: ...

    def record(self) -> Recording:
        """Checking nothing is never a pass, so a source that shows nothing is an error."""
        recording = record_in_turn(self.name, [self])
        if not recording.frames:
            cause = "there is no frame to check: jlStagePresent was never called after jlInit"
            raise InputError(cause, self.name)
        return recording

    def remarks(self, recording: Recording) -> list[str]:
        return []


@dataclass
class Program(Source):
    path: Path
    baseline: Recording | None = None  # it supplies the keys, and says how long to run
    cancel: Event | None = None  # for another thread to end it with

    def steps(self) -> Iterator[Step]:
        keys = RecordedKeys(self.baseline or ())
        patience = self.options.timeout or DEFAULT_PATIENCE_SECONDS
        running = program_steps(self.path, keys.held, patience, self.cancel)
        with closing(running):
            yield from first_frames(running, self._frame_limit(), self.path, keys)

    def remarks(self, recording: Recording) -> list[str]:
        if not recording.cut_off:
            return []
        stopped = f"stopped after {counted(recording.frames, 'frame')}"
        if recording.frames < self._frame_limit():
            return [f"{stopped}: it went on waiting for blanks without presenting"]
        return [f"{stopped}; --frames N sets how many"]

    def _frame_limit(self) -> int:
        if self.options.frames or not self.baseline:
            return self.options.frames or DEFAULT_PROGRAM_FRAMES
        if self.baseline.cut_off:
            return self.baseline.frames
        return max(DEFAULT_PROGRAM_FRAMES, self.baseline.frames + 1)


@dataclass
class Trace(Source):
    path: Path

    def steps(self) -> Iterator[Step]:
        frames, steps = 0, read_trace(self.path)
        for step in steps:
            frames += step.call == PRESENT
            if self.options.frames and frames > self.options.frames:
                for _ in steps:  # a cut file is refused even if the part asked for is whole
                    pass
                yield Step("cutOff")
            else:
                yield step

    def record(self) -> Recording:
        recording = record_in_turn(self.name, [self])
        if not recording.calls:
            raise InputError("the trace holds no call", self.name)
        return recording


@dataclass
class Art(Source):
    drawable: "Drawable"

    def steps(self) -> Iterator[Step]:
        made: list[Step] = []
        machine = Recorder(made.append).machine()
        for screen in self.drawable.screens(self.options.dither):
            screen.draw(machine.jlStageGet())
            machine.jlStagePresent()
            machine.jlWaitVBL()
            yield from (
                Step(step.call, step.args) for step in made
            )  # no line of a user's made them
            made.clear()

    def remarks(self, recording: Recording) -> list[str]:
        return list(self.drawable.notes)


def record_in_turn(name: str, sources: Sequence[Source]) -> Recording:
    with progress(f"reading {name}", None):
        return Recording(name, chain.from_iterable(source.steps() for source in sources))


def record_whole(path: Path | None, sources: Sequence[Source]) -> Recording:
    """All that one path holds, as one recording."""
    return sources[0].record() if len(sources) == 1 else record_in_turn(str(path), sources)


def read_baseline(path: Path) -> Recording:
    if not path.exists():
        raise InputError("the baseline does not exist; make it with `joey record`", path)
    recording = Trace(str(path), SourceOptions(), path).record()
    if not recording.frames:
        raise InputError("the baseline has no frame to compare with", path)
    return recording


def open_sources(
    path: Path | None, options: SourceOptions, baseline: Recording | None = None
) -> list[Source]:
    """One source, or one for each drawable that the path holds. With no path, the demo."""
    if path is not None:
        path.stat()  # a missing file is the same error for every kind
        if path.is_dir() or path.suffix.lower() not in (".py", ".jltrace"):
            return _open_art(path, options)
    if options.only or options.with_paths or options.parameters or options.images or options.time:
        cause = "--only, --with, --time, --param and --image are for ADL and ScinthDef sources"
        raise InputError(cause, path)
    if path is None:
        return [Program("demo", options, DEMO, baseline)]
    if path.suffix.lower() == ".py":
        return [Program(str(path), options, path, baseline)]
    return [Trace(str(path), options, path)]


def _open_art(path: Path, options: SourceOptions) -> list[Source]:
    from adl.sources import Options, open_drawables  # programs and traces do without all of adl

    asked = Options(
        only=options.only,
        with_paths=options.with_paths,
        frames=options.frames,
        time=options.time or 0.0,
        parameters=options.parameters,
        images=options.images,
    )
    return [Art(drawable.name, options, drawable) for drawable in open_drawables(path, asked)]
