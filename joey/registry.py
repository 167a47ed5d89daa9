"""Finds ports through the `joey.ports` entry points, so that any package can add one."""

from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points

from joey.installation import borrowing
from joey.port import Port

BUILT_IN = ("iigs", "amiga", "st", "x68000", "dos", "dvx", "hosted")


@cache
def _installed() -> EntryPoints:
    return entry_points(group="joey.ports")


def port_names() -> list[str]:
    names = _installed().names
    return [name for name in BUILT_IN if name in names] + sorted(names - set(BUILT_IN))


@cache
def find_port(name: str) -> type[Port]:
    with borrowing("ports"):
        port: type[Port] = entry_point(name).load()
    return port


def entry_point(name: str) -> EntryPoint:
    for entry in _installed():
        if entry.name.lower() == name.lower():
            return entry
    raise ValueError(f"port must be one of {', '.join(port_names())}, not {name!r}")
