"""What can be judged of a port that has only some of the calls."""

from collections.abc import Iterable, Set

from conformance.api.calls import API_CALLS, COPY_RECT, PASTE, PRESENT, READ_DISPLAY, SNAP, WAIT
from joey.errors import InputError

ESSENTIAL_CALLS = ("jlSurfaceCreate", "jlSurfaceDestroy", PASTE, SNAP)
REQUIRED_CALLS = tuple(name for name in API_CALLS if name != READ_DISPLAY)
_SET_COLORS = ("jlPaletteSet", "jlScbSet", "jlScbSetRange")
_GET_COLORS = ("jlPaletteGet", "jlScbGet")
_COLORS = (*_SET_COLORS, *_GET_COLORS)
_DISPLAY = ("jlStageGet", PRESENT, WAIT, READ_DISPLAY, *_COLORS)
_FILES = ("jlSurfaceSaveFile", "jlSurfaceLoadFile", "jlLastError", *_COLORS)

# Without these, a call's effect cannot be seen at all.
_NEEDS = {
    "jlPaletteSet": ("jlPaletteGet",),
    "jlScbSet": ("jlScbGet",),
    "jlScbSetRange": ("jlScbGet",),
    "jlSurfaceLoadFile": ("jlSurfaceSaveFile",),
    PRESENT: ("jlStageGet",),
    READ_DISPLAY: ("jlStageGet", PRESENT, WAIT),
}
# With these, more of its effect can be set up or seen.
_HELPED_BY = {
    "jlInit": ("jlStageGet", *_GET_COLORS),
    "jlSurfaceCreate": _GET_COLORS,
    "jlSurfaceDestroy": ("jlStageGet",),
    "jlPaletteGet": ("jlPaletteSet",),
    "jlScbGet": ("jlScbSet", "jlScbSetRange"),
    "jlLastError": _FILES,
    **dict.fromkeys(("jlSurfaceCopy", COPY_RECT, "jlSurfaceClear", "jlSurfaceHash"), _COLORS),
    **dict.fromkeys(("jlSurfaceSaveFile", "jlSurfaceLoadFile"), _FILES),
    **dict.fromkeys((PRESENT, WAIT, READ_DISPLAY), _DISPLAY),
}
_SEEN_THROUGH = {
    "palettes": ("jlPaletteGet",),
    "SCBs": ("jlScbGet",),
    "the stage": ("jlStageGet",),
    "the display": ("jlStageGet", PRESENT, WAIT, READ_DISPLAY),
}
_SHORT_NAMES = {
    "jlsurfacepasteindexed": "paste",
    "jlsurfacesnapindexed": "snap",
    "jlfillrect": "fill",
    "jlstagepresent": "present",
    "jlsurfacesavefile": "save",
    "jlsurfaceloadfile": "load",
}


def call_named(text: str) -> str:
    """A call from its name in any letter case, with or without `jl` or `jlSurface`."""
    wanted = text.strip().lower().replace("-", "").replace("_", "")
    for name in API_CALLS:
        full = name.lower()
        if wanted in (full, full[2:], full.removeprefix("jlsurface"), _SHORT_NAMES.get(full)):
            return name
    raise InputError(f"there is no call {text!r}; the calls are {', '.join(API_CALLS)}")


def why_not(call: str, exports: Set[str]) -> str | None:
    """Why a call cannot be judged, if it cannot."""
    if call not in exports:
        return "not exported"
    missing = [needed for needed in _NEEDS.get(call, ()) if needed not in exports]
    return f"needs {', '.join(missing)}" if missing else None


def calls_to_use(judged: Iterable[str], exports: Set[str]) -> frozenset[str]:
    """The judged calls, and just those others that it takes to drive and see them."""
    wanted = {"jlInit", *ESSENTIAL_CALLS}
    for call in judged:
        wanted |= {call, *_NEEDS.get(call, ()), *_HELPED_BY.get(call, ())}
    return frozenset(call for call in wanted if why_not(call, exports) is None)


def unchecked(used: Set[str]) -> list[str]:
    return [
        f"{what}, without {', '.join(missing)}"
        for what, calls in _SEEN_THROUGH.items()
        if (missing := [call for call in calls if call not in used])
    ]
