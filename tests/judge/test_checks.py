"""Each check of the judge, with a broken port and a short trace that no other check catches."""

import pytest

from conformance.judge.lockstep import Lockstep, first_disagreement
from conformance.judge.verification import verify
from conformance.subjects.screened import Screened
from conformance.subjects.targets import PortTarget, port_target
from conformance.trace.recording import Recording
from conformance.trace.step import Step
from joey import Machine
from ports.amiga import Amiga
from ports.hosted import Hosted

CREATE, PRESENT, WAIT = Step("jlSurfaceCreate", (1,)), Step("jlStagePresent"), Step("jlWaitVBL")
DOT, CLEAR = Step("jlDrawPixel", (0, 5, 6, 15)), Step("jlSurfaceClear", (0, 0))
SAVE, LOAD = Step("jlSurfaceSaveFile", (0, 0)), Step("jlSurfaceLoadFile", (0, 0))
SNAP = Step("jlSurfaceSnapIndexed", (0, 0, 0, 2, 2, 3, False))


def after(method, slip, base=Machine):
    """A subclass in which `slip(self, result, *args)` follows the method, and gives its result."""

    def wrapped(self, *args):
        return slip(self, getattr(base, method)(self, *args), *args)

    return type(base.__name__, (base,), {method: wrapped})


def machine(method, slip):
    return PortTarget(Amiga, after(method, slip))


def port(method, slip, base=Amiga):
    return PortTarget(after(method, slip, base))


def scribble(array, index=0):
    array.flat[index] ^= 1


def on_the_other_surface(self, *_):
    scribble(next(each for each in self._surfaces if each is not self.stage).scbs)


def flip_a_saved_byte(self, saved, surface, path):
    path.write_bytes(b"\x80" + path.read_bytes()[1:])
    return saved


def set_the_error(self, result, *_):
    self._last_error = "oh"
    return result


def spoil_the_hidden_page(self, *_):
    scribble(self.screens[1 - self.shown_page].data)


def spoil_the_shown_page(self, *_):
    scribble(self.screens[self.shown_page].data)


def extra_blank(self, *_):
    self.blanks += 1


STRAY = machine("jlDrawPixel", on_the_other_surface)
# Each: the port, the trace, the aspect that is found, and the index at which (None: at the end).
CASES = {
    "pixels": (
        machine("jlDrawPixel", lambda m, *_: scribble(m.stage.pixels.data)),
        [DOT],
        "pixels",
        0,
    ),
    "SCBs": (machine("jlDrawPixel", lambda m, *_: scribble(m.stage.scbs)), [DOT], "SCBs", 0),
    "palettes": (
        machine("jlDrawPixel", lambda m, *_: scribble(m.stage.palettes, 255)),
        [DOT],
        "palettes",
        0,
    ),
    "the hash": (machine("jlSurfaceHash", lambda m, got, s: got ^ 1), [DOT], "hash", 0),
    "a copy's source": (
        machine("jlSurfaceCopy", on_the_other_surface),
        [CREATE, Step("jlSurfaceCopy", (0, 1))],
        "SCBs",
        1,
    ),
    "the stage after a present": (
        machine("jlStagePresent", lambda m, _: scribble(m.stage.scbs)),
        [PRESENT],
        "SCBs",
        0,
    ),
    "a result": (
        machine("jlSamplePixel", lambda m, got, *_: got + 1),
        [Step("jlSamplePixel", (0, 0, 0))],
        "result",
        0,
    ),
    "a snap's padding": (
        machine("jlSurfaceSnapIndexed", lambda m, _, *a: scribble(a[5], 2) if a[3] == 2 else None),
        [SNAP],
        "buffer",
        0,
    ),
    "a saved file's bytes": (machine("jlSurfaceSaveFile", flip_a_saved_byte), [SAVE], "file", 0),
    "a save's error": (machine("jlSurfaceSaveFile", set_the_error), [SAVE], "result", 0),
    "a load's error": (machine("jlSurfaceLoadFile", set_the_error), [LOAD], "result", 0),
    "an exception": (machine("jlDrawPixel", lambda *_: 1 / 0), [DOT], "crash", 0),
    "the display at a present": (port("present", spoil_the_shown_page), [PRESENT], "display", 0),
    "the display at a blank": (
        port("present", spoil_the_hidden_page),
        [PRESENT, WAIT],
        "display",
        1,
    ),
    "the count of blanks": (port("wait_for_blank", extra_blank, Hosted), [WAIT], "blanks", 0),
    "every surface at the end": (STRAY, [CREATE, DOT], "SCBs", None),
    "every surface before shutdown": (STRAY, [CREATE, DOT, Step("jlShutdown")], "SCBs", None),
    "every surface before a new start": (STRAY, [CREATE, DOT, Step("jlInit", (0,))], "SCBs", None),
    "the hash at the end": (
        machine("jlSurfaceHash", lambda m, got, s: got ^ 1),
        [WAIT],
        "hash",
        None,
    ),
    "a snap at the end": (
        machine("jlSurfaceSnapIndexed", lambda m, _, *a: scribble(a[5])),
        [DOT],
        "pixels",
        None,
    ),
    "the display at the end": (
        machine("jlDrawPixel", lambda m, *_: spoil_the_shown_page(m.port)),
        [DOT],
        "display",
        None,
    ),
    "the last unflipped frame": (
        port("present", spoil_the_hidden_page),
        [PRESENT],
        "display",
        None,
    ),
}


@pytest.mark.parametrize(("target", "steps", "aspect", "index"), CASES.values(), ids=CASES)
def test_only_this_check_sees_it(target, steps, aspect, index):
    found = first_disagreement(steps, [target.start()])
    assert (found.mismatch.aspect, found.step and found.index) == (aspect, index)
    assert first_disagreement(steps, [port_target(target.name).start()]) is None


class ScreenedTarget(PortTarget):
    """A broken port that is treated as if it were one of joey's own."""

    def start_screening(self):
        return Screened(self.machine(self.port))


@pytest.mark.parametrize(("target", "steps", "aspect", "index"), CASES.values(), ids=CASES)
def test_what_screening_finds_is_then_named_at_its_own_call(target, steps, aspect, index):
    found = verify(
        Recording("steps", steps), [ScreenedTarget(target.port, target.machine)]
    ).disagreements
    assert [(each.mismatch.aspect, each.step and each.index) for each in found] == [(aspect, index)]


def test_only_joeys_own_ports_are_screened():
    assert port_target("st").start_screening().is_screening
    overdrawn = Recording("steps", [DOT, CLEAR, PRESENT])
    for target in (CASES["pixels"][0], PortTarget(type("Amiga", (Amiga,), {}))):
        assert not target.start_screening().is_screening
    assert verify(overdrawn, [CASES["pixels"][0]]).disagreements[0].index == 0


def test_lockstep_counts_calls_and_frames_from_zero():
    with Lockstep([STRAY.start()]) as lockstep:
        assert [lockstep.run(step) for step in (CREATE, PRESENT, WAIT, PRESENT, DOT)] == [[]] * 5
        [found] = lockstep.run(Step("jlSurfaceHash", (1,)))
    assert str(found).splitlines()[:2] == [
        "amiga disagrees with the reference at call 5, in frame 2",
        "  call:  jlSurfaceHash(s1)",
    ]
