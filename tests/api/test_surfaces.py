import zlib

import numpy as np
import pytest

import joey as jl
from tests.api.helper import EGA, make_noisy, pixels


def test_constants():
    assert (jl.JL_SURFACE_WIDTH, jl.JL_SURFACE_HEIGHT) == (320, 200)
    assert (jl.JL_SURFACE_BYTES_PER_ROW, jl.JL_SURFACE_PIXELS_SIZE) == (160, 32000)
    assert (jl.JL_SURFACE_PALETTE_COUNT, jl.JL_SURFACE_COLORS_PER_PALETTE) == (16, 16)
    assert jl.JL_SURFACE_PALETTE_ENTRIES == 256


def test_new_surfaces_are_black_with_ega_palettes(joey_machine):
    for surface in (jl.jlStageGet(), jl.jlSurfaceCreate()):
        assert not pixels(surface).any()
        assert {jl.jlScbGet(surface, line) for line in range(200)} == {0}
        assert [jl.jlPaletteGet(surface, n) for n in range(16)] == [EGA] * 16


def test_the_hash_is_the_crc_of_chunky_bytes_scbs_and_little_endian_words(joey_machine):
    stage = jl.jlStageGet()
    jl.jlDrawPixel(stage, 0, 0, 1)
    jl.jlDrawPixel(stage, 319, 199, 2)
    jl.jlScbSet(stage, 199, 3)
    words = b"".join(word.to_bytes(2, "little") for word in EGA * 16)
    content = b"\x10" + bytes(31998) + b"\x02" + bytes(199) + b"\x03" + words
    assert jl.jlSurfaceHash(stage) == zlib.crc32(content)


def test_a_palette_keeps_twelve_bits_and_a_black_color_zero(joey_machine):
    jl.jlPaletteSet(jl.jlStageGet(), 15, np.full(16, 0xF123))
    assert jl.jlPaletteGet(jl.jlStageGet(), 15) == [0] + [0x123] * 15


def test_an_scb_range_includes_both_ends(joey_machine):
    jl.jlScbSetRange(jl.jlStageGet(), 3, 4, 9)
    assert [jl.jlScbGet(jl.jlStageGet(), line) for line in (2, 3, 4, 5)] == [0, 9, 9, 0]


def test_only_a_whole_copy_takes_the_colors(joey_machine):
    stage, other = jl.jlStageGet(), jl.jlSurfaceCreate()
    noise = make_noisy(other)
    jl.jlScbSet(other, 7, 2)
    jl.jlPaletteSet(other, 2, range(16))
    jl.jlSurfaceCopyRect(stage, other, 0, 0, 320, 200)
    assert np.array_equal(pixels(stage), noise)
    assert (jl.jlScbGet(stage, 7), jl.jlPaletteGet(stage, 2)) == (0, EGA)
    jl.jlSurfaceCopy(stage, other)
    jl.jlSurfaceClear(stage, 1)
    assert (jl.jlScbGet(stage, 7), jl.jlPaletteGet(stage, 2)) == (2, list(range(16)))


def test_off_the_surface_nothing_is_drawn_and_zero_is_read(joey_machine):
    noise = make_noisy(stage := jl.jlStageGet())
    for x, y in ((-1, 0), (320, 0), (0, -1), (0, 200), (-32768, 32767)):
        jl.jlDrawPixel(stage, x, y, 15)
        assert jl.jlSamplePixel(stage, x, y) == 0
    assert np.array_equal(pixels(stage), noise)


def test_a_huge_paste_costs_only_what_is_seen(joey_machine):
    jl.jlSurfacePasteIndexed(jl.jlStageGet(), -32768, -32768, 65535, 65535, b"\7" * 65535, 0, True)
    assert (pixels(jl.jlStageGet()) == 7).all()


def test_destroying_null_or_the_stage_does_nothing(joey_machine):
    jl.jlSurfaceDestroy(None)
    jl.jlSurfaceDestroy(jl.jlStageGet())
    assert jl.jlSamplePixel(jl.jlStageGet(), 0, 0) == 0


@pytest.mark.parametrize(("limit", "allowed"), [(0, 64), (2, 2)])
def test_max_surfaces(joey_port, limit, allowed):
    machine = jl.Machine(joey_port, jl.jlConfigT(maxSurfaces=limit))
    surfaces = [machine.jlSurfaceCreate() for _ in range(allowed)]
    assert None not in surfaces
    assert machine.jlLastError() == ""
    assert machine.jlSurfaceCreate() is None
    assert "maxSurfaces" in machine.jlLastError()
    machine.jlSurfaceDestroy(surfaces[0])
    assert machine.jlSurfaceCreate() is not None


def test_amiga_surfaces_fall_to_fast_ram_and_chip_ram_is_reused():
    machine = jl.Machine("amiga")
    surfaces = [machine.jlSurfaceCreate() for _ in range(14)]
    # 512 KB holds two pages, two 13,600-byte copper lists, and 13 surfaces with the stage.
    assert [surface.memory for surface in surfaces] == ["chip"] * 12 + ["fast"] * 2
    assert machine.jlStageGet().memory == "chip"
    machine.jlSurfaceDestroy(surfaces[3])
    assert machine.jlSurfaceCreate().memory == "chip"


def test_a_saved_file_loads_back_with_color_zero_black(joey_machine, tmp_path):
    stage, other, path = jl.jlStageGet(), jl.jlSurfaceCreate(), tmp_path / "cache é.bin"
    make_noisy(stage)
    jl.jlScbSet(stage, 199, 15)
    jl.jlPaletteSet(stage, 15, [0x123] * 16)
    assert jl.jlSurfaceSaveFile(stage, str(path))
    saved = bytearray(path.read_bytes())
    big_endian = joey_machine.port.name in ("amiga", "st", "x68000")
    assert (len(saved), saved[-2:]) == (32712, b"\x01\x23" if big_endian else b"\x23\x01")
    saved[32200:32202] = b"\xff\xff"
    saved[-2 if big_endian else -1] |= 0xF0
    path.write_bytes(saved)
    assert jl.jlSurfaceLoadFile(other, path)
    assert jl.jlSurfaceHash(other) == jl.jlSurfaceHash(stage)


@pytest.mark.parametrize(
    "content",
    [None, b"", bytes(32711), bytes(32713), bytes(32199) + b"\x10" + bytes(512)],
    ids=["missing", "empty", "short", "long", "SCB 16"],
)
def test_a_failed_load_changes_nothing(joey_machine, tmp_path, content):
    make_noisy(stage := jl.jlStageGet())
    before = jl.jlSurfaceHash(stage)
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    assert jl.jlSurfaceLoadFile(stage, tmp_path / "file") is False
    assert (jl.jlSurfaceHash(stage), jl.jlLastError()) == (before, "")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    machine, path = jl.Machine("st"), tmp_path / "file"
    path.write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        saved = machine.jlSurfaceSaveFile(machine.jlStageGet(), path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (saved, path.read_bytes(), list(tmp_path.iterdir())) == (False, b"old", [path])
    assert machine.jlSurfaceSaveFile(machine.jlStageGet(), tmp_path / "no" / "file") is False
    assert machine.jlLastError() == ""
