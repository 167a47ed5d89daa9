import math

import pytest

from tests.scinth.graphs import V, evaluate


def tween(levels, durations, curves=18, rate=1000, **keys):
    dimension = len(levels[0]) if isinstance(levels[0], list) else 1
    shape = {"levels": levels, "durations": durations, "curves": curves}
    return {**shape, "dimension": dimension, "sampleRate": rate, **keys}


def sample(source, u):
    dimension = source["dimension"]
    vgen = V(f"VTweenSampler{dimension}", dimension, u, tween={"index": 0})
    return evaluate(vgen, tweens=[source])


def table(levels, durations, curves=18, entries=5):
    source = tween(levels, durations, curves, rate=(entries - 0.5) / sum(durations))
    return [sample(source, (entry + 0.5) / entries)[0] for entry in range(entries)]


# The In shape of each family at 1/4, 1/2 and 3/4, by the number of its first curve.
SHAPES = {
    0: (-0.0641366, -0.0876975, 0.1825903),
    3: (0.0273438, 0.234375, 0.5273438),
    6: (0.0317542, 0.1339746, 0.3385622),
    9: (1 / 64, 1 / 8, 27 / 64),
    12: (-0.0055243, -0.015625, 0.0883883),
    15: (2**-7.5, 2**-5, 2**-2.5),
    19: (1 / 16, 1 / 4, 9 / 16),
    22: (1 / 256, 1 / 16, 81 / 256),
    25: (1 / 1024, 1 / 32, 243 / 1024),
    28: (0.0761205, 0.2928932, 0.6173166),
}
WIDER_IN_OUT = {0: -0.1993637, 12: 0.0239389}


@pytest.mark.parametrize(("curve", "shape"), SHAPES.items())
def test_each_family_of_curves(curve, shape):
    ease_in, in_out, ease_out = (table([0, 1], [1], curve + offset) for offset in range(3))
    half = WIDER_IN_OUT.get(curve, shape[1]) / 2
    assert ease_in[1:4] == pytest.approx(shape, abs=1e-5)
    assert in_out[1:4] == pytest.approx([half, 0.5, 1 - half], abs=1e-5)
    assert ease_out[1:4] == pytest.approx([1 - level for level in shape[::-1]], abs=1e-5)


def test_elastic_is_pinned_at_its_ends_and_exponential_is_not():
    assert table([0, 1], [1], 12, entries=2) == [0, 1]
    assert table([0, 1], [1], 15, entries=2) == [2**-10, 1]


def test_two_bounce_curves_scale_by_the_end_level_as_the_server_does():
    assert table([2, 6], [1], 3, entries=3) == pytest.approx([0, 6 * 0.234375, 6], abs=1e-5)
    wanted = [2, 2 + 3 * 0.234375, 4, 4 + 3 * 0.765625, 7]
    assert table([2, 6], [1], 4) == pytest.approx(wanted, abs=1e-5)


def test_a_boundary_belongs_to_the_earlier_segment():
    assert table([0, 1, 5], [1, 1], [18, 3], entries=3) == pytest.approx([0, 1, 5])


def test_a_segment_under_a_millisecond_is_skipped_with_its_level():
    assert table([0, 9, 4], [0.0004, 1], [19, 18]) == pytest.approx([0, 1, 2, 3, 4], abs=1e-5)
    assert table([7, 9], [0.0004]) == [7] * 5


def test_a_time_can_lose_a_millisecond_in_float32():
    # Entry 99 of 360 is at 827 ms, and float32(827 / 3000) * 3000 falls short of that.
    source = tween([0, 1000, 0], [1, 2], rate=120)
    assert sample(source, 99.5 / 360) == pytest.approx([826], abs=0.01)


@pytest.mark.parametrize(
    ("loop", "u", "wanted"),
    [(False, 0.375, 2), (False, -3, 0), (False, 1, 8), (True, 0, 4), (True, -1.625, 2)],
)
def test_the_table_is_read_as_a_texture(loop, u, wanted):
    assert sample(tween([0, 8], [1], rate=2, loop=loop), u) == [wanted]


@pytest.mark.parametrize("loop", [True, False])
@pytest.mark.filterwarnings("ignore:invalid value")
def test_an_undefined_position_gives_an_undefined_level(loop):
    assert math.isnan(sample(tween([0, 8], [1], loop=loop), math.nan)[0])


@pytest.mark.parametrize("rate", ["frame", "shape", "pixel"])
@pytest.mark.parametrize("dimension", [1, 2, 4])
def test_generators_scale_and_bias_both_level_and_time(dimension, rate):
    source = tween([[0] * dimension, [8, 16, 24, 32][:dimension]], [4], rate=0.5)
    # u = (2 + 1) * 0.5 / 4, which is a quarter of the way between the table's two entries.
    vgen = V(f"VTweenGen{dimension}", dimension, 10, 1, 0.5, 1, tween={"index": 1}, rate=rate)
    got = evaluate(vgen, time=2, tweens=[tween([0, 0], [1]), source])
    assert got == [21, 41, 61, 81][:dimension]
