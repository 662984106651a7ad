#include "jobs.h"
#include <stddef.h>
#include <sys/queue.h>

int main(void) {
    struct jobs all = TAILQ_HEAD_INITIALIZER(all);
    jobs_add(&all, 1, "a");
    jobs_add(&all, 2, "b");
    jobs_cancel(&all);
    jobs_clear(&all);
    return 0;
}
