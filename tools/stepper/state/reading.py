"""One reading of the source: a judging and a cursor for each different run that it made."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from conformance.judge.notes import Note, merged
from conformance.judge.parting import Parting
from conformance.judge.subject import Target
from conformance.judge.verification import observed, shares_of
from joey.errors import InputError
from tools.stepper.state.changes import first_of_each_run, place_in
from tools.stepper.state.costing import Costing
from tools.stepper.state.cursor import Cursor, Place
from tools.stepper.state.findings import Finding
from tools.stepper.state.judging import Judging
from tools.stepper.state.loading import Loaded

Item = TypeVar("Item")


class FrameStop(NamedTuple):
    frame: int
    port: str | None  # one that parts there, or None for a change from the baseline


class Reading:
    def __init__(self, loaded: Loaded, targets: Sequence[Target], place: Place) -> None:
        self.loaded = loaded
        self.changes = loaded.changes
        self.names = [target.name for target in targets]
        self.judgings = [
            Judging(loaded.outlines[recording], its_targets)
            for recording, its_targets in shares_of(loaded.runs, targets)
        ]
        self.costings = {
            judging: Costing(judging.outline.recording, list(judging.targets.values()))
            for judging in self.judgings
        }
        self._cursors = [Cursor(judging, place) for judging in self.judgings]
        self._leader = self._cursors[0]
        self._frame_stops = sorted(self._find_frame_stops(), key=lambda stop: stop.frame)
        for judging in self.judgings:
            judging.advance(0)  # which starts any library
        if error := self.error:
            self.close()
            raise error

    @property
    def done(self) -> bool:
        return all(judging.done for judging in self.judgings)

    @property
    def is_running(self) -> bool:
        is_costing = not all(costing.done for costing in self.costings.values())
        return is_costing or any(judging.is_running for judging in self.judgings)

    @property
    def error(self) -> InputError | None:
        return next((judging.error for judging in self.judgings if judging.error), None)

    @property
    def share_done(self) -> float:
        steps = sum(len(judging.outline.recording) for judging in self.judgings)
        return sum(judging.lockstep.steps_run for judging in self.judgings) / steps

    def advance(self, seconds: float) -> None:
        """The run that is furthest behind goes on. Costs are worked out last."""
        running = (judging for judging in self.judgings if judging.is_running)
        if behind := min(running, key=lambda judging: judging.lockstep.frames, default=None):
            behind.advance(seconds)
        elif costing := next((each for each in self.costings.values() if not each.done), None):
            costing.advance(seconds)

    def close(self) -> None:
        for judging in self.judgings:
            judging.close()
            self.costings[judging].close()

    def lead(self, port: str | None) -> Cursor:
        """From now on this port's run is the one that is stepped. None means the first run."""
        self._leader = self.cursor_of(port)
        return self._leader

    def cursor_of(self, port: str | None) -> Cursor:
        """At the leader's place."""
        cursor = next((each for each in self._cursors if port in each.judging.targets), None)
        if (cursor := cursor or self._cursors[0]) is not self._leader:
            cursor.follow(self._leader)
        return cursor

    def parting_of(self, port: str, frame: int) -> Parting | None:
        partings = (each for each in self.loaded.partings if port in each.ports)
        return next((each for each in partings if place_in(each.frames, frame) is not None), None)

    def wrong_ports(self) -> list[str]:
        wrong = {port for judging in self.judgings for port in judging.findings.by_port}
        return [name for name in self.names if name in wrong]

    def skipped(self) -> dict[str, list[str]]:
        return {name: calls for each in self.judgings for name, calls in each.skipped().items()}

    def notes(self) -> list[Note]:
        """Until the end is known, colours that merge may still be part of a fade."""
        notes = merged(note for judging in self.judgings for note in judging.lockstep.notes())
        notes += observed(self.loaded.runs, self.loaded.partings)
        return [note for note in notes if self.done or note.kind != "merged-colors"]

    @property
    def has_frame_stops(self) -> bool:
        return bool(self._frame_stops)

    def next_stop(self, start: float, direction: int) -> Finding | FrameStop | None:
        """The nearest new finding, parting or change, from a time in the leader's run."""
        lists: list[Sequence[Finding | FrameStop]] = [self._frame_stops]
        lists += [judging.findings.new for judging in self.judgings]
        found = filter(None, (nearest(stops, start, direction, self._time_of) for stops in lists))
        return min(found, key=lambda stop: direction * self._time_of(stop), default=None)

    def _time_of(self, stop: Finding | FrameStop) -> float:
        if isinstance(stop, Finding) and stop.port in self._leader.judging.targets:
            return stop.index
        return self._leader.outline.end_of(stop.frame)

    def _find_frame_stops(self) -> Iterator[FrameStop]:
        for parting in self.loaded.partings:
            for frame in first_of_each_run(parting.frames) or [max(0, parting.frame - 1)]:
                yield FrameStop(frame, parting.ports[0])
        for frame in self.changes.stops if self.changes else []:
            yield FrameStop(frame, None)


def nearest(
    items: Sequence[Item], start: float, direction: int, time_of: Callable[[Item], float]
) -> Item | None:
    """Of items in order of time, the first after `start`, or the last before it."""
    if direction > 0:
        at = bisect_right(items, start, key=time_of)
    else:
        at = bisect_left(items, start, key=time_of) - 1
    return items[at] if 0 <= at < len(items) else None
