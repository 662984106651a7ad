#include "small.h"
#include <stdlib.h>
#include <string.h>

void small_init(struct small *s) {
    s->items = s->inside;
    s->count = 0;
    s->capacity = 2;
}

void small_push(struct small *s, int item) {
    if (s->count == s->capacity) {
        s->capacity *= 2;
        if (s->items == s->inside) {
            s->items = malloc(s->capacity * sizeof item);
            if (!s->items)
                abort();
            memcpy(s->items, s->inside, sizeof s->inside);
        } else if (!(s->items = realloc(s->items, s->capacity * sizeof item)))
            abort();
    }
    s->items[s->count++] = item;
}

void small_end(struct small *s) {
    if (s->items != s->inside)
        free(s->items);
}
