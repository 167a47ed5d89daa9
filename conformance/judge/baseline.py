"""Compares the frames of a run with those of a stored trace."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from conformance.api.calls import PRESENT
from conformance.api.description import STAGE
from conformance.judge.mismatch import Mismatch, Pictures, compare_surface
from conformance.reference.machine import Reference
from conformance.reference.surface import Surface
from conformance.trace.player import play_on_reference
from conformance.trace.recording import Recording
from conformance.trace.step import Step


def frames_of(steps: Iterable[Step]) -> Iterator[Surface]:
    """The stage at each present."""
    reference = Reference()
    for step in steps:
        play_on_reference(reference, step)
        if step.call == PRESENT:
            yield reference.presented


@dataclass(frozen=True)
class Change:
    frame: int
    detail: str
    pictures: Pictures | None  # the baseline's frame is the wanted one


class Baseline:
    def __init__(self, recording: Recording, title: str) -> None:
        self.recording = recording
        self.title = title
        self.frames_seen = 0
        self.changed_frames: list[int] = []
        self.first_change: Change | None = None
        self._frames = frames_of(recording)

    @property
    def matches(self) -> bool:
        return not self.changed_frames and self.frames_seen == self.recording.frames

    def compare(self, new: Surface) -> Surface | None:
        """Take the run's next frame, and give the baseline's, if it has that many."""
        old = next(self._frames, None)
        if old is not None and old.hash() != new.hash():
            self.changed_frames.append(self.frames_seen)
            self.first_change = self.first_change or describe_change(self.frames_seen, old, new)
        self.frames_seen += 1
        return old

    def lines(self) -> list[str]:
        name, stored = self.title, self.recording.frames
        lines = []
        if change := self.first_change:
            lines.append(f"frame {change.frame} is the first that differs from {name}")
            lines.append(f"  found: {change.detail}")
            lines.append(f"  frames that differ: {len(self.changed_frames):,}")
        if self.frames_seen != stored:
            lines.append(
                f"the frame count is {self.frames_seen:,}, and {name} has {stored:,}: "
                f"frame {min(self.frames_seen, stored)} is in only one of them"
            )
        return lines


def describe_change(frame: int, old: Surface, new: Surface) -> Change | None:
    try:
        compare_surface(STAGE, old, new)
    except Mismatch as mismatch:
        detail = mismatch.detail
        recolored = np.argwhere(old.words() != new.words())
        if len(recolored) and np.array_equal(old.pixels, new.pixels):
            y, x = recolored[0]
            detail += f". So pixel ({x}, {y}) is ${new.words()[y, x]:04X}"
            detail += f", wanted ${old.words()[y, x]:04X}"
        return Change(frame, detail, mismatch.pictures)
    return None
