#include "machine.h"
#include <stdlib.h>

static void *resize(void *block, size_t size) {
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

int interpret(int steps) {
    struct machine m = {resize, NULL, NULL};
    struct object *kept = m.root = object_new(&m);
    for (int i = 0; i < steps; i++) {
        kept->field = object_new(&m);
        object_new(&m);
        collect(&m);
    }
    int linked = kept->field != NULL;
    m.root = NULL;
    collect(&m);
    return linked;
}
