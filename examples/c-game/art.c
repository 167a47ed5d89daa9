/* All that the game looks like. */
#include "game.h"

/* Colours 1 to 12 are a dark and a light one for each kind of brick. */
static const uint16_t palette[16] = {
    0x000, 0xA22, 0xE66, 0xC62, 0xEA4, 0xAA2, 0xEE6, 0x2A2,
    0x6E6, 0x26C, 0x6AE, 0x888, 0xCCC, 0x226, 0x44A, 0xEEE,
};

static const uint8_t ball[BALL_SIZE * BALL_SIZE] = {
     0, 12, 15, 15, 12,  0,
    12, 15, 15, 15, 15, 12,
    15, 15, 15, 15, 15, 12,
    15, 15, 15, 15, 12, 11,
    12, 15, 15, 12, 12, 11,
     0, 12, 12, 11, 11,  0,
};

void drawField(jlSurfaceT *surface) {
    jlPaletteSet(surface, 0, palette);
    jlScbSetRange(surface, 0, JL_SURFACE_HEIGHT - 1, 0);
    jlSurfaceClear(surface, BACKGROUND);
    jlFillRect(surface, LEFT - 8, TOP - 8, RIGHT - LEFT + 16, JL_SURFACE_HEIGHT, 13);
    jlFillRect(surface, LEFT - 2, TOP - 2, RIGHT - LEFT + 4, JL_SURFACE_HEIGHT, 14);
    jlFillRect(surface, LEFT, TOP, RIGHT - LEFT, JL_SURFACE_HEIGHT, BACKGROUND);
}

void drawTitle(jlSurfaceT *surface) {
    int column;
    drawField(surface);
    for (column = 0; column < COLUMNS; column++)
        drawBrick(surface, LEFT + column * BRICK_W, 56 + column % 3 * 4, 1 + column % BRICK_KINDS);
    drawCentered(surface, 100, "B R I C K F A L L", 6);
}

void drawBrick(jlSurfaceT *surface, int x, int y, int kind) {
    jlFillRect(surface, x, y, BRICK_W - 1, BRICK_H - 1, 2 * kind - 1);
    jlFillRect(surface, x, y, BRICK_W - 2, BRICK_H - 3, 2 * kind);
}

void drawBall(jlSurfaceT *surface, int x, int y) {
    jlSurfacePasteIndexed(surface, x, y, BALL_SIZE, BALL_SIZE, ball, BALL_SIZE, false);
}

void drawPaddle(jlSurfaceT *surface, int x, int y) {
    jlFillRect(surface, x, y, PADDLE_W, PADDLE_H, 2);
    jlFillRect(surface, x + 5, y, PADDLE_W - 10, PADDLE_H, 12);
}
