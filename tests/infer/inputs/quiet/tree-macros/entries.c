#include "entries.h"
#include <stdlib.h>
#include <string.h>

static int compare_entries(struct entry *a, struct entry *b) {
    return a->key - b->key;
}

RB_GENERATE(entries, entry, by_key, compare_entries);

void entry_add(struct entries *all, int key) {
    struct entry *e = calloc(1, sizeof *e);
    if (!e)
        return;
    e->key = key;
    if (RB_INSERT(entries, all, e))
        free(e);
    else
        e->text = strdup("new");
}

static void entry_remove(struct entries *all, struct entry *e) {
    RB_REMOVE(entries, all, e);
    free(e->text);
    free(e);
}

void entry_forget(struct entries *all, int key) {
    struct entry wanted = {.key = key}, *e = RB_FIND(entries, all, &wanted);
    if (e)
        entry_remove(all, e);
}

void entries_clear(struct entries *all, int from_root) {
    struct entry *e, *next;
    while (from_root && !RB_EMPTY(all))
        entry_remove(all, RB_ROOT(all));
    RB_FOREACH_SAFE(e, entries, all, next) entry_remove(all, e);
}
