"""Turns every kind of source into runs: one for each port that could tell the difference."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from adl.messages.quoting import printable
from adl.source_kind import Kind, files_in, is_c, kind_of
from conformance.api.calls import CUT_OFF, INIT, PRESENT
from conformance.record.each_port import USUAL_PORT, Files, runs_on
from conformance.record.key_script import read_script
from conformance.record.keys import Keys
from conformance.record.program import Program
from conformance.record.python import PythonProgram
from conformance.record.recorder import Recorder
from conformance.record.run import Ending, Run
from conformance.record.runner import DEFAULT_PATIENCE_SECONDS, DEFAULT_PROGRAM_FRAMES, Play
from conformance.trace.file import Header, read_header, read_trace
from conformance.trace.recording import Recording
from conformance.trace.step import Step
from joey.errors import InputError
from tools.art_options import refuse_unused
from tools.options import SourceOptions
from tools.outputs import note_read
from tools.terminal import counted, progress, say

if TYPE_CHECKING:
    from adl.imaging.drawable import Drawable

FRAMES_AFTER_KEYS = 60  # a key script gets at least this long to show its effect
_OBSERVATIONS_SHOWN = 4
DEMO = Path(__file__).parent / "demo" / "night_flight.py"


class Stored(NamedTuple):
    """A trace that serves as a baseline."""

    recording: Recording
    header: Header = Header()


@dataclass
class Source(ABC):
    name: str
    options: SourceOptions

    @abstractmethod
    def runs(self, ports: Sequence[str]) -> list[Run]:
        """Between them they cover the ports, and the first port's comes first."""

    def record(self, port: str = USUAL_PORT) -> Recording:
        return self.runs([port])[0].recording

    def remarks(self, recording: Recording) -> list[str]:
        return []

    def _refuse_no_frame(self, runs: list[Run]) -> list[Run]:
        """Checking nothing is never a pass."""
        if not any(run.recording.frames for run in runs):
            cause = "there is no frame to check: jlStagePresent was never called after jlInit"
            if runs[0].evidence.had_own_machine:
                cause += "; a Machine of the program's own is not seen"
            elif runs[0].ending is Ending.WAITING and runs[0].evidence.asked_for_keys:
                cause += "; it waited for a key, which --keys can give"
            raise InputError(cause, self.name)
        return runs


@dataclass
class ProgramSource(Source):
    program: Program
    baseline: Stored | None = None  # it supplies arguments and keys, and says how long to run
    files: Files = Files.KEEP
    cancel: Event | None = None  # for another thread to end it with
    quiet: bool = False
    forgiving: bool = False  # of an error that comes after the frames asked for

    @cached_property
    def play(self) -> Play:
        options, stored = self.options, self.baseline
        keys = Keys.played_in(stored.recording) if stored and stored.recording.has_keys else Keys()
        keys = keys if options.keys is None else read_script(options.keys)
        arguments = options.arguments or (stored.header.arguments if stored else ())
        frames = max(DEFAULT_PROGRAM_FRAMES, keys.last_frame + FRAMES_AFTER_KEYS)
        if stored:
            length = stored.recording.frames
            frames = length if stored.recording.cut_off else max(frames, length + 1)
        patience = options.timeout or DEFAULT_PATIENCE_SECONDS
        return Play(arguments, keys, options.frames or frames, patience)

    def runs(self, ports: Sequence[str]) -> list[Run]:
        """An error on every port is the program's, and on only some it is a disagreement."""
        runs = runs_on(self.program, ports, self.play, self.files, self.cancel, self.quiet)
        read = (run.evidence.files_read for run in runs)
        for path in {*map(str, self.program.files)}.union(*read):
            note_read(path)
        is_forgiven = self.forgiving and runs[0].recording.frames == self.play.frames
        if (error := runs[0].error) and all(run.error for run in runs) and not is_forgiven:
            raise _after_what_was_seen(error, runs)
        return self._refuse_no_frame(runs)

    @property
    def last_key_frame(self) -> int | None:
        return self.play.keys.last_frame if self.play.keys.changes else None

    def run_again(self, port: str, same_seed: bool) -> Run:
        play = self.play if same_seed else replace(self.play, seed=Play().seed)
        files = Files.REFUSE if self.files is Files.REFUSE else Files.UNDO
        return runs_on(self.program, [port], play, files, self.cancel, quiet=True)[0]

    def remarks(self, recording: Recording) -> list[str]:
        if not recording.cut_off or recording.frames > self.play.frames:
            return []
        stopped = f"stopped after {counted(recording.frames, 'frame')}"
        if recording.frames < self.play.frames:
            return [f"{stopped}: it did not go on presenting"]
        return [f"{stopped}; --frames N sets how many"]


