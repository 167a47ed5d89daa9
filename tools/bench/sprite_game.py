"""A busy game for the benchmark: 40 masked sprites with their erases, and a line of text.

That is 150 calls a frame, for 300 frames. Given an argument, it changes its last frame.
"""

import sys

import numpy as np

import joey as jl

FRAMES, SPRITES, LETTERS = 300, 40, 14


def draw_masked(stage: jl.jlSurfaceT, x: int, y: int, sprite: np.ndarray) -> None:
    h, w = sprite.shape
    under = np.empty((h, w), np.uint8)
    jl.jlSurfaceSnapIndexed(stage, x, y, w, h, under, w, False)
    np.copyto(under, sprite, where=sprite != 0)
    jl.jlSurfacePasteIndexed(stage, x, y, w, h, under, w, False)


def place(sprite: int, frame: int) -> tuple[int, int]:
    return (37 * sprite + frame * (1 + sprite % 3)) % 304, 12 + (23 * sprite + frame) % 172


def main() -> None:
    chance = np.random.default_rng(0)
    sprites = chance.integers(0, 16, (SPRITES, 16, 16), np.uint8)
    font = chance.integers(0, 2, (10, 8, 8), np.uint8) * np.uint8(15)
    jl.jlInit()
    stage, scenery = jl.jlStageGet(), jl.jlSurfaceCreate()
    assert scenery
    tiles = chance.integers(0, 4, (25, 40), np.uint8).repeat(8, axis=0).repeat(8, axis=1)
    jl.jlSurfacePasteIndexed(scenery, 0, 0, 320, 200, tiles, 320, False)
    jl.jlSurfaceCopy(stage, scenery)
    for frame in range(FRAMES):
        for sprite in range(SPRITES):
            jl.jlSurfaceCopyRect(stage, scenery, *place(sprite, frame - 1), 16, 16)
        for sprite in range(SPRITES):
            draw_masked(stage, *place(sprite, frame), sprites[sprite])
        score = frame + (len(sys.argv) > 1 and frame == FRAMES - 1)
        for column, digit in enumerate(f"{score:0{LETTERS}}"):
            draw_masked(stage, 8 * column + 3, 2, font[int(digit)])
        jl.jlWaitVBL()
        jl.jlStagePresent()


if __name__ == "__main__":
    main()
