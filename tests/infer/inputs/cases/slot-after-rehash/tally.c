#include "tally.h"
#include <stdlib.h>

static void enlarge(struct tally *t) {
    struct slot *old = t->slots;
    t->size = t->size * 2 + 1;
    t->slots = calloc(t->size, sizeof *old);
    if (!t->slots)
        abort();
    for (int i = 0; i < t->used; i++)
        t->slots[i] = old[i];
    free(old);
}

struct slot *tally_slot(struct tally *t, int key) {
    for (int i = 0; i < t->used; i++)
        if (t->slots[i].key == key)
            return &t->slots[i];
    if (t->used == t->size)
        enlarge(t);
    t->slots[t->used].key = key;
    return &t->slots[t->used++];
}
