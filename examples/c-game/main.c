/* Brickfall: left and right move the paddle, space serves, and escape quits.
   The one argument, if there is one, names the level file. */
#include <stdio.h>

#include "game.h"

#define MESSAGE_FRAMES 90

/* Shows the stage for a while, or until space is pressed. */
static void linger(void) {
    int frame;
    for (frame = 0; frame < MESSAGE_FRAMES && !joeyKeyDown("escape"); frame++) {
        jlWaitVBL();
        jlStagePresent();
        if (frame >= 10 && joeyKeyDown("space")) break;
    }
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "level1.txt";
    Level level;
    long score = 0;
    bool cleared = false;

    if (!readLevel(path, &level) || !jlInit(NULL)) return 1;
    while (!joeyKeyDown("escape")) {
        if (!cleared) {
            score = 0;
            drawTitle(jlStageGet());
            linger();
        }
        cleared = play(level, &score);
        if (cleared && level.speed < 56) level.speed += 6;
        drawCentered(jlStageGet(), 140, cleared ? "FASTER" : "GAME OVER", WHITE);
        linger();
    }
    jlShutdown();
    return 0;
}
