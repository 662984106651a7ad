#include "arena.h"
#include <stdlib.h>
#include <string.h>

void *arena_get(struct arena *a, size_t size) {
    size = (size + 7) & ~(size_t)7;
    struct chunk *c = a->chunks;
    if (!c || c->size - c->used < size) {
        size_t room = size > 64 ? size : 64;
        c = malloc(sizeof *c + room);
        if (!c)
            return NULL;
        *c = (struct chunk){a->chunks, 0, room};
        a->chunks = c;
    }
    c->used += size;
    return c->bytes + c->used - size;
}

char *arena_copy(struct arena *a, const char *text) {
    char *copy = arena_get(a, strlen(text) + 1);
    return copy ? strcpy(copy, text) : NULL;
}

void arena_end(struct arena *a) {
    while (a->chunks) {
        struct chunk *next = a->chunks->next;
        free(a->chunks);
        a->chunks = next;
    }
}
