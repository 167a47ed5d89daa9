"""The parts of a signal that have state. Each gives the same samples however they are asked for."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

NOISE_BLOCK = 1024


class Phase:
    """Starts at 0, and steps by frequency / rate. From 1 up, only the fraction is kept.

    The rounding of each step carries into the next, so there is no closed form. Between two
    wraps, though, the phase is a running sum, which numpy adds strictly in order.
    """

    def __init__(self, frequency: int, sample_rate: int) -> None:
        self._step = np.float32(frequency) / np.float32(sample_rate)
        if frequency < 0:  # a step back lands where nearly a whole cycle forward does
            self._step %= np.float32(1)
        # A guess: one that falls short only costs time.
        self._cycle = 2 + int(1 / self._step if self._step else sample_rate)
        self._phase = np.float32(0)

    def read(self, count: int) -> Samples:
        phases = np.empty(count + 1, np.float32)
        phases[0], done, one = self._phase, 0, np.float32(1)
        while done < count:
            sums = phases[done : done + self._cycle]
            sums[1:] = self._step
            np.add.accumulate(sums, out=sums)
            done += min(int(sums.searchsorted(one)), len(sums) - 1)
            phases[done] %= one
        self._phase = phases[count]
        return phases[:count]


class Noise:
    """A 32-bit xorshift generator, seeded with 1.

    Its step is linear in the bits, so the states that follow a state are the exclusive or of
    those that follow each of its set bits.
    """

    def __init__(self) -> None:
        self._state = 1

    def read(self, count: int) -> Samples:
        states = np.empty(count, np.uint32)
        for start in range(0, count, NOISE_BLOCK):
            block = states[start : start + NOISE_BLOCK]
            bits = [bit for bit in range(32) if self._state >> bit & 1]
            np.bitwise_xor.reduce(_states_after_each_bit()[bits, : len(block)], out=block)
            self._state = int(block[-1])
        return (states & 0xFFFFFF).astype(np.float32) / np.float32(8388607.5) - np.float32(1)


@cache
def _states_after_each_bit() -> NDArray[np.uint32]:
    table = np.empty((32, NOISE_BLOCK), np.uint32)
    states = 1 << np.arange(32, dtype=np.uint32)
    for column in table.T:
        states ^= states << 13
        states ^= states >> 17
        states ^= states << 5
        column[:] = states
    return table


class OnePole:
    """A low-pass filter: y starts at 0, and moves a fixed share of the way to each input."""

    def __init__(self, cutoff: float, sample_rate: int) -> None:
        decay = np.float32(math.exp(-math.tau * cutoff / sample_rate))
        self._share = np.float32(1) - decay
        self._level = np.float32(0)

    def filter(self, samples: Samples) -> Samples:
        # Sample by sample: a vectorised form would round differently for each chunk size.
        level, share = self._level, self._share
        levels = [level := level + share * (sample - level) for sample in samples]
        self._level = level
        return np.fromiter(levels, np.float32, len(levels))
