#include <stdlib.h>

struct loom {
    char *pattern;
    int is_lent;
};

struct loom *loom_new(void) {
    struct loom *loom = calloc(1, sizeof *loom);
    if (loom)
        loom->pattern = calloc(1, 64);
    return loom;
}

void loom_mark(struct loom *loom, int is_lent) {
    loom->is_lent = is_lent;
}

void loom_strip(struct loom *loom) {
    if (loom->pattern) {
        if (!loom->is_lent)
            free(loom->pattern);
        loom->pattern = NULL;
    }
}
