"""Where plugins live in a frame's bytes.

    | 164 guard bytes | first block | guard | second block | guard | ...

The first 164 stand for the C struct, so that offsets are positive. Each block starts on a multiple
of 4, and its padding counts as guard, so that an overrun of a single byte is seen.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from adl.frames.frame import RwFrame

FIRST_OFFSET = 164
GUARD_SIZE = 4
GUARD = b"\xfd"

# Each callback's last two arguments are the offset and size of its plugin's block.
BlockCallBack = Callable[["RwFrame", int, int], object]
CopyCallBack = Callable[["RwFrame", "RwFrame", int, int], object]  # destination, source
StreamCallBack = Callable[[BinaryIO, int, "RwFrame", int, int], object]  # stream, length, frame
SizeCallBack = Callable[["RwFrame", int, int], int]


@dataclass
class Plugin:
    offset: int
    size: int
    construct: BlockCallBack | None
    destruct: BlockCallBack | None
    copy: CopyCallBack | None
    read: StreamCallBack | None = None
    write: StreamCallBack | None = None
    stream_size: SizeCallBack | None = None
    always: BlockCallBack | None = None

    @property
    def padded_size(self) -> int:
        return self.size + -self.size % 4

    @property
    def guard(self) -> bytes:
        return GUARD * (self.padded_size - self.size + GUARD_SIZE)

    @property
    def end(self) -> int:
        return self.offset + self.size + len(self.guard)


@dataclass
class Registry:
    plugins: dict[int, Plugin] = field(default_factory=dict)  # by id, in registration order
    static_size: int | None = None

    @property
    def used(self) -> int:
        return sum(plugin.padded_size for plugin in self.plugins.values())

    @property
    def next_offset(self) -> int:
        return FIRST_OFFSET + self.used + GUARD_SIZE * len(self.plugins)


class PluginMemory:
    """One frame's bytes."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.data = bytearray(GUARD * FIRST_OFFSET)
        self._constructed: list[Plugin] = []
        self._busy = False  # a constructor or destructor is running, and may well read `data`

    def construct(self, frame: "RwFrame") -> dict[int, Plugin]:
        """Give the frame every block that it lacks, and return its plugins."""
        plugins = self.registry.plugins
        if not self._busy and len(self._constructed) < len(plugins):
            self._busy = True
            try:
                for plugin in list(plugins.values())[len(self._constructed) :]:
                    self.data[plugin.offset :] = bytes(plugin.size) + plugin.guard
                    if plugin.construct:
                        plugin.construct(frame, plugin.offset, plugin.size)
                    self._constructed.append(plugin)
            finally:
                self._busy = False
        return plugins

    def destruct(self, frame: "RwFrame") -> None:
        """Last plugin first. Every destructor runs, even if one raises."""
        self._busy = True
        constructed, self._constructed = self._constructed, []
        with ExitStack() as destructors:
            for plugin in constructed:
                if plugin.destruct:
                    destructors.callback(plugin.destruct, frame, plugin.offset, plugin.size)

    def intact(self) -> bool:
        guards = [(0, GUARD * FIRST_OFFSET)]
        guards += [(plugin.offset + plugin.size, plugin.guard) for plugin in self._constructed]
        length = self._constructed[-1].end if self._constructed else FIRST_OFFSET
        return (self._busy or len(self.data) == length) and all(
            self.data.startswith(guard, start) for start, guard in guards
        )
