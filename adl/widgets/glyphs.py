"""Letters as pixels, filled here from the font's outlines.

Baselines hold a widget's text, so it must not change with the FreeType inside each release of
Pillow. fontTools only reads the points. The rest is whole numbers, and so the same everywhere.
"""

from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from fontTools.pens.basePen import decomposeQuadraticSegment
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont
from numpy.typing import NDArray

from adl.imaging.color_words import Bytes

UNITS = 64  # to a pixel
CURVE_STEPS = 8
LARGEST_SHARPENED = 32  # pixels; above it, where an edge falls in a pixel no longer matters

Numbers = NDArray[np.int64]


class Glyph(NamedTuple):
    ink: Bytes  # 0 to 255
    left: int  # from the pen
    top: int  # above the baseline


def has_glyph(character: str) -> bool:
    return ord(character) in _names()


def advance(character: str, size: int) -> int:
    return _in_pixels(_font()["hmtx"][_name(character)][0], size)


def line_metrics(size: int) -> tuple[int, int]:
    """The ascent, and the height of a line: that of the ink of "H" and "g" together."""
    ascent = max(1, _in_pixels(_heights("H")[1], size))
    return ascent, ascent + max(1, _in_pixels(-_heights("g")[0], size))


@lru_cache(maxsize=1024)
def glyph(character: str, size: int) -> Glyph:
    """Of a few places within the pixel, it takes the one that leaves its edges sharpest."""
    edges = _edges(character)
    if not len(edges):
        return Glyph(np.zeros((0, 0), np.uint8), 0, 0)
    x = edges[..., 0] * size * UNITS // (_em() * CURVE_STEPS**2)
    y = _on_the_grid(edges[..., 1] // CURVE_STEPS**2, size)
    shifts = (0, -8, 8, -16, 16, -24, 24, -32) if size <= LARGEST_SHARPENED else (0,)
    tries = (_filled(x + shift, y, 8 if size <= 4 * LARGEST_SHARPENED else 2) for shift in shifts)
    return max(tries, key=lambda each: int(np.square(each.ink, dtype=np.int64).sum()))


@cache
def _font() -> Any:
    # pygame's own font has Latin, Greek and Cyrillic. Finding it does not import pygame.
    package = find_spec("pygame")
    assert package and package.origin
    return TTFont(Path(package.origin).with_name("freesansbold.ttf"))


@cache
def _names() -> dict[int, str]:
    return dict(_font().getBestCmap())


def _name(character: str) -> str:
    return _names().get(ord(character), ".notdef")


def _em() -> int:
    return int(_font()["head"].unitsPerEm)


def _in_pixels(length: int, size: int) -> int:
    return (2 * length * size + _em()) // (2 * _em())


def _heights(character: str) -> tuple[int, int]:
    outline = _font()["glyf"][_name(character)]
    return outline.yMin, outline.yMax


@lru_cache(maxsize=1024)
def _edges(character: str) -> Numbers:
    """The outline as (edges, 2 ends, x and y), in the font's units times CURVE_STEPS squared."""
    glyphs = _font().getGlyphSet()
    pen = DecomposingRecordingPen(glyphs)
    glyphs[_name(character)].draw(pen)
    t = np.arange(1, CURVE_STEPS + 1)[:, None]
    weights = np.hstack([(CURVE_STEPS - t) ** 2, 2 * t * (CURVE_STEPS - t), t**2])
    edges: list[tuple[Any, Any]] = []
    contour: list[Any] = []
    for operation, points in pen.value:
        if operation == "qCurveTo":
            if points[-1] is None:  # a contour of control points alone, such as a dot
                start = np.add(points[0], points[-2]) / 2
                contour, points = [start], (*points[:-1], start)
            for control, end in decomposeQuadraticSegment(points):
                contour += list(weights @ np.array([contour[-1], control, end]) / CURVE_STEPS**2)
        elif points:
            contour += points
        else:
            edges += pairwise([*contour, contour[0]])
            contour = []
    return np.asarray(np.rint(np.array(edges) * CURVE_STEPS**2), np.int64)


def _on_the_grid(y: Numbers, size: int) -> Numbers:
    """Stretch heights so that the tops and bottoms of letters, flat or round, are whole pixels."""
    ascent, height = line_metrics(size)
    (o_bottom, o_top), x_top = _heights("o"), _heights("x")[1]
    capital, round_capital = _heights("H")[1], _heights("O")[1]
    # Round letters overshoot flat ones a little. In small text that comes to no pixel.
    small = _in_pixels(o_top, size)
    marks = [
        (-_em(), -size),
        (_heights("g")[0], ascent - height),
        (o_bottom, -_in_pixels(-o_bottom, size)),
        (0, 0),
        (x_top, small - _in_pixels(o_top - x_top, size)),
        (o_top, small),
        (capital, ascent),
        (round_capital, ascent + _in_pixels(round_capital - capital, size)),
        (2 * _em(), 2 * size),
    ]
    units, pixels = np.array(marks).T
    below = np.searchsorted(units, y).clip(1, len(units) - 1) - 1
    rise = np.diff(pixels)[below] * UNITS * (y - units[below]) // np.diff(units)[below]
    return np.asarray(pixels[below] * UNITS + rise)


def _filled(x: Numbers, y: Numbers, samples: int) -> Glyph:
    """Each row is `samples` lines. An edge that crosses one turns the ink on or off from there."""
    left, top = int(x.min() // UNITS), -int(-y.max() // UNITS)
    x, y = x - left * UNITS, top * UNITS - y
    step = UNITS // samples
    first, end = (np.sort(y, axis=1).T + step // 2 - 1) // step
    edge = np.repeat(np.arange(len(y)), end - first)
    line = np.arange(len(edge)) - np.searchsorted(edge, edge) + first[edge]
    (x0, x1), (y0, y1) = x[edge].T, y[edge].T
    column, part = np.divmod(x0 + (x1 - x0) * (line * step + step // 2 - y0) // (y1 - y0), UNITS)
    changes = np.zeros((-(-y.max() // UNITS) * samples, x.max() // UNITS + 2), np.int16)
    np.add.at(changes, (line, column), np.sign(y1 - y0) * (UNITS - part))
    np.add.at(changes, (line, column + 1), np.sign(y1 - y0) * part)
    covered = np.abs(changes.cumsum(axis=1, dtype=np.int16)).clip(max=UNITS)
    rows = covered.reshape(-1, samples, covered.shape[1]).sum(axis=1, dtype=np.int32)
    return Glyph((rows * 255 // (samples * UNITS)).astype(np.uint8), left, top)
