"""Turns every kind of source into a recording."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from adl.source_kind import Kind, kind_of
from conformance.api.calls import PRESENT
from conformance.record.keys import RecordedKeys
from conformance.record.recorder import Recorder
from conformance.record.runner import DEFAULT_PATIENCE_SECONDS, first_frames, program_steps
from conformance.trace.file import read_trace
from conformance.trace.recording import Recording
from conformance.trace.step import Step
from joey.errors import InputError
from tools.art_options import refuse_unused
from tools.options import SourceOptions
from tools.terminal import counted, progress, say

if TYPE_CHECKING:
    from adl.imaging.drawable import Drawable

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
        if self.options.frames:
            return self.options.frames
        if not self.baseline:
            return DEFAULT_PROGRAM_FRAMES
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
class ArtSource(Source):
    drawable: "Drawable"

    def steps(self) -> Iterator[Step]:
        made: list[Step] = []
        machine = Recorder(made.append).machine()
        for screen in self.drawable.screens(self.options.dither):
            screen.draw(machine.jlStageGet())
            machine.jlStagePresent()
            machine.jlWaitVBL()
            # Without origins, since no line of a user's made these calls.
            yield from (Step(step.call, step.args) for step in made)
            made.clear()
        if self.options.frames:
            yield Step("cutOff")

    def remarks(self, recording: Recording) -> list[str]:
        return list(self.drawable.notes)


def record_in_turn(name: str, sources: Sequence[Source]) -> Recording:
    # A program's own prints would run into the bar.
    with nullcontext() if isinstance(sources[0], Program) else progress(f"reading {name}", None):
        return Recording(name, chain.from_iterable(source.steps() for source in sources))


def record_whole(path: Path | None, sources: Sequence[Source]) -> Recording:
    """All that one path holds, as one recording."""
    return sources[0].record() if len(sources) == 1 else record_in_turn(str(path), sources)


def say_remarks(sources: Sequence[Source], recording: Recording) -> None:
    for source in sources:
        for remark in source.remarks(recording):
            say(f"{source.name}: {remark}")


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
    return open_all([path], options, baseline)


def open_all(
    paths: Sequence[Path | None], options: SourceOptions, baseline: Recording | None = None
) -> list[Source]:
    for given in filter(None, paths):
        given.stat()  # a missing file is the same error for every kind
    kinds = [kind_of(path or DEMO) for path in paths]
    refuse_unused(options, kinds, paths[0])
    sources: list[Source] = []
    for path, kind in zip(paths, kinds, strict=True):
        if path is None or kind == Kind.PROGRAM:
            sources.append(Program(str(path or "demo"), options, path or DEMO, baseline))
        elif kind == Kind.TRACE:
            sources.append(Trace(str(path), options, path))
        elif baseline and baseline.cut_off and not options.frames:
            sources += _open_art(path, replace(options, frames=_longest_run(baseline)))
        else:
            sources += _open_art(path, options)
    return sources


def _longest_run(recording: Recording) -> int:
    """The `--frames` that art was recorded with. Each of its drawables starts with jlInit."""
    longest = frames = 0
    for step in recording:
        frames = 0 if step.call == "jlInit" else frames + (step.call == PRESENT)
        longest = max(longest, frames)
    return longest


def _open_art(path: Path, options: SourceOptions) -> list[Source]:
    from adl.sources import open_drawables  # programs and traces do without all of adl

    return [
        ArtSource(drawable.name, options, drawable) for drawable in open_drawables(path, options)
    ]
