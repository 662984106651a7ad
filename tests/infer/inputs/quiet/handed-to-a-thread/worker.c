#include "work.h"
#include <stdlib.h>

void *work_and_free(void *data) {
    struct work *w = data;
    free(w->input);
    free(w);
    return NULL;
}

void *work_in_place(void *data) {
    ((struct work *)data)->done = 1;
    return NULL;
}
