"""Reads a source, and reads it again in the background whenever one of its files is saved."""

import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Event
from typing import NamedTuple

from conformance.trace.recording import Recording
from joey.errors import InputError
from tools.options import SourceOptions
from tools.sources import Program, open_sources, read_baseline
from tools.stepper.state.changes import Changes

_POLL_SECONDS = 0.2

Stamps = dict[Path, tuple[int, int] | None]


class Loaded(NamedTuple):
    recording: Recording
    remarks: list[str]
    parts: list[tuple[int, str]]  # of a batch: each drawable's first frame, and its name
    changes: Changes | None = None  # from the baseline, if there is one


def load(
    path: Path | None,
    options: SourceOptions,
    baseline: Path | None = None,
    cancel: Event | None = None,
) -> Loaded:
    stored = read_baseline(baseline) if baseline else None
    sources = open_sources(path, options, stored)
    if isinstance(sources[0], Program):
        sources[0].cancel = cancel
    recordings = [source.record() for source in sources]
    parts, remarks, frames = [], [], 0
    for source, recording in zip(sources, recordings, strict=True):
        parts.append((frames, source.name))
        frames += recording.frames
        about = f"{source.name}: " if len(sources) > 1 else ""
        remarks += [about + remark for remark in source.remarks(recording)]
    if len(recordings) > 1:
        recordings = [Recording(str(path), chain.from_iterable(recordings))]
    return Loaded(recordings[0], remarks, parts, Changes(stored, recordings[0]) if stored else None)


class Watcher:
    def __init__(
        self, path: Path | None, options: SourceOptions, baseline: Path | None = None
    ) -> None:
        self.path = path
        self.load = partial(load, path, options, baseline)
        self.loading: Future[Loaded] | None = None
        self._named = [
            *filter(None, [path, baseline]),
            *options.files(),
        ]
        self._stamps = self._look()
        self._is_stale = False
        self._next_look = 0.0
        self._cancel = Event()
        self._worker = ThreadPoolExecutor(1)

    def watch(self, files: Iterable[str | Path]) -> None:
        """Also these: libraries, and the modules that a program's calls came from."""
        for file in set(map(Path, files)) - set(self._named):
            self._named.append(file)
            self._stamps.setdefault(file, _stamp(file))

    def reload(self) -> None:
        self._cancel.set()  # the run before may be the endless loop that this save mends
        self._cancel = Event()
        if self.loading:
            self.loading.cancel()
        self.loading = self._worker.submit(self.load, self._cancel)

    def poll(self) -> Loaded | None:
        """A new reading, once there is one. Raises its error, if it has one."""
        if (start := time.monotonic()) >= self._next_look:
            stamps, before = self._look(), self._stamps
            # A big folder is looked at less often, so that it takes a tenth of the time at most.
            self._next_look = start + max(_POLL_SECONDS, 10 * (time.monotonic() - start))
            if self._is_stale and stamps == before:  # an editor may save in several steps
                self.reload()
            self._stamps, self._is_stale = stamps, stamps != before
        if not (self.loading and self.loading.done()):
            return None
        finished, self.loading = self.loading, None
        try:
            return finished.result()
        except InputError as error:
            self.watch(filter(None, [error.file]))  # it may be a module that has made no call
            raise
        except OSError as error:
            raise InputError(error.strerror or str(error), error.filename) from None

    def close(self) -> None:
        self._cancel.set()
        self._worker.shutdown(cancel_futures=True)

    def _look(self) -> Stamps:
        files = set(self._named)
        with suppress(OSError):
            for path in self._named:
                if path.is_dir():
                    files |= {file for file in path.rglob("*") if file.suffix.lower() == ".adl"}
            if self.path and self.path.suffix.lower() == ".py":
                beside = self.path.parent.iterdir()
                files |= {file for file in beside if file.suffix.lower() in (".py", ".adl")}
        return {file: _stamp(file) for file in files if not file.is_dir()}


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
