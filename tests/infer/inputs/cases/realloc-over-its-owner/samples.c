#include "samples.h"
#include <stdlib.h>

int samples_reserve(struct samples *s, size_t wanted) {
    if (wanted <= s->capacity)
        return 0;
#ifdef FIXED
    short *grown = realloc(s->data, wanted * sizeof *grown);
    if (!grown)
        return -1;
    s->data = grown;
#else
    s->data = realloc(s->data, wanted * sizeof *s->data);
    if (!s->data)
        return -1;
#endif
    s->capacity = wanted;
    return 0;
}
