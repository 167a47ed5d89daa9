"""Clipping, widening and doubled edges.

A rectangle is half-open: it holds the columns `left <= x < right`. Python's integers do not
wrap, so `x + w` is exact over the whole C ranges.
"""

from typing import NamedTuple

from joey.constants import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH

GROUP = 16  # pixels in one word of a bitplane


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


WHOLE_SURFACE = Rect(0, 0, JL_SURFACE_WIDTH, JL_SURFACE_HEIGHT)


def clip(x: int, y: int, w: int, h: int) -> Rect | None:
    """The part of a rectangle that is on the surface, or None if no pixel is."""
    # A call to min or max costs several times one of these comparisons.
    left, right = x if x > 0 else 0, x + w if x + w < JL_SURFACE_WIDTH else JL_SURFACE_WIDTH
    top, bottom = y if y > 0 else 0, y + h if y + h < JL_SURFACE_HEIGHT else JL_SURFACE_HEIGHT
    return Rect(left, top, right, bottom) if left < right and top < bottom else None


def widen(rect: Rect) -> Rect:
    """Grow sideways to whole groups. 320 is a multiple of 16, so this stays on the surface."""
    left, top, right, bottom = rect
    return Rect(left - left % GROUP, top, right + -right % GROUP, bottom)


def bytes_behind(visible: Rect, x: int, y: int, double_wide: bool) -> Rect:
    """The columns and rows of a paste's buffer that supply the pixels of `visible`.

    Doubled, pixel p comes from byte (p - x) // 2. The first pixel is `left` and the last is
    `right - 1`, so a byte that an edge cuts in half is included at either end.
    """
    left, top, right, bottom = visible
    if double_wide:
        return Rect((left - x) // 2, top - y, (right - 1 - x) // 2 + 1, bottom - y)
    return Rect(left - x, top - y, right - x, bottom - y)
