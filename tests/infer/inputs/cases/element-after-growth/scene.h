/* A pointer to an element is kept across a push. */
#pragma once
#include <stddef.h>

struct shape {
    int x, width;
};

struct scene {
    struct shape *shapes;
    size_t count, capacity;
};

struct shape *scene_push(struct scene *s);
void scene_split(struct scene *s, size_t index);
