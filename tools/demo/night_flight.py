"""Balloons drift over a lake at dusk.

The sky and the water take their colours from per-line palettes. The mountains are pasted with
doubleWide. Each frame erases the sprites with copy-rect, then pastes them again. Every colour
has even channels, so that the ST's three bits keep them all apart.
"""

import math

import numpy as np
from numpy.typing import NDArray

import joey as jl

Indices = NDArray[np.uint8]

FRAMES = 120
SHORE = 140
BLACK, SKY, SUN, FAR, NEAR, SNOW, STAR, WHITE, GLINT, BASKET, FLAME = range(11)
STRIPES = (11, 12, 13, 14, 15)
SKY_BANDS = (0x002, 0x004, 0x206, 0x408, 0x628, 0x828, 0xA46, 0xC46, 0xE64, 0xE84, 0xEA4)
WATER_BANDS = (0xA66, 0x646, 0x426, 0x224, 0x004)
LETTERS = (
    "..###..###..#####.#...#",
    "...#..#...#.#.....#...#",
    "...#..#...#.#......#.#.",
    "...#..#...#.####....#..",
    "...#..#...#.#.......#..",
    "#..#..#...#.#.......#..",
    ".##....###..#####...#..",
)


def palette(band: int, frame: int) -> list[int]:
    sky = (SKY_BANDS + WATER_BANDS)[band]
    sun = 0xEE8 if band < 9 else 0xEC6
    twinkle = (0xEEE, 0xAAC, 0x668, 0xAAC)[(frame // 6 + band) % 4]
    far, near = (0x426, 0x204) if band < len(SKY_BANDS) else (0x224, 0x002)
    scenery = [0x000, sky, sun, far, near, 0xCAC, twinkle, 0xEEE, 0xEA6, 0x642, 0xEC2]
    return [*scenery, 0xE22, 0xEC2, 0x2AC, 0x4C6, 0xE6A]


def ridge(height: int, seed: float) -> NDArray[np.float64]:
    x = np.arange(160)
    peaks = np.abs(np.sin(x / 17 + seed)) + 0.4 * np.abs(np.sin(x / 7 + 3 * seed))
    return SHORE - height * (1.5 - peaks) * (0.25 + np.abs(x - 105) / 110)


def paint_scene(scene: jl.jlSurfaceT) -> None:
    y, x = np.mgrid[:SHORE, :160]
    land = np.full((SHORE, 160), SKY, np.uint8)
    land[(2 * x - 210) ** 2 + (y - 116) ** 2 < 26**2] = SUN
    far = ridge(52, 0.6)
    land[y > far] = FAR
    land[(y > far) & (y < 94 + 3 * np.sin(x))] = SNOW
    land[y > ridge(24, 2.3)] = NEAR
    jl.jlSurfacePasteIndexed(scene, 0, 0, 160, SHORE, land, 160, True)
    for star in range(40):
        jl.jlDrawPixel(scene, star * star * 37 % 317, star * 23 % 61, STAR)
    title = np.array([[WHITE if dot == "#" else BLACK for dot in row] for row in LETTERS], np.uint8)
    draw_sprite(scene, title.repeat(3, axis=0).repeat(3, axis=1), 14, 12)


def balloon(radius: int, first: int) -> Indices:
    y, x = np.mgrid[-radius : 2 * radius, -radius : radius + 1]
    dome = np.sqrt(np.maximum(radius**2 - y**2, 0))
    half_width = np.where(y < radius * 0.6, dome, 1.25 * radius - 0.75 * y)
    gore = (2.5 * (1 + x / np.maximum(half_width, 1))).astype(int) % 2
    sprite = np.zeros(y.shape, np.uint8)
    envelope = (np.abs(x) < half_width) & (y < 1.35 * radius)
    sprite[envelope] = np.where(gore, WHITE, first)[envelope]
    sprite[(y >= 1.35 * radius) & (np.abs(x) == radius // 5)] = BASKET
    sprite[(y >= 1.35 * radius) & (y < 1.55 * radius) & (x == 0)] = FLAME
    sprite[(y >= 1.7 * radius) & (np.abs(x) <= radius // 5)] = BASKET
    return sprite


def draw_sprite(surface: jl.jlSurfaceT, sprite: Indices, x: int, y: int) -> None:
    """A paste is opaque, so keep what lies under the sprite's black pixels."""
    h, w = sprite.shape
    under = np.empty_like(sprite)
    jl.jlSurfaceSnapIndexed(surface, x, y, w, h, under, w, False)
    jl.jlSurfacePasteIndexed(surface, x, y, w, h, np.where(sprite, sprite, under), w, False)


def draw_reflection(stage: jl.jlSurfaceT, frame: int) -> None:
    """Snap the sky at half width, then paste it upside down and rippling."""
    above = np.empty((SHORE, 160), np.uint8)
    jl.jlSurfaceSnapIndexed(stage, 0, 0, 160, SHORE, above, 160, True)
    depth = np.arange(200 - SHORE)[:, None]
    ripple = np.rint((1 + depth / 25) * np.sin(depth / 2 - frame * math.tau / 30)).astype(int)
    water = above[SHORE - 1 - depth * 3 // 2, np.clip(np.arange(160) + ripple, 0, 159)]
    water[water == SUN] = GLINT
    jl.jlSurfacePasteIndexed(stage, 0, SHORE, 160, len(water), water, 160, True)


def main() -> None:
    jl.jlInit()
    stage, scene = jl.jlStageGet(), jl.jlSurfaceCreate()
    assert scene is not None
    paint_scene(scene)
    edges = [*range(0, SHORE, 13), *range(SHORE, 201, 12)]
    for band in range(16):
        jl.jlPaletteSet(scene, band, palette(band, 0))
        jl.jlScbSetRange(scene, edges[band], edges[band + 1] - 1, band)
    jl.jlSurfaceCopy(stage, scene)

    balloons = [balloon(radius, STRIPES[n]) for n, radius in ((2, 7), (3, 10), (0, 17))]
    covered: list[tuple[int, int, int, int]] = []
    for frame in range(FRAMES):
        # A copy-rect is widened, so erase every sprite before drawing any.
        for rect in covered:
            jl.jlSurfaceCopyRect(stage, scene, *rect)
        covered.clear()
        turn = frame * math.tau / FRAMES
        for n, sprite in enumerate(balloons):
            x = round((270, 215, 120)[n] + (45, 30, 48)[n] * math.sin(turn + 2 * n))
            y = round((52, 22, 58)[n] + (5, 8, 14)[n] * math.sin(2 * turn + n))
            draw_sprite(stage, sprite, x, y)
            covered.append((x, y, sprite.shape[1], sprite.shape[0]))
        draw_reflection(stage, frame)
        if frame % 6 == 0:
            for band in range(5):
                jl.jlPaletteSet(stage, band, palette(band, frame))
        jl.jlWaitVBL()
        jl.jlStagePresent()
    jl.jlWaitVBL()
    jl.jlShutdown()


if __name__ == "__main__":
    main()
