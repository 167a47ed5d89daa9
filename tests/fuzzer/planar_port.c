/* A planar port that saves work in many ways. It is right, unless -DFAULT=NAME spoils one of them.
 *
 * -DPOOL keeps destroyed surfaces to use again, and has room for only 40.
 * -DCACHE keeps a copy of each of the last 500 sources that it has pasted.
 */
#include "joey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NONE,
    FRAME_STAMP_8, FRAME_STAMP_16, EDIT_COUNT_8, EDIT_COUNT_16, SERIAL_8, SERIAL_16, COLOR_COUNT_16,
    RECT_LIST_FULL, RECT_LIST_JUST_FULL, RECTS_MERGED, BAND_LIST_FULL,
    PLANE_LEAKED, FILE_LEAKED, SCRATCH_LEAKED, FAILED_CREATE_LEAKS,
    WRITES_PAST_PLANE, READS_PAST_PLANE, WRITES_BEFORE_PLANE, WRITES_AFTER_FREE,
    CLEAR_SKIPPED, PALETTE_SKIPPED, COPY_SKIPPED,
    TILE_PAST_RIGHT, TILE_PAST_TOP,
    ONE_COLOR_WORD, ONE_PIXEL_PAIR, ONE_MASK, ONE_BYTE_UNHASHED,
    ROW_LIKE_LAST, RUN_NEARLY_FLAT, PALETTE_NEARLY_SAME,
    LATE_SURFACE_FILL, LAST_SURFACE_SHARED, FULL_POOL_SHRINKS, FULL_POOL_SILENT,
    WRITE_UNCHECKED, CLOSE_UNCHECKED,
    SAMPLE_STALE, FILL_SKIPPED, PLAIN_SNAP_PACKED, COPY_SKIPPED_BY_ADDRESS
};
#ifndef FAULT
#define FAULT NONE
#endif
#define IS(name) (FAULT == name)
#define PLANE_BYTES 8000
#define MOST_RECTS 48

struct jlSurfaceT {
    uint8_t *planes[4], scbs[200];
    uint16_t palettes[16][16];
    uint32_t serial, edits, hashed_at, hash, copied_serial, copied_at, copied_own;
    int place, flat; /* flat: its one colour, or -1 */
    jlSurfaceT *next;
    const jlSurfaceT *copied_from;
};
typedef struct { int left, top, right, bottom; } Rect;
static struct { uint32_t serial, edits; int x, y, color; } sampled;
static struct { uint32_t serial, edits; Rect area; int color; } filled;

static const uint16_t ega[16] = {0x000, 0x00A, 0x0A0, 0x0AA, 0xA00, 0xA0A, 0xA50, 0xAAA,
                                 0x555, 0x55F, 0x5F5, 0x5FF, 0xF55, 0xF5F, 0xFF5, 0xFFF};
static jlSurfaceT *stage, *spare, *first_made;
static uint8_t shown[4][PLANE_BYTES], shown_scbs[200];
static uint16_t shown_palettes[16][16];
static uint32_t frame = 1, row_stamps[200], serials, color_edits, colors_shown_at;
static Rect rects[MOST_RECTS];
static int rect_count, live, most;
static uint64_t spread[256]; /* a plane's byte as eight pixels */
static const char *error = "";

static void touch(jlSurfaceT *s, Rect r)
{
    s->edits++;
    if (s != stage || r.left == r.right) return;
    for (int y = r.top; y < r.bottom; y++)
        row_stamps[y] = IS(FRAME_STAMP_8) ? (uint8_t)frame : IS(FRAME_STAMP_16) ? (uint16_t)frame : frame;
    Rect *last = rects + (rect_count ? rect_count - 1 : 0);
    if (IS(RECTS_MERGED) && rect_count && last->bottom == r.top && last->right == r.right && r.right - r.left > 32)
        last->bottom = r.bottom; /* whatever its left edge */
    else if (rect_count < MOST_RECTS) rects[rect_count++] = r;
    else if (!IS(RECT_LIST_FULL)) rects[0] = (Rect){0, 0, 320, 200};
}

static void touch_colors(jlSurfaceT *s)
{
    s->edits++;
    color_edits += s == stage;
}

static bool clip(Rect *r, long x, long y, long w, long h)
{
    *r = (Rect){x < 0 ? 0 : x, y < 0 ? 0 : y, x + w > 320 ? 320 : x + w, y + h > 200 ? 200 : y + h};
    return r->left < r->right && r->top < r->bottom;
}

