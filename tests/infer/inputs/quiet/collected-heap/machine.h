/* Every object is on the collector's list, and memory comes from one resizing hook. */
#pragma once
#include <stddef.h>

struct object {
    struct object *next;
    int marked;
    struct object *field;
};

struct machine {
    void *(*resize)(void *, size_t);
    struct object *all, *root;
};

struct object *object_new(struct machine *m);
void collect(struct machine *m);
int interpret(int steps);
