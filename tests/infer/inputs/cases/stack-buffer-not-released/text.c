#include "text.h"
#include <stdlib.h>

char text_empty[1];

static void text_grow(struct text *t, size_t more) {
    if (t->length + more < t->capacity)
        return;
    if (!t->capacity)
        t->bytes = NULL;
    t->capacity = (t->length + more) * 2 + 1;
    t->bytes = realloc(t->bytes, t->capacity);
    if (!t->bytes)
        abort();
}

void text_add(struct text *t, char c) {
    text_grow(t, 1);
    t->bytes[t->length++] = c;
    t->bytes[t->length] = 0;
}

void text_release(struct text *t) {
    if (t->capacity)
        free(t->bytes);
    *t = (struct text)TEXT_INIT;
}