static void unpack(uint8_t *const planes[4], int at, int count, uint8_t *out)
{
    for (; count--; at++, out += 8) {
        uint64_t eight = spread[planes[0][at]] | spread[planes[1][at]] << 1
                       | spread[planes[2][at]] << 2 | spread[planes[3][at]] << 3;
        memcpy(out, &eight, 8);
    }
}

static void write_row(jlSurfaceT *s, int y, int left, int right, const uint8_t *pixels)
{
    for (int byte = left / 8; byte < (right + 7) / 8; byte++) {
        uint8_t mask = 0, bits[4] = {0};
        for (int x = byte * 8 < left ? left : byte * 8; x < right && x < byte * 8 + 8; x++) {
            int color = pixels[x - left];
            if (IS(ONE_PIXEL_PAIR) && right - left == 2 && x % 16 == 7 && color == 6 && pixels[0] == 11) color = 7;
            mask |= 0x80 >> x % 8;
            for (int p = 0; p < 4; p++) bits[p] |= (color >> p & 1) << (7 - x % 8);
        }
        for (int p = 0; p < 4; p++) s->planes[p][40 * y + byte] = (s->planes[p][40 * y + byte] & ~mask) | bits[p];
    }
}

static void release(jlSurfaceT *s)
{
    for (int p = 0; p < 4 - (IS(PLANE_LEAKED) && s->edits > 1); p++) free(s->planes[p]);
    free(s);
}

jlSurfaceT *jlSurfaceCreate(void)
{
    jlSurfaceT *s = spare;
    if (live >= most) {
        if (!IS(FULL_POOL_SILENT)) error = "no room";
        if (IS(FULL_POOL_SHRINKS)) live++;
        return NULL;
    }
    if (s) spare = s->next;
    else if ((s = calloc(1, sizeof *s)))
        for (int p = 0; s && p < 4; p++)
            if (!(s->planes[p] = malloc(PLANE_BYTES))) {
                IS(FAILED_CREATE_LEAKS) ? free(s) : release(s);
                s = NULL;
            }
    if (!s) return error = "out of memory", NULL;
    for (int p = 0; p < 4; p++) memset(s->planes[p], 0, PLANE_BYTES);
    for (int p = 0; p < 16; p++) memcpy(s->palettes[p], ega, sizeof ega);
    memset(s->scbs, 0, 200);
    serials++;
    s->serial = IS(SERIAL_8) ? (uint8_t)serials : IS(SERIAL_16) ? (uint16_t)serials : serials;
    s->edits = 1, s->hashed_at = s->copied_own = 0, s->flat = 0, s->place = live++;
    if (s->place == 1) first_made = s;
    return s;
}

void jlSurfaceDestroy(jlSurfaceT *s)
{
    if (!s || s == stage) return;
    if (s == first_made) first_made = NULL;
    live--;
#ifdef POOL
    s->next = spare, spare = s;
#else
    if (IS(COPY_SKIPPED_BY_ADDRESS)) return (void)(s->next = spare, spare = s);
    volatile uint8_t *plane = s->planes[0];
    release(s);
    if (IS(WRITES_AFTER_FREE)) plane[100] = 0;
#endif
}

bool jlInit(const jlConfigT *config)
{
    for (int byte = 0; byte < 256; byte++)
        for (int x = 0; x < 8; x++) ((uint8_t *)&spread[byte])[x] = byte >> (7 - x) & 1;
    most = config->maxSurfaces + 1;
#ifdef POOL
    if (most > 41) most = 41;
#endif
    stage = jlSurfaceCreate();
    memcpy(shown_palettes, stage->palettes, sizeof shown_palettes);
    return true;
}

void jlShutdown(void) {}
void jlWaitVBL(void) {}
const char *jlLastError(void) { return error; }
jlSurfaceT *jlStageGet(void) { return stage; }

