"""Where a step draws."""

from conformance.api.calls import PASTE
from conformance.trace.buffers import Transfer
from conformance.trace.step import Step
from joey.geometry import Rect, clip


def drawn_rect(step: Step) -> Rect | None:
    """The pixels of its first argument that a paste, a fill or a single pixel covers."""
    if step.call == PASTE:
        return Transfer.of(step).visible()
    if step.call == "jlFillRect":
        return clip(*step.args[1:5])
    if step.call == "jlDrawPixel":
        return clip(step.args[1], step.args[2], 1, 1)
    return None
