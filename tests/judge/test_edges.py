"""The reference and the ports share no code, so each checks the other at the edges."""

from copy import deepcopy
from itertools import product

import numpy as np
import pytest

from conformance.judge.lockstep import Lockstep, first_disagreement
from conformance.subjects.targets import port_target
from conformance.trace.buffers import WHOLE_TRANSFER, Transfer, paste_step
from tests.judge import every_call
from tests.judge.building import CREATE, PRESENT, WAIT, dot, step
from tests.judge.test_checks import LOAD, SAVE
from tests.judge.test_outside import COLORS, loop

RANDOM = np.random.default_rng(0)
NOISY = [CREATE, *(paste_step(s, WHOLE_TRANSFER, RANDOM.bytes(64_000)) for s in (0, 1))]
POINTS = list(product((-3, -1, 0, 1, 15, 319, 320), (-3, -1, 0, 1, 199, 200)))
RECTANGLES = [(x, y, w, h) for x, y in POINTS for w, h in ((2, 2), (18, 4))]
RECTANGLES += [(5, 5, 0, 3), (5, 5, 3, 0)]
SHAPES = [Transfer(*rect, 20, doubled) for rect in RECTANGLES for doubled in (False, True)]
SHOW = [PRESENT, WAIT]
TRACES = {
    "pixels": [
        each
        for x, y in POINTS
        for each in (step("jlSamplePixel", 0, x, y), step("jlDrawPixel", 1, x, y, 9))
    ],
    "fills": [step("jlFillRect", 0, *rect, n % 16) for n, rect in enumerate(RECTANGLES)],
    "copy-rects": [
        each
        for n, rect in enumerate(RECTANGLES)
        for each in (step("jlSurfaceClear", 1, n % 16), step("jlSurfaceCopyRect", 0, 1, *rect))
    ],
    "pastes": [paste_step(0, shape, RANDOM.bytes(shape.kept_size())) for shape in SHAPES],
    "snaps": [step("jlSurfaceSnapIndexed", 0, *shape) for shape in SHAPES],
    "a copy-rect is presented": [*SHOW, step("jlSurfaceCopyRect", 0, 1, 40, 0, 1, 1), *SHOW],
    "colours": [step("jlPaletteSet", 0, 3, (0xF123,) * 16), step("jlScbSetRange", 0, 5, 5, 3)],
    "damaged files": [
        *(SAVE, step("damageColorZero", 0, 0), LOAD, step("damageLength", 0, 100), LOAD),
        *(step("damageLength", 1, 100), step("damageColorZero", 1, 0)),
    ],
    "the pool": [
        *(step("jlSurfaceCreate", 2), step("jlSurfaceDestroy", 0), step("jlInit", 1), CREATE),
        *(step("jlSurfaceCreate", 2), step("jlLastError"), SAVE),
    ],
    "timing": [PRESENT, PRESENT, COLORS, *SHOW, WAIT, *loop(3, *SHOW), dot(1, 5), PRESENT],
}


@pytest.mark.parametrize("steps", TRACES.values(), ids=TRACES)
def test_the_reference_and_a_port_agree(steps):
    assert first_disagreement([*NOISY, *steps], [port_target("dos").start()]) is None


def test_the_last_frame_is_judged_at_the_ports_own_depth():
    assert first_disagreement([*NOISY, PRESENT], [port_target("st").start()]) is None


def test_a_right_port_passes_screening_so_that_it_is_not_judged_twice():
    steps = [*NOISY, *TRACES["pixels"], *TRACES["snaps"], *every_call.STEPS]
    assert first_disagreement(steps, [port_target("dos").start_screening()]) is None


def test_a_copy_of_a_screened_port_has_made_the_calls_that_were_waiting():
    with Lockstep([port_target("st").start_screening()]) as lockstep:
        lockstep.run(dot(5))
        assert deepcopy(lockstep).subjects[0].content(0).pixels[6, 5] == 15
