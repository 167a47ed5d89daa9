/* A port in the Atari ST's layout: four planes interleaved by word, and two pages that flip.
 * Its inner loops are in blit.s.
 *
 *     m68k-linux-gnu-gcc -m68000 -O2 -g -ffreestanding -fno-store-merging -I ../c-port \
 *         -r -nostdlib -o port.o port.c blit.s
 *     joey fuzz --lib port.o
 *
 * It touches no hardware: the pages are plain memory, and jlWaitVBL flips them. It is right
 * whether int has 16 bits or 32.
 */
#include "joey.h"

#include <stddef.h>

/* A bare cross compiler has no headers for these. joey supplies the functions. */
typedef struct FILE FILE;
void *malloc(size_t size);
void free(void *block);
FILE *fopen(const char *path, const char *mode);
size_t fread(void *to, size_t size, size_t count, FILE *file);
size_t fwrite(const void *from, size_t size, size_t count, FILE *file);
int fgetc(FILE *file);
int fclose(FILE *file);

enum { WIDTH = JL_SURFACE_WIDTH, HEIGHT = JL_SURFACE_HEIGHT, GROUPS = WIDTH / 16 };

typedef struct { uint32_t planes01, planes23; } Group; /* 16 pixels */
typedef struct { uint16_t words[16]; } Palette;
typedef struct { uint8_t scbs[HEIGHT]; Palette palettes[16]; } Colors;
struct jlSurfaceT { Group rows[HEIGHT][GROUPS]; Colors colors; }; /* this is also the file */

typedef union { uint8_t pixels[WIDTH + 1]; uint32_t longs[WIDTH / 4]; } Line; /* one to spare */
typedef struct { int16_t left, top, right, bottom; } Rect; /* right and bottom are outside it */

/* What a page lacks. Each row has a bit for each of its groups. */
typedef struct { uint32_t rows[HEIGHT]; int16_t top, bottom; bool colors; } Stale;

void st_fill(Group *to, long groups, long rows, uint32_t planes01, uint32_t planes23);
void st_copy(Group *to, const Group *from, long groups, long rows);
void st_c2p(Group *to, const uint8_t *from, long groups, long rows, long stride);

static const Rect whole = {0, 0, WIDTH, HEIGHT};
static const Palette ega = {{
    0x000, 0x00A, 0x0A0, 0x0AA, 0xA00, 0xA0A, 0xA50, 0xAAA,
    0x555, 0x55F, 0x5F5, 0x5FF, 0xF55, 0xF5F, 0xFF5, 0xFFF,
}};
static const uint32_t two_planes[4] = {0, 0xFFFF0000, 0x0000FFFF, 0xFFFFFFFF};

static jlSurfaceT stage, page0, page1, *shown, *hidden;
static Stale dirty, missed; /* missed: what the last present gave only to the other page */
static bool flip_pending;
static const char *last_error = "";

/* With -mshort, some compilers would cut a pointer's offset to 16 bits. */
static uint8_t *advance(const uint8_t *pointer, uint32_t bytes)
{
    return (uint8_t *)((unsigned long)pointer + bytes);
}

static bool clip(Rect *r, long x, long y, long w, long h)
{
    if (!w || !h || x >= WIDTH || y >= HEIGHT || x + w <= 0 || y + h <= 0) return false;
    r->left = x < 0 ? 0 : x;
    r->top = y < 0 ? 0 : y;
    r->right = x + w > WIDTH ? WIDTH : x + w;
    r->bottom = y + h > HEIGHT ? HEIGHT : y + h;
    return true;
}

static int16_t first_group(const Rect *r) { return r->left >> 4; }
static int16_t last_group(const Rect *r) { return (r->right - 1) >> 4; }
static uint16_t left_mask(const Rect *r) { return 0xFFFFu >> (r->left & 15); }
static uint16_t right_mask(const Rect *r) { return 0xFFFFu << (-r->right & 15); }

/* Take the pixels under the mask from another group. */
static inline void merge(Group *to, Group from, uint16_t mask)
{
    uint32_t both = (uint32_t)mask << 16 | mask;
    to->planes01 ^= (to->planes01 ^ from.planes01) & both;
    to->planes23 ^= (to->planes23 ^ from.planes23) & both;
}

