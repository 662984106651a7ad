/* Pointers into a buffer are made again after it grows, or room is reserved first. */
#pragma once
#include <stddef.h>

struct buffer {
    char *start, *cursor, *end;
};

int buffer_reserve(struct buffer *b, size_t more);
void buffer_put(struct buffer *b, char c);
int frame_text(const char *text);
