/* A level file has a name, a speed, and then rows of bricks: a digit for each, or a dot. */
#include <stdio.h>
#include <string.h>

#include "game.h"

bool readLevel(const char *path, Level *level) {
    char line[80];
    int row, column, fields;
    FILE *file = fopen(path, "r");

    if (!file) {
        perror(path);
        return false;
    }
    memset(level, 0, sizeof *level);
    fields = fscanf(file, " name %23[^\r\n] speed %d ", level->name, &level->speed);
    for (row = 0; row < ROWS && fgets(line, sizeof line, file); row++)
        for (column = 0; column < COLUMNS && line[column]; column++)
            if (line[column] >= '1' && line[column] <= '0' + BRICK_KINDS)
                level->bricks[row][column] = (uint8_t)(line[column] - '0');
    fclose(file);
    if (fields != 2 || level->speed < 8 || level->speed > 64) {
        fprintf(stderr, "%s: a level starts with its name, and a speed from 8 to 64\n", path);
        return false;
    }
    return true;
}
