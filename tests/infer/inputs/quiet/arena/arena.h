/* Nothing from an arena is released on its own, large blocks included. */
#pragma once
#include <stddef.h>

struct chunk {
    struct chunk *next;
    size_t used, size;
    char bytes[];
};

struct arena {
    struct chunk *chunks;
};

struct word {
    struct word *next;
    char *text;
};

void *arena_get(struct arena *a, size_t size);
char *arena_copy(struct arena *a, const char *text);
void arena_end(struct arena *a);
int count_words(const char *const *texts, int count);
