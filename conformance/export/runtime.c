/* Replays a joey trace against a JoeyLib port, and prints the first step that goes wrong.
 *
 *     cc -o replay replay.c your_port.c && ./replay
 *
 * Exit status: 0 all is right, 1 a step is wrong, 2 the replay itself could not go on.
 * This is C89, and safe where int has 16 bits. It writes files named JL*.TMP in the current
 * folder, and removes them. Define JL_VERBOSE to print each step before it is made.
 *
 * The switches below say which parts of the API it uses, beyond create, destroy, paste and
 * snap. Their defaults follow from the trace. With -DJL_USE_DISPLAY=1 it checks the display
 * through jlTestReadDisplay, at JL_COLOR_BITS (4, or 3 for an ST) a channel.
 * It declares the API itself; -DJL_HEADER='<joey/joey.h>' makes it include yours instead.
 */
/* switches */
#ifndef JL_COLOR_BITS
#define JL_COLOR_BITS 4
#endif

/* Where the system can, a hang and a read past the end of a source are caught too. */
#if defined __linux__ || defined __APPLE__
#define JL_POSIX
#ifndef JL_TIMEOUT
#define JL_TIMEOUT 5 /* seconds for a step; 0 for no limit */
#endif
#include <sys/mman.h>
#include <unistd.h>
#define PAGE_BYTES ((size_t)sysconf(_SC_PAGESIZE))
#else
#define PAGE_BYTES ((size_t)16)
#endif

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef JL_HEADER
#include JL_HEADER
#else
#if defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L
#include <stdbool.h>
#include <stdint.h>
#else
#define bool unsigned char
#define true 1
#define false 0
#define uint8_t unsigned char
#define int16_t short
#define uint16_t unsigned short
#if UINT_MAX == 0xFFFFFFFFul
#define uint32_t unsigned int
#else
#define uint32_t unsigned long
#endif
#endif
typedef struct jlSurfaceT jlSurfaceT;
typedef struct { uint32_t codegenBytes; uint16_t maxSurfaces; uint32_t audioBytes; } jlConfigT;
/* prototypes */
#endif

#define GUARD_BYTES 64
#define GUARD_VALUE 0xC5
#define FILE_BYTES 32712l
#define NO_PATH "JLNONE/JLNONE.TMP"
#define CRC_START 0xFFFFFFFFul

static long step, last_slot = -1;
static const char *step_text = "starting";
static int running, leaving;
static uint8_t *block, *buffer, *fence;
static size_t buffer_size;

/* Nothing here may clash with a name in the port, and a replay need not use all of it. */
#ifdef __GNUC__
#define HELPER static __attribute__((unused))
#else
#define HELPER static
#endif

HELPER const char *path(long slot)
{
    static char name[32];
    if (slot > last_slot) last_slot = slot;
    sprintf(name, "JL%06ld.TMP", slot);
    return name;
}

HELPER void stop(void)
{
#if JL_USE_SHUTDOWN
    if (running) jlShutdown();
#endif
    running = 0;
}

static void leave(int status, const char *problem)
{
    long slot;
    if (problem && step < 0) printf("FAIL at the end: %s\n", problem);
    else if (problem) printf("FAIL at step %ld, %s: %s\n", step, step_text, problem);
    fflush(NULL);
    for (slot = last_slot; slot >= 0; slot--) remove(path(slot));
#ifdef JL_POSIX
    if (leaving++) _exit(status);
#endif
    exit(status);
}

HELPER void exited(void)
{
    if (!leaving++) leave(1, "it ended the program");
}

static void crashed(int number)
{
    signal(number, SIG_DFL);
#ifdef JL_POSIX
    if (number == SIGALRM) leave(1, "it hung");
#endif
    leave(1, "it crashed");
}

HELPER void begin(long index, const char *text)
{
    step = index;
    step_text = text;
#ifdef JL_POSIX
    alarm(JL_TIMEOUT);
#endif
#ifdef JL_VERBOSE
    printf("%ld %s\n", index, text);
    fflush(stdout);
#endif
}

HELPER void expect(int right)
{
    if (!right) leave(1, "it returned the wrong result");
}

/* On a system that hands out zeroed memory, a surface that is never cleared would look right. */
static void dirty_the_heap(void)
{
    void *volatile blocks[4];
    int i;
    for (i = 0; i < 4; i++)
        if ((blocks[i] = malloc(30000)) != NULL) memset(blocks[i], 0x5A, 30000);
    while (i--) free(blocks[i]);
}

