import array
import inspect

import numpy as np
import pytest

import joey as jl
from joey import session
from tests.api.helper import make_noisy, pixels


@pytest.fixture
def stage():
    with session.using(jl.Machine("st")) as machine:
        yield machine.jlStageGet()


MISUSES = [
    ("x", "jlDrawPixel", (32768, 0, 1)),
    ("y", "jlSamplePixel", (0, -32769)),
    ("x", "jlDrawPixel", (1.0, 0, 1)),
    ("color", "jlDrawPixel", (-5, 0, 16)),
    ("color", "jlSurfaceClear", (-1,)),
    ("w", "jlFillRect", (0, 0, -1, 1, 1)),
    ("h", "jlFillRect", (0, 0, 1, 65536, 1)),
    ("palette", "jlPaletteSet", (16, [1] * 16)),
    ("colors16", "jlPaletteSet", (0, [1] * 15)),
    ("colors16", "jlPaletteSet", (0, [1] * 15 + [0x10000])),
    ("colors16", "jlPaletteSet", (0, set(range(16)))),
    ("colors16", "jlPaletteSet", (0, None)),
    ("palette", "jlPaletteGet", (16,)),
    ("line", "jlScbSet", (200, 0)),
    ("palette", "jlScbSet", (0, 16)),
    ("line", "jlScbGet", (-1,)),
    ("firstLine", "jlScbSetRange", (5, 4, 1)),
    ("lastLine", "jlScbSetRange", (5, 200, 1)),
    ("src", "jlSurfaceCopy", (None,)),
    ("src", "jlSurfacePasteIndexed", (0, 0, 2, 2, bytes(5), 4, False)),
    ("src", "jlSurfacePasteIndexed", (400, 0, 2, 2, bytes(5), 4, False)),
    ("src", "jlSurfacePasteIndexed", (0, 0, 2, 1, [1, 2], 2, False)),
    ("src", "jlSurfacePasteIndexed", (0, 0, 2, 1, np.ones(2, np.int64), 2, False)),
    ("src", "jlSurfacePasteIndexed", (0, 0, 2, 1, memoryview(array.array("H", [1, 2])), 2, False)),
    ("src", "jlSurfacePasteIndexed", (0, 0, 2, 1, np.ones((2, 2, 3), np.uint8), 2, False)),
    ("srcStride", "jlSurfacePasteIndexed", (0, 0, 1, 1, b"1", -1, False)),
    ("doubleWide", "jlSurfacePasteIndexed", (0, 0, 1, 1, b"1", 1, "no")),
    ("dst", "jlSurfaceSnapIndexed", (0, 0, 2, 1, bytes(2), 2, False)),
    ("dstStride", "jlSurfaceSnapIndexed", (0, 0, 3, 2, bytearray(9), 2, False)),
    ("path", "jlSurfaceSaveFile", (None,)),
    ("x", "jlDrawPixel", (-32769, 0, 1)),
    ("y", "jlDrawPixel", (0, 32768, 1)),
    ("x", "jlFillRect", (-32769, 0, 1, 1, 1)),
    ("x", "jlFillRect", (32768, 0, 1, 1, 1)),
    ("y", "jlFillRect", (0, -32769, 1, 1, 1)),
    ("y", "jlFillRect", (0, 32768, 1, 1, 1)),
    ("w", "jlFillRect", (0, 0, 65536, 1, 1)),
    ("firstLine", "jlScbSetRange", (-1, 4, 1)),
    ("palette", "jlScbSetRange", (4, 4, 16)),
    ("srcStride", "jlSurfacePasteIndexed", (0, 0, 1, 1, b"1", 65536, False)),
    ("dstStride", "jlSurfaceSnapIndexed", (0, 0, 1, 1, bytearray(1), 65536, False)),
    ("doubleWide", "jlSurfaceSnapIndexed", (0, 0, 1, 1, bytearray(1), 1, 2)),
    ("dst", "jlSurfaceSnapIndexed", (0, 0, 2, 2, bytearray(3), 2, False)),
]


@pytest.mark.parametrize(("argument", "call", "args"), MISUSES)
def test_misuse_names_the_argument_and_changes_nothing(stage, argument, call, args):
    make_noisy(stage)
    before = jl.jlSurfaceHash(stage)
    with pytest.raises((ValueError, TypeError), match=rf"^{argument}\b"):
        getattr(jl, call)(stage, *args)
    assert jl.jlSurfaceHash(stage) == before


def test_dead_and_foreign_surfaces_are_refused(stage):
    jl.jlSurfaceDestroy(dead := jl.jlSurfaceCreate())
    with pytest.raises(ValueError, match=r"src .* destroyed"):
        jl.jlSurfaceCopy(stage, dead)
    with pytest.raises(ValueError, match=r"s .* destroyed"):
        jl.jlSurfaceDestroy(dead)
    with pytest.raises(ValueError, match=r"dst .* another machine"):
        jl.jlSurfaceCopy(jl.Machine("st").jlStageGet(), stage)


TAKING_SURFACES = [
    (call, name)
    for call, method in vars(jl.Machine).items()
    if call.startswith("jl")
    for name, kind in method.__annotations__.items()
    if kind is jl.jlSurfaceT and name != "return"
]


@pytest.mark.parametrize(("call", "name"), TAKING_SURFACES)
def test_every_call_refuses_a_destroyed_surface(stage, call, name):
    jl.jlSurfaceDestroy(dead := jl.jlSurfaceCreate())
    names = inspect.signature(getattr(jl, call)).parameters
    arguments = {each: stage if (call, each) in TAKING_SURFACES else 0 for each in names}
    with pytest.raises(ValueError, match=f"^{name} is a surface that was destroyed"):
        getattr(jl, call)(**arguments | {name: dead})


