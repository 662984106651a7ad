/* A string that starts past its header is given to plain free. */
#pragma once
#include <stddef.h>

struct header {
    size_t length;
    char bytes[];
};

char *counted_new(const char *text);
size_t counted_length(const char *s);
void counted_free(char *s);
size_t banner_width(const char *text);