HELPER void start(unsigned max_surfaces)
{
    static jlConfigT config;
    signal(SIGSEGV, crashed);
    signal(SIGILL, crashed);
    signal(SIGFPE, crashed);
    signal(SIGABRT, crashed);
#ifdef JL_POSIX
    signal(SIGBUS, crashed);
    signal(SIGALRM, crashed);
    if (!config.maxSurfaces) atexit(exited); /* on the first start only */
#endif
    stop();
    dirty_the_heap();
    config.maxSurfaces = (uint16_t)max_surfaces;
#if JL_USE_INIT
    expect(jlInit(&config));
#else
    (void)config;
#endif
    running = 1;
}

HELPER int finish(void)
{
    stop();
    printf("PASS: every step gave the right result\n");
    leave(0, NULL);
    return 0;
}

static unsigned long crc_byte(unsigned long crc, unsigned byte)
{
    static unsigned long table[256];
    if (!table[1]) {
        unsigned entry, bit;
        for (entry = 0; entry < 256; entry++) {
            table[entry] = entry;
            for (bit = 0; bit < 8; bit++)
                table[entry] = (table[entry] >> 1) ^ (table[entry] & 1 ? 0xEDB88320ul : 0);
        }
    }
    return (crc >> 8) ^ table[(crc ^ byte) & 0xFF];
}

static unsigned long crc_bytes(unsigned long crc, const uint8_t *data, size_t count)
{
    while (count--) crc = crc_byte(crc, *data++);
    return crc;
}

static void check_crc(unsigned long crc, unsigned long wanted, const char *problem)
{
    if ((crc ^ CRC_START) != wanted) leave(1, problem);
}

static void *allocate(unsigned long size)
{
    void *memory = (size_t)size == size ? malloc((size_t)size) : NULL;
    if (!memory) leave(2, "this machine has no block of memory large enough to replay it");
    return memory;
}

/* The buffer ends `slack` bytes before a page does, so it is aligned as it was for joey. */
HELPER void new_buffer(unsigned long size, int background, int slack)
{
    unsigned long before_fence = GUARD_BYTES + size + slack;
    free(block);
    block = (uint8_t *)allocate(before_fence + 2 * PAGE_BYTES + GUARD_BYTES);
    fence = block + before_fence;
#ifdef JL_POSIX
    fence += -(size_t)fence % PAGE_BYTES;
#else
    fence += (size_t)(-before_fence % PAGE_BYTES);
#endif
    buffer_size = (size_t)size;
    buffer = fence - slack - buffer_size;
    memset(buffer - GUARD_BYTES, GUARD_VALUE, buffer_size + 2 * GUARD_BYTES);
    memset(buffer, background, buffer_size);
}

HELPER void protect_end(void)
{
#ifdef JL_POSIX
    mprotect(fence, PAGE_BYTES, PROT_NONE);
#endif
}

HELPER void put(unsigned long offset, const uint8_t *data, size_t count)
{
    memcpy(buffer + offset, data, count);
}

HELPER void check_buffer(unsigned long wanted)
{
    size_t i;
#ifdef JL_POSIX
    mprotect(fence, PAGE_BYTES, PROT_READ | PROT_WRITE);
#endif
    for (i = 0; i < GUARD_BYTES; i++)
        if ((buffer - GUARD_BYTES)[i] != GUARD_VALUE || buffer[buffer_size + i] != GUARD_VALUE)
            leave(1, "it wrote outside its buffer");
    check_crc(crc_bytes(CRC_START, buffer, buffer_size), wanted, "the buffer is wrong afterwards");
}

HELPER void check_pixels(const jlSurfaceT *s, unsigned long wanted)
{
    static uint8_t row[320 + GUARD_BYTES];
    unsigned long crc = CRC_START;
    int16_t y;
    for (y = 0; y < 200; y++) {
        memset(row, 0xAA, sizeof row);
        jlSurfaceSnapIndexed(s, 0, y, 320, 1, row, 320, false);
        crc = crc_bytes(crc, row, 320);
    }
    check_crc(crc, wanted, "the pixels are wrong afterwards");
}

/* A load that fails may overwrite pixels, so they are put aside before it and back after it. */
static uint8_t *kept[200];

HELPER void keep_pixels(const jlSurfaceT *s)
{
    int16_t y;
    for (y = 0; y < 200; y++) {
        kept[y] = (uint8_t *)allocate(320);
        jlSurfaceSnapIndexed(s, 0, y, 320, 1, kept[y], 320, false);
    }
}

HELPER void restore_pixels(jlSurfaceT *s)
{
    static uint8_t row[320];
    int16_t y;
    for (y = 0; y < 200; y++) {
        jlSurfaceSnapIndexed(s, 0, y, 320, 1, row, 320, false);
        if (memcmp(row, kept[y], 320)) jlSurfacePasteIndexed(s, 0, y, 320, 1, kept[y], 320, false);
        free(kept[y]);
    }
}