def test_a_machine_that_was_shut_down_takes_only_a_new_start():
    machine = jl.Machine("st")
    with pytest.raises(RuntimeError, match="twice"):
        machine.jlInit()
    machine.jlShutdown()
    for call in (
        *(machine.jlShutdown, machine.jlLastError, machine.jlStageGet, machine.jlSurfaceCreate),
        *(machine.jlStagePresent, machine.jlWaitVBL, machine.jlFrameCount, machine.screenshot),
        *(machine.keys, lambda: machine.jlSurfaceDestroy(None)),
    ):
        with pytest.raises(RuntimeError, match="shut down"):
            call()


@pytest.mark.parametrize(
    ("argument", "port", "config"),
    [
        ("port", 5, None),
        ("config", "st", {}),
        ("codegenBytes", "st", jl.jlConfigT(codegenBytes=2**32)),
        ("audioBytes", "st", jl.jlConfigT(audioBytes=2**32)),
        ("maxSurfaces", "st", jl.jlConfigT(maxSurfaces=2**16)),
    ],
)
def test_a_bad_start_names_the_argument(monkeypatch, argument, port, config):
    monkeypatch.setattr(session, "current", None)
    with pytest.raises((ValueError, TypeError), match=f"^{argument} must"):
        jl.jlInit(config, port=port)


def test_a_borrowed_machine_is_replaced_only_if_that_was_allowed(stage):
    with pytest.raises(RuntimeError, match="twice"):
        jl.jlInit()
    with session.using(jl.Machine("dos"), replaceable=True):
        jl.jlInit(port="iigs")
    assert jl.jlStageGet() is stage


def test_the_life_of_the_module_level_machine(monkeypatch):
    monkeypatch.setattr(session, "current", None)
    monkeypatch.setenv("JOEY_PORT", "dos")
    with pytest.raises(RuntimeError, match="jlStageGet"):
        jl.jlStageGet()
    with pytest.raises(ValueError, match="port must be one of iigs"):
        jl.jlInit(port="c64")
    assert jl.jlInit() is True
    stage = jl.jlStageGet()
    assert stage.machine.port.name == "dos"
    assert jl.keys() == set()
    with pytest.raises(RuntimeError, match="twice"):
        jl.jlInit()
    jl.jlWaitVBL()
    jl.jlShutdown()
    with pytest.raises(RuntimeError):
        stage.machine.jlSurfaceClear(stage, 0)
    jl.jlInit(port="iigs")
    assert (jl.jlStageGet().machine.port.name, jl.jlFrameCount()) == ("iigs", 0)
    with pytest.raises(ValueError, match="another machine"):
        jl.jlSurfaceClear(stage, 0)


def test_numpy_integers_do_not_wrap(stage):
    jl.jlFillRect(stage, np.int16(300), np.uint8(190), np.uint16(65535), np.uint8(250), np.int8(3))
    assert np.array_equal(np.argwhere(pixels(stage))[[0, -1]], [[190, 300], [199, 319]])


VIEWS = {
    "columns of a level": lambda level: level[:200, 40:360],
    "column-major": lambda level: np.asfortranarray(level)[:200, :320],
    "mirrored": lambda level: level[199::-1, 319::-1],
    "every other": lambda level: level[::2, ::2][:200, :320],
    "a strided memoryview": lambda level: memoryview(level.reshape(-1))[::3][:64000],
}


@pytest.mark.parametrize("kind", VIEWS)
@pytest.mark.parametrize(("w", "h", "stride"), [(320, 200, 320), (90, 150, 100)])
def test_a_view_is_read_and_written_in_its_own_order(stage, kind, w, h, stride):
    view = VIEWS[kind](np.random.default_rng(1).integers(0, 16, (400, 640), np.uint8))
    before = np.array(view).ravel()
    jl.jlSurfacePasteIndexed(stage, 0, 0, w, h, view, stride, False)
    assert np.array_equal(pixels(stage)[:h, :w], before[: h * stride].reshape(h, stride)[:, :w])
    noise = make_noisy(stage)
    jl.jlSurfaceSnapIndexed(stage, 0, 0, w, h, view, stride, False)
    before[: h * stride].reshape(h, stride)[:, :w] = noise[:h, :w]
    assert np.array_equal(np.array(view).ravel(), before)


def test_an_empty_rectangle_needs_no_bytes(stage):
    jl.jlSurfacePasteIndexed(stage, 0, 0, 0, 9, b"", 5, False)
    jl.jlSurfaceSnapIndexed(stage, 0, 0, 9, 0, bytearray(), 5, True)
    assert not pixels(stage).any()


def test_a_clipped_view_starts_at_its_own_row_and_column(stage):
    view = np.arange(16, dtype=np.uint8).reshape(4, 4)[:, ::-1]
    jl.jlSurfacePasteIndexed(stage, -1, -1, 3, 3, view, 3, 0)
    assert pixels(stage)[:2, :2].tolist() == [[7, 6], [4, 11]]


def test_one_row_needs_no_stride(stage):
    noise, row = make_noisy(stage), bytearray(2)
    jl.jlSurfaceSnapIndexed(stage, 0, 0, 2, 1, row, 0, 1)
    assert list(row) == [noise[0, 0], noise[0, 2]]
