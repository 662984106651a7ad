#include "builder.h"
#include <stdlib.h>
#include <string.h>

struct builder *builder_new(const char *text) {
    struct builder *b = malloc(sizeof *b);
    if (!b)
        abort();
    b->text = strdup(text);
    b->length = strlen(text);
    return b;
}

void builder_free(struct builder *b) {
    free(b->text);
    free(b);
}

char *builder_finish(struct builder *b) {
    char *text = b->text;
    free(b);
    return text;
}

void builder_swap(struct builder *a, struct builder *b) {
    struct builder t = *a;
    *a = *b;
    *b = t;
}
