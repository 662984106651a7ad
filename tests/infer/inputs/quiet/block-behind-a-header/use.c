#include "blocks.h"
#include <stddef.h>

void use_blocks(size_t size) {
    void *block = aligned_get(size);
    if (block)
        aligned_put(block);
    char *s = string_new(size);
    if (!s)
        return;
    s = string_grow(s, size + 1);
    s[0] = 'x';
    string_free(s);
}