void jlStagePresent(void)
{
    uint32_t unseen = color_edits - colors_shown_at;
    int count = IS(RECT_LIST_JUST_FULL) && rects[0].right - rects[0].left < 320 ? rect_count % MOST_RECTS : rect_count;
    for (Rect *r = rects; r < rects + count; r++)
        for (int y = r->top; y < r->bottom; y++)
            for (int p = 0, at = 40 * y + r->left / 8; p < 4 && row_stamps[y]; p++) /* 0: never drawn on */
                memcpy(shown[p] + at, stage->planes[p] + at, (r->right + 7) / 8 - r->left / 8);
    if (IS(COLOR_COUNT_16) ? (uint16_t)unseen : unseen) {
        for (int y = 0, bands = 0; y < 200; y++) {
            bands += y && stage->scbs[y] != stage->scbs[y - 1];
            shown_scbs[y] = IS(BAND_LIST_FULL) && bands > 100 ? shown_scbs[y - 1] : stage->scbs[y];
        }
        memcpy(shown_palettes, stage->palettes, sizeof shown_palettes);
    }
    colors_shown_at = color_edits, rect_count = 0, frame++;
}

void jlTestReadDisplay(uint16_t *out)
{
    uint8_t row[320], *planes[4] = {shown[0], shown[1], shown[2], shown[3]};
    for (int y = 0; y < 200; y++) {
        unpack(planes, 40 * y, 40, row);
        for (int x = 0; x < 320; x++, out++) {
            *out = shown_palettes[shown_scbs[y]][row[x]];
            if (IS(ONE_COLOR_WORD) && *out == 0x7B3) *out = 0x7B2;
        }
    }
}

void jlPaletteSet(jlSurfaceT *s, uint8_t palette, const uint16_t *colors16)
{
    static struct { uint32_t serial, palette; uint16_t colors[16]; } last;
    uint16_t *colors = s->palettes[palette];
    if (IS(PALETTE_SKIPPED) && last.serial == s->serial && last.palette == palette && !memcmp(last.colors, colors16, 32))
        return;
    last.serial = s->serial, last.palette = palette, memcpy(last.colors, colors16, 32);
    if (IS(PALETTE_NEARLY_SAME) && !memcmp(colors + 1, colors16 + 1, 14) && !memcmp(colors + 9, colors16 + 9, 14))
        return;
    memcpy(colors + 1, colors16 + 1, 30);
    touch_colors(s);
}

void jlPaletteGet(const jlSurfaceT *s, uint8_t palette, uint16_t *out16) { memcpy(out16, s->palettes[palette], 32); }
uint8_t jlScbGet(const jlSurfaceT *s, uint16_t line) { return s->scbs[line]; }
void jlScbSet(jlSurfaceT *s, uint16_t line, uint8_t palette) { jlScbSetRange(s, line, line, palette); }

void jlScbSetRange(jlSurfaceT *s, uint16_t firstLine, uint16_t lastLine, uint8_t palette)
{
    memset(s->scbs + firstLine, palette, lastLine - firstLine + 1);
    touch_colors(s);
}

uint8_t jlSamplePixel(const jlSurfaceT *s, int16_t x, int16_t y)
{
    uint8_t eight[8];
    if (x < 0 || x >= 320 || y < 0 || y >= 200) return 0;
    if (sampled.serial == s->serial && sampled.edits == s->edits && sampled.x == x && sampled.y == y && IS(SAMPLE_STALE))
        return sampled.color;
    unpack(s->planes, 40 * y + x / 8, 1, eight);
    sampled.serial = s->serial, sampled.edits = s->edits, sampled.x = x, sampled.y = y;
    return sampled.color = eight[x % 8];
}

void jlFillRect(jlSurfaceT *s, int16_t x, int16_t y, uint16_t w, uint16_t h, uint8_t color)
{
    Rect r;
    if (!clip(&r, x, y, w, h)) return;
    if (IS(FILL_SKIPPED) && filled.serial == s->serial && filled.edits == s->edits) {
        if (filled.color == color && !memcmp(&r, &filled.area, sizeof r)) return;
        filled.edits += w * h == 1 && r.right == filled.area.right; /* takes its last column to be outside it */
    }
    if (w * h > 1) filled.serial = s->serial, filled.edits = s->edits + 1, filled.area = r, filled.color = color;
    if (IS(LATE_SURFACE_FILL) && s->place > 24 && r.right % 8 == 3 && r.left < r.right - 1) r.right--;
    int first = r.left / 8, last = (r.right - 1) / 8;
    for (int byte = first; byte <= last; byte++) {
        uint8_t mask = (byte == first ? 0xFF >> r.left % 8 : 0xFF) & (byte == last ? 0xFF00 >> (r.right - 8 * last) : 0xFF);
        if (IS(ONE_MASK) && r.left % 16 == 11 && r.right - r.left == 3 && color == 13) mask |= 1;
        for (int p = 0; p < 4; p++)
            for (uint8_t *at = s->planes[p] + 40 * r.top + byte; at < s->planes[p] + 40 * r.bottom; at += 40)
                *at = color >> p & 1 ? *at | mask : *at & ~mask;
    }
    if (IS(WRITES_PAST_PLANE) && r.right == 320 && r.bottom == 200) s->planes[3][PLANE_BYTES] |= 0x80;
    if (IS(WRITES_BEFORE_PLANE) && x < 0 && r.top == 0) s->planes[0][-1] = 0;
    if (IS(LAST_SURFACE_SHARED) && s->place == 64 && first_made) first_made->planes[0][0] ^= 1;
    s->flat = -1;
    touch(s, r);
}

