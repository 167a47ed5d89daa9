"""Chooses what is to be judged."""

from collections.abc import Sequence
from dataclasses import dataclass

from conformance.judge.subject import Target
from conformance.subjects.outside.port import OutsidePort
from conformance.subjects.simulated import Simulated
from joey import Machine
from joey.errors import InputError
from joey.port import Port
from joey.registry import find_port, port_names


@dataclass(frozen=True)
class PortTarget(Target):
    port: type[Port]
    machine: type[Machine] = Machine

    @property
    def name(self) -> str:
        return self.port.name

    @property
    def simulation(self) -> type[Port]:
        return self.port

    def start(self) -> Simulated:
        return Simulated(self.machine(self.port))


def port_target(name: str) -> PortTarget:
    try:
        return PortTarget(find_port(name))
    except ValueError as error:
        raise InputError(str(error)) from None


def choose_targets(ports: Sequence[str] = (), library: OutsidePort | None = None) -> list[Target]:
    """The ports named and the library. With neither, every installed port."""
    names = ports or (() if library else port_names())
    targets: list[Target] = list(dict.fromkeys(map(port_target, names)))
    if library:
        targets.append(library.opened())
    if not targets:
        raise InputError("no port is installed; install joey with pip")
    return targets
