#include "items.h"
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

void item_add(struct items *all, struct marks *marks, int mark) {
    struct item *it = calloc(1, sizeof *it);
    if (!it)
        return;
    it->text = strdup("x");
    TAILQ_INSERT_TAIL(all, it, order);
    if ((it->is_marked = mark))
        LIST_INSERT_HEAD(marks, it, marked);
}

void item_remove(struct items *all, struct item *it) {
    TAILQ_REMOVE(all, it, order);
    if (it->is_marked)
        LIST_REMOVE(it, marked);
    free(it->text);
    free(it);
}