static uint8_t file_data[FILE_BYTES + 1];

static long read_file(const char *name)
{
    FILE *file = fopen(name, "rb");
    long size = file ? (long)fread(file_data, 1, sizeof file_data, file) : -1;
    if (file) fclose(file);
    return size;
}

HELPER void check_file(const char *name, unsigned long scbs, unsigned long little, unsigned long big)
{
    unsigned long palettes;
    if (read_file(name) != FILE_BYTES) leave(1, "the file has the wrong size");
    check_crc(crc_bytes(CRC_START, file_data + 32000, 200), scbs, "the file's SCBs are wrong");
    palettes = crc_bytes(CRC_START, file_data + 32200, 512);
    if ((palettes ^ CRC_START) != big) check_crc(palettes, little, "the file's palettes are wrong");
}

/* Sets `count` bytes at `offset` to `value`. With a count of 0, makes the file end there. */
HELPER void damage(const char *name, long offset, int value, int count)
{
    long size = read_file(name), length = count ? size : offset, i;
    FILE *file;
    if (size < 0) return;
    file = fopen(name, "wb");
    if (!file) leave(2, "its file could not be rewritten");
    for (i = 0; i < length; i++)
        fputc(i >= offset && i < offset + count ? value : i < size ? file_data[i] : 0, file);
    fclose(file);
}

#if JL_USE_SCBS
HELPER void check_scbs(const jlSurfaceT *s, unsigned long wanted)
{
    unsigned long crc = CRC_START;
    uint16_t line;
    for (line = 0; line < 200; line++) crc = crc_byte(crc, jlScbGet(s, line));
    check_crc(crc, wanted, "the SCBs are wrong afterwards");
}
#endif

#if JL_USE_PALETTES
#define COLORS ((uint16_t *)(void *)buffer)

HELPER void new_colors(const uint16_t *words)
{
    new_buffer(32, 0, 0);
    memcpy(buffer, words, 32);
}

HELPER void check_colors(const uint16_t *words)
{
    check_buffer(crc_bytes(CRC_START, (const uint8_t *)words, 32) ^ CRC_START);
}

HELPER void check_palettes(const jlSurfaceT *s, unsigned long wanted)
{
    static uint16_t colors[32];
    unsigned long crc = CRC_START;
    uint8_t palette, i;
    for (palette = 0; palette < 16; palette++) {
        colors[16] = 0xC5C5u;
        jlPaletteGet(s, palette, colors);
        if (colors[16] != 0xC5C5u) leave(1, "jlPaletteGet then wrote outside its buffer");
        for (i = 0; i < 16; i++) crc = crc_byte(crc_byte(crc, colors[i] & 0xFF), colors[i] >> 8);
    }
    check_crc(crc, wanted, "the palettes are wrong afterwards");
}
#endif

#if JL_USE_HASH
HELPER void check_hash(const jlSurfaceT *s, int place, int is_new, int unlike)
{
    static uint32_t hashes[1024];
    uint32_t hash = jlSurfaceHash(s);
    if (is_new) hashes[place] = hash;
    if (unlike >= 0 && hash == hashes[unlike]) leave(1, "the surface changed, and its hash did not");
    if (hash != hashes[place]) leave(1, "equal content has another hash");
}
#endif

#if JL_USE_ERROR
static unsigned long error_before;

static unsigned long error_crc(void)
{
    const char *text = jlLastError();
    return text ? crc_bytes(CRC_START, (const uint8_t *)text, strlen(text)) : 0;
}

HELPER void keep_error(void)
{
    error_before = error_crc();
}

HELPER void check_error(void)
{
    if (error_crc() != error_before) leave(1, "it set jlLastError");
}
#endif

HELPER void check_display(unsigned long four_bits, unsigned long three_bits)
{
#if JL_USE_DISPLAY
    uint16_t *words = (uint16_t *)allocate(128000ul);
    unsigned mask = JL_COLOR_BITS == 3 ? 0xFEEEu : 0xFFFFu;
    unsigned long crc = CRC_START, i;
    jlTestReadDisplay(words);
    for (i = 0; i < 64000ul; i++)
        crc = crc_byte(crc_byte(crc, words[i] & mask & 0xFF), (words[i] & mask) >> 8);
    free(words);
    check_crc(crc, JL_COLOR_BITS == 3 ? three_bits : four_bits, "the display is wrong");
#else
    (void)four_bits;
    (void)three_bits;
#endif
}
