"""Judges a recording once, a little at a time, and keeps what stepping needs."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import TypeVar

from conformance.api.calls import INIT, PRESENT, SHUTDOWN, WAIT
from conformance.judge.lockstep import Disagreement
from conformance.judge.notes import NotingLockstep
from conformance.judge.subject import Target
from conformance.trace.recording import Recording
from conformance.trace.spool import Spool
from conformance.trace.step import Step
from joey.errors import InputError
from tools.replay.library_log import LibraryLog
from tools.replay.moment import Moment
from tools.replay.writes import Writes
from tools.stepper.state.findings import Finding, Findings
from tools.stepper.state.loading import Loaded

# A seek replays at most this much, so holding Left down keeps up with the key's repeat.
CHECKPOINT_FRAMES = 16
CHECKPOINT_CALLS = 1000
_PAGE_STEPS = 32  # a recording is read in batches, so one step costs as much as these


Item = TypeVar("Item")


class Judging:
    def __init__(self, loaded: Loaded, targets: Sequence[Target]) -> None:
        self.loaded = loaded
        self.recording = recording = loaded.recording
        self.changes = loaded.changes
        self.length = len(recording) - recording.cut_off  # that mark is no call
        self.done = False
        self.error: InputError | None = None  # it halts the judging: a library no longer loads
        self.frame_ends: list[int] = []  # the position after each present
        self.frame_blanks = [0]  # how often each frame waits
        self.findings = Findings()
        self.files: set[str] = set()  # that the calls were made from
        self.writes = Writes()
        self._page = lru_cache(maxsize=16)(partial(_read_page, recording))
        subjects = [target.start() for target in targets]
        self.names = [subject.name for subject in subjects]
        self.logs = {each.name: LibraryLog(each.outside) for each in subjects if each.outside}
        self.lockstep = NotingLockstep(subjects)
        self._moment = Moment(self.lockstep.reference, subjects)
        self._steps = iter(recording)
        self._checkpoints = Spool()
        self._checkpoint_positions: list[int] = []
        self._checkpoint()

    @property
    def is_running(self) -> bool:
        return not (self.done or self.error)

    def advance(self, seconds: float) -> None:
        """Judge at least one more call, and go on for about this long."""
        deadline = time.perf_counter() + seconds
        while self.is_running:
            try:
                if step := next(self._steps, None):
                    self._judge(step)
                else:
                    self._compare_everything()
                    self.close()
            except InputError as error:
                self.error = error
            if time.perf_counter() >= deadline:
                return

    def close(self) -> None:
        self.done = True
        self.lockstep.__exit__()

    def skipped(self) -> dict[str, list[str]]:
        """By library: the calls that it could not be given."""
        skips = {name: sorted(log.subject.skipped) for name, log in self.logs.items()}
        return {name: calls for name, calls in skips.items() if calls}

    def step(self, index: int) -> Step:
        return self._page(index // _PAGE_STEPS)[index % _PAGE_STEPS]

    def covers(self, frame: int) -> bool:
        """It must be a frame ahead: a library shows a frame only at the next blank."""
        return self.done or frame + 1 < len(self.frame_ends)

    def frame_of(self, index: int) -> int:
        """A call after the last present is in a frame that never ends."""
        return bisect_right(self.frame_ends, index)

    def calls_of(self, frame: int) -> range:
        start = self.frame_ends[frame - 1] if frame else 0
        return range(start, self.frame_ends[frame] if frame < len(self.frame_ends) else self.length)

    def finding(self, port: str, index: int) -> Finding | None:
        """The port's disagreement in this call's frame, if it has had one yet."""
        latest = self.findings.latest(port, index)
        return latest if latest and latest.frame == self.frame_of(index) else None

    def end_of(self, frame: int) -> float:
        """On the scale of calls: after the frame's present, and before whatever follows."""
        unreached = max(0, frame - len(self.frame_ends))  # these keep their order, past the end
        return self.calls_of(frame - unreached).stop - 0.5 + unreached

    def next_stop(self, start: float, direction: int) -> Finding | int | None:
        """The nearest new finding, or frame to see beside the baseline's, after or before."""
        frames = self.changes.stops if self.changes else []
        stops = [
            nearest(self.findings.new, start, direction, self._time_of),
            nearest(frames, start, direction, self._time_of),
        ]
        found = (stop for stop in stops if stop is not None)
        return min(found, key=lambda stop: direction * self._time_of(stop), default=None)

    def _time_of(self, stop: Finding | int) -> float:
        return stop.index if isinstance(stop, Finding) else self.end_of(stop)

    def moment_at(self, position: int, reusable: Moment | None) -> Moment:
        """Go on from `reusable` if it is on the way, and otherwise from a checkpoint."""
        latest = bisect_right(self._checkpoint_positions, position) - 1
        # Looking one checkpoint further back spares playback from loading each that it meets.
        earliest = self._checkpoint_positions[max(0, latest - 1)]
        if reusable and earliest <= reusable.position <= position:
            moment = reusable
        else:
            moment = self._checkpoints.get(latest)
        for index in range(moment.position, position):
            moment.play(self.step(index))
        return moment

    def _judge(self, step: Step) -> None:
        index, reference = self.lockstep.steps_run, self.lockstep.reference
        if step.call in (INIT, SHUTDOWN) and index:
            self._compare_everything()  # now, while a library's surfaces can still be read
        self._moment.notice(step)
        found = [each for each in self.lockstep.run(step) if each.step]
        self._keep(found, index)
        self.writes.notice(index, step, self.lockstep.result is False, found)
        for name, log in self.logs.items():
            log.notice(step, reference, any(each.port == name for each in found))
        if step.origin:
            self.files.add(step.origin.file)
        self.frame_blanks[-1] += step.call == WAIT
        if step.call == PRESENT:
            self.frame_ends.append(index + 1)
            self.frame_blanks.append(0)
        is_due = step.call == PRESENT and len(self.frame_ends) % CHECKPOINT_FRAMES == 0
        if is_due or index + 1 - self._checkpoint_positions[-1] >= CHECKPOINT_CALLS:
            self._checkpoint()

    def _compare_everything(self) -> None:
        """What only this finds is put down to the last call."""
        position, reference = min(self.lockstep.steps_run, self.length), self.lockstep.reference
        found = self.lockstep.finish()
        self._keep(found, position - 1)
        for each in found:
            if log := self.logs.get(each.port):
                log.keep_surfaces(position, list(reference.surfaces), reference, True)

    def _keep(self, found: list[Disagreement], index: int) -> None:
        for each in found:
            spoilt_pixels = self.writes.notice_fault(index, each)
            self.findings.add(each, index, self.frame_of(index), spoilt_pixels)

    def _checkpoint(self) -> None:
        self._checkpoints.put(self._moment)
        self._checkpoint_positions.append(self._moment.position)


def nearest(
    items: Sequence[Item], start: float, direction: int, time_of: Callable[[Item], float]
) -> Item | None:
    """Of items in order of time, the first after `start`, or the last before it."""
    if direction > 0:
        at = bisect_right(items, start, key=time_of)
    else:
        at = bisect_left(items, start, key=time_of) - 1
    return items[at] if 0 <= at < len(items) else None


def _read_page(recording: Recording, page: int) -> list[Step]:
    return list(islice(recording.steps_from(page * _PAGE_STEPS), _PAGE_STEPS))
