"""Where everything goes in a window of a given size. Pictures grow by whole multiples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pygame import Rect

from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH

_SMALLEST_WINDOW = (320, 200)
HEADER = 20  # above each picture
GAP = 6
_TOP_BAR, _BOTTOM_BAR = 28, 30
_SIDE, _WIDEST_SIDE = 280, 420
_CALLS = (560, 42)  # the least that holds a call and its source line
_SEVERAL_CALLS = 100
_LEAST_BESIDE_THE_SIDE = 340  # with less room than this, the side panel goes
_SCALES = (*range(12, 0, -1), 0.75, 0.5, 0.375, 0.25, 0.125)  # below 1 only if nothing else fits


@dataclass(frozen=True)
class Layout:
    top: Rect
    bottom: Rect
    side: Rect
    calls: Rect
    pictures: list[tuple[str, Rect]]  # a port may be there twice: in the grid, and close up


def arrange(size: tuple[int, int], names: Sequence[str], featured: str) -> Layout:
    """The featured pane gets a close-up if there is room. If not, it is one of the grid."""
    width, height = map(max, size, _SMALLEST_WINDOW)
    bars = Rect(0, 0, width, _TOP_BAR), Rect(0, height - _BOTTOM_BAR, width, _BOTTOM_BAR)
    body = Rect(GAP, _TOP_BAR + 1, width - 2 * GAP, height - _TOP_BAR - _BOTTOM_BAR - 2)
    if height >= 760:
        body = body.inflate(0, -2 * GAP)
    everything = list(dict.fromkeys([*names, featured]))
    # A lone port's picture would take all the room. It does so only when it is enlarged.
    is_lone = len(names) == len(everything) == 1 and body.height > 4 * _SEVERAL_CALLS
    side, calls, cells = _best_grid(body, len(everything), _SEVERAL_CALLS if is_lone else 0)
    pictures = list(zip(everything, cells, strict=True))
    # A grid that cannot double may still leave much room.
    if len(everything) > 1 and cells[0].width == JL_SURFACE_WIDTH:
        rows = (body.height + GAP) // (HEADER + JL_SURFACE_HEIGHT + GAP)
        columns = -(-len(names) // max(1, rows))
        strip = columns * (JL_SURFACE_WIDTH + GAP)
        rest = Rect(body.left + strip, body.top, body.width - strip, body.height)
        if rows and rest.width >= 2 * JL_SURFACE_WIDTH + GAP + _SIDE:
            side, calls, [close_up] = _best_grid(rest, 1)
            cells = _cells(body, len(names), columns, 1, GAP)
            pictures = [*zip(names, cells, strict=True), (featured, close_up)]
    return Layout(*bars, side, calls, pictures)


def _best_grid(body: Rect, count: int, calls_height: int = 0) -> tuple[Rect, Rect, list[Rect]]:
    area = Rect(body.topleft, (body.width - _SIDE - GAP, body.height))
    if area.width < _LEAST_BESIDE_THE_SIDE:
        area = body
    for scale in _SCALES:
        if grids := [grid for grid in _grids(area, count, scale) if grid[1].height >= calls_height]:
            cells, calls = max(grids, key=lambda grid: grid[1].height)
            break
    else:  # too many to fit at all
        cells, calls = _cells(area, count, 8, _SCALES[-1], 0), Rect(area.bottomleft, (0, 0))
    right = max(*(cell.right for cell in cells), calls.left + min(_CALLS[0], area.width))
    side_left = body.right + GAP if area == body else max(right + GAP, body.right - _WIDEST_SIDE)
    calls.width = side_left - GAP - calls.left
    return Rect(side_left, body.top, max(0, body.right - side_left), body.height), calls, cells


def _grids(area: Rect, count: int, scale: float) -> Iterator[tuple[list[Rect], Rect]]:
    """Each way to fit the pictures, with the room that it leaves for the calls."""
    for columns in range(1, count + 1):
        for row_gap in (GAP, 0):
            cells = _cells(area, count, columns, scale, row_gap)
            last = cells[-1]
            if not area.contains(last.unionall(cells)):
                continue
            below = (area.left, last.bottom + GAP * (last.bottom + GAP + _CALLS[1] <= area.bottom))
            beside = (last.right + GAP, last.top - HEADER + GAP - row_gap)
            least = min(_CALLS[0], area.width)
            corners = [(x, y) for x, y in (below, beside) if area.right - x >= least]
            rooms = [Rect(x, y, area.right - x, area.bottom - y) for x, y in corners]
            if rooms := [room for room in rooms if room.height >= _CALLS[1] - 2]:
                yield from ((cells, room) for room in rooms)
                break


def _cells(area: Rect, count: int, columns: int, scale: float, row_gap: int) -> list[Rect]:
    width, height = int(scale * JL_SURFACE_WIDTH), int(scale * JL_SURFACE_HEIGHT)
    across, down = width + GAP, HEADER + height + row_gap
    return [
        Rect(
            area.left + n % columns * across, area.top + HEADER + n // columns * down, width, height
        )
        for n in range(count)
    ]
