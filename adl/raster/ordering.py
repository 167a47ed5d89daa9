"""Several fragments of one batch may land on one pixel, and must act as if they came in turn.

Sorting by pixel, and by drawing order within a pixel, makes each pixel's fragments a run.
Every function here returns positions in the arrays that it was given.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from adl.raster.coverage import Integers


def in_runs(pixels: Integers) -> Integers:
    keys = pixels << 32 | np.arange(len(pixels))
    keys.sort()
    return keys & 0xFFFFFFFF


def passing_depth_test(pixels: Integers, depths: Integers, buffer: NDArray[np.uint32]) -> Integers:
    """The fragments that are nearer than all before them, in runs. The buffer is updated."""
    order = np.flatnonzero(depths < buffer.take(pixels))
    order = order.take(in_runs(pixels.take(order)))
    pixels, depths = pixels.take(order), depths.take(order)
    # Each run's keys lie below all earlier ones, so one running minimum restarts at every run.
    keys = depths - (pixels << 32)
    nearest = np.minimum.accumulate(keys)
    buffer.put(pixels, (nearest & 0xFFFFFFFF).astype(np.uint32))
    passes = np.ones(len(order), np.bool)
    passes[1:] = keys[1:] < nearest[:-1]
    return order[passes]


def last_of_each_run(pixels: Integers) -> Integers:
    return np.flatnonzero(np.diff(pixels, append=-1))


def layers(pixels: Integers) -> Iterator[Integers]:
    """The first fragment of every run, then the second of those that have one, and so on."""
    continues = np.diff(pixels, append=-1) == 0
    layer = np.flatnonzero(np.diff(pixels, prepend=-1))
    while len(layer):
        yield layer
        layer = layer[continues[layer]] + 1
