#include "counted.h"
#include <stdlib.h>
#include <string.h>

char *counted_new(const char *text) {
    size_t length = strlen(text);
    struct header *h = malloc(sizeof *h + length + 1);
    if (!h)
        return NULL;
    h->length = length;
    memcpy(h->bytes, text, length + 1);
    return h->bytes;
}

size_t counted_length(const char *s) {
    return ((const struct header *)s - 1)->length;
}

void counted_free(char *s) {
    if (s)
        free(s - sizeof(struct header));
}
