/* A failed realloc overwrites the only pointer to the old block. */
#pragma once
#include <stddef.h>

struct samples {
    short *data;
    size_t capacity;
};

int samples_reserve(struct samples *s, size_t wanted);
int take_samples(size_t wanted);
