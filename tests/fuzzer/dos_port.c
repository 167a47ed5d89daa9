/* A port for bcc, whose programs have 64 KB in all. Each surface is in a segment of its own. */
#include <dos.h>
#include <stdio.h>
#include <string.h>

#define SCBS 32000
#define PALETTES 32200
#define SIZE 32712
#define PARAGRAPHS 2045

typedef struct { unsigned segment; int is_used; } Surface;

static Surface surfaces[6], *loaded = surfaces + 5;
static unsigned char line[160];
static char *error = "";
static unsigned ega[16] = {0x000, 0x00A, 0x0A0, 0x0AA, 0xA00, 0xA0A, 0xA50, 0xAAA,
                           0x555, 0x55F, 0x5F5, 0x5FF, 0xF55, 0xF5F, 0xFF5, 0xFFF};

static void get(Surface *s, unsigned at, void *to, unsigned count) { __movedata(s->segment, at, __get_ds(), to, count); }
static void put(Surface *s, unsigned at, void *from, unsigned count) { __movedata(__get_ds(), from, s->segment, at, count); }
static int pixel(int x) { return x & 1 ? line[x >> 1] & 15 : line[x >> 1] >> 4; }
static void set(int x, int c) { line[x >> 1] = x & 1 ? line[x >> 1] & 0xF0 | c : line[x >> 1] & 15 | c << 4; }
static int within(long value, int most) { return value < 0 ? 0 : value > most ? most : (int)value; }

void jlSurfaceClear(Surface *s, int color)
{
    int y;
    memset(line, color * 0x11, 160);
    for (y = 0; y < 200; y++) put(s, 160 * y, line, 160);
}

void jlScbSet(Surface *s, unsigned y, int palette) { put(s, SCBS + y, &palette, 1); }
void jlScbSetRange(Surface *s, unsigned first, unsigned last, int palette) { while (first <= last) jlScbSet(s, first++, palette); }
int jlScbGet(Surface *s, unsigned y) { get(s, SCBS + y, line, 1); return line[0]; }
void jlPaletteSet(Surface *s, int palette, unsigned *colors) { put(s, PALETTES + 32 * palette + 2, colors + 1, 30); }
void jlPaletteGet(Surface *s, int palette, unsigned *out) { get(s, PALETTES + 32 * palette, out, 32); }

Surface *jlSurfaceCreate(void)
{
    Surface *s;
    int palette;
    for (s = surfaces; s < loaded && s->is_used; s++) continue;
    if (s == loaded) { error = "no room"; return 0; }
    s->is_used = 1;
    jlSurfaceClear(s, 0);
    jlScbSetRange(s, 0, 199, 0);
    for (palette = 0; palette < 16; palette++) put(s, PALETTES + 32 * palette, ega, 32);
    return s;
}

int jlInit(void *config)
{
    int i;
    for (i = 0; i < 6; i++) surfaces[i].segment = __get_ds() + 0x1000 + i * PARAGRAPHS;
    return jlSurfaceCreate() != 0;
}

void jlSurfaceDestroy(Surface *s) { if (s && s != surfaces) s->is_used = 0; }
Surface *jlStageGet(void) { return surfaces; }
char *jlLastError(void) { return error; }
void jlShutdown(void) {}
void jlStagePresent(void) {}
void jlWaitVBL(void) {}

void jlFillRect(Surface *s, int x, int y, unsigned w, unsigned h, int color)
{
    int i, row, right = within(x + (long)w, 320), bottom = within(y + (long)h, 200);
#ifdef WRAPS
    right = within((long)(int)(x + w), 320);
#endif
    for (row = within((long)y, 200); row < bottom; row++) {
        get(s, 160 * row, line, 160);
        for (i = within((long)x, 320); i < right; i++) set(i, color);
        put(s, 160 * row, line, 160);
    }
}

void jlDrawPixel(Surface *s, int x, int y, int color) { jlFillRect(s, x, y, 1, 1, color); }

void jlSurfacePasteIndexed(Surface *s, int x, int y, unsigned w, unsigned h, unsigned char *src, unsigned stride, int doubled)
{
    int i, row, right = within(x + ((long)w << doubled), 320), bottom = within(y + (long)h, 200);
    for (row = within((long)y, 200); row < bottom; row++) {
        unsigned char *from = src + (unsigned)(row - y) * stride;
        get(s, 160 * row, line, 160);
        for (i = within((long)x, 320); i < right; i++) set(i, from[(unsigned)(i - x) >> doubled] & 15);
        put(s, 160 * row, line, 160);
    }
}

void jlSurfaceSnapIndexed(Surface *s, int x, int y, unsigned w, unsigned h, unsigned char *dst, unsigned stride, int doubled)
{
    unsigned i, row;
    for (row = 0; row < h; row++, dst += stride) {
        long at = y + (long)row;
        memset(dst, 0, w);
        if (at < 0 || at >= 200 || x >= 320) continue;
        get(s, 160 * (int)at, line, 160);
        for (i = 0; i < w && x + (int)(i << doubled) < 320; i++)
            if (x + (int)(i << doubled) >= 0) dst[i] = pixel(x + (int)(i << doubled));
    }
}

int jlSamplePixel(Surface *s, int x, int y)
{
    unsigned char index;
    jlSurfaceSnapIndexed(s, x, y, 1, 1, &index, 1, 0);
    return index;
}

void jlSurfaceCopy(Surface *dst, Surface *src) { __movedata(src->segment, 0, dst->segment, 0, SIZE); }

void jlSurfaceCopyRect(Surface *dst, Surface *src, int x, int y, unsigned w, unsigned h)
{
    int row, left = within((long)x, 320), right = within(x + (long)w, 320), bottom = within(y + (long)h, 200);
    if (left >= right) return;
    left = left / 16 * 8;
    for (row = within((long)y, 200); row < bottom; row++)
        __movedata(src->segment, 160 * row + left, dst->segment, 160 * row + left, (right + 15) / 16 * 8 - left);
}

int jlSurfaceSaveFile(Surface *s, char *path)
{
    FILE *file = fopen(path, "wb");
    unsigned at;
    if (!file) return 0;
    for (at = 0; at < SIZE; at += 141) { get(s, at, line, 141); fwrite(line, 1, 141, file); }
    return fclose(file) == 0;
}

int jlSurfaceLoadFile(Surface *s, char *path)
{
    FILE *file = fopen(path, "rb");
    unsigned at, is_right;
    if (!file) return 0;
    for (at = 0; at < SIZE && fread(line, 1, 141, file) == 141; at += 141) put(loaded, at, line, 141);
    is_right = at == SIZE && getc(file) == EOF;
    fclose(file);
    for (at = 0; at < 200; at++) is_right = is_right && jlScbGet(loaded, at) < 16;
    for (at = 0; at < 16; at++) put(loaded, PALETTES + 32 * at, ega, 2);
    if (is_right) jlSurfaceCopy(s, loaded);
    return is_right;
}

unsigned long jlSurfaceHash(Surface *s)
{
    unsigned at, i, sum = 0, sum_of_sums = 0;
    for (at = 0; at < SIZE; at += 141)
        for (get(s, at, line, 141), i = 0; i < 141; i++) sum_of_sums = sum_of_sums * 31 + (sum = sum * 5 + line[i]) + line[i];
    return (unsigned long)sum_of_sums << 16 | sum;
}
