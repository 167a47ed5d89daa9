"""Each check of an outside port, with a broken one and a short trace that shows it."""

import pytest

from conformance.judge.lockstep import first_disagreement
from conformance.judge.mismatch import Aspect, Mismatch
from conformance.judge.verification import verify
from tests.judge import every_call
from tests.judge.building import CREATE, PRESENT, WAIT, dot, paste, recording, step
from tests.judge.fake_library import library
from tests.judge.test_checks import LOAD, SAVE, SNAP, scribble

AWAY, RUN_OUT, DOT = step("lookAway"), step("runOut"), dot(5)
SAMPLE, HASH = step("jlSamplePixel", 0, 0, 0), step("jlSurfaceHash", 0)
DESTROY, SMALL_POOL = step("jlSurfaceDestroy", 1), step("jlInit", 2)
COLORS, DAMAGE = step("jlPaletteSet", 0, 0, (0x123,) * 16), step("damageScb", 0, 0, 16)


def loop(rounds, *body):
    return [step("loopStart"), *body, step("loopEnd", rounds)]


def judged(port, steps):
    found = first_disagreement(steps, [port.start()])
    return found and (found.mismatch.aspect, found.step and found.index)


def from_call(count, slip):
    """A slip that starts at that call, counting from 1 on each connection."""

    def later(lib, *arguments):
        lib.count = getattr(lib, "count", 0) + 1
        return slip(lib, *arguments) if lib.count >= count else None

    return later


def smudge(lib, *_):
    lib.machine.stage.pixels.data.flat[0] = 0x11


def smudge_another(lib, *_):
    lib.surfaces[2].scbs[0] = 1


def in_the_file(offset):
    def slip(lib, saved, surface, path):
        content = bytearray(path.read_bytes())
        content[offset : offset + 1] = b"\x07"
        path.write_bytes(content)

    return slip


def set_the_error(lib, *_):
    lib.machine._last_error = "oh"


def crash(lib, *_):
    lib.has_ended = True
    raise Mismatch(Aspect.CRASH, "it crashed")


def leak(lib, *_):
    lib.open_files += 1


def spoil_the_display(bit):
    def slip(lib, words, _):
        words[-1] ^= bit

    return slip


def shrink_the_pool(lib, surface):
    lib.machine._max_surfaces -= surface is None and lib.machine._max_surfaces == 3


