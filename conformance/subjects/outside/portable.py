"""Keeps our own rulings away from a port that is bound only by JoeyLib's specification."""

from conformance.api.calls import COPY_RECT, PASTE
from conformance.trace.buffers import Transfer
from conformance.trace.step import Step
from joey.constants import DEFAULT_MAX_SURFACES
from joey.geometry import clip

# A plain port may visit every pixel of a rectangle, seen or not, and must not be called hung.
MAX_AREA = 2_500_000


def portable(step: Step) -> Step | None:
    """A step with the same effect that any right port can be given, or None if it has none."""
    values = step.named()
    if step.call == "jlInit":
        # Whether the stage counts, and what 0 means, are the port's own business.
        return step.replace(config=min((values["config"] or DEFAULT_MAX_SURFACES) + 1, 0xFFFF))
    if step.call == "jlPaletteSet":
        return step.replace(colors16=tuple(word & 0xFFF for word in values["colors16"]))
    if step.call in ("jlSurfaceCopy", COPY_RECT) and values["dst"] == values["src"]:
        return None
    if step.call == COPY_RECT and values["w"] == 0 and values["x"] % 16:
        return None
    if step.call in (PASTE, COPY_RECT, "jlFillRect") and values["w"] * values["h"] > MAX_AREA:
        return _visible_part(step)
    return step


def slack(step: Step) -> int:
    """How many bytes short of an aligned address the buffer of a paste or snap ends.

    With none, a read past the end meets a page that cannot be read. But then a buffer of whole
    words would always be aligned, so at an odd y there are some.
    """
    return (0, 1, 0, 2, 0, 3, 0, 1)[Transfer.of(step).y % 8]


def _visible_part(step: Step) -> Step | None:
    x, y, w, h = (step.named()[name] for name in "xywh")
    if step.call != PASTE:
        rect = clip(x, y, w, h)
        return rect and step.replace(x=rect.left, y=rect.top, w=rect.width, h=rect.height)
    transfer = Transfer.of(step)
    window = transfer.window()
    return window and step.replace(
        x=x + transfer.scale * window.left, y=y + window.top, w=window.width, h=window.height
    )
