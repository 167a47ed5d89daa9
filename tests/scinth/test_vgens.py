"""Each class against values worked out from its definition."""

import math

import pytest

from adl.scinth.vgens import CLASSES
from tests.scinth.graphs import V, evaluate, picture, vector

PI = math.pi
ARITHMETIC = [
    ("VNeg", [(1, -2)], (-1, 2)),
    ("VAbs", [(1, -2)], (1, 2)),
    ("VCeil", [(1.25, -1.25, 2)], (2, -1, 2)),
    ("VFloor", [(1.75, -1.25, 2)], (1, -2, 2)),
    ("VFract", [(1.75, -1.25, 2)], (0.75, 0.75, 0)),
    ("VSign", [(3, -2, 0)], (1, -1, 0)),
    ("VSqrt", [(6.25, 0)], (2.5, 0)),
    ("VExp", [(0, 1, -1)], (1, math.e, 1 / math.e)),
    ("VLog", [(1, math.e**2)], (0, 2)),
    ("VLog2", [(8, 0.25)], (3, -2)),
    ("VSin", [PI / 6], (0.5,)),
    ("VCos", [PI / 3], (0.5,)),
    ("VTan", [(PI / 4, -PI / 3)], (1, -(3**0.5))),
    ("VASin", [(0.5, -1)], (PI / 6, -PI / 2)),
    ("VACos", [(0.5, -1)], (PI / 3, PI)),
    ("VATan", [(1, -(3**0.5))], (PI / 4, -PI / 3)),
    ("VAdd", [(1, 2), (10, 20)], (11, 22)),
    ("VSub", [10, (1, 2)], (9, 8)),
    ("VMul", [(1, 2, 3), 2], (2, 4, 6)),
    ("VDiv", [1, (2, 4)], (0.5, 0.25)),
    ("VMod", [(7, -7, 7, -7), (3, 3, -3, -3)], (1, 2, -2, -1)),
    ("VPow", [(2, 9), (3, 0.5)], (8, 3)),
    ("VPow", [2, (3, -1)], (8, 0.5)),
    ("VMin", [(1, 5), 3], (1, 3)),
    ("VMax", [3, (1, 5)], (3, 5)),
    ("VATan2", [(1, 0, -1), (0, -1, -1)], (PI / 2, PI, -3 * PI / 4)),
    ("VClamp", [(-1, 0.5, 9, 0), (0, 0, 0, 3), (1, 1, 1, 2)], (0, 0.5, 1, 2)),
    ("VStep", [(2, 2, 2), (1, 2, 3)], (0, 1, 1)),
    ("VMix", [(0, 10), (4, 20), 1.5], (6, 25)),
    ("VMix", [(0, 10), (4, 20), (0.25, 1)], (1, 20)),
    ("VLength", [(2, 3, 6)], (7,)),
    ("VLength", [-3], (3,)),
    ("VDistance", [(1, 1), (4, 5)], (5,)),
    ("VDot", [(1, 2, 3, 4), (5, 6, 7, 8)], (70,)),
    ("VCross", [(1, 2, 3), (4, 5, 7)], (-1, 5, -3)),
    ("VNorm", [(3, -4)], (0.6, -0.8)),
    ("VSinOsc", [(0.5, 1), (0, PI / 6), (2, 2), (10, 10)], (12, 9)),  # at 0.5 s
    ("VSaw", [(0.5, -1), (2, 0.25)], (0.25, 0.25)),
    ("VSplat2", [7], (7, 7)),
    ("VSplat3", [7], (7, 7, 7)),
    ("VSplat4", [7], (7, 7, 7, 7)),
    ("VReciprocal", [(4, -0.5)], (0.25, -2)),
    ("VecMix", [0, 8, 0.25], (2,)),
    ("ScinOsc", [0.5, 0, 2, 10], (12,)),
    ("Length", [(3, 4)], (5,)),
]


def test_the_table_has_the_servers_59_classes():
    assert len(CLASSES) == 59


@pytest.mark.parametrize("rate", ["frame", "shape", "pixel"])
@pytest.mark.parametrize(("name", "inputs", "wanted"), ARITHMETIC)
def test_arithmetic(name, inputs, wanted, rate):
    inputs = [vector(*given, rate=rate) if isinstance(given, tuple) else given for given in inputs]
    got = evaluate(V(name, len(wanted), *inputs, rate=rate), time=0.5)
    assert got == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "size", "first_pixel"),
    [
        ("VFragCoord", (8, 4), (0.5, 0.5)),
        ("VTexPos", (8, 4), (1 / 16, 1 / 8)),
        ("VNormPos", (8, 4), (-1.75, -0.75)),
        ("VNormPos", (4, 8), (-0.75, -1.75)),
    ],
)
def test_coordinates_start_at_the_top_left_pixels_center(name, size, first_pixel):
    assert evaluate(V(name, 2), size=size) == pytest.approx(first_pixel)


@pytest.mark.filterwarnings("error")
def test_nan_travels_to_the_output_and_becomes_zero():
    undefined = V("VMax", 1, V("VSqrt", 1, -1), 1)
    color = V("VRGBOut", 4, undefined, V("VDiv", 1, 1, 0), 1e39)
    assert picture(color).tolist() == [[[0, 255, 255, 255]]]
    assert picture(vector(1, 1, 1, undefined)).tolist() == [[[0, 0, 0, 255]]]


@pytest.mark.parametrize(("old", "new"), [("fragment", "pixel"), ("param", "frame")])
def test_rates_that_clients_have_written(old, new):
    reader = V("VNeg", 1, V("VAbs", 1, -2, rate=old), rate=new)
    assert evaluate(reader) == [-2]