@dataclass
class SameEverywhere(Source):
    """Art and traces cannot see the machine, so one run serves every port."""

    @abstractmethod
    def steps(self) -> Iterator[Step]: ...

    def runs(self, ports: Sequence[str]) -> list[Run]:
        return self._refuse_no_frame([Run([], _record_in_turn(self.name, [self]))])


@dataclass
class TraceSource(SameEverywhere):
    path: Path

    def steps(self) -> Iterator[Step]:
        frames, steps = 0, read_trace(self.path)
        for step in steps:
            frames += step.call == PRESENT
            if self.options.frames and frames > self.options.frames:
                for _ in steps:  # a cut file is refused even if the part asked for is whole
                    pass
                yield Step(CUT_OFF)
            else:
                yield step

    def runs(self, ports: Sequence[str]) -> list[Run]:
        recording = _record_in_turn(self.name, [self])
        if not recording.calls:
            raise InputError("the trace holds no call", self.name)
        return [Run([], recording, Ending.FRAME_LIMIT if recording.cut_off else Ending.FINISHED)]


@dataclass
class ArtSource(SameEverywhere):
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
            yield Step(CUT_OFF)

    def remarks(self, recording: Recording) -> list[str]:
        return list(self.drawable.notes)


def _after_what_was_seen(error: InputError, runs: Sequence[Run]) -> InputError:
    observations = (seen for run in runs for seen in run.evidence.observations[::-1])
    lines = {
        seen.origin: f"\n  seen before that: {seen}" for seen in observations if not seen.is_hint
    }
    cause = error.cause + "".join(list(lines.values())[:_OBSERVATIONS_SHOWN])
    return InputError(cause, error.file, error.line, error.column) if lines else error


def _record_in_turn(name: str, sources: Sequence[SameEverywhere]) -> Recording:
    with progress(f"reading {name}", None):
        return Recording(name, chain.from_iterable(source.steps() for source in sources))


def record_whole(path: Path | None, sources: Sequence[Source], port: str = USUAL_PORT) -> Recording:
    """All that one path holds, as one recording."""
    if len(sources) == 1:
        return sources[0].record(port)
    batch = [source for source in sources if isinstance(source, SameEverywhere)]
    return _record_in_turn(printable(str(path)), batch)


def say_remarks(sources: Sequence[Source], recording: Recording) -> None:
    for source in sources:
        for remark in source.remarks(recording):
            say(f"{source.name}: {remark}")


def read_baseline(path: Path) -> Stored:
    if path.is_dir():
        raise InputError("this is a folder, and here the baseline must be one trace", path)
    if not path.exists():
        raise InputError("the baseline does not exist; make it with `joey record`", path)
    recording = TraceSource(printable(str(path)), SourceOptions(), path).record()
    if not recording.frames:
        raise InputError("the baseline has no frame to compare with", path)
    return Stored(recording, read_header(path))


def open_sources(
    path: Path | None, options: SourceOptions, baseline: Stored | None = None
) -> list[Source]:
    """One source, or one for each drawable that the path holds. With no path, the demo."""
    return open_all([path], options, baseline)


