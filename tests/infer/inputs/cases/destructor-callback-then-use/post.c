#include "outbox.h"
#include <stdlib.h>

static void letter_destroy(void *letter) {
    free(letter);
}

int post_letter(struct outbox *o, int weight) {
    struct letter *l = malloc(sizeof *l);
    if (!l)
        return 0;
    l->weight = weight;
    if (!outbox_put(o, l, letter_destroy))
#ifdef FIXED
        return -weight;
#else
        return -l->weight;
#endif
    return l->weight;
}
