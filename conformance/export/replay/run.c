/* Making the calls. */

/* The buffer of the next call. Its rows are those of a window; the rest of it is FILLER. */
static struct {
    long size, slack, is_input, is_words, rows, stride, left, top, width, height, scale;
} lent;

static uint8_t *buffer;
static jlSurfaceT *made;
static uint32_t result = 1;
static long split_calls;

/* On a system that hands out zeroed memory, a surface that is never cleared would look right. */
static void dirty_the_heap(void)
{
    void *volatile blocks[4];
    int i;
    for (i = 0; i < 4; i++)
        if ((blocks[i] = malloc(30000)) != NULL) memset(blocks[i], 0x5A, 30000);
    while (i--) free(blocks[i]);
}

HELPER const jlConfigT *config(long max_surfaces)
{
    static jlConfigT settings;
    settings.maxSurfaces = (uint16_t)max_surfaces;
    return &settings;
}

static int make_call(void)
{
    switch ((int)call[1]) {
/* calls */
    }
    return 0;
}

/* The trace has words with their low byte first. */
static void swap_words(void)
{
    uint16_t *words = (uint16_t *)(void *)buffer;
    int i;
    for (i = 0; i < 16; i++) words[i] = (uint16_t)(buffer[2 * i] | (unsigned)buffer[2 * i + 1] << 8);
}

static void wrong_byte(uint8_t *byte, int wanted)
{
    sprintf(problem, "byte %ld of the %s is %d, wanted %d", (long)(size_t)(byte - buffer),
            lent.is_input ? "source" : "buffer", *byte, wanted);
    leave(1, problem);
}

enum { PUT, COMPARE, WIPE };

static void visit_rows(int what, uint8_t *first, long list, long at, long height)
{
    long y, from;
    size_t x;
    for (y = 0; y < height; y++) {
        uint8_t *bytes = first + (size_t)(y * lent.stride);
        from = at += next_number(&list);
        for (x = 0; x < (size_t)lent.width; x++) {
            int wanted = what == WIPE ? FILLER : next_byte(&from);
            if (what != COMPARE) bytes[x] = (uint8_t)wanted;
            else if (bytes[x] != wanted) wrong_byte(bytes + x, wanted);
        }
    }
}

/* The buffer ends `slack` bytes before a page does, so it is aligned as it was for joey. */
static int call_with_buffer(long size, long start, long list, long at, long height)
{
    unsigned long before_fence = GUARD_BYTES + size + lent.slack;
    uint8_t *block = (uint8_t *)allocate(before_fence + 2 * PAGE_BYTES + GUARD_BYTES), *fence;
    size_t i;
    if (!block) return 0;
    fence = block + (size_t)before_fence;
#ifdef JL_POSIX
    fence += -(size_t)fence % PAGE_BYTES;
#else
    fence += (size_t)(PAGE_BYTES - before_fence % PAGE_BYTES);
#endif
    buffer = fence - (size_t)(lent.slack + size);
    memset(buffer - GUARD_BYTES, GUARD_VALUE, (size_t)size + 2 * GUARD_BYTES);
    memset(buffer, FILLER, (size_t)size);
    if (lent.is_input) visit_rows(PUT, buffer + (size_t)start, list, at, height);
    if (lent.is_words) swap_words();
#ifdef JL_POSIX
    if (lent.is_input) mprotect(fence, PAGE_BYTES, PROT_NONE);
#endif
    if (!make_call()) leave(2, "the trace has a call that was switched off");
#ifdef JL_POSIX
    mprotect(fence, PAGE_BYTES, PROT_READ | PROT_WRITE);
#endif
    if (lent.is_words) swap_words();
    for (i = 0; i < GUARD_BYTES; i++)
        if ((buffer - GUARD_BYTES)[i] != GUARD_VALUE || buffer[(size_t)size + i] != GUARD_VALUE)
            leave(1, "it wrote outside its buffer");
    visit_rows(COMPARE, buffer + (size_t)start, list, at, height);
    visit_rows(WIPE, buffer + (size_t)start, list, at, height);
    for (i = 0; i < (size_t)size; i++)
        if (buffer[i] != FILLER) wrong_byte(buffer + i, FILLER);
    free(block);
    return 1;
}

