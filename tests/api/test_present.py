import numpy as np
import pytest

from joey import Machine
from joey.geometry import Rect
from tests.api.helper import BLACK, ONE_PAGE, PORTS, TWO_PAGES, WHITE, show


def corner(machine):
    return machine.screenshot()[0, 0].tolist()


def with_white_corner(port):
    machine = Machine(port)
    machine.jlDrawPixel(machine.jlStageGet(), 0, 0, 15)
    assert corner(machine) == BLACK
    return machine


@pytest.mark.parametrize("port", ONE_PAGE)
def test_one_page_changes_at_once_and_never_waits(port):
    machine = with_white_corner(port)
    machine.jlStagePresent()
    assert corner(machine) == WHITE
    machine.jlStagePresent()
    assert machine.jlFrameCount() == 0


@pytest.mark.parametrize("port", TWO_PAGES)
def test_two_pages_flip_at_the_blank(port):
    machine = with_white_corner(port)
    machine.jlStagePresent()
    assert (corner(machine), machine.jlFrameCount()) == (BLACK, 0)
    assert machine.port.landed().display()[0, 0] == 0xFFFFFF
    assert (corner(machine), machine.jlFrameCount()) == (BLACK, 0)
    machine.jlWaitVBL()
    assert (corner(machine), machine.jlFrameCount()) == (WHITE, 1)


@pytest.mark.parametrize("port", TWO_PAGES)
def test_a_second_present_waits_even_with_nothing_dirty(port):
    machine = with_white_corner(port)
    for blanks in (0, 1, 2):
        machine.jlStagePresent()
        assert machine.jlFrameCount() == blanks
    assert corner(machine) == WHITE


def test_on_dos_a_color_change_takes_the_next_wait():
    machine = with_white_corner("dos")
    stage, counts = machine.jlStageGet(), []

    def note(call):
        call()
        counts.append(machine.jlFrameCount())

    machine.jlPaletteSet(stage, 0, [0xF00] * 16)
    note(machine.jlStagePresent)
    assert corner(machine) == [255, 0, 0]
    note(machine.jlWaitVBL)  # returns at once
    note(machine.jlWaitVBL)
    machine.jlPaletteSet(stage, 0, [0xF00] * 16)  # the same words are no change
    machine.jlScbSet(stage, 0, 1)  # nor is an SCB
    note(machine.jlStagePresent)
    note(machine.jlWaitVBL)
    assert corner(machine) == show(machine)[0, 0].tolist() == WHITE  # on both pages
    machine.jlPaletteSet(stage, 9, [0x0F0] * 16)
    note(machine.jlStagePresent)
    note(machine.jlStagePresent)  # this one uses up the free wait
    note(machine.jlWaitVBL)
    assert counts == [1, 1, 2, 2, 3, 5, 5, 6]


def test_a_palette_or_scb_alone_reaches_the_display(joey_machine):
    stage = joey_machine.jlStageGet()
    joey_machine.jlSurfaceClear(stage, 15)
    show(joey_machine)
    joey_machine.jlPaletteSet(stage, 0, [0x00F] * 16)
    assert show(joey_machine)[[0, 199], 319].tolist() == [[0, 0, 255]] * 2
    joey_machine.jlScbSet(stage, 199, 1)
    assert show(joey_machine)[[198, 199], 319].tolist() == [[0, 0, 255], WHITE]


def test_present_moves_only_dirty_ranges(joey_machine):
    stage = joey_machine.jlStageGet()
    stage.pixels.fill(Rect(0, 0, 320, 200), 15)  # behind the API's back, so nothing is marked
    joey_machine.jlFillRect(stage, 32, 7, 16, 2, 15)
    lit = np.argwhere(show(joey_machine).any(axis=2))
    assert (lit[0].tolist(), lit[-1].tolist(), len(lit)) == ([7, 32], [8, 47], 32)


def test_each_row_has_one_dirty_range(joey_machine):
    stage = joey_machine.jlStageGet()
    joey_machine.jlFillRect(stage, 10, 0, 5, 4, 1)
    joey_machine.jlSurfacePasteIndexed(stage, 99, 2, 1, 3, b"\1", 0, True)
    assert joey_machine.dirty.rects() == [(10, 0, 15, 2), (10, 2, 101, 4), (99, 4, 101, 5)]
    joey_machine.jlStagePresent()
    assert joey_machine.dirty.rects() == []


@pytest.mark.parametrize("port", PORTS)
def test_a_copy_rect_shows_with_all_that_it_was_widened_to(port):
    machine = Machine(port)
    machine.jlSurfaceClear(white := machine.jlSurfaceCreate(), 15)
    for _ in range(2):  # so that neither page has an old mark
        show(machine)
    machine.jlSurfaceCopyRect(machine.jlStageGet(), white, 20, 5, 1, 1)
    assert np.argwhere(show(machine)[..., 0]).tolist() == [[5, x] for x in range(16, 32)]