/* Exchange the bits of `a` under the mask with those of `b` that lie `shift` places higher. */
static inline void exchange(uint32_t *a, uint32_t *b, int shift, uint32_t mask)
{
    uint32_t differing = (*b >> shift ^ *a) & mask;
    *a ^= differing;
    *b ^= differing << shift;
}

/* Unpack a row's groups from `first` to `last`, each to its own place in the line. */
static void unpack(Line *line, const Group *row, int16_t first, int16_t last)
{
    uint32_t *to = line->longs + 4 * first;
    for (const Group *group = row + first; group <= row + last; group++) {
        uint32_t a = group->planes23, b = group->planes01;
        exchange(&a, &b, 2, 0x33333333);
        exchange(&a, &b, 16, 0x0000FFFF);
        exchange(&b, &a, 1, 0x55555555);
        exchange(&b, &a, 8, 0x00FF00FF);
        /* Each byte of b now holds a pixel and the one four places on, and a has the next eight. */
        *to++ = b >> 4 & 0x0F0F0F0F;
        *to++ = b & 0x0F0F0F0F;
        *to++ = a >> 4 & 0x0F0F0F0F;
        *to++ = a & 0x0F0F0F0F;
    }
}

static void mark(const jlSurfaceT *s, const Rect *r)
{
    if (s != &stage) return;
    uint32_t groups = (2UL << last_group(r)) - (1UL << first_group(r));
    for (int16_t y = r->top; y < r->bottom; y++) dirty.rows[y] |= groups;
    if (r->top < dirty.top) dirty.top = r->top;
    if (r->bottom > dirty.bottom) dirty.bottom = r->bottom;
}

static Colors *colors_to_change(jlSurfaceT *s)
{
    if (s == &stage) dirty.colors = true;
    return &s->colors;
}

static void reset(jlSurfaceT *s)
{
    st_fill(s->rows[0], GROUPS, HEIGHT, 0, 0);
    for (int y = 0; y < HEIGHT; y++) s->colors.scbs[y] = 0;
    for (int palette = 0; palette < 16; palette++) s->colors.palettes[palette] = ega;
}

bool jlInit(const jlConfigT *config)
{
    (void)config;
    reset(&stage);
    reset(shown = &page0);
    reset(hidden = &page1);
    dirty = missed = (Stale){.top = HEIGHT};
    flip_pending = false;
    return true;
}

void jlShutdown(void) {}

const char *jlLastError(void) { return last_error; }

jlSurfaceT *jlStageGet(void) { return &stage; }

jlSurfaceT *jlSurfaceCreate(void)
{
    jlSurfaceT *s = malloc(sizeof *s);
    if (s) reset(s);
    else last_error = "out of memory";
    return s;
}

void jlSurfaceDestroy(jlSurfaceT *s)
{
    if (s != &stage) free(s);
}

/* Line a row's pixels up with their groups, convert those, and put back what lay outside. */
static inline void paste_row(Group *to, const uint8_t *from, const Rect *r, bool doubled, bool half)
{
    Line line;
    int16_t groups = last_group(r) - first_group(r) + 1;
    uint8_t *next = line.pixels + (r->left & 15), *end = next + (r->right - r->left);
    if (doubled) {
        if (half) *next++ = *from++;
        for (; next < end; next += 2) next[0] = next[1] = *from++;
    } else {
        while (next < end) *next++ = *from++;
    }
    Group left = to[0], right = to[groups - 1];
    st_c2p(to, line.pixels, groups, 1, 0);
    merge(to, left, ~left_mask(r));
    merge(to + groups - 1, right, ~right_mask(r));
}

void jlSurfacePasteIndexed(jlSurfaceT *dst, int16_t x, int16_t y, uint16_t w, uint16_t h,
                           const uint8_t *src, uint16_t srcStride, bool doubleWide)
{
    Rect r;
    if (!clip(&r, x, y, (long)w << doubleWide, h)) return;
    uint16_t skipped = (long)r.left - x, rows_skipped = (long)r.top - y;
    src = advance(src, (uint32_t)rows_skipped * srcStride + (skipped >> doubleWide));
    bool whole_groups = !((r.left | r.right) & 15) && !doubleWide;
    bool even_rows = !(((unsigned long)src | srcStride) & 1);
    Group *to = &dst->rows[r.top][first_group(&r)];
    if (whole_groups && even_rows)
        st_c2p(to, src, (r.right - r.left) >> 4, r.bottom - r.top, srcStride);
    else
        for (int16_t row = r.top; row < r.bottom; row++, src = advance(src, srcStride))
            paste_row(&dst->rows[row][first_group(&r)], src, &r, doubleWide, skipped & 1);
    mark(dst, &r);
}

