/* Capitals and digits, from a font of three by five that is drawn at twice its size. */
#include <ctype.h>
#include <string.h>

#include "game.h"

#define ADVANCE 8

static const char letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* Each octal digit is a row. */
static const uint16_t glyphs[] = {
    075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717, 025755, 065656,
    034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
    025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247,
};

void drawText(jlSurfaceT *surface, int x, int y, const char *text, uint8_t color) {
    uint8_t pixels[10][3];
    int row, column;
    for (; *text; text++, x += ADVANCE) {
        const char *letter = strchr(letters, toupper((unsigned char)*text));
        if (!letter) continue;
        for (row = 0; row < 10; row++)
            for (column = 0; column < 3; column++) {
                int bit = 14 - 3 * (row / 2) - column;
                pixels[row][column] = glyphs[letter - letters] >> bit & 1 ? color : BACKGROUND;
            }
        jlSurfacePasteIndexed(surface, x, y, 3, 10, pixels[0], 3, true);
    }
}

void drawCentered(jlSurfaceT *surface, int y, const char *text, uint8_t color) {
    drawText(surface, (JL_SURFACE_WIDTH - ADVANCE * (int)strlen(text)) / 2, y, text, color);
}
