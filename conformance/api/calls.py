"""Every call's signature, once.

The recorder, the file format, the players, the exporters and the C binding all read this table.
A call's `code` is its number in trace files, and never changes.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from joey.surface_file import FILE_SIZE

STAGE = 0  # the stage's surface number
NULL = -1  # as a surface, NULL; as a slot, a path that cannot be opened


class Role(Enum):
    VALUE = auto()
    SURFACE = auto()  # stored as a number
    NEW_SURFACE = auto()  # the number that a result goes by; not passed to the call
    SLOT = auto()  # a file, stored as a number
    CONFIG = auto()  # stored as its maxSurfaces
    COLORS = auto()
    SOURCE = auto()  # a paste's buffer, stored as the bytes that reach the surface
    KEYS = auto()  # input to a program; not passed to the call
    TARGET = auto()  # a snap's buffer
    COLORS_OUT = auto()
    DISPLAY_OUT = auto()


@dataclass(frozen=True)
class Kind:
    role: Role
    c_type: str
    packing: str | None  # a `struct` code; "" for counted bytes; None for an output
    low: int = 0
    high: int = 0


_LAST_NUMBER = 0x7FFFFFFF
INT16 = Kind(Role.VALUE, "int16_t", "h", -0x8000, 0x7FFF)
UINT16 = Kind(Role.VALUE, "uint16_t", "H", 0, 0xFFFF)
BYTE = Kind(Role.VALUE, "uint8_t", "B", 0, 0xFF)
NIBBLE = Kind(Role.VALUE, "uint8_t", "B", 0, 15)
LINE = Kind(Role.VALUE, "uint16_t", "H", 0, 199)
BOOL = Kind(Role.VALUE, "bool", "?", 0, 1)
LENGTH = Kind(Role.VALUE, "long", "I", 0, 4 * FILE_SIZE)
WRITTEN = Kind(Role.SURFACE, "jlSurfaceT *", "i", STAGE, _LAST_NUMBER)
READ = Kind(Role.SURFACE, "const jlSurfaceT *", "i", STAGE, _LAST_NUMBER)
OR_NULL = Kind(Role.SURFACE, "jlSurfaceT *", "i", NULL, _LAST_NUMBER)
NEW = Kind(Role.NEW_SURFACE, "", "i", 1, _LAST_NUMBER)
PATH = Kind(Role.SLOT, "const char *", "i", NULL, _LAST_NUMBER)
CONFIG = Kind(Role.CONFIG, "const jlConfigT *", "H", 0, 0xFFFF)
COLORS = Kind(Role.COLORS, "const uint16_t *", "")
SOURCE = Kind(Role.SOURCE, "const uint8_t *", "")
KEYS = Kind(Role.KEYS, "", "")
TARGET = Kind(Role.TARGET, "uint8_t *", None)
COLORS_OUT = Kind(Role.COLORS_OUT, "uint16_t *", None)
DISPLAY_OUT = Kind(Role.DISPLAY_OUT, "uint16_t *", None)


class Scope(Enum):
    API = auto()  # in C and in Python
    PYTHON = auto()
    DAMAGE = auto()  # an edit to a saved file
    MARK = auto()  # says something to the replay


@dataclass(frozen=True, eq=False)
class Call:
    code: int
    name: str
    returns: str
    parameters: dict[str, Kind]
    scope: Scope = Scope.API

    @cached_property
    def stored(self) -> dict[str, Kind]:
        """The parameters that a step has arguments for, in order."""
        return {name: kind for name, kind in self.parameters.items() if kind.packing is not None}

    def prototype(self) -> str:
        def declare(c_type: str, name: str) -> str:
            return c_type + name if c_type.endswith("*") else f"{c_type} {name}"

        passed = [
            declare(kind.c_type, name) for name, kind in self.parameters.items() if kind.c_type
        ]
        return f"{declare(self.returns, self.name)}({', '.join(passed) or 'void'});"


_POINT = {"x": INT16, "y": INT16}
_RECT = {**_POINT, "w": UINT16, "h": UINT16}
_PASTE = {"dst": WRITTEN, **_RECT, "src": SOURCE, "srcStride": UINT16, "doubleWide": BOOL}
_SNAP = {"src": READ, **_RECT, "dst": TARGET, "dstStride": UINT16, "doubleWide": BOOL}
_LINES = {"firstLine": LINE, "lastLine": LINE}

_TABLE = (
    Call(1, "jlInit", "bool", {"config": CONFIG}),
    Call(2, "jlShutdown", "void", {}),
    Call(3, "jlLastError", "const char *", {}),
    Call(4, "jlStageGet", "jlSurfaceT *", {}),
    Call(5, "jlSurfaceCreate", "jlSurfaceT *", {"number": NEW}),
    Call(6, "jlSurfaceDestroy", "void", {"s": OR_NULL}),
    Call(7, "jlStagePresent", "void", {}),
    Call(8, "jlWaitVBL", "void", {}),
    Call(9, "jlPaletteSet", "void", {"s": WRITTEN, "palette": NIBBLE, "colors16": COLORS}),
    Call(10, "jlPaletteGet", "void", {"s": READ, "palette": NIBBLE, "out16": COLORS_OUT}),
    Call(11, "jlScbSet", "void", {"s": WRITTEN, "line": LINE, "palette": NIBBLE}),
    Call(12, "jlScbSetRange", "void", {"s": WRITTEN, **_LINES, "palette": NIBBLE}),
    Call(13, "jlScbGet", "uint8_t", {"s": READ, "line": LINE}),
    Call(14, "jlSamplePixel", "uint8_t", {"s": READ, **_POINT}),
    Call(15, "jlDrawPixel", "void", {"s": WRITTEN, **_POINT, "color": NIBBLE}),
    Call(16, "jlFillRect", "void", {"s": WRITTEN, **_RECT, "color": NIBBLE}),
    Call(17, "jlSurfaceClear", "void", {"s": WRITTEN, "color": NIBBLE}),
    Call(18, "jlSurfaceCopy", "void", {"dst": WRITTEN, "src": READ}),
    Call(19, "jlSurfaceCopyRect", "void", {"dst": WRITTEN, "src": READ, **_RECT}),
    Call(20, "jlSurfacePasteIndexed", "void", _PASTE),
    Call(21, "jlSurfaceSnapIndexed", "void", _SNAP),
    Call(22, "jlSurfaceSaveFile", "bool", {"src": READ, "path": PATH}),
    Call(23, "jlSurfaceLoadFile", "bool", {"dst": WRITTEN, "path": PATH}),
    Call(24, "jlSurfaceHash", "uint32_t", {"s": READ}),
    Call(25, "jlTestReadDisplay", "void", {"out": DISPLAY_OUT}),  # in Python, screenshot()
    Call(26, "jlFrameCount", "", {}, Scope.PYTHON),
    Call(27, "keys", "", {"held": KEYS}, Scope.PYTHON),
    Call(28, "damageLength", "", {"path": PATH, "length": LENGTH}, Scope.DAMAGE),
    Call(29, "damageScb", "", {"path": PATH, "line": LINE, "value": BYTE}, Scope.DAMAGE),
    Call(30, "damageColorZero", "", {"path": PATH, "palette": NIBBLE}, Scope.DAMAGE),
    Call(31, "cutOff", "", {}, Scope.MARK),  # the source could have gone on
    Call(32, "lookAway", "", {}, Scope.MARK),  # a library is not read back after the next call
)

CALLS = {call.name: call for call in _TABLE}
API_CALLS = tuple(call.name for call in _TABLE if call.scope is Scope.API)

PASTE = "jlSurfacePasteIndexed"
SNAP = "jlSurfaceSnapIndexed"
COPY_RECT = "jlSurfaceCopyRect"
SAVE = "jlSurfaceSaveFile"
LOAD = "jlSurfaceLoadFile"
PRESENT = "jlStagePresent"
WAIT = "jlWaitVBL"
READ_DISPLAY = "jlTestReadDisplay"
