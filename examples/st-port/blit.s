| The port's inner loops, for a plain 68000.
|
| A group is 16 pixels: four words, one for each plane. A row is 20 groups. Every argument is a
| pointer or a long, so these work whatever the width of C's int. Counts are at least 1.

        .equ    ROW, 160
        .text
        .globl  st_fill, st_copy, st_c2p

| void st_fill(Group *to, long groups, long rows, uint32_t planes01, uint32_t planes23)
st_fill:
        movem.l %d2-%d7/%a2-%a4,-(%sp)
        movem.l 40(%sp),%a0/%a1         | to, groups
        movem.l 48(%sp),%d0-%d2         | rows, and the pattern, which goes into eight registers
        move.l  %d1,%d3
        move.l  %d2,%d4
        move.l  %d1,%d5
        move.l  %d2,%d6
        move.l  %d1,%a3
        move.l  %d2,%a4
        move.w  %a1,%d7
        lsl.w   #3,%d7
        adda.w  %d7,%a0                 | MOVEM stores backwards, so start at the row's end
        move.w  %a1,%d7
        not.w   %d7
        and.w   #3,%d7
        lsl.w   #2,%d7
        lea     .Lsingles(%pc,%d7.w),%a2
        subq.w  #1,%d0
.Lfill_row:
        move.l  %a0,-(%sp)
        move.w  %a1,%d7
        lsr.w   #2,%d7
        jmp     (%a2)
.Lsingles:                              | first the 0 to 3 groups that do not make up a four
        .rept   3
        move.l  %d2,-(%a0)
        move.l  %d1,-(%a0)
        .endr
        bra.s   2f
1:      movem.l %d1-%d6/%a3/%a4,-(%a0)
2:      dbra    %d7,1b
        move.l  (%sp)+,%a0
        lea     ROW(%a0),%a0
        dbra    %d0,.Lfill_row
        movem.l (%sp)+,%d2-%d7/%a2-%a4
        rts

| void st_copy(Group *to, const Group *from, long groups, long rows)
st_copy:
        move.l  %a2,-(%sp)
        movem.l 8(%sp),%a0/%a1
        moveq   #20,%d1
        sub.w   18(%sp),%d1             | groups of a row that are not copied
        lsl.w   #2,%d1
        lea     .Lmoves(%pc,%d1.w),%a2  | each has 4 bytes of code to skip
        add.w   %d1,%d1                 | and 8 bytes of pixels
        move.w  22(%sp),%d0
        subq.w  #1,%d0
.Lcopy_row:
        jmp     (%a2)
.Lmoves:
        .rept   40
        move.l  (%a1)+,(%a0)+
        .endr
        adda.w  %d1,%a0
        adda.w  %d1,%a1
        dbra    %d0,.Lcopy_row
        move.l  (%sp)+,%a2
        rts

| Eight pixels from (a1)+ become one byte of each plane. Two pixels make one index into the table.
| A long there has a byte for each plane, and MOVEP deals those out to every other address.
        .macro  eight_pixels half
        movem.w (%a1)+,%d0-%d3
        .irp    pair,%d0,%d1,%d2,%d3
        and.w   %d4,\pair
        add.w   \pair,\pair
        add.w   \pair,\pair
        .endr
        move.l  -128(%a2,%d0.w),%d0
        or.l    -64(%a2,%d1.w),%d0
        or.l    0(%a2,%d2.w),%d0
        or.l    64(%a2,%d3.w),%d0
        movep.l %d0,\half(%a0)
        .endm

| void st_c2p(Group *to, const uint8_t *from, long groups, long rows, long stride)
| Every row of `from` must start at an even address.
st_c2p:
        movem.l %d2-%d7/%a2-%a5,-(%sp)
        movem.l 44(%sp),%a3/%a4
        movem.l 52(%sp),%d6/%d7/%a5     | groups, rows, stride
        subq.w  #1,%d6
        subq.w  #1,%d7
        move.w  #0x0F0F,%d4
        movea.l #st_c2p_table+128,%a2
.Lc2p_row:
        move.l  %a3,%a0
        move.l  %a4,%a1
        move.w  %d6,%d5
1:      eight_pixels 0
        eight_pixels 1
        addq.l  #8,%a0
        dbra    %d5,1b
        lea     ROW(%a3),%a3
        adda.l  %a5,%a4
        dbra    %d7,.Lc2p_row
        movem.l (%sp)+,%d2-%d7/%a2-%a5
        rts

| The planes of the pixels `left` and `right`, as pair 0 to 3 of a byte, are the long at
| 1024 * left + 64 * pair + 4 * right.
        .section .rodata
        .balign 2
        .macro  planes left, right, pair
        .irp    plane,0,1,2,3
        .byte   ((\left >> \plane & 1) * 2 + (\right >> \plane & 1)) << (6 - 2 * \pair)
        .endr
        .endm
st_c2p_table:
        .irp    left,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
        .irp    pair,0,1,2,3
        .irp    right,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
        planes  \left, \right, \pair
        .endr
        .endr
        .skip   768
        .endr

        .section .note.GNU-stack,"",@progbits
