"""The rule that a disagreement breaks, in a sentence."""

from conformance.judge.mismatch import Aspect
from conformance.trace.step import Step

_BY_ASPECT = {
    Aspect.HASH: "A hash covers every pixel, SCB and palette word, and nothing else.",
    Aspect.FILE: "A saved file is 32,000 bytes of pixels, 200 SCBs and 512 bytes of palettes.",
    Aspect.DISPLAY: "Once a present has landed, the display shows the frame that was presented.",
    Aspect.BLANKS: "A present waits only for a pending flip, or on DOS for new colours.",
    Aspect.MEMORY: "A call stays inside its buffers, and leaves a source as it was.",
    Aspect.CRASH: "A call with legal arguments returns.",
    Aspect.HANG: "A call with legal arguments returns.",
}
_NEW_SURFACE = "has every pixel 0, every SCB 0, and the EGA colours in all 16 palettes."
_BY_CALL = {
    "jlInit": f"After jlInit the stage {_NEW_SURFACE}",
    "jlSurfaceCreate": f"A new surface {_NEW_SURFACE}",
    "jlSurfaceDestroy": "Destroying NULL or the stage does nothing.",
    "jlLastError": "Only a failed jlSurfaceCreate sets the last error.",
    "jlStageGet": "The stage is one surface, from jlInit to jlShutdown.",
    "jlStagePresent": "The stage keeps its content through a present.",
    "jlPaletteSet": "A palette takes the 16 colours given, with colour 0 made black.",
    "jlPaletteGet": "A palette reads back as it was set.",
    "jlScbSet": "Setting an SCB changes that line's palette number, and nothing else.",
    "jlScbSetRange": "A range of SCBs includes its first and last lines, and no others.",
    "jlScbGet": "An SCB reads back as it was set.",
    "jlSamplePixel": "A pixel reads as its index, and as 0 off the surface.",
    "jlDrawPixel": "Drawing a pixel changes that pixel alone, and nothing off the surface.",
    "jlFillRect": "A fill changes exactly its rectangle, clipped and never widened.",
    "jlSurfaceClear": "A clear sets every pixel, and leaves the SCBs and palettes.",
    "jlSurfaceCopy": "A copy takes the pixels, SCBs and palettes, and leaves its source.",
    "jlSurfaceCopyRect": (
        "A copy-rect is clipped, then widened to multiples of 16 unless it is empty, "
        "and copies only pixels."
    ),
    "jlSurfacePasteIndexed": (
        "A paste writes the low nibble of byte r * stride + i to pixel (x + i, y + r), "
        "or to a pair with doubleWide, clipped pixel by pixel, and changes nothing else."
    ),
    "jlSurfaceSnapIndexed": (
        "A snap writes w indices a row, the left one of each pair with doubleWide, "
        "0 off the surface, and leaves the padding."
    ),
    "jlSurfaceSaveFile": "A save succeeds if its file can be written, and sets no error.",
    "jlSurfaceLoadFile": (
        "A load restores a saved surface with colour 0 black, or refuses a file that is missing, "
        "has the wrong size or has an SCB above 15. It sets no error."
    ),
}


def rule_broken(step: Step | None, aspect: Aspect) -> str:
    call = step.call if step else ""
    if call == "jlSurfacePasteIndexed" and aspect is Aspect.CRASH:
        return "A paste returns, and reads no further than byte (h - 1) * stride + w - 1."
    return _BY_ASPECT.get(aspect) or _BY_CALL.get(call, "A call changes only what it names.")
