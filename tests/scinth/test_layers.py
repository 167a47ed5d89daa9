import numpy as np
import pytest
from PIL import Image

from adl.scinth import Animation, Layer, drawables, render
from joey.errors import InputError
from tests.scinth.graphs import V, as_yaml, define, document, gray, picture, vector
from tools.bench.scinth import ripples_definition, ripples_in_numpy

LEVEL = [{"name": "level", "defaultValue": 0.2}]
CLOCK = gray(V("VSaw", 1, 1, 0))


def open_file(folder, *documents, frames=None, time=0.0, parameters=None, images=None):
    path = folder / "synths.yml"
    path.write_text(as_yaml(*documents))
    return drawables(
        path, frames=frames, time=time, parameters=parameters or {}, images=images or {}
    )


def test_no_layers_give_opaque_black():
    assert render([], (2, 1)).tolist() == [[[0, 0, 0, 255]] * 2]


def test_ties_round_down():
    assert picture(vector(0.5, 0.1, 0.9, 1)).tolist() == [[[127, 25, 229, 255]]]


def test_all_four_channels_blend_after_clamping():
    under, over = define(vector(1, 0, 0, 0.6)), define(vector(0, 7, -1, 0.2))
    assert render([Layer(under)], (1, 1)).tolist() == [[[153, 0, 0, 194]]]
    assert render([Layer(under), Layer(over)], (1, 1)).tolist() == [[[122, 51, 0, 165]]]


def test_pixels_that_a_layer_does_not_draw_keep_what_was_beneath():
    dots = define(gray(1), options={"polygonMode": "point"})
    layers = [Layer(define(gray(0.2))), Layer(dots)]
    assert render(layers, (3, 1))[0, :, 0].tolist() == [255, 51, 255]


def test_parameters_go_by_name_or_index():
    lamp = define(gray("0"), parameters=LEVEL)
    settings = ({}, {"level": 0.4}, {0: 0.6})
    assert [render([Layer(lamp, 0, given)])[0, 0, 0] for given in settings] == [51, 102, 153]
    with pytest.raises(InputError, match="no parameter 1: the parameters are 'level'"):
        render([Layer(lamp, 0, {1: 0})])


@pytest.mark.parametrize("size", [(0, 5), (5, 8193)])
def test_a_size_past_the_limit_is_refused(size):
    with pytest.raises(InputError, match="MAX_PICTURE_SIDE"):
        render([], size)


def test_an_image_must_be_rgba_bytes():
    with pytest.raises(ValueError, match=r"images\[1\]"):
        render([], images={1: np.zeros((2, 2, 3), np.uint8)})


def test_frames_are_a_sixtieth_of_a_second_apart(tmp_path):
    (clock,) = open_file(tmp_path, document(CLOCK), time=0.2)
    assert clock.frame_count == 60
    assert [clock.truecolor(frame)[0, 0, 0] for frame in (0, 12, 36)] == [51, 102, 204]
    assert clock.truecolor(0, (7, 5)).shape == (5, 7, 4)


def test_a_parameter_goes_to_the_definitions_that_have_it(tmp_path):
    documents = document(gray("0"), parameters=LEVEL), document(gray(0.4), name="plain")
    found = open_file(tmp_path, *documents, parameters={"level": 1})
    assert {each.name: each.truecolor()[0, 0, 0] for each in found} == {"test": 255, "plain": 102}
    with pytest.raises(InputError, match="no parameter 'Level': the parameters are 'level'"):
        open_file(tmp_path, *documents, parameters={"Level": 1})


def test_images_come_from_files_and_a_missing_one_is_noted(tmp_path):
    Image.new("RGB", (1, 1), (1, 2, 3)).save(tmp_path / "dot.png")
    choice = {"image": 0, "imageArgType": "parameter"}
    data = document(V("VSampler", 4, vector(0.5, 0.5), sampler=choice), parameters=LEVEL)
    (found,) = open_file(tmp_path, data, images={0: tmp_path / "dot.png"})
    assert (found.truecolor()[0, 0].tolist(), found.notes) == ([1, 2, 3, 255], [])
    (found,) = open_file(tmp_path, data)
    assert found.notes == ["there is no image 0, so its samples are transparent"]


def test_a_translucent_picture_is_not_darkened_again_on_the_screen():
    (screen,) = Animation([Layer(define(vector(1, 1, 1, 0.6)))], frames=1).screens()
    assert (screen.rgb() == 153).all()


def test_a_synth_of_one_ramp_keeps_to_a_single_palette_from_its_first_frame():
    distance = V("VLength", 1, V("VNormPos", 2))
    waves = (V("VSinOsc", 1, 1, V("VMul", 1, distance, 9), scale, 0.5) for scale in (0.5, -0.5))
    rings = define(
        V("VRGBOut", 4, *waves, V("VSinOsc", 1, 1, V("VMul", 1, distance, 18), 0.5, 0.5))
    )
    assert not any(screen.scbs.any() for screen in Animation([Layer(rings)], frames=6).screens())


def test_the_benchmark_compares_two_ways_to_the_same_picture():
    ours = render([Layer(ripples_definition(), 0.7)])
    assert np.abs(ours.astype(int) - ripples_in_numpy(0.7)).max() <= 1


@pytest.mark.parametrize(("name", "period"), [("plasma", 120), ("tunnel", 60), ("copper", 120)])
def test_the_examples_move_and_repeat(examples, name, period):
    path = examples / "synths" / f"{name}.yaml"
    (synth,) = drawables(path, frames=None, time=0, parameters={}, images={})
    first, later, again = (synth.truecolor(frame).astype(int) for frame in (0, 20, period))
    assert np.abs(first - later).mean() > 5
    assert np.abs(first - again).mean() < 0.1


@pytest.mark.parametrize("name", ["plasma", "tunnel", "copper"])
def test_the_examples_fit_their_palettes_exactly_so_cannot_flicker(examples, name):
    path = examples / "synths" / f"{name}.yaml"
    (synth,) = drawables(path, frames=20, time=0.3, parameters={}, images={})
    for frame, screen in enumerate(synth.screens()):
        assert np.abs(screen.rgb().astype(int) - synth.truecolor(frame)[..., :3]).max() <= 8
