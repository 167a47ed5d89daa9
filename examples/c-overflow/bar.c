#include <joey/joey.h>

int main(void) {
    int health = 150, most = 200;
    jlInit(NULL);
    /* A health bar, as wide as the screen when it is full. */
    jlFillRect(jlStageGet(), 0, 8, health * 320 / most, 8, 12);
    jlStagePresent();
    return 0;
}
