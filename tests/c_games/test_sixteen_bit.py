"""The 16-bit model, against a real compiler with a 16-bit int: gcc for the 68000, with -mshort."""

import struct
import subprocess
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from tests.c_games.expressions import Generator

CASES = 1000
START, STACK, RESULTS = 0x1000, 0x70_0000, 0x80_0000
ON_THE_68000 = f"""
void run_cases(void);
static long *next;
void start(void) {{ next = (long *){RESULTS}; run_cases(); for (;;); }}
void keep(unsigned long value, long size, long sign) {{
    *next++ = value; *next++ = size; *next++ = sign;
}}
"""
IN_THE_MODEL = """
#include <stdio.h>
void run_cases(void);
int main(void) { run_cases(); }
void keep(unsigned long value, long size, long sign) {
    printf("%lu %ld %ld\\n", value, size, sign);
}
"""


def real_results(gcc):
    """A 68020 multiplies and divides longs itself, so nothing of joey's takes part."""
    import machine68k

    Path("start.c").write_text(ON_THE_68000)
    linking = f"-Wl,--build-id=none,-Ttext={START:#x},--oformat=binary,-e,start"
    flags = ["-w", "-m68020", "-mshort", "-funsigned-char", "-fwrapv", "-nostdlib", "-static"]
    subprocess.run([gcc, *flags, linking, "start.c", "cases.c", "-o", "cases.bin"], check=True)
    machine = machine68k.Machine(machine68k.CPUType.M68020, 16384)
    machine.mem.w_block(0, struct.pack(">II", STACK, START))
    machine.mem.w_block(START, Path("cases.bin").read_bytes())
    machine.cpu.pulse_reset()
    machine.cpu.execute(10**7)
    return list(struct.iter_unpack(">III", machine.mem.r_block(RESULTS, 12 * CASES)))


@pytest.mark.system
@pytest.mark.parametrize("seed", range(4))
def test_generated_expressions_have_the_same_value_size_and_sign(seed, game, need_program, capsys):
    gcc = need_program("m68k-linux-gnu-gcc")
    cases, text = Generator(seed).program(CASES)
    built = game(IN_THE_MODEL, {"cases.c": text})
    # In a process of its own, since a second machine68k machine takes over the first one's memory.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        wanted = pool.submit(real_results, gcc).result()

    def mismatches(port):
        assert built.run(port).error is None
        got = [tuple(map(int, line.split())) for line in capsys.readouterr().out.splitlines()]
        return [each for each in zip(cases, got, wanted, strict=True) if each[1] != each[2]]

    assert mismatches("iigs") == []
    if seed == 0:  # the cases can tell the difference
        assert sum(got[0] != right[0] for _, got, right in mismatches("dos")) > CASES // 10