void jlSurfaceSnapIndexed(const jlSurfaceT *src, int16_t x, int16_t y, uint16_t w, uint16_t h,
                          uint8_t *dst, uint16_t dstStride, bool doubleWide)
{
    Line line;
    Rect r;
    int step = 1 + doubleWide;
    bool visible = clip(&r, x, y, (long)w << doubleWide, h);
    for (long row = y; row < y + (long)h; row++, dst = advance(dst, dstStride)) {
        uint8_t *to = dst;
        uint16_t left = w;
        if (visible && row >= 0 && row < HEIGHT) {
            int16_t column = x;
            unpack(&line, src->rows[row], first_group(&r), last_group(&r));
            for (; column < 0; column += step, left--) *to++ = 0;
            const uint8_t *from = line.pixels + column;
            int16_t count = (r.right - column + doubleWide) >> doubleWide;
            left -= count;
#pragma GCC unroll 4
            for (; count; count--, from += step) *to++ = *from;
        }
        while (left--) *to++ = 0;
    }
}

static void fill_edge(Group *to, int16_t rows, Group ink, uint16_t mask)
{
    for (; rows; rows--, to += GROUPS) merge(to, ink, mask);
}

void jlFillRect(jlSurfaceT *s, int16_t x, int16_t y, uint16_t w, uint16_t h, uint8_t color)
{
    Rect r;
    if (!clip(&r, x, y, w, h)) return;
    Group ink = {two_planes[color & 3], two_planes[color >> 2]}, *row = s->rows[r.top];
    int16_t first = first_group(&r), last = last_group(&r), rows = r.bottom - r.top;
    if (first == last) {
        fill_edge(row + first, rows, ink, left_mask(&r) & right_mask(&r));
    } else {
        if (r.left & 15) fill_edge(row + first++, rows, ink, left_mask(&r));
        if (r.right & 15) fill_edge(row + last--, rows, ink, right_mask(&r));
        if (first <= last) st_fill(row + first, last - first + 1, rows, ink.planes01, ink.planes23);
    }
    mark(s, &r);
}

void jlDrawPixel(jlSurfaceT *s, int16_t x, int16_t y, uint8_t color)
{
    jlFillRect(s, x, y, 1, 1, color);
}

void jlSurfaceClear(jlSurfaceT *s, uint8_t color) { jlFillRect(s, 0, 0, WIDTH, HEIGHT, color); }

uint8_t jlSamplePixel(const jlSurfaceT *s, int16_t x, int16_t y)
{
    Line line;
    if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT) return 0;
    unpack(&line, s->rows[y], x >> 4, x >> 4);
    return line.pixels[x];
}

void jlSurfaceCopyRect(jlSurfaceT *dst, const jlSurfaceT *src, int16_t x, int16_t y, uint16_t w,
                       uint16_t h)
{
    Rect r;
    if (!clip(&r, x, y, w, h)) return;
    int16_t first = first_group(&r), groups = last_group(&r) - first + 1;
    st_copy(&dst->rows[r.top][first], &src->rows[r.top][first], groups, r.bottom - r.top);
    mark(dst, &r);
}

void jlSurfaceCopy(jlSurfaceT *dst, const jlSurfaceT *src)
{
    st_copy(dst->rows[0], src->rows[0], GROUPS, HEIGHT);
    *colors_to_change(dst) = src->colors;
    mark(dst, &whole);
}

void jlPaletteSet(jlSurfaceT *s, uint8_t palette, const uint16_t *colors16)
{
    uint16_t *words = colors_to_change(s)->palettes[palette].words;
    for (int i = 1; i < 16; i++) words[i] = colors16[i];
}

void jlPaletteGet(const jlSurfaceT *s, uint8_t palette, uint16_t *out16)
{
    for (int i = 0; i < 16; i++) out16[i] = s->colors.palettes[palette].words[i];
}

