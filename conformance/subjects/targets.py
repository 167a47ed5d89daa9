"""What is to be judged. A target is small and can be pickled, and makes a fresh subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from conformance.judge.subject import Subject
from conformance.subjects.outside.subject import LibrarySubject
from conformance.subjects.shared_library.process import Library
from conformance.subjects.simulated import Simulated
from joey import Machine
from joey.errors import InputError
from joey.port import Port
from joey.registry import find_port, port_names


class Target(Protocol):
    @property
    def name(self) -> str: ...

    def start(self) -> Subject: ...


@dataclass(frozen=True)
class PortTarget:
    port: type[Port]
    machine: type[Machine] = Machine

    @property
    def name(self) -> str:
        return self.port.name

    def start(self) -> Simulated:
        return Simulated(self.machine(self.port))


@dataclass(frozen=True)
class LibraryTarget:
    library: Library
    calls: frozenset[str]  # those that may be used

    @property
    def name(self) -> str:
        return self.library.path.name

    def start(self) -> LibrarySubject:
        return LibrarySubject(self.library, self.calls)


def port_target(name: str) -> PortTarget:
    try:
        return PortTarget(find_port(name))
    except ValueError as error:
        raise InputError(str(error)) from None


def choose_targets(ports: Sequence[str] = (), library: Library | None = None) -> list[Target]:
    """The ports named and the library. With neither, every installed port."""
    names = ports or (() if library else port_names())
    targets: list[Target] = list(dict.fromkeys(map(port_target, names)))
    if library:
        targets.append(LibraryTarget(library, library.exports()))
    if not targets:
        raise InputError("no port is installed; install joey with pip")
    return targets
