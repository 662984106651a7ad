/* Owners move by memcpy, memmove and qsort, and through a vector of untyped elements. */
#pragma once
#include <stddef.h>

struct vector {
    char *bytes;
    size_t count, width;
};

struct person {
    char *name;
    int age;
};

void vector_push(struct vector *v, const void *element);
void vector_shift(struct vector *v, void *element);
void roll_call(int count);
void drop_front(char **names, int count);
