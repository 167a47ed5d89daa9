"""The artist's indices, sheets, layers, and the rules that a game sets for its palettes."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image

from adl import art
from adl.pictures import open_picture
from joey.errors import InputError
from tests.pictures.helper import COLUMNS, ROWS, first_screen, ilbm, rgb, save_indexed, screen_dump
from tests.scinth.graphs import as_yaml, document, vector

NO_BLACK = [0x00F + level * 0x110 for level in range(16)]
STRIPES = COLUMNS // 20
GRADIENT = np.dstack([ROWS, COLUMNS // 2, 255 - ROWS]).astype(np.uint8)
ST_LEVELS = {0, 2, 4, 6, 9, 11, 13, 15}


@pytest.fixture
def png(tmp_path):
    def save(pixels, words=None, **options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.png"
        if words is not None:
            return save_indexed(path, pixels, words, **options)
        Image.fromarray(pixels).save(path)
        return path

    return save


def both(artwork):
    """The indices and colours of a 320x200 picture, as a screen and as a sprite."""
    screen, sprite = artwork.screen(), artwork.sprite()
    return (screen.indices, screen.words()), (
        sprite.indices,
        np.take(sprite.palette, sprite.indices),
    )


@pytest.mark.parametrize(
    ("indices", "words", "moved"),
    [
        (np.minimum(STRIPES, 14), NO_BLACK, {0: 15}),
        (np.where(STRIPES == 6, 5, STRIPES), NO_BLACK, {0: 6}),
        (STRIPES % 4, [0xFFF, 0xAAA, 0xAAA, 0], {0: 15}),
        (STRIPES, [*NO_BLACK[:9], NO_BLACK[0], *NO_BLACK[10:]], {0: 9}),
        (STRIPES, [*NO_BLACK[:9], 0, *NO_BLACK[10:]], {0: 9, 9: 0}),
        (np.take([0, 1, 2, 40], STRIPES % 4), [0, *NO_BLACK * 3], {40: 15}),
    ],
    ids=["last free", "another free", "short", "a twin", "black elsewhere", "past 15"],
)
def test_only_the_colour_that_cannot_stay_is_moved(png, indices, words, moved):
    table = np.array([moved.get(index, index) for index in range(64)])
    for got, colors in both(art.load(png(indices, words))):
        assert np.array_equal(got, table[indices])
        assert np.array_equal(colors, np.take(words, indices))


def test_unused_entries_keep_their_colours_for_cycling(png):
    screen = first_screen(png(STRIPES % 2, NO_BLACK[:8]))
    assert screen.palettes[0, 1:8].tolist() == NO_BLACK[1:8]


def test_with_no_entry_free_the_other_indices_still_stay(png):
    indices = (ROWS + COLUMNS % 15) % 16
    (on_screen, colors), (in_sprite, _) = both(art.load(png(indices, NO_BLACK)))
    assert np.array_equal(colors, np.take(NO_BLACK, indices))
    assert np.array_equal(on_screen[indices > 0], indices[indices > 0])
    assert (in_sprite == indices).mean() > 13.9 / 16


def test_a_dump_keeps_its_scbs_when_colour_zero_moves(file):
    palettes = [np.roll(NO_BLACK, number) for number in range(16)]
    screen = first_screen(file("a.shr", screen_dump(STRIPES % 15, np.arange(200) % 16, palettes)))
    assert np.array_equal(screen.scbs, np.arange(200) % 16)
    assert np.array_equal(screen.indices, np.where(STRIPES % 15, STRIPES, 15))


@pytest.mark.parametrize(("size", "factor"), [((320, 200), 2), ((320, 200), 3), ((256, 192), 2)])
def test_an_exact_enlargement_gives_back_the_screen(png, size, factor):
    pixels = rgb(ROWS // 20 * 0x100 + (ROWS + COLUMNS) % 3 * 7)[: size[1], : size[0]]
    enlarged = png(pixels.repeat(factor, axis=0).repeat(factor, axis=1))
    assert np.array_equal(first_screen(enlarged).words(), first_screen(png(pixels)).words())


@pytest.mark.parametrize("key", ["FF00FF", "#ff00ff", 0xFF00FF])
def test_a_key_is_transparent_and_black_stays_solid(png, key):
    for path in png([[0, 1, 2]], [0xF0F, 0xF00, 0]), png(rgb([[0xF0F, 0xF00, 0]])):
        artwork = art.load(path, key=key)
        assert artwork.sprite().mask.tolist() == [[False, True, True]]
        assert artwork.screen().words()[99, 158:160].tolist() == [0, 0xF00]


def test_a_key_that_matches_nothing_says_what_is_there(png):
    notes = art.load(png(rgb([[0xE0E]])), key="FF00FF").drawable.notes
    assert notes == ["no pixel has the key FF00FF; the top left one is EE00EE"]


def test_a_crop_keeps_pixels_and_indices(png, file):
    indices = np.indices((256, 352)).sum(axis=0) % 16
    path = png(indices, [0, *NO_BLACK[1:]])
    assert np.array_equal(art.load(path, crop=True).screen().indices, indices[:200, :320])
    assert np.array_equal(art.load(path, crop=(5, 7, 3, 2)).sprite().indices, indices[7:9, 5:8])
    with pytest.raises(InputError, match=r"3x2\+350\+0 is not inside this 352x256"):
        art.load(path, crop=(350, 0, 3, 2))
    interlaced = file("a.iff", ilbm(320, 512, 1, bytes(40 * 512), CAMG=(4).to_bytes(4)))
    assert art.load(interlaced, crop=True).sprite().height == 400


@pytest.mark.parametrize("spare", [0, 1, 3], ids=["no last margin", "margin", "and a gap"])
def test_tiles_have_a_margin_and_spacing(png, spare):
    sheet = np.zeros((9 + spare, 11 + spare), int)
    sheet[1:4, 1:5], sheet[1:4, 7:11], sheet[6:9, 1:5], sheet[6:9, 7:11] = 1, 2, 3, 4
    path, gaps = png(sheet, [0, *NO_BLACK]), {"margin": 1, "spacing": 2}
    for tiles in (
        art.load(path, tiles=(4, 3), **gaps).sprites(),
        art.load(path).sprite().tiles(4, 3, **gaps),
    ):
        assert [tile.indices.tolist() for tile in tiles] == [[[n] * 4] * 3 for n in (1, 2, 3, 4)]
    with pytest.raises(InputError, match="does not divide into 5x7 tiles"):
        art.load(path, tiles=(5, 7))


def test_a_menu_over_a_synth_keeps_its_own_colours(examples):
    menu = art.load(examples / "assets", "Menu")
    layered = art.load(examples / "synths/plasma.yaml", frames=4).with_layer(menu)
    wanted = menu.drawable.cutout(0, (320, 200))
    solid = wanted[..., 3] == 255
    for frame in (0, 3):
        error = np.abs(layered.screen(frame).rgb()[solid].astype(int) - wanted[solid][:, :3])
        assert error.mean() < 17 / 2
    assert not np.array_equal(layered.screen(0).words()[:, :30], layered.screen(3).words()[:, :30])


@pytest.mark.parametrize(
    ("at", "lit"), [((5, 7), [[7, 5], [7, 6]]), ((-1, 0), [[0, 0]]), ((320, 0), [])]
)
def test_a_layer_is_placed_and_clipped(png, at, lit):
    layered = art.load(png(rgb([[0]]))).with_layer(art.load(png(rgb([[0xFFF] * 2]))), at=at)
    assert np.argwhere(layered.screen().words()).tolist() == lit


def test_a_translucent_synth_lets_the_layer_under_it_through(png, tmp_path):
    (tmp_path / "veil.yaml").write_text(as_yaml(document(vector(1, 0, 0, 0.4))))
    layered = art.load(png(rgb([[0x00F]]))).with_layer(art.load(tmp_path / "veil.yaml"))
    assert layered.screen().words()[99, 159:161].tolist() == [0x609, 0x600]


@pytest.mark.parametrize("dither", [False, True])
@pytest.mark.parametrize("reserve", [{12: 0xF00, 13: 0x0F0}, dict.fromkeys(range(1, 15), 0x123)])
def test_reserved_entries_are_left_alone_in_every_palette(png, examples, reserve, dither):
    paths = png(GRADIENT), png(STRIPES, NO_BLACK), png(STRIPES % 14, NO_BLACK)
    for path in (*paths, examples / "synths/tunnel.yaml"):
        artwork = art.load(path, reserve=reserve, frames=2)
        screen, sprite = artwork.screen(artwork.frame_count - 1, dither=dither), artwork.sprite()
        assert not np.isin([screen.indices, sprite.indices], list(reserve)).any()
        palettes = np.vstack([screen.palettes, sprite.palette])
        assert (palettes[:, list(reserve)] == list(reserve.values())).all()


def test_art_that_fits_around_reserved_entries_is_exact(png):
    words = np.take(NO_BLACK, STRIPES % 11)
    for path in png(rgb(words)), png(STRIPES % 11, NO_BLACK):
        for _, colors in both(art.load(path, reserve=range(1, 5))):
            assert np.array_equal(colors, words)


def test_a_given_palette_is_used_on_every_line(png):
    given = [0, 0xF00, 0xF00, 0xFFF]
    for palette in given, png([[0]], given):
        screen = art.load(png(rgb([[0xE11, 0xDDD, 0x111]])), palette=palette).screen()
        assert screen.indices[99, 158:161].tolist() == [1, 3, 0]
        assert (screen.palettes[:, :4] == given).all()
    assert art.load(png([[2, 1]], given), palette=given).screen().indices[99, 159] == 2


def test_three_bits_give_only_colours_that_an_st_has(png):
    for path in png(GRADIENT), png(STRIPES, NO_BLACK):
        for _, colors in both(art.load(path, color_bits=3)):
            assert set(np.unique(rgb(colors) // 17)) <= ST_LEVELS
    words = np.take([0x249, 0xBDF, 0x960], STRIPES % 3)
    assert np.array_equal(
        art.load(png(rgb(words)), color_bits=3).screen(dither=True).words(), words
    )


@pytest.mark.parametrize(
    "options",
    [{"color_bits": 2}, {"reserve": [0]}, {"reserve": range(1, 16)}, {"key": "pink"}, {"key": -1}],
    ids=str,
)
def test_a_bad_argument_is_a_value_error(png, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        art.load(png(GRADIENT), **options)


def test_many_large_pictures_cost_what_one_does(png):
    path = png(np.zeros((1200, 1600, 3), np.uint8))
    tracemalloc.start()
    pictures = [open_picture(path) for _ in range(20)]
    for picture in pictures:
        assert picture.truecolor().shape == (1200, 1600, 4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * 1200 * 1600 * 4
