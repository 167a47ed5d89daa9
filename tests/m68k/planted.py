"""Faults for the example port: an edit, a short trace that meets it, and what must be said."""

from typing import NamedTuple

from conformance.trace.buffers import Transfer, paste_step
from conformance.trace.step import Step

SHORT = ("-O2", "-g", "-mshort", "-fno-ivopts", "-fno-tree-scev-cprop")


class Planted(NamedTuple):
    old: str
    new: str
    steps: list[Step]
    said: str  # a regular expression
    flags: tuple[str, ...] = ("-O2", "-g")


def paste(x, y, w, h, stride):
    shape = Transfer(x, y, w, h, stride, False)
    return [paste_step(1, shape, bytes(n * 7 % 256 for n in range(shape.kept_size())))]


def fill(x, y, w, h):
    return [Step("jlFillRect", (1, x, y, w, h, 5))]


COPY_RECT = [Step("jlSurfaceCopyRect", (1, 0, 16, 0, 32, 4))]
LAST_SCB = [Step("jlScbSet", (1, 199, 3))]
SET_SCB = "    colors_to_change(s)->scbs[line] = palette;"
IN_FILL = "        subq.w  #1,%d0\n.Lfill_row:"

PLANTED = {
    "odd source": Planted(
        "(unsigned long)src | srcStride",
        "(unsigned long)src",
        paste(0, 0, 16, 3, 17),
        r"address error: a word read of an odd address, byte \d+ of its buffer.*movem.w.*"
        r"in st_c2p\+0x24 \(blit.s:\d+\)",
    ),
    "odd local": Planted(
        "st_c2p(to, line.pixels, groups",
        "st_c2p(to, line.pixels + (r->right - r->left == 3), groups",
        paste(5, 0, 3, 1, 3),
        r"address error: a word read of an odd address, the stack.* in st_c2p\+0x24",
    ),
    "register": Planted(
        "        move.w  22(%sp),%d0\n",
        "        move.w  22(%sp),%d0\n        movea.w %d0,%a6\n",
        COPY_RECT,
        r"without restoring a6, in st_copy\+0x\w+ \(blit.s:\d+\)",
    ),
    "stack pointer": Planted(
        "        move.l  (%sp)+,%a2\n        rts",
        "        move.l  (%sp),%a2\n        rts",
        COPY_RECT,
        r"stack pointer or the return address was not preserved.* by `rts`, in st_copy\+",
    ),
    "pointer left on the stack": Planted(
        "        movem.l (%sp)+,%d2-%d7/%a2-%a4\n",
        "        movem.l (%sp)+,%d2-%d7/%a2-%a4\n cmp.w #3,%a1\n bne.s 3f\n pea -ROW(%a0)\n3:\n",
        fill(0, 0, 48, 1),
        r"stack pointer or the return address was not preserved.* by `rts`, in st_fill\+",
    ),
    "68020 instruction": Planted(
        IN_FILL,
        f"        cmp.w #3,%a1\n bne.s 3f\n .word 0x49C7\n3:\n{IN_FILL}",
        fill(0, 0, 48, 1),
        r"needs a 68020 \(EXTB\).* in st_fill\+",
    ),
    "68020 addressing": Planted(
        "        lsl.w   #2,%d1\n        lea     .Lmoves(%pc,%d1.w),%a2",
        "        lea .Lmoves(%pc),%a2\n .long 0x45F21400\n lsl.w #2,%d1",
        COPY_RECT,
        r"addressing mode that needs a 68020, by `lea \(A2,D1.w\*4\), A2`, in st_copy\+",
    ),
    "privileged": Planted(  # gcc also inlines this code in the present
        "    jlSurfaceT *was_shown = shown;",
        '    __asm__ volatile("move.w #0x2700,%sr");\n    jlSurfaceT *was_shown = shown;',
        [Step("jlStagePresent"), Step("jlWaitVBL")],
        r"a privileged instruction, by `move #\$2700, SR`, "
        r"in jl(WaitVBL|StagePresent)\+0x\w+ \(port.c:\d+\)",
    ),
    "NULL": Planted(
        SET_SCB,
        f"    if (line == 199) *(volatile uint8_t *)6 = palette;\n{SET_SCB}",
        LAST_SCB,
        r"a byte write to NULL \+ 6, .* in jlScbSet\+0x\w+ \(port.c:\d+\)",
        ("-O1", "-g"),
    ),
    "hardware": Planted(
        "    for (int i = 1; i < 16; i++) words[i]",
        "    if (s == &stage && !palette) *(volatile uint16_t *)0xFFFF8240 = 0;\n"
        "    for (int i = 1; i < 16; i++) words[i]",
        [Step("jlPaletteSet", (0, 0, (0,) * 16))],
        r"a word write to \$FF8240, where there is no memory.* in jlPaletteSet\+",
    ),
    "heap overrun": Planted(
        "i < 16; i++) words[i] = colors16[i];",
        "i < 16; i++) words[i] = colors16[i];\n if (palette == 15 && s != &stage) words[16] = 0;",
        [Step("jlPaletteSet", (1, 15, (0,) * 16))],
        r"a word write to byte 32,712 of a heap block, which has 32,712 bytes.* in jlPaletteSet\+",
    ),
    "hang": Planted(
        "if (first <= last) st_fill(",
        'while (first > last) __asm__ volatile("");\n st_fill(',
        fill(15, 0, 2, 1),
        r"it hung: it was still running after [\d,]+ cycles, in jlFillRect\+0x\w+ \(port.c:\d+\)",
    ),
    "byte order": Planted(
        "words[i] = colors16[i];",
        "words[i] = ((uint8_t *)colors16)[2 * i] | ((uint8_t *)colors16)[2 * i + 1] << 8;",
        [Step("jlPaletteSet", (1, 2, (0x123,) * 16))],
        r"palette \d+ .* is \$(..)(..), wanted \$\2\1",
    ),
    "16-bit overflow": Planted(
        "(uint32_t)rows_skipped * srcStride",
        "rows_skipped * srcStride",
        paste(0, -300, 1, 301, 320),
        r"pixel",
        SHORT,
    ),
}
