#include "lease.h"
#include <stddef.h>
#include <sys/queue.h>

int main(void) {
    struct leases all = LIST_HEAD_INITIALIZER(all);
    lease_grant(&all, 1);
    leases_expire(&all, 5);
    return 0;
}
