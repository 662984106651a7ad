/* The result is lost from sight in `stamp`. Its only caller releases it on one path. */
#include <stdlib.h>
#include <string.h>

void dry(char *ink);

static char *stamp(const char *text) {
    char *ink = strdup(text);
    dry(ink);
    return ink;
}

int post(const char *text, int is_late) {
    char *mark = stamp(text);
    if (is_late)
        return -1;
    free(mark);
    return 0;
}
