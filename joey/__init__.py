"""JoeyLib's surface API, on simulated machines."""

from joey.constants import (
    JL_SURFACE_BYTES_PER_ROW,
    JL_SURFACE_COLORS_PER_PALETTE,
    JL_SURFACE_HEIGHT,
    JL_SURFACE_PALETTE_COUNT,
    JL_SURFACE_PALETTE_ENTRIES,
    JL_SURFACE_PIXELS_SIZE,
    JL_SURFACE_WIDTH,
)
from joey.machine import Machine, jlConfigT
from joey.session import jlInit, on_current_machine
from joey.surface import jlSurfaceT

jlShutdown = on_current_machine(Machine.jlShutdown)
jlLastError = on_current_machine(Machine.jlLastError)
jlStageGet = on_current_machine(Machine.jlStageGet)
jlSurfaceCreate = on_current_machine(Machine.jlSurfaceCreate)
jlSurfaceDestroy = on_current_machine(Machine.jlSurfaceDestroy)
jlStagePresent = on_current_machine(Machine.jlStagePresent)
jlWaitVBL = on_current_machine(Machine.jlWaitVBL)
jlFrameCount = on_current_machine(Machine.jlFrameCount)
jlPaletteSet = on_current_machine(Machine.jlPaletteSet)
jlPaletteGet = on_current_machine(Machine.jlPaletteGet)
jlScbSet = on_current_machine(Machine.jlScbSet)
jlScbSetRange = on_current_machine(Machine.jlScbSetRange)
jlScbGet = on_current_machine(Machine.jlScbGet)
jlSamplePixel = on_current_machine(Machine.jlSamplePixel)
jlDrawPixel = on_current_machine(Machine.jlDrawPixel)
jlFillRect = on_current_machine(Machine.jlFillRect)
jlSurfaceClear = on_current_machine(Machine.jlSurfaceClear)
jlSurfaceCopy = on_current_machine(Machine.jlSurfaceCopy)
jlSurfaceCopyRect = on_current_machine(Machine.jlSurfaceCopyRect)
jlSurfacePasteIndexed = on_current_machine(Machine.jlSurfacePasteIndexed)
jlSurfaceSnapIndexed = on_current_machine(Machine.jlSurfaceSnapIndexed)
jlSurfaceSaveFile = on_current_machine(Machine.jlSurfaceSaveFile)
jlSurfaceLoadFile = on_current_machine(Machine.jlSurfaceLoadFile)
jlSurfaceHash = on_current_machine(Machine.jlSurfaceHash)
screenshot = on_current_machine(Machine.screenshot)
keys = on_current_machine(Machine.keys)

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
