#include "entries.h"
#include <stdlib.h>

static int compare_recents(struct recent *a, struct recent *b) {
    return a->key - b->key;
}

SPLAY_PROTOTYPE(recents, recent, by_use, compare_recents);
SPLAY_GENERATE(recents, recent, by_use, compare_recents);

void use_trees(int count) {
    struct entries all = RB_INITIALIZER(&all);
    struct recents seen = SPLAY_INITIALIZER(&seen);
    struct recent *r;
    for (int i = 0; i < count; i++) {
        entry_add(&all, i % 5);
        if ((r = calloc(1, sizeof *r))) {
            r->key = i;
            if (SPLAY_INSERT(recents, &seen, r))
                free(r);
        }
    }
    entry_forget(&all, 2);
    entries_clear(&all, count & 1);
    while ((r = SPLAY_MIN(recents, &seen))) {
        SPLAY_REMOVE(recents, &seen, r);
        free(r);
    }
}