void jlScbSet(jlSurfaceT *s, uint16_t line, uint8_t palette)
{
    colors_to_change(s)->scbs[line] = palette;
}

void jlScbSetRange(jlSurfaceT *s, uint16_t firstLine, uint16_t lastLine, uint8_t palette)
{
    uint8_t *scbs = colors_to_change(s)->scbs;
    while (firstLine <= lastLine) scbs[firstLine++] = palette;
}

uint8_t jlScbGet(const jlSurfaceT *s, uint16_t line) { return s->colors.scbs[line]; }

void jlWaitVBL(void)
{
    if (!flip_pending) return;
    jlSurfaceT *was_shown = shown;
    shown = hidden;
    hidden = was_shown;
    flip_pending = false;
}

/* Copy each run of marked groups, in rows that are all marked alike. */
static void copy_runs(uint32_t marks, int16_t top, int16_t rows)
{
    for (int16_t group = 0; marks; group++, marks >>= 1) {
        int16_t first = group;
        for (; marks & 1; marks >>= 1) group++;
        if (group > first)
            st_copy(&hidden->rows[top][first], &stage.rows[top][first], group - first, rows);
    }
}

void jlStagePresent(void)
{
    jlWaitVBL();
    int16_t top = dirty.top < missed.top ? dirty.top : missed.top;
    int16_t bottom = dirty.bottom > missed.bottom ? dirty.bottom : missed.bottom;
    uint32_t marks = 0;
    for (int16_t y = top; y < bottom; y++) {
        uint32_t next = dirty.rows[y] | missed.rows[y];
        missed.rows[y] = dirty.rows[y];
        dirty.rows[y] = 0;
        if (next == marks) continue;
        copy_runs(marks, top, y - top);
        marks = next, top = y;
    }
    copy_runs(marks, top, bottom - top);
    if (dirty.colors || missed.colors) hidden->colors = stage.colors;
    missed.top = dirty.top, missed.bottom = dirty.bottom, missed.colors = dirty.colors;
    dirty.top = HEIGHT, dirty.bottom = 0, dirty.colors = false;
    flip_pending = true;
}

void jlTestReadDisplay(uint16_t *out)
{
    for (int y = 0; y < HEIGHT; y++) {
        Palette palette = shown->colors.palettes[shown->colors.scbs[y]];
        Line line;
        unpack(&line, shown->rows[y], 0, GROUPS - 1);
#pragma GCC unroll 16
        for (int x = 0; x < WIDTH; x++) *out++ = palette.words[line.pixels[x]];
    }
}

bool jlSurfaceSaveFile(const jlSurfaceT *src, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written = fwrite(src, sizeof *src, 1, file) == 1;
    return fclose(file) == 0 && written;
}

bool jlSurfaceLoadFile(jlSurfaceT *dst, const char *path)
{
    static jlSurfaceT loaded;
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    bool right_size = fread(&loaded, sizeof loaded, 1, file) == 1 && fgetc(file) < 0;
    fclose(file);
    if (!right_size) return false;
    for (int y = 0; y < HEIGHT; y++)
        if (loaded.colors.scbs[y] > 15) return false;
    for (int palette = 0; palette < 16; palette++) loaded.colors.palettes[palette].words[0] = 0;
    jlSurfaceCopy(dst, &loaded);
    return true;
}

/* The step of Jenkins's one-at-a-time hash, on words. It needs no multiplication. */
static inline uint32_t mix(uint32_t hash, uint16_t word)
{
    hash += word;
    hash += hash << 10;
    return hash ^ hash >> 6;
}

/* Any hash will do here. JoeyLib's own must give the same value in every layout. */
uint32_t jlSurfaceHash(const jlSurfaceT *s)
{
    uint32_t hash = 1;
    for (int y = 0; y < HEIGHT; y++)
        for (const Group *group = s->rows[y]; group < s->rows[y] + GROUPS; group++) {
            hash = mix(mix(hash, group->planes01 >> 16), group->planes01);
            hash = mix(mix(hash, group->planes23 >> 16), group->planes23);
        }
    for (int y = 0; y < HEIGHT; y++) hash = mix(hash, s->colors.scbs[y]);
    for (int palette = 0; palette < 16; palette++)
        for (int i = 0; i < 16; i++) hash = mix(hash, s->colors.palettes[palette].words[i]);
    return hash;
}
