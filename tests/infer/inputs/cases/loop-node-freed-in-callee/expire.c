#include "lease.h"
#include <stddef.h>
#include <sys/queue.h>

void leases_expire(struct leases *all, int now) {
#ifdef FIXED
    for (struct lease *l = LIST_FIRST(all), *next; l; l = next) {
        next = LIST_NEXT(l, link);
        lease_review(l, now);
    }
#else
    struct lease *l;
    LIST_FOREACH(l, all, link) lease_review(l, now);
#endif
}
