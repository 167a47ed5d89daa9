from itertools import pairwise

import numpy as np
import pytest

from adl.palette import Fitter, fit
from tests.pictures.helper import COLUMNS, ROWS, Film, rgb, seam_count, squared_error
from tools.bench.palette import flicker, landscape, plasma, rainbow

BACKGROUND = landscape()


def ball(frame):
    return (COLUMNS - 20 - 14 * frame) ** 2 + (ROWS - 10 - 9 * frame) ** 2 < 100


def with_ball(frame):
    return np.where(ball(frame)[..., None], rgb(0xF0F), BACKGROUND)


def changes(screens):
    return np.array([one.words() != other.words() for one, other in pairwise(screens)])


@pytest.mark.parametrize("dither", [False, True])
def test_a_ball_crosses_a_picture_without_disturbing_it(dither):
    screens = list(Film(map(with_ball, range(20))).screens(dither))
    for frame, screen in enumerate(screens):
        elsewhere = ~ball(frame) & ~ball(0)
        assert np.array_equal(screen.words()[elsewhere], screens[0].words()[elsewhere])
        assert (screen.words()[ball(frame)] == 0xF0F).all()


def test_an_unforeseen_ball_gets_its_colour_for_one_small_change():
    fitter = Fitter()
    screens = [fitter.fit(with_ball(frame)) for frame in range(20)]
    untouched = ~np.any([ball(frame) for frame in range(20)], axis=0)
    assert changes(screens).sum(axis=0)[untouched].max() <= 1
    assert changes(screens).any(axis=0)[untouched].mean() < 1 / 15
    # The first few pixels to reach a band of lines are not yet worth an entry.
    on_the_ball = np.hstack([screen.words()[ball(frame)] for frame, screen in enumerate(screens)])
    assert (on_the_ball == 0xF0F).mean() > 0.95


def test_a_still_half_stays_still_beside_a_plasma():
    frames = (np.where(COLUMNS[..., None] < 163, BACKGROUND, plasma(frame)) for frame in range(20))
    changed = changes(Film(frames).screens())
    assert not changed[:, :, :163].any()
    assert changed[:, :, 163:].any()


def test_a_plasma_changes_far_less_than_when_each_frame_is_fitted_afresh():
    film = Film(map(plasma, range(20)))
    steady, afresh = list(film.screens()), [fit(frame) for frame in film.frames]
    assert changes(steady).mean() < changes(afresh).mean() / 2
    last = film.frames[-1]
    assert squared_error(steady[-1].rgb(), last) < 1.5 * squared_error(afresh[-1].rgb(), last)


@pytest.mark.parametrize("previewed", [True, False])
def test_a_plasma_of_one_ramp_has_no_seams_and_keeps_its_colours(previewed):
    frames = list(map(plasma, range(0, 40, 2)))
    screens = list(Film(frames).screens() if previewed else map(Fitter().fit, frames))
    if not previewed:
        del screens[0]  # nothing said that it would move
    assert [seam_count(screen) for screen in screens] == [0] * len(screens)
    assert len(np.unique([screen.words() for screen in screens])) <= 20


def test_a_drifting_rainbow_is_nearly_as_true_as_fresh_fits_and_far_steadier():
    film = Film(map(rainbow, range(16)))
    steady, afresh = list(film.screens()), [fit(frame) for frame in film.frames]
    errors = [squared_error(each[-1].rgb(), film.frames[-1]) for each in (steady, afresh)]
    assert errors[0] < 1.2 * errors[1]
    assert flicker(steady, film.frames) < 0.7 * flicker(afresh, film.frames)
    assert max(map(seam_count, steady)) <= 20


def test_a_turning_square_of_colours_ends_nearly_as_true_as_a_fresh_fit():
    def square(angle):
        x, y = (COLUMNS - 160) / 64, (ROWS - 100) / 64
        u, v = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
        colors = 127 + 127 * np.dstack([u, v, u * v])
        inside = (np.maximum(abs(u), abs(v)) < 1)[..., None]
        return np.where(inside, colors, rgb(0x468)).astype(np.uint8)

    film = Film(map(square, np.linspace(-1.5, 0, 8)))
    *_, last = film.screens()
    fresh_error = squared_error(fit(square(0)).rgb(), square(0))
    assert squared_error(last.rgb(), square(0)) < 1.3 * fresh_error


def test_a_fade_from_black_ends_as_a_good_picture():
    *_, last = Film((BACKGROUND * (step / 15)).astype(np.uint8) for step in range(16)).screens()
    best = squared_error(fit(BACKGROUND).rgb(), BACKGROUND)
    assert squared_error(last.rgb(), BACKGROUND) < 2 * best


def test_a_cut_is_fitted_at_once():
    fitter = Fitter()
    fitter.fit(plasma(0))
    best = squared_error(fit(BACKGROUND).rgb(), BACKGROUND)
    assert squared_error(fitter.fit(BACKGROUND).rgb(), BACKGROUND) < 2 * best


def test_a_frame_that_fits_exactly_is_exact_whatever_came_before():
    flat = rgb(ROWS // 13 * 0x100 + COLUMNS // 22 + 1)
    fitter = Fitter()
    fitter.fit(np.where(COLUMNS[..., None] < 160, flat, plasma(0)))
    assert np.array_equal(fitter.fit(flat).rgb(), flat)


def test_a_caller_may_draw_each_frame_in_the_same_array():
    fitter, canvas = Fitter(), np.zeros((200, 320, 3), np.uint8)
    fitter.fit(canvas)
    canvas[:] = 255
    assert (fitter.fit(canvas).words() == 0xFFF).all()
