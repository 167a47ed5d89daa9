"""Definitions made in Python, as ADL's interface document describes its factories."""

import numpy as np
import pytest

from adl import language
from adl.language import AdlError, Color, ConversionError, Definitions, Reference
from adl.language.types import BUILT_IN
from adl.pixel_buffer import pixels
from adl.sound import sounds


@pytest.mark.parametrize("frequency", [0, -441, -(2**31), 2**31 - 1])
@pytest.mark.parametrize("kind", [language.SineWave, language.SawtoothWave])
def test_an_oscillator_takes_any_signed_frequency(kind, frequency):
    wave = kind(name="wave", frequency=frequency)
    buffer = language.SampleBuffer(name="buffer", duration=1, dsp=Reference("wave"))
    Definitions([wave, buffer]).link()
    samples = sounds([buffer])[0].samples()
    assert (wave.frequency, len(samples)) == (frequency, 44_100)
    assert np.abs(samples.astype(int)).max() <= 2**15
    if kind is language.SineWave and frequency == -441:
        assert samples[25] < 0 < samples[75]


def test_a_colours_alpha_can_be_assigned_and_nothing_else():
    color = Color(name="c", red=np.uint8(1), green=2, blue=3)
    color.alpha = 0
    assert (color.rgb, color.alpha) == ((1, 2, 3), 0)
    with pytest.raises(ConversionError, match="alpha must be from 0 to 255"):
        color.alpha = 256
    with pytest.raises(AttributeError, match="read-only"):
        color.red = 0
    with pytest.raises(AttributeError, match="read-only"):
        del color.name


def test_a_given_reference_is_resolved_and_its_type_checked():
    color, noise = Color(name="c", red=1, green=2, blue=3), language.WhiteNoise(name="n")
    right, wrong = Reference("n"), Reference("c")
    Definitions([noise, language.SampleBuffer(name="b", duration=1, dsp=right)]).link()
    assert right.target is noise
    with pytest.raises(AdlError, match="is a Color"):
        Definitions([color, language.SampleBuffer(name="b", duration=1, dsp=wrong)]).link()
    with pytest.raises(AdlError, match="color must name a Color"):
        language.FillOperation(name="f", color=right)


def test_a_buffer_starts_with_no_operations_and_a_mesh_takes_bytes():
    assert pixels(language.PixelBuffer(name="p", width=2, height=1)).shape == (1, 2, 4)
    positions, colors, coordinates = (np.ones(n, np.float32).tobytes() for n in (9, 12, 6))
    mesh = language.Mesh(
        name="m",
        ambient_color="c",
        vertex_positions=positions,
        vertex_ambient_colors=colors,
        vertex_ambient_color_texture_coordinates=coordinates,
    )
    assert mesh.vertex_positions.tolist() == [1] * 9


@pytest.mark.parametrize("kind", BUILT_IN)
def test_no_error_of_pydantics_reaches_a_caller(kind):
    for wrong in (object(), None, [object()], b"x", float("nan"), np.zeros((2, 2))):
        with pytest.raises(AdlError, match=f"{kind.__name__}: .*(missing|must)") as caught:
            kind(**dict.fromkeys(list(kind.model_fields)[1:], wrong), unknown=1)
        assert "pydantic" not in str(caught.value)
