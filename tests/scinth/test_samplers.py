import math

import numpy as np
import pytest

from joey.errors import InputError
from tests.scinth.graphs import V, evaluate, picture, vector

STRIP = np.array([[[red, 0, 0, 255] for red in (10, 20, 40, 80)]], np.uint8)


def sampler(u, v=0.5, rate="pixel", **keys):
    choice = {"image": 3, "imageArgType": "constant", **keys}
    return V("VSampler", 4, vector(u, v, rate=rate), sampler=choice, rate=rate)


def color(vgen, image=STRIP, **keys):
    return [round(part * 255) for part in evaluate(vgen, images={3: image}, **keys)]


@pytest.mark.parametrize(
    ("mode", "reds"),
    [
        ("repeat", [40, 80, 10, 20]),
        ("mirroredRepeat", [20, 10, 80, 40]),
        ("clampToEdge", [10, 10, 80, 80]),
        ("clampToBorder", [0, 0, 0, 0]),
    ],
)
def test_address_modes_on_each_axis(mode, reds):
    places = [(texel + 0.5) / 4 for texel in (-2, -1, 4, 5)]
    assert [color(sampler(u, addressModeU=mode))[0] for u in places] == reds
    column = STRIP.transpose(1, 0, 2)
    assert [color(sampler(0.5, v, addressModeV=mode), column)[0] for v in places] == reds


@pytest.mark.parametrize(
    ("border", "wanted"),
    [("transparentBlack", [0, 0, 0, 0]), ("black", [0, 0, 0, 255]), ("white", [255] * 4)],
)
def test_borders(border, wanted):
    assert color(sampler(2, clampBorderColor=border)) == wanted


@pytest.mark.parametrize("rate", ["frame", "shape", "pixel"])
def test_the_magnifying_filter_is_the_one_used(rate):
    assert color(sampler(0.5, rate=rate, minFilterMode="nearest"))[0] == 30
    assert color(sampler(0.5, rate=rate, magFilterMode="nearest"))[0] == 40


@pytest.mark.parametrize(
    ("value", "wanted", "size"),
    [(3.9, [30, 0, 0, 255], [4, 1]), (2.9, [0] * 4, [1, 1]), (math.inf, [0] * 4, [1, 1])],
)
def test_a_parameter_chooses_the_image(value, wanted, size):
    choice = {"image": 0, "imageArgType": "parameter", "clampBorderColor": "white"}
    parameters = [{"name": "buffer", "defaultValue": value}]
    assert color(sampler(0.5, **choice), parameters=parameters) == wanted
    measure = V("VTextureSize", 2, sampler=choice)
    assert evaluate(measure, images={3: STRIP}, parameters=parameters) == size


def test_an_undefined_position_draws_nothing():
    assert picture(sampler(math.nan), images={3: STRIP}).tolist() == [[[0, 0, 0, 255]]]


def test_a_missing_constant_image_is_an_error():
    with pytest.raises(InputError, match=r"yaml:\d+:\d+: VGen 1 \(VSampler\): .* --image 3=PATH"):
        picture(sampler(0.5))
