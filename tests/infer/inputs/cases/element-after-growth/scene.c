#include "scene.h"
#include <stdlib.h>

struct shape *scene_push(struct scene *s) {
    if (s->count == s->capacity) {
        size_t capacity = s->capacity ? s->capacity * 2 : 1;
        struct shape *grown = realloc(s->shapes, capacity * sizeof *grown);
        if (!grown)
            abort();
        s->shapes = grown;
        s->capacity = capacity;
    }
    s->shapes[s->count] = (struct shape){0, 8};
    return &s->shapes[s->count++];
}
