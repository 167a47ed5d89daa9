"""A C game's own cycles, by function."""

import json
import os

import pytest

pytestmark = pytest.mark.system

# Motorola gives DBRA 10 cycles when it loops.
GAME = """
#include <joey/joey.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
enum { SLOT_COUNT = 3 };
#ifdef __m68k__
#define SPIN(n) __asm__ volatile("move.w #" #n ",%%d0; 1: dbra %%d0,1b" : : : "d0")
#else
#define SPIN(n)
#endif
__attribute__((noinline)) void think(void) { SPIN(30000); }
__attribute__((noinline)) void steer(void) { SPIN(10000); }
static int order(const void *a, const void *b) { return *(char *)a - *(char *)b; }
static jmp_buf again;
int main(void) {
    uint8_t row[64000];
    static int frame;
    jlInit(NULL);
    setjmp(again);
    if (frame == 1) think(), steer();
    if (frame == 2) memset(row, 0, sizeof row);
    jlFillRect(jlStageGet(), 0, 0, 2, 1, rand() % 15 + 0.5f);
    jlSurfaceSnapIndexed(jlStageGet(), 0, 0, SLOT_COUNT, 1, row, 0, false);
    qsort(row, SLOT_COUNT, 1, order);
    jlSurfacePasteIndexed(jlStageGet(), 0, 9, SLOT_COUNT, 1, row, 0, false);
    jlStagePresent();
    if (++frame < 4) longjmp(again, 0);
    return 0;
}
"""


def test_cycles_are_shared_out_by_function(joey, gcc, tmp_path):
    pytest.importorskip("ziglang")
    (tmp_path / "game.c").write_text(GAME)
    result = joey("profile", "game.c", "--json", "--fps", 25)
    profile = json.loads(result.stdout)
    assert profile["unchecked"] == []
    assert profile["functions"]["think"] == pytest.approx(300_000, rel=0.01)
    assert profile["functions"]["steer"] == pytest.approx(100_000, rel=0.01)
    assert profile["functions"]["memset"] == pytest.approx(64_000 * 2.25, rel=0.01)
    _, busy, _, idle = (frame["game_cycles"] for frame in profile["frames"])
    assert busy - idle == pytest.approx(400_000, rel=0.01)
    assert (profile["machines"]["st"]["late"], profile["machines"]["iigs"]["late"]) == ([1], [])


def test_without_a_compiler_the_last_line_says_so(joey, gcc, tmp_path):
    pytest.importorskip("ziglang")
    (tmp_path / "game.c").write_text(GAME)
    result = joey("profile", "game.c", "--fps", 25, "--port", "st", env={"PATH": os.devnull})
    assert "own code was not timed: that needs a 68000 compiler" in result.stdout.splitlines()[-1]
