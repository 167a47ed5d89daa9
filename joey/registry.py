"""Finds ports through the `joey.ports` entry points, so that any package can add one."""

from functools import cache
from importlib.metadata import EntryPoints, entry_points

from joey.port import Port

_LISTED_FIRST = ("iigs", "amiga", "st", "x68000", "dos", "dvx", "hosted")


@cache
def _installed() -> EntryPoints:
    return entry_points(group="joey.ports")


def port_names() -> list[str]:
    names = _installed().names
    return [name for name in _LISTED_FIRST if name in names] + sorted(names - set(_LISTED_FIRST))


@cache
def find_port(name: str) -> type[Port]:
    for entry in _installed():
        if entry.name.lower() == name.lower():
            port: type[Port] = entry.load()
            return port
    raise ValueError(f"port must be one of {', '.join(port_names())}, not {name!r}")
