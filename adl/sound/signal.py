"""A graph of DSP definitions, running."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from adl import language
from adl.language import Definition, Dsp, SemanticalError
from adl.language.definition import refuse_objections
from adl.language.walk import leaves_first
from adl.sound.generators import Noise, OnePole, Phase, Samples

SAMPLES_IN_FLIGHT = 2**24  # every node holds one block, so a big graph takes smaller ones
SMALLEST_BLOCK, LARGEST_BLOCK = 2**8, 2**16

Step = Callable[[int, list[Samples]], Samples]  # a count, and that many samples of each input


class Signal:
    """An endless signal. Reading it in pieces gives the same bits as reading it at once.

    Every reference to a node would give the same samples, so each node runs only once.
    """

    def __init__(self, dsp: Dsp, sample_rate: int) -> None:
        nodes = list(leaves_first([dsp], _inputs))
        refuse_objections(nodes)
        numbers = {node: number for number, node in enumerate(nodes)}
        self._steps = [
            (_start(node, sample_rate), [numbers[source] for source in _inputs(node)])
            for node in nodes
        ]
        self._block = min(max(SAMPLES_IN_FLIGHT // len(nodes), SMALLEST_BLOCK), LARGEST_BLOCK)

    def read(self, count: int) -> Samples:
        """The next samples, which may lie outside -1..1."""
        samples = np.empty(count, np.float32)
        for start in range(0, count, self._block):
            block = samples[start : start + self._block]
            outputs: list[Samples] = []
            with np.errstate(over="ignore", invalid="ignore"):
                for step, sources in self._steps:
                    outputs.append(step(len(block), [outputs[source] for source in sources]))
            block[:] = outputs[-1]
        return samples


def _inputs(node: Dsp) -> Iterator[Dsp]:
    return (each.target for each in node.references() if isinstance(each.target, Dsp))


def _start(node: Definition, sample_rate: int) -> Step:
    match node:
        case language.Constant(value=value):
            return lambda count, _: np.full(count, value, np.float32)
        case language.SineWave(frequency=frequency):
            phase = Phase(frequency, sample_rate)
            return lambda count, _: _sine(phase.read(count))
        case language.SawtoothWave(frequency=frequency):
            phase = Phase(frequency, sample_rate)
            return lambda count, _: phase.read(count) - np.float32(0.5)
        case language.WhiteNoise():
            noise = Noise()
            return lambda count, _: noise.read(count)
        case language.Gain(gain=gain):
            return lambda _, inputs: inputs[0] * np.float32(gain)
        case language.LowPass(cutoff=cutoff):
            pole = OnePole(cutoff, sample_rate)
            return lambda _, inputs: pole.filter(inputs[0])
        case language.Mix():
            return _mix
    raise SemanticalError(f"a {node.type_name} cannot be played", node.place())


def _sine(phases: Samples) -> Samples:
    # numpy's float32 sine is an approximation that differs between processors.
    return np.asarray(np.sin(phases * np.float32(math.tau), dtype=np.float64), np.float32)


def _mix(count: int, inputs: list[Samples]) -> Samples:
    total = np.zeros(count, np.float32)
    for samples in inputs:
        total += samples
    return total
