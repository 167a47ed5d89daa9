"""A baseline is compared by each frame's content, and by how long it is held."""

import pytest

from conformance.judge.baseline import Baseline
from tests.judge.building import CREATE, CUT_OFF, PRESENT, WAIT, dot, paste, recording, step

SHOW = [PRESENT, WAIT]
GAME = [dot(1), *SHOW, dot(2), *SHOW, dot(3), *SHOW]


def compared(stored, new, **options):
    return Baseline(recording(*stored), recording(*new), "good", **options)


def held(*blanks):
    return [each for count in blanks for each in (PRESENT, *[WAIT] * count)]


def test_the_same_pictures_from_other_calls_match():
    for new in (GAME, [step("jlFillRect", 0, 1, 6, 1, 1, 15), *GAME[1:]]):
        baseline = compared(GAME, new)
        assert (baseline.matches, baseline.lines()) == (True, [])


@pytest.mark.parametrize(
    ("index", "changed"), [(0, [0, 1, 2]), (3, [1, 2]), (6, [2])], ids=["first", "middle", "last"]
)
def test_every_changed_frame_is_found(index, changed):
    new, old_frames = [*GAME[:index], dot(9), *GAME[index:]], []
    baseline = compared(GAME, new, on_change=old_frames.append)
    assert (baseline.matches, baseline.changed_frames) == (False, changed)
    assert baseline.lines()[:2] == [
        f"frame {changed[0]} is the first that differs from good",
        "  found: pixel (9, 6) of stage is 15, wanted 0; 1 pixel differs",
    ]
    assert baseline.lines()[-1] == f"  frames that differ: {len(changed)}"
    assert [old.pixels[6, 1:].sum() // 15 - 1 for old in old_frames] == changed


@pytest.mark.parametrize(
    ("stored", "new", "retimed"),
    [
        (held(1, 1, 1), held(3, 1, 1), [0]),
        (held(1, 1, 1), held(1, 0, 1), [1]),
        (held(1, 1, 1), held(1, 1, 2), [2]),
        (held(2, 2, 2), held(1, 1, 1), [0, 1, 2]),
        (held(1, 1), [WAIT, *held(1, 0)], []),  # it now waits before each present
        ([WAIT, *held(1, 0)], held(1, 1), []),
        ([*held(3, 0), CUT_OFF], held(3, 3), []),  # nobody saw the end of the last frame
        (held(3, 3), [*held(2, 0), CUT_OFF], [0]),
    ],
)
def test_how_long_each_frame_is_held(stored, new, retimed):
    baseline = compared(stored, new)
    assert (baseline.retimed_frames, baseline.matches) == (retimed, not retimed)


def test_a_retimed_frame_is_named_with_both_times():
    lines = compared(held(1, 1, 1), held(1, 3, 2)).lines()
    assert lines == [
        "frame 1 is held for 3 blanks, and for 1 in good",
        "  frames held for another time: 2",
    ]


@pytest.mark.parametrize(("stored", "new"), [(3, 2), (2, 3)])
def test_a_frame_too_few_or_too_many(stored, new):
    baseline = compared(held(*[2] * stored), held(*[2] * (new - 1), 5 if new < stored else 2))
    assert not baseline.matches
    assert baseline.lines() == [
        f"the frame count is {new}, and good has {stored}: frame 2 is in only one of them"
    ]


def test_a_limit_checks_only_the_first_frames():
    assert compared(GAME, [*GAME[:5], dot(9), CUT_OFF], limit=2).matches
    assert compared(GAME, GAME, limit=9).matches
    assert not compared(GAME, [*GAME[:3], dot(9), PRESENT, CUT_OFF], limit=2).matches
    assert not compared(GAME, [*GAME[:2], CUT_OFF], limit=2).matches


def blame(stored, new):
    return [line.strip() for line in compared(stored, new).lines()[2:-1]]


def test_the_call_that_last_wrote_the_pixel_is_blamed():
    beside = [dot(4), dot(6), *(step("jlDrawPixel", 0, 5, y, 1) for y in (5, 7))]
    stored, new = ([*GAME, dot(5, color, line=7), *beside, PRESENT] for color in (1, 2))
    assert blame(stored, [*new, dot(5)]) == [
        "last written by: jlDrawPixel(stage, 5, 6, 2), call 9, at game.c:7",
        "in the baseline: jlDrawPixel(stage, 5, 6, 1), call 9, at game.c:7",
    ]


def test_blame_goes_back_through_copies_to_the_drawing():
    copies = [step("jlSurfaceCopy", 2, 1), step("jlSurfaceCopy", 0, 2)]
    failed_load = step("jlSurfaceLoadFile", 0, -1)
    start, end = [CREATE, step("jlSurfaceCreate", 2)], [*copies, failed_load, PRESENT]
    stored, new = ([*start, step("jlSurfaceClear", 1, color), *end] for color in (1, 2))
    assert blame(stored, new) == [
        "last written by: jlSurfaceCopy(stage, s2), call 4",
        "which copied from: jlSurfaceClear(s1, 2), call 2",
        "in the baseline: jlSurfaceClear(s1, 1), call 2",
    ]


@pytest.mark.parametrize(
    "setting",
    [
        lambda place, value: step("jlScbSet", 0, place, value),
        lambda place, value: step("jlPaletteSet", 0, place, (value,) * 16),
    ],
    ids=["SCB", "palette"],
)
def test_a_changed_color_is_blamed_on_the_call_that_set_it(setting):
    stored, new = ([setting(3, value), setting(4, 1), dot(0), PRESENT] for value in (1, 2))
    written = blame(stored, new)[0]
    assert written.startswith("last written by") and written.endswith("call 0")


def test_a_changed_palette_names_a_pixel_that_shows_it():
    stored, new = ([dot(5), step("jlPaletteSet", 0, 0, (w,) * 16), PRESENT] for w in (0x111, 0x222))
    found = compared(stored, new).lines()[1]
    assert found.startswith("  found: colour 1 of palette 0 of stage is $0222, wanted $0111")
    assert found.endswith("So pixel (5, 6) is $0222, wanted $0111")


def test_a_missing_call_is_shown_from_the_baseline():
    assert blame([dot(1), dot(2), PRESENT], [dot(1), PRESENT]) == [
        "in the baseline: jlDrawPixel(stage, 2, 6, 15), call 1"
    ]
    assert blame([dot(1), PRESENT], [dot(2), PRESENT]) == [
        "first changed call: jlDrawPixel(stage, 2, 6, 15), call 0",
        "in the baseline: jlDrawPixel(stage, 1, 6, 15), call 0",
    ]


def test_a_paste_of_other_bytes_is_not_shown_twice():
    [line] = blame([paste(1, 2), PRESENT], [paste(1, 3), PRESENT])
    assert line.startswith("last written by: jlSurfacePasteIndexed")
    assert len(blame([paste(1, 2), PRESENT], [paste(1, 3, 4), PRESENT])) == 2
