#include "jobs.h"

int jobs_cancel(struct jobs *all) {
    struct job *j = jobs_take(all);
    if (!j)
        return -1;
    int id = j->id;
#ifdef FIXED
    job_free(j);
#endif
    return id;
}
