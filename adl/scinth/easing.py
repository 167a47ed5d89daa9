"""The 31 curves of a tween, by their numbers in the file."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ease = Callable[[Floats], Floats]  # progress through a segment, 0..1, to progress between levels


def _back(p: Floats, overshoot: float = 1.70158) -> Floats:
    return p * p * ((overshoot + 1) * p - overshoot)


def _bounce(p: Floats) -> Floats:
    fall = 2.75 * (1 - p)
    arc = np.digitize(fall, [1, 2, 2.5])
    middle = np.array([0, 1.5, 2.25, 2.625])[arc]
    height = np.array([1, 1 / 4, 1 / 16, 1 / 64])[arc]
    return np.asarray(height - (fall - middle) ** 2)


def _elastic(p: Floats, period: float = 0.3) -> Floats:
    return -np.exp2(10 * (p - 1)) * np.sin(2 * np.pi * (p - 1 - period / 4) / period)


def _family(ease_in: Ease, for_in_out: Ease | None = None) -> tuple[Ease, Ease, Ease]:
    """In, InOut and Out."""

    def in_out(p: Floats) -> Floats:
        half = (for_in_out or ease_in)(2 * np.minimum(p, 1 - p)) / 2
        return np.where(p < 0.5, half, 1 - half)

    return ease_in, in_out, lambda p: 1 - ease_in(1 - p)


def _pinned(ease: Ease) -> Ease:
    return lambda p: np.select([p <= 1e-5, p >= 0.999], [0, 1], ease(p))


_CURVES: tuple[Ease, ...] = (
    *_family(_back, partial(_back, overshoot=1.70158 * 1.525)),
    *_family(_bounce),
    *_family(lambda p: 1 - np.sqrt(1 - p * p)),
    *_family(lambda p: p**3),
    *map(_pinned, _family(_elastic, partial(_elastic, period=0.45))),
    *_family(lambda p: np.exp2(10 * (p - 1))),
    lambda p: p,
    *_family(lambda p: p**2),
    *_family(lambda p: p**4),
    *_family(lambda p: p**5),
    *_family(lambda p: 1 - np.cos(np.pi * p / 2)),
)
_BOUNCE_IN, _BOUNCE_IN_OUT = 3, 4


def ease(curve: int, start: Floats, end: Floats, progress: Floats) -> Floats:
    """The level at each point of progress from `start` to `end`."""
    amount = _CURVES[curve](progress)
    # The server scales these two by `end` where it means `end - start`, and its pictures show it.
    if curve == _BOUNCE_IN:
        return end * amount
    if curve == _BOUNCE_IN_OUT:
        return np.where(progress < 0.5, start, start / 2) + end * amount
    return start + (end - start) * amount
