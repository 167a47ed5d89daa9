"""What lockstep needs from anything that it judges."""

from abc import ABC, abstractmethod
from typing import Any

from conformance.api.calls import INIT, PRESENT
from conformance.api.description import STAGE
from conformance.reference.machine import Reference
from conformance.trace.step import Step


class Expected:
    """The reference just after a step. It works out each hash once, for all the subjects."""

    def __init__(self, reference: Reference, result: Any = None) -> None:
        self.reference = reference
        self.result = result
        self._hashes: dict[int, int] = {}

    def hash(self, number: int) -> int:
        if number not in self._hashes:
            self._hashes[number] = self.reference.jlSurfaceHash(number)
        return self._hashes[number]

    def named_by(self, step: Step) -> list[int]:
        """The surfaces to look at after a step: those that it names, if they still exist."""
        numbers = [STAGE] if step.call in (INIT, PRESENT) else step.surfaces()
        return [number for number in numbers if number in self.reference.surfaces]


class Subject(ABC):
    """A port under judgement. Its checks raise `Mismatch`."""

    name: str

    @abstractmethod
    def follow(self, step: Step, expected: Expected) -> None:
        """Make the call, and check what it can have changed."""

    @abstractmethod
    def check_everything(self, expected: Expected) -> None: ...

    @abstractmethod
    def stage_hash(self) -> int | None:
        """The port's own hash of its stage after the last step that named it, if any."""

    def close(self) -> None:  # noqa: B027 - a simulated port holds nothing
        """Release any process or file."""
