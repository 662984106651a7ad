#include "shapes.h"

#include <stdlib.h>
#include <string.h>

struct shape {
    int references;
    char *name;
};

struct canvas {
    char *title;
    int strokes;
};

struct shape *shape_new(const char *name) {
    struct shape *shape = malloc(sizeof *shape);
    if (!shape)
        return NULL;
    shape->references = 1;
    shape->name = strdup(name);
    return shape;
}

struct shape *shape_ref(struct shape *shape) {
    shape->references++;
    return shape;
}

void shape_unref(struct shape *shape) {
    if (!shape || --shape->references)
        return;
    free(shape->name);
    free(shape);
}

const char *shape_name(const struct shape *shape) {
    return shape->name;
}

int shape_describe(const struct shape *shape, char **text) {
    char *copy = strdup(shape->name);
    if (!copy)
        return -1;
    *text = copy;
    return 0;
}

struct canvas *canvas_open(void) {
    return calloc(1, sizeof(struct canvas));
}

void canvas_close(struct canvas *canvas) {
    if (!canvas)
        return;
    free(canvas->title);
    free(canvas);
}

int canvas_take_title(struct canvas *canvas, char *title) {
    if (!*title)
        return -1;
    free(canvas->title);
    canvas->title = title;
    return 0;
}

void canvas_clear(struct canvas *canvas) {
    canvas->strokes = 0;
}
