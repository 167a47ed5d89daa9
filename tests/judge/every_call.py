"""The steps of the `every-call` traces. They stand for users' baselines: never rewrite them."""

from conformance.trace.step import Step

STEPS = [
    Step("jlInit", (2,)),
    Step("jlStageGet"),
    Step("jlSurfaceCreate", (1,)),
    Step("lookAway"),
    Step("jlSurfaceClear", (1, 3)),
    Step("jlSurfacePasteIndexed", (1, -1, 2, 3, 2, bytes([1, 2, 0xF4, 5, 6, 7]), 5, True)),
    Step("jlSurfaceSnapIndexed", (1, -1, 2, 4, 2, 6, False)),
    Step("jlPaletteSet", (1, 15, tuple(range(0x110, 0x120)))),
    Step("jlPaletteGet", (1, 15)),
    Step("jlScbSet", (1, 199, 15)),
    Step("jlScbSetRange", (1, 2, 3, 1)),
    Step("jlScbGet", (1, 199)),
    Step("jlSurfaceSaveFile", (1, 0)),
    Step("damageColorZero", (0, 15)),
    Step("jlSurfaceLoadFile", (0, 0)),
    Step("damageScb", (0, 0, 16)),
    Step("damageLength", (0, 100)),
    Step("jlSurfaceLoadFile", (0, -1)),
    Step("jlStagePresent"),
    Step("jlWaitVBL"),
    Step("keys", (("left", "space"),)),
    Step("jlFillRect", (0, 310, 190, 65535, 65535, 9)),
    Step("jlDrawPixel", (0, 100, 100, 14)),
    Step("jlSamplePixel", (0, 100, 100)),
    Step("jlSurfaceCopy", (1, 0)),
    Step("jlSurfaceCopyRect", (0, 1, 15, 0, 2, 1)),
    Step("jlSurfaceHash", (0,)),
    Step("jlSurfaceDestroy", (1,)),
    Step("jlLastError"),
    Step("jlStagePresent"),
    Step("jlWaitVBL"),
    Step("jlTestReadDisplay"),
    Step("jlFrameCount"),
    Step("jlShutdown"),
    Step("cutOff"),
]

# `every-call-v2.jltrace` has these before the rest, and a header.
NEW_IN_VERSION_2 = [
    Step("loopStart"),
    Step("jlDrawPixel", (0, 1, 2, 3)),
    Step("loopEnd", (65536,)),
    Step("runOut"),
    Step("jlSurfaceSaveFile", (0, -102)),
]
