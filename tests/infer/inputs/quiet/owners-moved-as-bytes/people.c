#include "vector.h"
#include <stdlib.h>
#include <string.h>

static int by_age(const void *a, const void *b) {
    return ((const struct person *)a)->age - ((const struct person *)b)->age;
}

void roll_call(int count) {
    struct vector v = {NULL, 0, sizeof(struct person)};
    for (int i = 0; i < count; i++) {
        struct person p = {strdup("someone"), count - i};
        vector_push(&v, &p);
    }
    if (v.count)
        qsort(v.bytes, v.count, v.width, by_age);
    while (v.count) {
        struct person p;
        vector_shift(&v, &p);
        free(p.name);
    }
    free(v.bytes);
}

void drop_front(char **names, int count) {
    while (count > 0) {
        free(names[0]);
        memmove(names, names + 1, --count * sizeof *names);
    }
}
