"""Palette fitting beside Pillow's 16-colour quantizer."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from adl.color_words import rgb_of, words_of
from adl.palette import fit
from adl.screen import SCREEN_SIZE
from tools.bench.figure import Figure, best_times

BASELINE = "Pillow's 16-colour quantizer, rounded to 12 bits"
LEAST_GAIN_DECIBELS = 3.5


def figures() -> Iterator[Figure]:
    yield from _compare("a made-up landscape", landscape())
    if corpus := os.environ.get("JOEY_CORPUS"):
        for path in sorted(Path(corpus, "scinth", "media").glob("*.png")):
            with Image.open(path) as photograph:
                scaled = photograph.convert("RGB").resize(SCREEN_SIZE, Image.Resampling.LANCZOS)
            yield from _compare(path.name, np.asarray(scaled))


def landscape() -> NDArray[np.uint8]:
    """Like a photograph: colour that changes from top to bottom, with detail at every scale."""
    random = np.random.default_rng(1987)
    stops = [[50, 90, 190], [200, 210, 230], [90, 130, 70], [120, 80, 50]]
    backdrop = Image.fromarray(np.array(stops, np.uint8)[:, None]).resize(SCREEN_SIZE)
    picture = np.array(backdrop, np.float64)
    for cells in (4, 10, 30, 100):
        grain = random.normal(0, 1, (cells, cells, 1)) + random.normal(0, 0.3, (cells, cells, 3))
        coarse = Image.fromarray((128 + 30 * grain).clip(0, 255).astype(np.uint8))
        picture += (np.asarray(coarse.resize(SCREEN_SIZE)) - 128.0) * 2 / cells**0.5
    return picture.clip(0, 255).astype(np.uint8)


def squared_errors(rgb: NDArray[np.uint8]) -> tuple[float, float]:
    """The mean for each channel: ours, then the baseline's."""
    quantized = np.asarray(Image.fromarray(rgb).quantize(16).convert("RGB"))
    ours, theirs = (
        float(np.mean((shown - rgb.astype(np.float64)) ** 2))
        for shown in (fit(rgb).rgb(), rgb_of(words_of(quantized)))
    )
    return ours, theirs


def _compare(name: str, rgb: NDArray[np.uint8]) -> Iterator[Figure]:
    image = Image.fromarray(rgb)
    ours, theirs = best_times(lambda: fit(rgb), lambda: image.quantize(16))
    yield Figure(f"fit palettes to {name}", ours, BASELINE, theirs, at_most=0.5)
    ours, theirs = squared_errors(rgb)
    at_most = 10 ** (-LEAST_GAIN_DECIBELS / 10)
    yield Figure(f"mean squared error of {name}", ours, BASELINE, theirs, at_most, unit="")
