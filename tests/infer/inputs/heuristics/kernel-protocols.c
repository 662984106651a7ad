#include <stdlib.h>

struct wheel {
    char *spokes;
};

struct wheel *wheel_new(void) {
    struct wheel *wheel = calloc(1, sizeof *wheel);
    if (wheel)
        wheel->spokes = calloc(1, 32);
    return wheel;
}

void wheel_free(struct wheel *wheel) {
    free(wheel);
}
