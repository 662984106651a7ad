#include "lease.h"
#include <stdlib.h>
#include <sys/queue.h>

void lease_grant(struct leases *all, int ends) {
    struct lease *l = malloc(sizeof *l);
    if (!l)
        return;
    l->ends = ends;
    LIST_INSERT_HEAD(all, l, link);
}

void lease_review(struct lease *l, int now) {
    if (l->ends > now)
        return;
    LIST_REMOVE(l, link);
    free(l);
}
