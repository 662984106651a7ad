#include "ticket.h"
#include <stdlib.h>
#include <string.h>

struct ticket *ticket_new(const char *holder) {
    struct ticket *t = calloc(1, sizeof *t);
    if (!t)
        return NULL;
    t->holder = strdup(holder);
    return t;
}

void ticket_set_seat(struct ticket *t, const char *seat) {
    free(t->seat);
    t->seat = strdup(seat);
}

void ticket_free(struct ticket *t) {
    if (!t)
        return;
    free(t->holder);
#ifdef FIXED
    free(t->seat);
#endif
    free(t);
}