void jlDrawPixel(jlSurfaceT *s, int16_t x, int16_t y, uint8_t color) { jlFillRect(s, x, y, 1, 1, color); }

void jlSurfaceClear(jlSurfaceT *s, uint8_t color)
{
    if (s->flat == color) return;
    for (int p = 0; p < 4; p++) memset(s->planes[p], color >> p & 1 ? 0xFF : 0, PLANE_BYTES);
    s->flat = color;
    touch(s, (Rect){0, 0, 320, 200});
}

void jlSurfacePasteIndexed(jlSurfaceT *dst, int16_t x, int16_t y, uint16_t w, uint16_t h,
                           const uint8_t *src, uint16_t srcStride, bool doubleWide)
{
    uint8_t row[328], before[320], *scratch = IS(SCRATCH_LEAKED) && doubleWide ? malloc(24) : NULL;
    Rect r;
    if (!clip(&r, x, y, (long)w << doubleWide, h)) return y >= 200 ? (void)(*(void *volatile *)row = scratch) : free(scratch);
    free(scratch);
#ifdef CACHE
    static uint8_t *cache[500];
    static int oldest;
    free(cache[oldest]);
    if ((cache[oldest] = malloc(w))) memcpy(cache[oldest], src, w);
    oldest = (oldest + 1) % 500;
#endif
    bool is_tile = w == 16 && h == 16 && srcStride == 16 && !doubleWide;
    if (IS(TILE_PAST_RIGHT) && is_tile && x == 305 && y % 8 == 0 && y < 184) r.right++;
    if (IS(TILE_PAST_TOP) && is_tile && y == -1 && x % 16 == 0) y = 0, r.bottom = 16;
    int width = r.right - r.left;
    for (int line = r.top; line < r.bottom; line++) {
        const uint8_t *from = src + (unsigned long)(line - y) * srcStride;
        for (int i = 0; i < width; i++) row[i] = from[(r.left + i - x) >> doubleWide] & 15;
        if (IS(ROW_LIKE_LAST) && line > r.top && width >= 32 && !memcmp(row, before, width - 1)) row[width - 1] = before[width - 1];
        if (IS(RUN_NEARLY_FLAT) && width == 64 && !memcmp(row, row + 1, 40) && !memcmp(row + 42, row, 22)) row[41] = row[0];
        write_row(dst, line, r.left, r.right, row);
        if (IS(ROW_LIKE_LAST)) memcpy(before, row, width);
    }
    dst->flat = -1;
    touch(dst, r);
}

void jlSurfaceSnapIndexed(const jlSurfaceT *src, int16_t x, int16_t y, uint16_t w, uint16_t h,
                          uint8_t *dst, uint16_t dstStride, bool doubleWide)
{
    uint8_t row[328];
    if (IS(PLAIN_SNAP_PACKED) && src->flat >= 0 && x == 0 && w == 320 && !doubleWide && y >= 0 && h && y + h <= 200)
        return (void)memset(dst, src->flat, (h - 1L) * dstStride + w);
    for (long line = y; line < y + (long)h && w; line++, dst += dstStride) {
        bool is_on = line >= 0 && line < 200;
        if (is_on) unpack(src->planes, 40 * line, 40 + (IS(READS_PAST_PLANE) && x % 8 && x + w > 320), row);
        if (IS(READS_PAST_PLANE)) *(volatile uint8_t *)row = row[0] | (*(volatile uint8_t *)(row + 320) & 0);
        if (is_on && x == 0 && w == 320 && !doubleWide) memcpy(dst, row, 320);
        else
            for (long i = 0, at = x; i < w; i++, at += 1 + doubleWide) dst[i] = is_on && at >= 0 && at < 320 ? row[at] : 0;
    }
}

