/* A variable with a cleanup attribute is also handed to a function that frees it. */
#pragma once
#include <stdlib.h>

static inline void free_pointer(void *place) {
    free(*(void **)place);
}

#define AUTO_FREE __attribute__((cleanup(free_pointer)))

char *append_and_free(char *head, const char *tail);
int greeting_length(const char *name);
