"""Palette fitting beside Pillow's 16-colour quantizer, and animations beside fresh fits."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from adl.imaging.color_words import rgb_of, words_of
from adl.imaging.screen import SCREEN_SIZE, Screen
from adl.palette import Fitter, fit, preview
from tools.bench.figure import Figure, best_times

BASELINE = "Pillow's 16-colour quantizer, rounded to 12 bits"
LEAST_GAIN_DECIBELS = 3.5
ANIMATION_FRAMES = 30


def figures() -> Iterator[Figure]:
    yield from _compare("a made-up landscape", landscape())
    yield from _compare_animation("a plasma", [plasma(n) for n in range(ANIMATION_FRAMES)])
    yield from _compare_animation("a rainbow", [rainbow(n) for n in range(ANIMATION_FRAMES)])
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


def plasma(frame: int) -> NDArray[np.uint8]:
    """Waves read through one ring of colours, so that every line wants much the same palette."""
    y, x = np.indices(SCREEN_SIZE[::-1])
    waves = np.sin(x / 30 + frame / 20) + np.sin(y / 23 - frame / 20) + np.sin((x + y) / 41)
    return _sines(1.5 * waves[..., None] + [0, 2, 4])


def rainbow(frame: int) -> NDArray[np.uint8]:
    """A wave of its own in each channel, so that no two bands of lines want the same palette."""
    y, x = np.indices(SCREEN_SIZE[::-1])
    phases = np.dstack([x / 50, y / 37 + np.sin(x / 70), np.hypot(x - 160, y - 100) / 30])
    return _sines(phases + np.array([2, -3, -4]) * frame / 60)


def _sines(phases: NDArray[np.float64]) -> NDArray[np.uint8]:
    return np.asarray(127.5 + 127.5 * np.sin(phases), np.uint8)


def flicker(screens: Sequence[Screen], frames: Sequence[NDArray[np.uint8]]) -> float:
    """The mean square of each change on the screen that is no change of the source's."""
    return float(np.mean(np.diff(_errors(screens, frames), axis=0) ** 2))


def _errors(screens: Sequence[Screen], frames: Sequence[NDArray[np.uint8]]) -> NDArray[np.float32]:
    return np.array([screen.rgb() for screen in screens], np.float32) - np.array(frames)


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


def _compare_animation(name: str, frames: list[NDArray[np.uint8]]) -> Iterator[Figure]:
    fitter = Fitter(preview=preview(frames.__getitem__, len(frames)))
    runs = list(map(fitter.fit, frames)), list(map(fit, frames))
    baseline = "each frame fitted afresh"
    steady, afresh = (float(np.mean(_errors(screens, frames) ** 2)) for screens in runs)
    yield Figure(f"mean squared error of {name} in motion", steady, baseline, afresh, unit="")
    steady, afresh = (flicker(screens, frames) for screens in runs)
    yield Figure(f"flicker of {name} in motion", steady, baseline, afresh, unit="")
