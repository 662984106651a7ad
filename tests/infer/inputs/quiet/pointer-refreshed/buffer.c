#include "buffer.h"
#include <stdlib.h>

int buffer_reserve(struct buffer *b, size_t more) {
    if ((size_t)(b->end - b->cursor) >= more)
        return 0;
    size_t used = b->cursor - b->start, size = used + more;
    char *grown = realloc(b->start, size);
    if (!grown)
        return -1;
    b->cursor = grown + (b->cursor - b->start);
    b->start = grown;
    b->end = grown + size;
    return 0;
}

void buffer_put(struct buffer *b, char c) {
    if (buffer_reserve(b, 1) < 0)
        abort();
    *b->cursor++ = c;
}
