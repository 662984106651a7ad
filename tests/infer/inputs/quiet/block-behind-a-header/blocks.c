#include "blocks.h"
#include <stdint.h>
#include <stdlib.h>

void *aligned_get(size_t size) {
    char *raw = malloc(size + 64 + sizeof(void *));
    if (!raw)
        return NULL;
    void **aligned = (void **)(((uintptr_t)raw + sizeof(void *) + 63) & ~(uintptr_t)63);
    aligned[-1] = raw;
    return aligned;
}

void aligned_put(void *p) {
    free(((void **)p)[-1]);
}

static int header_size(char kind) {
    return kind == 'L' ? 9 : 2;
}

char *string_new(size_t length) {
    char kind = length > 255 ? 'L' : 'S';
    char *raw = calloc(1, header_size(kind) + length + 1);
    if (!raw)
        return NULL;
    char *s = raw + header_size(kind);
    s[-1] = kind;
    return s;
}

char *string_grow(char *s, size_t length) {
    int header = header_size(s[-1]);
    char *raw = realloc(s - header, header + length + 1);
    if (!raw)
        abort();
    return raw + header;
}

void string_free(char *s) {
    if (s)
        free(s - header_size(s[-1]));
}
