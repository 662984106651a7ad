/* Runs jobs in tenure-front processes. A worker that dies loses only the job that it had. */
#ifndef TENURE_PROJECT_WORKERS_H
#define TENURE_PROJECT_WORKERS_H

#include <tenure/annotations.h>

#include "project/job/wire.h"

typedef struct Workers Workers;

/* Called on the thread of workers_finish, and may add jobs. With a NULL `answer`, `failure` says
 * what happened. Take a reference to keep the answer. */
typedef void AnswerHandler(GVariant *answer, const char *failure, void *data);

typedef struct {
    const char *name; /* one of those in front/main.c */
    const Source *source;
    GVariant *details; /* floating, or NULL */
    const char *answer_type;
    AnswerHandler *handle;
    void *data;
    gint64 urgency; /* the highest starts first, and equal ones in the order they were added */
} Job;

/* At most `limit` processes, or for 0 one for each core; they start when there is work for them.
 * `substitutes` maps absolute paths to the GBytes to read in their place, and may be NULL. */
Workers *tn_own workers_new(unsigned limit, GHashTable *substitutes);

void workers_add(Workers *workers, Job job);

/* Runs every job, then ends the processes and frees `workers`. */
void workers_finish(Workers *workers);

#endif
