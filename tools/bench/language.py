"""Reading ADL, and playing it."""

from collections.abc import Iterator

from adl import ddl
from adl.language import Context, Definitions
from adl.sound import root_sounds
from tools.bench.figure import Figure, best_times

FEW = 300
SOUND_SECONDS = 5

ENGINE_ROOM = """[
    {type: "DSP.SineWave", name: "drone", frequency: 60},
    {type: "DSP.SineWave", name: "whine", frequency: 120},
    {type: "DSP.WhiteNoise", name: "hiss"},
    {type: "DSP.LowPass", name: "rumble", input: "hiss", cutoff: 700},
    {type: "DSP.Gain", name: "a", input: "drone", gain: 0.2},
    {type: "DSP.Gain", name: "b", input: "whine", gain: 0.1},
    {type: "DSP.Gain", name: "c", input: "rumble", gain: 0.05},
    {type: "DSP.Mix", name: "all", inputs: ["a", "b", "c"]},
    {type: "DSPStreamProvider", name: "room", dsp: "all", sampleRate: 48000},
]"""


def figures() -> Iterator[Figure]:
    many, few = _chain(10 * FEW), _chain(FEW)
    # Ten small runs for each large one, so that both are as likely to be interrupted.
    large, small = best_times(lambda: _linked(many), lambda: [_linked(few) for _ in range(10)])
    yield Figure(
        f"read and link {10 * FEW:,} definitions", large, f"{FEW} of them", small / 10, at_most=12
    )

    (sound,) = root_sounds(_linked(ENGINE_ROOM))
    (rendering,) = best_times(lambda: sound.samples(SOUND_SECONDS))
    yield Figure(
        "render two sines and filtered noise at 48 kHz",
        rendering,
        "real time",
        SOUND_SECONDS,
        at_most=1 / 50,
    )


def _chain(count: int) -> str:
    gains = (
        f'{{type: "DSP.Gain", name: "node{number}", input: "node{number - 1}", gain: 0.5}}'
        for number in range(1, count)
    )
    return '[{type: "DSP.WhiteNoise", name: "node0"},\n' + ",\n".join(gains) + "]"


def _linked(text: str) -> Definitions:
    definitions = Definitions()
    Context().read_batch(definitions, [ddl.parse(text)])
    definitions.link()
    return definitions
