/* One level. The walls and bricks live on a clean surface, from which the ball and the paddle
   are erased each frame. */
#include <stdio.h>

#include "game.h"

JOEYLIB_SEGMENT("PLAY")

#define FINE 16 /* the ball's place and speed are in sixteenths of a pixel */
#define LIVES 3
#define PADDLE_SPEED 4
#define SERVE_FRAMES 60 /* after which the ball serves itself */

typedef struct {
    Level level;
    jlSurfaceT *clean;
    long score;
    int lives, bricksLeft, paddleX, waiting;
    int x, y, dx, dy;
} Game;

static void restore(const Game *game, int x, int y, int w, int h) {
    jlSurfaceCopyRect(jlStageGet(), game->clean, x, y, w, h);
}

static void showStatus(const Game *game) {
    char text[32];
    sprintf(text, "%06ld  BALLS %d", game->score, game->lives);
    jlFillRect(game->clean, RIGHT - 128, 3, 128, 10, BACKGROUND);
    drawText(game->clean, RIGHT - 120, 3, text, WHITE);
    restore(game, RIGHT - 128, 3, 128, 10);
}

static void showBrick(const Game *game, int row, int column) {
    int x = LEFT + column * BRICK_W, y = TOP + row * BRICK_H;
    int kind = game->level.bricks[row][column];
    if (kind) drawBrick(game->clean, x, y, kind);
    else jlFillRect(game->clean, x, y, BRICK_W, BRICK_H, BACKGROUND);
    restore(game, x, y, BRICK_W, BRICK_H);
}

/* Whether there is a wall or a brick at a pixel. A brick takes the hit. */
static bool strike(Game *game, int x, int y) {
    int row = (y - TOP) / BRICK_H, column = (x - LEFT) / BRICK_W;
    uint8_t *brick;
    if (x < LEFT || x >= RIGHT || y < TOP) return true;
    if (row >= ROWS || !*(brick = &game->level.bricks[row][column])) return false;
    game->score += 10 * *brick;
    *brick = *brick == BRICK_KINDS ? BRICK_KINDS - 1 : 0;
    game->bricksLeft -= !*brick;
    showBrick(game, row, column);
    showStatus(game);
    return true;
}

static int leadingEdge(int place, int speed) {
    return (place + speed) / FINE + (speed > 0 ? BALL_SIZE - 1 : 0);
}

static void moveBall(Game *game) {
    int offCenter, bottom;
    if (strike(game, leadingEdge(game->x, game->dx), game->y / FINE + BALL_SIZE / 2))
        game->dx = -game->dx;
    else game->x += game->dx;
    if (strike(game, game->x / FINE + BALL_SIZE / 2, leadingEdge(game->y, game->dy)))
        game->dy = -game->dy;
    else game->y += game->dy;

    offCenter = game->x / FINE + BALL_SIZE / 2 - game->paddleX - PADDLE_W / 2;
    bottom = game->y / FINE + BALL_SIZE;
    if (game->dy > 0 && bottom >= PADDLE_Y && bottom < PADDLE_Y + PADDLE_H
        && offCenter >= -PADDLE_W / 2 - 3 && offCenter <= PADDLE_W / 2 + 3) {
        game->dx = offCenter * game->level.speed / (PADDLE_W / 2);
        game->dy = -game->dy;
    } else if (game->y / FINE >= JL_SURFACE_HEIGHT) {
        game->lives--;
        game->waiting = SERVE_FRAMES;
        showStatus(game);
    }
}

static void update(Game *game) {
    game->paddleX += PADDLE_SPEED * (joeyKeyDown("right") - joeyKeyDown("left"));
    if (game->paddleX < LEFT) game->paddleX = LEFT;
    if (game->paddleX > RIGHT - PADDLE_W) game->paddleX = RIGHT - PADDLE_W;
    if (!game->waiting) {
        moveBall(game);
        return;
    }
    game->waiting = game->waiting < SERVE_FRAMES - 10 && joeyKeyDown("space") ? 0 : game->waiting - 1;
    game->x = (game->paddleX + (PADDLE_W - BALL_SIZE) / 2) * FINE;
    game->y = (PADDLE_Y - BALL_SIZE) * FINE;
    game->dx = game->level.speed / 2;
    game->dy = -game->level.speed;
}

static void start(Game *game) {
    int row, column;
    game->lives = LIVES;
    game->waiting = SERVE_FRAMES;
    game->paddleX = (JL_SURFACE_WIDTH - PADDLE_W) / 2;
    drawField(game->clean);
    drawText(game->clean, LEFT, 3, game->level.name, WHITE);
    jlSurfaceCopy(jlStageGet(), game->clean);
    showStatus(game);
    for (row = 0; row < ROWS; row++)
        for (column = 0; column < COLUMNS; column++)
            if (game->level.bricks[row][column]) {
                game->bricksLeft++;
                showBrick(game, row, column);
            }
}

bool play(Level level, long *score) {
    Game game = {0};
    game.level = level;
    game.score = *score;
    if (!(game.clean = jlSurfaceCreate())) return false;
    start(&game);
    while (game.lives && game.bricksLeft && !joeyKeyDown("escape")) {
        /* A copy is widened to 16 pixels, so erase everything before drawing anything. */
        restore(&game, game.x / FINE, game.y / FINE, BALL_SIZE, BALL_SIZE);
        restore(&game, game.paddleX, PADDLE_Y, PADDLE_W, PADDLE_H);
        update(&game);
        drawBall(jlStageGet(), game.x / FINE, game.y / FINE);
        drawPaddle(jlStageGet(), game.paddleX, PADDLE_Y);
        jlWaitVBL();
        jlStagePresent();
    }
    jlSurfaceDestroy(game.clean);
    *score = game.score;
    return !game.bricksLeft;
}
