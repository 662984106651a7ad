#include "scene.h"
#include <stddef.h>

void scene_split(struct scene *s, size_t index) {
    struct shape *whole = &s->shapes[index];
    struct shape *half = scene_push(s);
#ifdef FIXED
    whole = &s->shapes[index];
#endif
    whole->width /= 2;
    half->x = whole->x + whole->width;
}
