/* The callback for circles releases its state, and that for labels only what its state holds. */
#include <stdlib.h>
#include <string.h>

struct shape { void *state; void (*destroy)(struct shape *shape); };
struct circle { int radius; };
struct label { char *text; };

static void circle_destroy(struct shape *shape) {
    struct circle *circle = shape->state;
    free(circle);
}

static void label_destroy(struct shape *shape) {
    struct label *label = shape->state;
    free(label->text);
}

void make_circle(struct shape *shape) {
    struct circle *circle = calloc(1, sizeof *circle);
    if (circle)
        circle->radius = 1;
    shape->state = circle;
    shape->destroy = circle_destroy;
}

void make_label(struct shape *shape, const char *text) {
    struct label *label = calloc(1, sizeof *label);
    if (label)
        label->text = strdup(text);
    shape->state = label;
    shape->destroy = label_destroy;
}

void shape_end(struct shape *shape) {
    shape->destroy(shape);
}
