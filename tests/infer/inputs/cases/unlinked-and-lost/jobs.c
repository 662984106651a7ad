#include "jobs.h"
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

void jobs_add(struct jobs *all, int id, const char *command) {
    struct job *j = calloc(1, sizeof *j);
    if (!j)
        abort();
    j->id = id;
    j->command = strdup(command);
    TAILQ_INSERT_TAIL(all, j, entry);
}

void job_free(struct job *j) {
    free(j->command);
    free(j);
}

void jobs_clear(struct jobs *all) {
    struct job *j;
    while ((j = TAILQ_FIRST(all))) {
        TAILQ_REMOVE(all, j, entry);
        job_free(j);
    }
}

struct job *jobs_take(struct jobs *all) {
    struct job *j = TAILQ_FIRST(all);
    if (j)
        TAILQ_REMOVE(all, j, entry);
    return j;
}
