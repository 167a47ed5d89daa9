"""Faults that other blitters have shipped, each restated for this API and run on every port."""

import numpy as np
import pytest

import joey as jl
from tests.api.helper import BLACK, WHITE, pixels, show


@pytest.fixture
def stage(joey_machine):
    jl.jlSurfaceClear(joey_machine.jlStageGet(), 15)
    return joey_machine.jlStageGet()


def snap(surface, x, y, w, h, stride, double_wide=False, size=None):
    buffer = bytearray([0xAA]) * (size or h * stride)
    jl.jlSurfaceSnapIndexed(surface, x, y, w, h, buffer, stride, double_wide)
    return list(buffer)


PASTES = {
    "negative destination": ((-2, -1, 4, 2, range(1, 9), 4, False), {(0, 0): 7, (1, 0): 8}),
    "x below 0": ((-1, 5, 2, 1, [1, 2], 2, False), {(0, 5): 2}),
    "left clip in a byte": ((-3, 0, 3, 1, [1, 2, 3], 3, True), {(0, 0): 2, (1, 0): 3, (2, 0): 3}),
    "last left nibble": ((1, 0, 2, 1, [1, 2], 2, False), {(1, 0): 1, (2, 0): 2}),
    "edge masks": ((15, 0, 2, 1, [0xF1, 0xA2], 2, False), {(15, 0): 1, (16, 0): 2}),
    "short last row": (
        (0, 0, 2, 2, [1, 2, 9, 9, 3, 4], 4, False),
        {(0, 0): 1, (1, 0): 2, (0, 1): 3, (1, 1): 4},
    ),
    "stride below width": (
        (0, 0, 3, 2, [1, 2, 3, 4], 1, False),
        {(0, 0): 1, (1, 0): 2, (2, 0): 3, (0, 1): 2, (1, 1): 3, (2, 1): 4},
    ),
}


@pytest.mark.parametrize("case", PASTES)
def test_paste(stage, case):
    (x, y, w, h, data, stride, double_wide), changed = PASTES[case]
    jl.jlSurfacePasteIndexed(stage, x, y, w, h, bytes(data), stride, double_wide)
    wanted = np.full((200, 320), 15)
    for (column, row), index in changed.items():
        wanted[row, column] = index
    assert np.array_equal(pixels(stage), wanted)


def test_a_negative_source_does_not_shift_a_snap(stage):
    jl.jlDrawPixel(stage, 0, 0, 7)
    assert snap(stage, -2, 0, 4, 1, 4) == [0, 0, 7, 15]


def test_a_doubled_snap_is_clipped_inside_a_byte(stage):
    jl.jlSurfacePasteIndexed(stage, -3, 0, 3, 1, bytes([1, 2, 3]), 3, True)
    assert snap(stage, -1, 0, 3, 1, 3, True) == [0, 3, 15]


def test_an_odd_width_is_not_rounded_up(stage):
    assert snap(stage, 0, 0, 3, 2, 4) == [15, 15, 15, 0xAA, 15, 15, 15, 0xAA]


def test_plane_order_in_the_saved_file(joey_machine, joey_port, tmp_path):
    surface = jl.jlSurfaceCreate()
    jl.jlSurfacePasteIndexed(surface, 0, 0, 4, 1, bytes([1, 2, 4, 8]), 4, False)
    assert jl.jlSurfaceSaveFile(surface, tmp_path / "file")
    planes = {0: 0x80, 8000: 0x40, 16000: 0x20, 24000: 0x10}
    words = {0: 0x80, 2: 0x40, 4: 0x20, 6: 0x10}
    wanted = {"st": words, "amiga": planes, "x68000": planes}.get(joey_port, {0: 0x12, 1: 0x48})
    saved = (tmp_path / "file").read_bytes()[:32000]
    assert {offset: byte for offset, byte in enumerate(saved) if byte} == wanted


@pytest.mark.parametrize(
    ("rect", "copied"),
    [
        ((304, 0, 16, 1), np.s_[0, 304:320]),
        ((16, 0, 16, 1), np.s_[0, 16:32]),
        ((15, 0, 2, 1), np.s_[0, 0:32]),
        ((100, 10, 65535, 65535), np.s_[10:200, 96:320]),
        ((32767, 0, 32800, 1), np.s_[0:0]),
        ((5, 0, 0, 10), np.s_[0:0]),
        ((-8, 0, 8, 10), np.s_[0:0]),
    ],
)
def test_copy_rect(stage, rect, copied):
    other = jl.jlSurfaceCreate()
    jl.jlSurfaceClear(other, 6)
    jl.jlSurfaceCopyRect(stage, other, *rect)
    wanted = np.full((200, 320), 15)
    wanted[copied] = 6
    assert np.array_equal(pixels(stage), wanted)


def test_a_paste_across_an_edge_is_redrawn(stage, joey_machine):
    show(joey_machine), show(joey_machine)
    jl.jlSurfacePasteIndexed(stage, -1, -1, 2, 2, bytes([1, 2, 3, 4]), 2, False)
    picture = show(joey_machine)
    red, green, blue = picture[0, 0]
    assert (red >> 5, green, blue) == (5, 0, 0)  # $A00, at any depth
    assert picture[0, 1].tolist() == picture[1, 0].tolist() == WHITE


def test_still_content_does_not_flash_between_pages(joey_machine):
    jl.jlDrawPixel(jl.jlStageGet(), 0, 0, 15)
    show(joey_machine)
    jl.jlDrawPixel(jl.jlStageGet(), 0, 9, 15)
    for _ in range(2):
        assert show(joey_machine)[[0, 9], 0].tolist() == [WHITE, WHITE]


def test_pixels_and_colors_arrive_together(stage, joey_machine):
    show(joey_machine)
    new = jl.jlSurfaceCreate()
    jl.jlSurfaceClear(new, 1)
    # Old pixels in new colours would be red, and new pixels in old colours blue.
    jl.jlPaletteSet(new, 0, [0, 0x000] + [0xF00] * 14)
    seen = []
    for call in (lambda: jl.jlSurfaceCopy(stage, new), jl.jlStagePresent, jl.jlWaitVBL):
        call()
        seen.append(np.unique(jl.screenshot().reshape(-1, 3)[::997], axis=0).tolist())
    assert seen in ([[WHITE], [WHITE], [BLACK]], [[WHITE], [BLACK], [BLACK]])
