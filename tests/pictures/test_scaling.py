import numpy as np
import pytest

from adl.imaging.scaling import fit_into


def grey(levels):
    return np.dstack([levels] * 3 + [np.full_like(levels, 255)]).astype(np.uint8)


def checkerboard(side, cell):
    return grey((np.indices((side, side)) // cell).sum(axis=0) % 2 * 255)


@pytest.mark.parametrize(
    ("size", "left", "top", "width", "height"),
    [
        ((3, 2), 158, 99, 3, 2),
        ((320, 200), 0, 0, 320, 200),
        ((640, 100), 0, 75, 320, 50),
        ((300, 400), 85, 0, 150, 200),
        ((8192, 1), 0, 99, 320, 1),
    ],
)
def test_a_picture_is_centred_and_shrunk_in_proportion(size, left, top, width, height):
    expected = np.zeros((200, 320, 4), np.uint8)
    expected[top : top + height, left : left + width] = 255
    assert np.array_equal(fit_into(grey(np.full(size[::-1], 255)), (320, 200)), expected)


def test_a_checkerboard_stays_crisp():
    assert np.array_equal(fit_into(checkerboard(256, 32), (200, 200)), checkerboard(200, 25))


def test_a_checkerboard_too_fine_to_show_turns_grey():
    assert np.abs(fit_into(checkerboard(800, 1), (200, 200))[..., 0] - 127.5).max() < 4


def test_a_thin_line_does_not_vanish():
    levels = np.zeros((800, 800), int)
    levels[:, 401] = 255
    assert fit_into(grey(levels), (200, 200))[..., 0].any(axis=1).all()


def test_the_colour_of_transparent_pixels_does_not_bleed():
    picture = np.full((400, 400, 4), (255, 0, 255, 0), np.uint8)
    picture[:, ::2] = 0, 255, 0, 255
    assert not fit_into(picture, (100, 100))[..., 0].any()
