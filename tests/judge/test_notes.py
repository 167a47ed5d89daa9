import pytest

from conformance.judge.verification import verify
from conformance.record.recorder import Recorder
from conformance.subjects.targets import choose_targets
from conformance.trace.recording import Recording


def notes_of(draw, ports=("st", "amiga")):
    steps = []
    machine = Recorder(steps.append).machine()
    draw(machine, machine.stage)
    return verify(Recording("t", steps), choose_targets(ports)).notes


def showing(*pairs):
    """A frame for each pair of words, with both in use."""

    def draw(machine, stage):
        machine.jlDrawPixel(stage, 0, 0, 1)
        machine.jlDrawPixel(stage, 0, 1, 2)
        for pair in pairs:
            machine.jlPaletteSet(stage, 0, [0, *pair, *[0x001] * 13])
            machine.jlStagePresent()
            machine.jlWaitVBL()

    return draw


APART, MERGED = (0x800, 0xE00), (0x800, 0x900)
FADE = [(0x100 * (8 * level // 15), 0x100 * (14 * level // 15)) for level in range(16)]


@pytest.mark.parametrize(
    ("pairs", "first_frame"),
    [([MERGED], 0), ([APART, *[MERGED] * 60, APART], 1), ([APART, *[MERGED] * 10], 1)],
    ids=["a still", "for a second", "to the end"],
)
def test_colors_that_stay_one_on_the_st(pairs, first_frame):
    [note] = notes_of(showing(*pairs))
    assert (note.kind, note.frame, note.count) == ("merged-colors", first_frame, 1)
    assert "$0800 and $0900" in note.text
    assert notes_of(showing(*pairs), ["amiga"]) == []


@pytest.mark.parametrize(
    "pairs",
    [FADE, FADE[::-1], FADE[:2:-1], [pair for pair in FADE for _ in range(5)]],
    ids=range(4),
)
def test_a_fade_is_no_finding(pairs):
    assert notes_of(showing(*pairs)) == []


@pytest.mark.parametrize(
    ("sprite_x", "present_between", "count"), [(30, False, 2), (20, False, 0), (30, True, 0)]
)
def test_a_widened_copy_rect_that_wipes_this_frames_drawing(sprite_x, present_between, count):
    def draw(machine, stage):
        clean = machine.jlSurfaceCreate()
        for _ in range(2):
            machine.jlFillRect(stage, sprite_x, 5, 4, 4, 15)
            if present_between:
                machine.jlStagePresent()
                machine.jlWaitVBL()
            machine.jlSurfaceCopyRect(stage, clean, 18, 0, 8, 20)

    notes = notes_of(draw)
    assert [(note.kind, note.count, note.index) for note in notes] == [("widened-copy", 2, 3)][
        :count
    ]
    assert all("pixel (30, 5)" in str(note) and __file__ in str(note) for note in notes)


def test_stalls_and_fast_ram_are_each_said_once():
    def draw(machine, stage):
        for _ in range(15):
            machine.jlSurfaceCreate()
        for _ in range(5):
            machine.jlStagePresent()

    found = [(note.kind, note.count, note.index) for note in notes_of(draw)]
    assert found == [("fast-ram", 3, 13), ("stalled-present", 4, 17)]
    assert notes_of(draw, ["hosted"]) == []
