/* The loop steps through a node that a callee may have released. */
#pragma once
#include <stddef.h>
#include <sys/queue.h>

struct lease {
    LIST_ENTRY(lease) link;
    int ends;
};

LIST_HEAD(leases, lease);

void lease_grant(struct leases *all, int ends);
void lease_review(struct lease *l, int now);
void leases_expire(struct leases *all, int now);
