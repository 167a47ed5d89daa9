import pytest
from hypothesis import given
from hypothesis import strategies as st

from adl.language import SemanticalError
from adl.pixel_buffer import PixelBufferDrawable, pixels
from tests.language.helper import asset, color, linked

FIRST, SECOND = [10, 20, 30, 255], [200, 100, 0, 255]


def buffer(width, height, operations, checker=(2, 1)):
    return linked(
        color("first", 10, 20, 30, alpha=0),
        color("second", 200, 100, 0),
        asset("PixelBufferOperations.FillOperation", "fill", color="first"),
        asset(
            "PixelBufferOperations.CheckerboardFillOperation",
            "board",
            firstCheckerColor="first",
            secondCheckerColor="second",
            checkerWidth=checker[0],
            checkerHeight=checker[1],
        ),
        asset("PixelBuffer", "buffer", width=width, height=height, operations=operations),
    )["buffer"]


def test_a_new_buffer_is_opaque_black_and_read_only():
    picture = pixels(buffer(2, 1, []))
    assert picture.tolist() == [[[0, 0, 0, 255]] * 2]
    assert not picture.flags.writeable


def test_operations_overwrite_in_order_and_ignore_alpha():
    assert pixels(buffer(3, 1, ["board", "fill"])).tolist() == [[FIRST] * 3]
    assert pixels(buffer(3, 1, ["fill", "board"] * 1000)).tolist() == [[FIRST, FIRST, SECOND]]


sides = st.integers(1, 12)


@given(sides, sides, sides | st.just(2**31 - 1), sides)
def test_a_checkerboard_starts_with_its_first_colour_at_the_top_left(width, height, across, down):
    picture = PixelBufferDrawable(buffer(width, height, ["board"], (across, down))).truecolor()
    assert picture.tolist() == [
        [SECOND if (x // across + y // down) % 2 else FIRST for x in range(width)]
        for y in range(height)
    ]


def test_a_small_buffer_is_centred_and_a_large_one_is_scaled():
    small = PixelBufferDrawable(buffer(20, 10, ["fill"])).truecolor(size=(320, 200))
    assert (small[95:105, 150:170] == FIRST).all()
    assert small[..., 3].astype(bool).sum() == 200
    large = PixelBufferDrawable(buffer(640, 400, ["fill"]))
    assert (large.truecolor(size=(320, 200)) == FIRST).all()
    assert large.notes == ["scaled from 640x400 to 320x200"]


def test_a_buffer_without_pixels_cannot_be_drawn():
    with pytest.raises(SemanticalError, match="height 0 has no pixels"):
        pixels(buffer(5, 0, []))
