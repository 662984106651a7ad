/* `lamp_light` shows the lamp to code that we cannot see, and is taken only to work on it. */
#include <stdlib.h>

struct lamp { int watts; };

void trace(void *object);

static void lamp_light(struct lamp *lamp) {
    lamp->watts = 40;
    trace(lamp);
}

void read_at_night(void) {
    struct lamp *lamp = malloc(sizeof *lamp);
    if (lamp)
        lamp_light(lamp);
}