/* Where memory is short, a paste or snap is made a row at a time. Arguments 3 to 6 are x y w h. */
static void lend_buffer(void)
{
    long y, top = call[4] + lent.top, list = lent.rows, at = 0;
    if (call_with_buffer(lent.size, lent.top * lent.stride + lent.left, list, at, lent.height)) return;
    split_calls++;
    call[3] += lent.scale * lent.left;
    call[5] = lent.width;
    call[6] = 1;
    for (y = 0; y < lent.height && (call[4] = top + y) <= 32767; y++) {
        if (!call_with_buffer(lent.width, 0l, list, at, 1l))
            leave(2, "this machine has too little memory for even one row of a buffer");
        at += next_number(&list);
    }
}

static void run(long at)
{
    static long n[MOST_NUMBERS];
    long rounds = 0, room = -1;
    int has_buffer = 0, was_made = 0;
    unsigned error = 0;
    for (;;) switch (next_record(&at, n)) {
    case OP_END: (void)error; return;
    case OP_DATA: at += n[0]; break;
    case OP_BUFFER: memcpy(&lent, n, sizeof lent); has_buffer = 1; break;
    case OP_DISK_ROOM: room = n[0]; break;
    case OP_CALL:
        memcpy(call, n, sizeof call);
        if (call[1] == CODE_OF_INIT) dirty_the_heap();
        if (has_buffer) lend_buffer();
        was_made = has_buffer;
        if (!has_buffer && (room < 0 || limit_disk(room))) {
            was_made = make_call();
            if (!was_made && call[1] && call[1] != CODE_OF_INIT && call[1] != CODE_OF_SHUTDOWN)
                leave(2, "the trace has a call that was switched off");
        }
        if (room >= 0) limit_disk(room = -1);
        has_buffer = 0;
        break;
    case OP_AGAIN: /* where the loop starts, and its rounds */
        if (++rounds < n[1]) at = n[0];
        else rounds = 0;
        break;
    case OP_RUN_OUT:
        call[0] = n[0];
        begin("creating surfaces until there are none left");
        run_out();
        break;
    case OP_DAMAGE: damage(path(n[0]), n[1], (int)n[2], (int)n[3]); break;
    case OP_KEEP_SURFACE:
        if (!made) leave(1, "it returned NULL");
        check_unused(made, surfaces, JL_PLACES);
        surfaces[(int)n[0]] = made;
        break;
    case OP_FORGET_SURFACE: /* -1 for all of them */
        if (n[0] < 0) memset(surfaces, 0, sizeof surfaces);
        else surfaces[(int)n[0]] = NULL;
        break;
    case OP_KEEP_PIXELS: keep_pixels(n[0], 0); break;
    case OP_RESTORE_PIXELS: keep_pixels(n[0], 1); break;
    case OP_CHECK_RESULT:
        if (!was_made || result == (uint32_t)n[0]) break;
        sprintf(problem, "it returned %ld, wanted %ld", (long)result, n[0]);
        leave(1, problem);
        break;
    case OP_CHECK_SURFACE:
        if (made != SURFACE(n[0])) leave(1, "it returned another surface than before");
        break;
    case OP_CHECK_PIXELS: check_pixels(n[0], (int)n[1], (int)n[2], n[3], n[4]); break;
    case OP_CHECK_FILE: check_file(path(n[0]), n[1], n[2]); break;
#if JL_USE_LASTERROR
    case OP_KEEP_ERROR: error = error_sum(); break;
    case OP_CHECK_ERROR: if (error_sum() != error) leave(1, "it set jlLastError"); break;
#endif
#if JL_USE_SCBGET
    case OP_CHECK_SCBS: check_scbs(n[0], n[1]); break;
#endif
#if JL_USE_PALETTEGET
    case OP_CHECK_PALETTES: check_palettes(n[0], n[1]); break;
#endif
#if JL_USE_SURFACEHASH
    case OP_CHECK_HASH: check_hash(n[0], (int)n[1], (int)n[2], (int)n[3]); break;
#endif
#if JL_USE_DISPLAY
    case OP_CHECK_DISPLAY: check_display(n[JL_COLOR_BITS == 3], n[2], n[3], n[4]); break;
#endif
    }
}

int main(int argc, char **argv)
{
    open_trace(argc > 1 ? argv[1] : (char *)0);
    catch_crashes();
    run((long)strlen(MAGIC));
    printf("PASS: every step gave the right result");
    if (split_calls) printf("; for lack of memory, %ld were made a row at a time", split_calls);
    printf(JL_USE_DISPLAY ? "\n" : "; the display was not checked\n");
    leave(0, "");
    return 0;
}
