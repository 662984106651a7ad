/* A job is taken off its queue and never released. */
#pragma once
#include <stddef.h>
#include <sys/queue.h>

struct job {
    TAILQ_ENTRY(job) entry;
    int id;
    char *command;
};

TAILQ_HEAD(jobs, job);

void jobs_add(struct jobs *all, int id, const char *command);
void job_free(struct job *j);
void jobs_clear(struct jobs *all);
struct job *jobs_take(struct jobs *all);
int jobs_cancel(struct jobs *all);
