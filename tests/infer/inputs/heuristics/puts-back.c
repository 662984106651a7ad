/* `scribble` also empties the field that it fills, so its calls may take turns. */
#include <stdlib.h>
#include <string.h>

struct desk { char *draft; };

struct desk *desk_new(void) {
    struct desk *desk = calloc(1, sizeof *desk);
    if (desk)
        desk->draft = strdup("");
    return desk;
}

void scribble(struct desk *desk, const char *text, int is_starting) {
    if (is_starting) {
        desk->draft = strdup(text);
        return;
    }
    free(desk->draft);
    desk->draft = NULL;
}
