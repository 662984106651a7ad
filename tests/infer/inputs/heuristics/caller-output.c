/* The output is lost from sight in `stamp`. Its only caller releases it on one path. */
#include <stdlib.h>
#include <string.h>

void dry(char *ink);

static int stamp(const char *text, char **out) {
    char *ink = strdup(text);
    if (!ink)
        return -1;
    dry(ink);
    *out = ink;
    return 0;
}

int post(const char *text, int is_late) {
    char *mark;
    if (stamp(text, &mark))
        return -1;
    if (is_late)
        return -1;
    free(mark);
    return 0;
}
