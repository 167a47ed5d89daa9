"""Gives a program the keys of a recorded play."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from conformance.api.calls import PRESENT, WAIT
from conformance.trace.step import Step


class KeyTime(NamedTuple):
    """Time as a program sees it, so that a change in how it draws does not shift the keys."""

    frames: int = 0
    blanks: int = 0  # since the last present
    polls: int = 0  # since the last present or blank

    def after(self, step: Step) -> "KeyTime":
        if step.call == PRESENT:
            return KeyTime(self.frames + 1)
        if step.call == WAIT:
            return KeyTime(self.frames, self.blanks + 1)
        return self._replace(polls=self.polls + 1) if step.call == "keys" else self


class RecordedKeys:
    def __init__(self, steps: Iterable[Step]) -> None:
        self._times = [KeyTime(-1)]
        self._held: list[tuple[str, ...]] = [()]
        self._now = time = KeyTime()
        for step in steps:
            if step.call == "keys" and step.args[0] != self._held[-1]:
                self._times.append(time)
                self._held.append(step.args[0])
            time = time.after(step)

    def notice(self, step: Step) -> None:
        """Follow the new run."""
        self._now = self._now.after(step)

    def change_ahead(self) -> bool:
        """Whether the player pressed or let go of a key later in this frame."""
        following = bisect_right(self._times, self._now)
        return any(
            each.frames == self._now.frames for each in self._times[following : following + 1]
        )

    def held(self) -> set[str]:
        return set(self._held[bisect_right(self._times, self._now) - 1])
