#include "vector.h"
#include <stdlib.h>
#include <string.h>

void vector_push(struct vector *v, const void *element) {
    char *grown = malloc((v->count + 1) * v->width);
    if (!grown)
        abort();
    if (v->count)
        memcpy(grown, v->bytes, v->count * v->width);
    free(v->bytes);
    v->bytes = grown;
    memcpy(grown + v->count++ * v->width, element, v->width);
}

void vector_shift(struct vector *v, void *element) {
    memcpy(element, v->bytes, v->width);
    memmove(v->bytes, v->bytes + v->width, --v->count * v->width);
}
