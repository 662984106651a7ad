#include "word.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

word word_number(int n) {
    return (word)n << 1;
}

word word_text(const char *text) {
    char *copy = strdup(text);
    return copy ? (word)copy | 1 : 0;
}

void word_drop(word w) {
    if (w & 1)
        free((void *)(w & ~(word)1));
}

void *mark_pointer(void *p) {
    return (char *)p + 1;
}

void *unmark_pointer(void *p) {
    return (void *)((uintptr_t)p & ~(uintptr_t)1);
}
