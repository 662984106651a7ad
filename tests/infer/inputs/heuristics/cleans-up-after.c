/* The caller is too tangled for a replay, but its text shows the clean-up after the failure. */
#include <stdlib.h>

struct oven { char *tray; };

int heat(int degrees);
void inspect(struct oven *oven);

static int oven_fill(struct oven *oven) {
    oven->tray = malloc(64);
    if (!oven->tray)
        return -1;
    if (heat(200) < 0) {
        free(oven->tray);
        return -1;
    }
    return 0;
}

void oven_release(struct oven *oven) {
    free(oven->tray);
    oven->tray = NULL;
}

int bake(struct oven *oven) {
    int status = oven_fill(oven);
    if (status < 0) {
        inspect(oven);
        oven_release(oven);
    }
    return status;
}
