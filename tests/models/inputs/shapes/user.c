#include <stdlib.h>
#include <string.h>

#include "shapes.h"

int lost_canvas(void) {
    struct canvas *canvas = canvas_open();
    if (!canvas)
        return -1;
    canvas_clear(canvas);
    return 0; //~ leak
}

void cleared_too_late(struct canvas *canvas) {
    canvas_close(canvas);
    canvas_clear(canvas); //~ use-after-free
}

int refused_title(struct canvas *canvas, const char *text) {
    char *title = strdup(text);
    if (!title)
        return -1;
    if (canvas_take_title(canvas, title) != 0)
        return -1; //~ leak
    return 0;
}

int lost_description(struct shape *shape) {
    char *text;
    if (shape_describe(shape, &text) != 0)
        return -1;
    return text[0]; //~ leak
}

int dropped_shape(void) {
    struct shape *shape = shape_new("disc");
    if (!shape)
        return -1;
    shape_unref(shape);
    return shape_name(shape) != NULL; //~ use-after-free
}

int fine(void) {
    struct shape *shape = shape_new("disc");
    if (!shape)
        return -1;
    shape_unref(shape_ref(shape));
    int is_named = shape_name(shape) != NULL;
    shape_unref(shape);
    return is_named;
}