# Each: the call, its slip, the trace, the aspect found, and the index (None: at the end).
CASES = {
    "a failed start": ("jlInit", lambda *_: False, [DOT], "result", 0),
    "a dirty new stage": ("jlInit", smudge, [step("jlSurfaceClear", 0, 0)], "pixels", 0),
    "pixels": ("jlDrawPixel", smudge, [WAIT, DOT], "pixels", 1),
    "SCBs": ("jlDrawPixel", lambda c, _, s, *a: scribble(s.scbs, 199), [DOT], "SCBs", 0),
    "palettes": ("jlDrawPixel", lambda c, _, s, *a: scribble(s.palettes, -1), [DOT], "palettes", 0),
    "every surface at the end": ("jlDrawPixel", smudge_another, [CREATE, DOT], "SCBs", None),
    "a result": ("jlSamplePixel", lambda *_: 1, [WAIT, SAMPLE], "result", 1),
    "a result that comes late": (
        "jlSamplePixel", lambda *_: 1, [AWAY, DOT, AWAY, SAMPLE, AWAY, DOT], "result", 3,
    ),
    "a crash among unwatched calls": (
        "jlSamplePixel", crash, [AWAY, DOT, AWAY, SAMPLE, DOT], "crash", 3,
    ),
    "an unwatched call, a look later": ("jlDrawPixel", smudge, [AWAY, DOT, CREATE], "pixels", 2),
    "a snap's padding": (
        "jlSurfaceSnapIndexed",
        lambda c, out, *a: scribble(out, 2) if out.size == 5 else None,
        [SNAP], "buffer", 0,
    ),
    "a snap of the whole surface": (
        "jlSurfaceSnapIndexed", lambda c, out, *a: scribble(out, -1), [WAIT], "buffer", 0,
    ),
    "a second stage": (
        "jlStageGet",
        from_call(2, lambda c, _: c.machine.jlSurfaceCreate()),
        [step("jlStageGet")], "result", 0,
    ),
    "a NULL surface": ("jlSurfaceCreate", lambda *_: 0, [CREATE], "result", 0),
    "a surface in use": ("jlSurfaceCreate", lambda c, _: c.machine.stage, [CREATE], "result", 0),
    "a hash that never changes": ("jlSurfaceHash", lambda *_: 7, [WAIT, DOT], "hash", 1),
    "a hash of the address": (
        "jlSurfaceHash", lambda c, _, s: c.surfaces.index(s), [CREATE], "hash", 0,
    ),
    "an unwatched hash": (
        "jlSurfaceHash", lambda c, *_: 7, [AWAY, DOT, AWAY, HASH, AWAY, dot(5, 0)], "hash", 3,
    ),
    "a file's SCBs": ("jlSurfaceSaveFile", in_the_file(32_199), [SAVE], "file", 0),
    "a file's palettes": ("jlSurfaceSaveFile", in_the_file(32_200), [SAVE], "file", 0),
    "a file's length": ("jlSurfaceSaveFile", in_the_file(32_712), [SAVE], "file", 0),
    "a save's error": ("jlSurfaceSaveFile", set_the_error, [SAVE], "result", 0),
    "a save that fails": ("jlSurfaceSaveFile", lambda *_: False, [SAVE], "result", 0),
    "a save to a full disk": (
        "jlSurfaceSaveFile", lambda *_: True, [step("jlSurfaceSaveFile", 0, -9)], "result", 0,
    ),
    "a load of a damaged file": (
        "jlSurfaceLoadFile", lambda *_: True, [SAVE, DAMAGE, LOAD], "result", 2,
    ),
    "the display": ("jlTestReadDisplay", spoil_the_display(1), [WAIT, PRESENT, WAIT], "display", 2),
    "a high bit on the display": (
        "jlTestReadDisplay", spoil_the_display(0x1000), [PRESENT, WAIT], "display", 1,
    ),
    "a display that follows the stage": (
        "jlDrawPixel",
        lambda c, *_: c.machine.jlStagePresent(),
        [PRESENT, WAIT, DOT, step("jlTestReadDisplay")], "display", 3,
    ),
    "the last round of a loop": ("jlDrawPixel", from_call(9, smudge), loop(9, DOT), "pixels", 2),
    "NULL in a later round": (
        "jlSurfaceCreate", from_call(3, lambda *_: 0), loop(3, CREATE, DESTROY), "result", 3,
    ),
    "a leak": ("jlDrawPixel", leak, loop(2, DOT), "leak", 2),
    "a pool that shrinks": ("jlSurfaceCreate", shrink_the_pool, [SMALL_POOL, RUN_OUT], "result", 1),
    "NULL with no reason": ("jlLastError", lambda *_: "", [SMALL_POOL, RUN_OUT], "result", 1),
    "a surface in use when the pool is empty": (
        "jlSurfaceCreate", lambda c, s: s or c.surfaces[2], [SMALL_POOL, RUN_OUT], "result", 1,
    ),
    "a leak when the pool is empty": (
        "jlSurfaceCreate", lambda c, s: s or leak(c), [SMALL_POOL, RUN_OUT], "leak", 1,
    ),
    "a crash when malloc fails": (
        "jlSurfaceCreate",
        lambda c, _: crash(c) if c.failing_allocation else None,
        [SMALL_POOL, RUN_OUT], "crash", 1,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("call", "slip", "steps", "aspect", "index"), CASES.values(), ids=CASES)
def test_it_is_found_at_its_own_call(call, slip, steps, aspect, index):
    assert judged(library(**{call: slip}), steps) == (aspect, index)
    assert judged(library(), steps) is None


def test_a_right_port_passes_every_call_whatever_its_hash():
    port = library(jlSurfaceHash=lambda lib, crc, s: crc ^ 0xFF)
    result = verify(recording(*every_call.STEPS), [port])
    assert (result.findings, result.ports[port.name].skipped) == ([], set())
    assert [each ^ 0xFF for each in result.ports[port.name].hashes] == [*result.recording.hashes]


def test_a_call_that_it_lacks_is_reported_and_its_effect_pasted_in():
    port = library(without=["jlDrawPixel", "jlPaletteSet", "jlStageGet"])
    result = verify(recording(DOT, COLORS, paste(1), SAVE, PRESENT), [port])
    assert result.findings == []
    assert result.ports[port.name].skipped == {
        *("jlDrawPixel", "jlPaletteSet", "jlStageGet"),
        "jlSurfaceSaveFile",  # its file would hold the wrong colours
    }
