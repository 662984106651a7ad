#include "outbox.h"
#include <stdbool.h>
#include <stddef.h>

bool outbox_put(struct outbox *o, void *item, void (*destroy)(void *)) {
    if (o->item) {
        destroy(item);
        return false;
    }
    o->item = item;
    o->destroy = destroy;
    return true;
}

void outbox_clear(struct outbox *o) {
    if (o->item)
        o->destroy(o->item);
    o->item = NULL;
}
