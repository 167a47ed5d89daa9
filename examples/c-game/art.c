/* All that the game looks like. art/export.sh writes the headers from PNG and ADL files. */
#include "game.h"

#include "art/ball.h"
#include "art/bricks.h"
#include "art/paddle.h"
#include "art/title.h"

void drawField(jlSurfaceT *surface) {
    jlPaletteSet(surface, 0, bricks_palette);
    jlScbSetRange(surface, 0, JL_SURFACE_HEIGHT - 1, 0);
    jlSurfaceClear(surface, BACKGROUND);
    jlFillRect(surface, LEFT - 8, TOP - 8, RIGHT - LEFT + 16, JL_SURFACE_HEIGHT, 13);
    jlFillRect(surface, LEFT - 2, TOP - 2, RIGHT - LEFT + 4, JL_SURFACE_HEIGHT, 14);
    jlFillRect(surface, LEFT, TOP, RIGHT - LEFT, JL_SURFACE_HEIGHT, BACKGROUND);
}

/* A whole screen has a palette for each line, and comes in strips that a 16-bit compiler takes. */
void drawTitle(jlSurfaceT *surface) {
    int n;
    for (n = 0; n < 16; n++) jlPaletteSet(surface, n, title_palettes[0] + 16 * n);
    for (n = 0; n < TITLE_HEIGHT; n++) jlScbSet(surface, n, title_scbs[0][n]);
    for (n = 0; n < TITLE_STRIPS; n++)
        jlSurfacePasteIndexed(surface, 0, n * TITLE_STRIP_HEIGHT, TITLE_WIDTH, TITLE_STRIP_HEIGHT,
                              title_pixels[n], TITLE_WIDTH, false);
}

void drawBrick(jlSurfaceT *surface, int x, int y, int kind) {
    jlSurfacePasteIndexed(surface, x, y, BRICKS_WIDTH, BRICKS_HEIGHT, bricks_pixels[kind - 1],
                          BRICKS_WIDTH, false);
}

/* A paste has no transparency, so read what is there and lay the solid pixels on it. */
void drawBall(jlSurfaceT *surface, int x, int y) {
    uint8_t under[BALL_WIDTH * BALL_HEIGHT] = {0};
    int n;
    jlSurfaceSnapIndexed(surface, x, y, BALL_WIDTH, BALL_HEIGHT, under, BALL_WIDTH, false);
    for (n = 0; n < BALL_WIDTH * BALL_HEIGHT; n++)
        if (ball_masks[0][n]) under[n] = ball_pixels[0][n];
    jlSurfacePasteIndexed(surface, x, y, BALL_WIDTH, BALL_HEIGHT, under, BALL_WIDTH, false);
}

void drawPaddle(jlSurfaceT *surface, int x, int y) {
    jlSurfacePasteIndexed(surface, x, y, PADDLE_WIDTH, PADDLE_HEIGHT, paddle_pixels[0],
                          PADDLE_WIDTH, false);
}
