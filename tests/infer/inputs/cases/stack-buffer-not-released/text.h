/* A growing string on the stack starts at a shared empty one, and an early return skips its
 * release. */
#pragma once
#include <stddef.h>

struct text {
    size_t capacity, length;
    char *bytes;
};

extern char text_empty[];
#define TEXT_INIT {0, 0, text_empty}

void text_add(struct text *t, char c);
void text_release(struct text *t);
int quote_field(const char *field);
