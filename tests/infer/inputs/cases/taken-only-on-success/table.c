#include "guests.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int guests_insert(struct guests *all, struct guest *g) {
    struct guest **bucket = &all->buckets[g->name[0] & 7];
    for (struct guest *at = *bucket; at; at = at->next)
        if (!strcmp(at->name, g->name))
            return -EEXIST;
    g->next = *bucket;
    *bucket = g;
    return 0;
}

void guest_free(struct guest *g) {
    free(g->name);
    free(g);
}

void guests_clear(struct guests *all) {
    for (int i = 0; i < 8; i++)
        while (all->buckets[i]) {
            struct guest *g = all->buckets[i];
            all->buckets[i] = g->next;
            guest_free(g);
        }
}
