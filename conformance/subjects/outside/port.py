"""An outside port as a target. A subclass says how to load one kind of file."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from conformance.api.calls import API_CALLS, CREATE, INIT
from conformance.judge.mismatch import Mismatch
from conformance.judge.subject import MOST_SURFACES, Target
from conformance.reference.machine import DEFAULT_MAX_SURFACES
from conformance.subjects.outside.connection import Connection
from conformance.subjects.outside.coverage import ESSENTIAL_CALLS
from conformance.subjects.outside.session import Session
from conformance.subjects.outside.subject import OutsideSubject
from conformance.trace.step import Step
from joey.errors import InputError

DEFAULT_TIMEOUT_SECONDS = 2.0
_HANG_SECONDS = 0.15
_FEWEST_SURFACES = 2


@dataclass(frozen=True)
class OutsidePort(Target):
    path: Path  # absolute
    timeout: float = DEFAULT_TIMEOUT_SECONDS  # for one call
    color_bits: int = 4  # of each channel, that its display keeps
    calls: frozenset[str] = frozenset(API_CALLS)
    room: int = MOST_SURFACES

    @abstractmethod
    def connect(self, folder: Path) -> Connection:
        """Load it afresh, to work in this folder. A file that does not load is an `InputError`."""

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def files(self) -> list[Path]:
        return [self.path]

    def start(self) -> OutsideSubject:
        return OutsideSubject(self.name, self.connect, self.calls, self.color_bits)

    def opened(self) -> Self:
        """With the calls that it turns out to have."""
        with self._connected() as connection:
            if missing := ", ".join(c for c in ESSENTIAL_CALLS if c not in connection.exports):
                hint = 'a port needs them to be tested at all (in C++, declare them extern "C")'
                raise InputError(f"the library does not export {missing}; {hint}", self.path)
            return replace(self, calls=connection.exports)

    def narrowed(self, calls: frozenset[str]) -> Self:
        return replace(self, calls=calls, room=self._measure_room())

    def impatient(self) -> Self:
        return replace(self, timeout=min(self.timeout, _HANG_SECONDS))

    def _measure_room(self) -> int:
        """A small pool is no fault. A crash here is: the search will meet it again."""
        with self._connected() as connection, suppress(Mismatch):
            session = Session(connection, connection.exports)
            session.look(Step(INIT, (DEFAULT_MAX_SURFACES + 1,)))
            for count in range(MOST_SURFACES):
                if not session.call(Step(CREATE, (1,))):
                    return max(count, _FEWEST_SURFACES)
        return MOST_SURFACES

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with (
            TemporaryDirectory(prefix="joey-") as folder,
            closing(self.connect(Path(folder))) as it,
        ):
            yield it