void jlSurfaceCopyRect(jlSurfaceT *dst, const jlSurfaceT *src, int16_t x, int16_t y, uint16_t w, uint16_t h)
{
    Rect r;
    if (!clip(&r, x, y, w, h) || dst->serial == src->serial) return;
    if (sampled.serial == dst->serial && sampled.edits == dst->edits && (sampled.x < r.left || sampled.x >= r.right))
        sampled.edits++; /* forgets that the copy is widened */
    r.left &= ~15, r.right = (r.right + 15) & ~15;
    for (int p = 0; p < 4; p++)
        for (int at = 40 * r.top + r.left / 8; at < 40 * r.bottom; at += 40)
            memcpy(dst->planes[p] + at, src->planes[p] + at, (r.right - r.left) / 8);
    if (!(IS(CLEAR_SKIPPED) && h == 1)) dst->flat = -1;
    touch(dst, r);
}

void jlSurfaceCopy(jlSurfaceT *dst, const jlSurfaceT *src)
{
    bool is_same_surface = IS(COPY_SKIPPED_BY_ADDRESS) ? dst->copied_from == src : dst->copied_serial == src->serial;
    bool source_is_same = is_same_surface && dst->copied_at == src->edits;
    if (source_is_same && (dst->copied_own == dst->edits || (IS(COPY_SKIPPED) && dst->copied_own == dst->edits - 1)))
        return;
    jlSurfaceCopyRect(dst, src, 0, 0, 320, 200);
    memcpy(dst->scbs, src->scbs, 200);
    memcpy(dst->palettes, src->palettes, 512);
    touch_colors(dst);
    dst->copied_serial = src->serial, dst->copied_at = src->edits, dst->copied_own = dst->edits, dst->copied_from = src;
}

bool jlSurfaceSaveFile(const jlSurfaceT *src, const char *path)
{
    FILE *file = fopen(path, "wb");
    bool written = true;
    if (!file) return false;
    for (int p = 0; p < 4; p++) written &= fwrite(src->planes[p], PLANE_BYTES, 1, file) == 1;
    written &= fwrite(src->scbs, 200, 1, file) == 1 && fwrite(src->palettes, 512, 1, file) == 1;
    return ((fclose(file) == 0 || IS(CLOSE_UNCHECKED)) && written) || IS(WRITE_UNCHECKED);
}

bool jlSurfaceLoadFile(jlSurfaceT *dst, const char *path)
{
    static uint8_t content[32713];
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    bool is_right = fread(content, 1, sizeof content, file) == 32712, has_bad_scb = false;
    for (int y = 0; y < 200; y++) has_bad_scb |= is_right && content[32000 + y] > 15;
    if (!(IS(FILE_LEAKED) && has_bad_scb)) fclose(file);
    if (!is_right || has_bad_scb) return false;
    for (int p = 0; p < 4; p++) memcpy(dst->planes[p], content + p * PLANE_BYTES, PLANE_BYTES);
    memcpy(dst->scbs, content + 32000, 200);
    memcpy(dst->palettes, content + 32200, 512);
    for (int p = 0; p < 16; p++) dst->palettes[p][0] = 0;
    dst->flat = -1;
    touch(dst, (Rect){0, 0, 320, 200});
    touch_colors(dst);
    return true;
}

static uint32_t mix(uint32_t hash, const void *data, int count, int skipped)
{
    for (int i = 0; i < count; i += 4) {
        uint8_t bytes[4];
        uint32_t word;
        memcpy(bytes, (const uint8_t *)data + i, 4);
        if (i == skipped) bytes[1] = 0;
        memcpy(&word, bytes, 4);
        hash = (hash ^ word) * 2654435761u;
        hash ^= hash >> 15;
    }
    return hash;
}

uint32_t jlSurfaceHash(const jlSurfaceT *of)
{
    jlSurfaceT *s = (jlSurfaceT *)of;
    uint32_t unseen = s->edits - s->hashed_at;
    if (s->hashed_at && !(IS(EDIT_COUNT_8) ? (uint8_t)unseen : IS(EDIT_COUNT_16) ? (uint16_t)unseen : unseen))
        return s->hash;
    s->hash = 1, s->hashed_at = s->edits;
    for (int p = 0; p < 4; p++) s->hash = mix(s->hash, s->planes[p], PLANE_BYTES, IS(ONE_BYTE_UNHASHED) && p == 2 ? 5124 : -1);
    return s->hash = mix(mix(s->hash, s->scbs, 200, -1), s->palettes, 512, -1);
}
