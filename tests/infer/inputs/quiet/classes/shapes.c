#include "shape.h"
#include <stdlib.h>

struct polygon {
    struct shape base;
    int *corners;
};

static int polygon_area(struct shape *s) {
    return ((struct polygon *)s)->corners[0];
}

static void polygon_destroy(struct shape *s) {
    free(((struct polygon *)s)->corners);
    free(s);
}

static int point_area(struct shape *s) {
    return !s;
}

static void point_destroy(struct shape *s) {
    (void)s;
}
static const struct class polygon_class = {polygon_area, polygon_destroy},
                          point_class = {point_area, point_destroy};

struct shape *shape_new(int corners) {
    static struct shape point = {&point_class};
    if (corners < 3)
        return &point;
    struct polygon *p = malloc(sizeof *p);
    if (!p || !(p->corners = calloc(corners, sizeof(int))))
        abort();
    p->base.class = &polygon_class;
    return &p->base;
}
