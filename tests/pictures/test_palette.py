import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from adl.palette import Fitter, fit
from tests.pictures.helper import COLUMNS, ROWS, rgb, seam_count, squared_error
from tools.bench.palette import landscape, plasma, squared_errors

seeds = st.integers(0, 2**32 - 1)


def random_palettes(random, pool=4095):
    colors = random.permutation(4095)[:pool] + 1
    return np.array([[0, *random.permutation(colors)[:15]] for _ in range(16)])


@settings(max_examples=25)
@given(seeds, st.sets(st.integers(1, 199), max_size=15), st.integers(1, 16), st.integers(15, 200))
def test_up_to_sixteen_bands_come_out_exactly(seed, cuts, colors_on_a_line, pool):
    random = np.random.default_rng(seed)
    palettes = random_palettes(random, pool)[np.searchsorted(sorted(cuts), range(200), "right")]
    lines = [random.choice(random.permutation(each)[:colors_on_a_line], 320) for each in palettes]
    assert np.array_equal(fit(rgb(lines)).rgb(), rgb(lines))


@pytest.mark.parametrize("colors_on_a_line", [6, 11, 16])
def test_palettes_scattered_over_the_lines_come_out_exactly(colors_on_a_line):
    random = np.random.default_rng(1)
    palettes = random.choice(random_palettes(random), 200)
    lines = [random.choice(random.permutation(each)[:colors_on_a_line], 320) for each in palettes]
    assert np.array_equal(fit(rgb(lines)).rgb(), rgb(lines))


def test_each_channel_goes_to_the_nearest_level():
    picture = np.zeros((200, 320, 3), np.uint8)
    picture[:, :3] = [8, 9, 246], [247, 25, 26], [128, 127, 255]
    assert fit(picture).words()[0, :3].tolist() == [0x01E, 0xF12, 0x87F]


def test_transparency_shows_black():
    picture = np.full((200, 320, 4), 255, np.uint8)
    picture[0, :2, 3] = 0, 0x66
    assert fit(picture).words()[0, :3].tolist() == [0x000, 0x666, 0xFFF]


def test_noise_gives_a_screen_that_a_surface_can_hold():
    noise = np.random.default_rng(2).integers(0, 256, (200, 320, 3), np.uint8)
    screen = fit(noise)
    assert screen.indices.max() == screen.scbs.max() == 15
    assert screen.palettes.shape == (16, 16)
    assert screen.palettes.max() <= 0xFFF
    assert not screen.palettes[:, 0].any()


def test_each_pixel_takes_the_nearest_entry_of_its_line():
    picture = landscape()
    screen = fit(picture)
    offered = rgb(screen.palettes)[screen.scbs].astype(int)
    distances = ((offered[:, None] - picture[:, :, None]) ** 2).sum(axis=3)
    assert np.array_equal(screen.indices, distances.argmin(axis=2))


def test_lines_alike_share_a_palette_however_far_apart():
    picture = np.zeros((200, 320, 3), np.uint8)
    for channel in range(3):
        picture[channel::3, :, channel] = np.linspace(0, 255, 320)
    picture[100, 0] = 255  # one colour too many for an exact fit
    # Rounding to 12 bits alone leaves 17 * 17 / 12 in one channel of three, which is 8.
    assert squared_error(fit(picture).rgb(), picture) < 10


def test_the_same_picture_gives_the_same_screen():
    one, other = fit(landscape(), dither=True), fit(landscape(), dither=True)
    for part in ("indices", "scbs", "palettes"):
        assert np.array_equal(getattr(one, part), getattr(other, part))


def test_dither_makes_the_levels_between():
    ramp = np.dstack([COLUMNS // 4 + 60] * 3).astype(np.uint8)

    def blurred_error(screen):
        return squared_error(screen.rgb().reshape(50, 4, 80, 4, 3).mean((1, 3)), ramp[::4, ::4])

    assert blurred_error(fit(ramp, dither=True)) < blurred_error(fit(ramp)) / 8


def test_dither_leaves_an_exact_picture_alone():
    picture = rgb((ROWS // 20 + COLUMNS // 20) % 16 * 0x101)
    assert np.array_equal(fit(picture, dither=True).rgb(), picture)


def test_a_picture_of_another_shape_is_refused():
    with pytest.raises(ValueError, match=r"\(320, 200, 3\)"):
        fit(np.zeros((320, 200, 3), np.uint8))


def decibels_above_pillow(picture):
    ours, theirs = squared_errors(picture)
    return 10 * np.log10(theirs / ours)


def test_a_landscape_beats_one_palette():
    assert decibels_above_pillow(landscape()) >= 3.5


@pytest.mark.parametrize("name", ["molly.png", "storm.png"])
def test_photographs_beat_one_palette(corpus, name):
    with Image.open(corpus / "scinth" / "media" / name) as photograph:
        assert decibels_above_pillow(np.asarray(photograph.resize((320, 200)))) >= 3.5


def test_art_whose_palettes_each_have_sixteen_colours_is_exact_in_two_copies_of_each():
    random = np.random.default_rng(3)
    own_palettes = [random.permutation(30)[:16] * 0x83 + 1 for _ in range(8)]
    scbs = random.integers(0, 8, 200).astype(np.uint8)
    # A line does without its palette's first colour or its second.
    offers = (np.delete(own_palettes[scb], random.integers(2)) for scb in scbs)
    picture = rgb([random.choice(random.permutation(offer)[:7], 320) for offer in offers])
    assert np.array_equal(Fitter(scb_hint=scbs).fit(picture).rgb(), picture)


def test_a_smooth_picture_is_cut_into_bands_and_not_streaked():
    assert seam_count(fit(plasma(59))) <= 20
