/* Work in a process of its own, which has a copy of the documents as they were when it started.
 *
 * So stale work ends at once, with the parsers that it started, and a crash loses one answer.
 */
#ifndef TENURE_LSP_TASK_H
#define TENURE_LSP_TASK_H

#include <sys/types.h>

#include "lsp/wire.h"

typedef struct {
    pid_t process; /* 0 when there is none */
    int output;
    GString *answer;
} Task;

/* The caller must have no other thread. */
bool task_start(Task *task, json_t *(*work)(void *context), void *context, GError **error);

/* For when `output` can be read. True once the task has ended; its answer is NULL after a crash. */
bool task_collect(Task *task, json_t **answer);

void task_stop(Task *task);

#endif