def open_all(
    paths: Sequence[Path | None], options: SourceOptions, baseline: Stored | None = None
) -> list[Source]:
    if options.arguments and None in paths:
        raise InputError("what follows -- is a program's arguments, so name the program before it")
    for given in filter(None, paths):
        given.stat()  # a missing file is the same error for every kind
    for given in filter(None, [*paths, *options.files()]):
        note_read(given)
    c_files = [path for path in (*paths, *options.more_files) if path and is_c(path)]
    for header in (path for path in paths if path and path.suffix.lower() == ".h"):
        raise InputError("this is a header; name only the game's .c files", header)
    if options.more_files and not is_c(paths[0]):
        raise InputError("only .c files can be given together", paths[0])
    if options.c_flags() and not c_files:
        raise InputError("-I, -D and --shared-rand are only for a game in C", paths[0])
    paths = [each for path in paths for each in _opened_up(path)]
    # All the .c files are one game, which takes the place of the first.
    paths = [
        path for at, path in enumerate(paths) if not (is_c(path) and any(map(is_c, paths[:at])))
    ]
    kinds = [kind_of(path or DEMO) for path in paths]
    refuse_unused(options, kinds, paths[0])
    if (options.arguments or options.keys) and Kind.PROGRAM not in kinds:
        raise InputError("--keys and arguments after -- are only for a program", paths[0])
    sources: list[Source] = []
    for path, kind in zip(paths, kinds, strict=True):
        name = printable(str(path or "demo"))
        if path is None or kind == Kind.PROGRAM:
            # What a baseline holds must come out the same next time, high scores and all.
            files = Files.UNDO if baseline else Files.KEEP
            program = _c_game(c_files, options) if is_c(path) else PythonProgram(name, path or DEMO)
            sources.append(ProgramSource(program.name, options, program, baseline, files))
        elif kind == Kind.TRACE:
            sources.append(TraceSource(name, options, path))
        elif baseline and baseline.recording.cut_off and not options.frames:
            sources += _open_art(path, replace(options, frames=_longest_run(baseline.recording)))
        else:
            sources += _open_art(path, options)
    return sources


def _c_game(files: Sequence[Path], options: SourceOptions) -> Program:
    from conformance.c_games.game import CProgram
    from conformance.c_games.settings import Settings

    for folder in options.include_folders:
        folder.stat()
    game = CProgram(files, Settings(options.include_folders, options.defines, options.shared_rand))
    game.name = printable(game.name)
    return game


def files_not_run(path: Path) -> list[Path]:
    """The programs and traces that a folder holds besides what it stands for."""
    if not path.is_dir():
        return []
    traces, suffixes = _traces_standing_for(path), (".py", ".c", ".jltrace")
    # A shrunk failure is kept with its Python and its C beside it.
    stems = {trace.with_suffix("") for trace in traces}
    found = (file for file in files_in(path) if file.suffix.lower() in suffixes)
    return [file for file in found if file.with_suffix("") not in stems]


def _opened_up(path: Path | None) -> Sequence[Path | None]:
    traces = _traces_standing_for(path) if path else []
    return traces if traces else [path]


def _traces_standing_for(path: Path) -> list[Path]:
    """A folder is its ADL, or if it has none, its traces."""
    kinds = {file: kind_of(file) for file in files_in(path)} if path.is_dir() else {}
    traces = [file for file, kind in kinds.items() if kind is Kind.TRACE]
    return [] if Kind.ADL in kinds.values() else traces


def _longest_run(recording: Recording) -> int:
    """The `--frames` that art was recorded with. Each of its drawables starts with jlInit."""
    longest = frames = 0
    for step in recording:
        frames = 0 if step.call == INIT else frames + (step.call == PRESENT)
        longest = max(longest, frames)
    return longest


def _open_art(path: Path, options: SourceOptions) -> list[Source]:
    from adl.sources import open_drawables  # programs and traces do without all of adl

    return [
        ArtSource(printable(drawable.name), options, drawable)
        for drawable in open_drawables(path, options)
    ]
