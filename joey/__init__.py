"""JoeyLib's surface API, on simulated machines.

The calls load when one is first used. The command and the pytest plugin live in this package too,
and `joey --help` or another project's test run should not wait for numpy.
"""

import importlib
from typing import TYPE_CHECKING

from joey.constants import (
    JL_SURFACE_BYTES_PER_ROW,
    JL_SURFACE_COLORS_PER_PALETTE,
    JL_SURFACE_HEIGHT,
    JL_SURFACE_PALETTE_COUNT,
    JL_SURFACE_PALETTE_ENTRIES,
    JL_SURFACE_PIXELS_SIZE,
    JL_SURFACE_WIDTH,
)

if TYPE_CHECKING:
    from joey.functions import *  # noqa: F403
    from joey.machine import Machine, jlConfigT
    from joey.session import jlInit
    from joey.surface import jlSurfaceT
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'joey' has no attribute {name!r}")
        home = importlib.import_module(f"joey.{_HOMES.get(name, 'functions')}")
        return globals().setdefault(name, getattr(home, name))

    def __dir__() -> list[str]:
        return __all__


_HOMES = {
    "Machine": "machine",
    "jlConfigT": "machine",
    "jlInit": "session",
    "jlSurfaceT": "surface",
}

# ruff: noqa: F405
__all__ = [
    "JL_SURFACE_BYTES_PER_ROW",
    "JL_SURFACE_COLORS_PER_PALETTE",
    "JL_SURFACE_HEIGHT",
    "JL_SURFACE_PALETTE_COUNT",
    "JL_SURFACE_PALETTE_ENTRIES",
    "JL_SURFACE_PIXELS_SIZE",
    "JL_SURFACE_WIDTH",
    "Machine",
    "jlConfigT",
    "jlDrawPixel",
    "jlFillRect",
    "jlFrameCount",
    "jlInit",
    "jlLastError",
    "jlPaletteGet",
    "jlPaletteSet",
    "jlSamplePixel",
    "jlScbGet",
    "jlScbSet",
    "jlScbSetRange",
    "jlShutdown",
    "jlStageGet",
    "jlStagePresent",
    "jlSurfaceClear",
    "jlSurfaceCopy",
    "jlSurfaceCopyRect",
    "jlSurfaceCreate",
    "jlSurfaceDestroy",
    "jlSurfaceHash",
    "jlSurfaceLoadFile",
    "jlSurfacePasteIndexed",
    "jlSurfaceSaveFile",
    "jlSurfaceSnapIndexed",
    "jlSurfaceT",
    "jlWaitVBL",
    "keys",
    "screenshot",
]
