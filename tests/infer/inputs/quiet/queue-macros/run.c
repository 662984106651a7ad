#include "items.h"
#include <stddef.h>
#include <sys/queue.h>

void shuffle_items(int count) {
    struct items fresh, old;
    struct marks marks;
    TAILQ_INIT(&fresh);
    TAILQ_INIT(&old);
    LIST_INIT(&marks);
    for (int i = 0; i < count; i++)
        item_add(&fresh, &marks, i & 1);
    TAILQ_CONCAT(&old, &fresh, order);
    while (!LIST_EMPTY(&marks))
        item_remove(&old, LIST_FIRST(&marks));
    while (!TAILQ_EMPTY(&old))
        item_remove(&old, TAILQ_FIRST(&old));
}
