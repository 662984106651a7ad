/* What a run's summary means for a test: what counts as a leak, and what was not searched.
 *
 * A lost block that only other lost blocks hold is mended with them, so it is no leak of its own,
 * and is suppressed with them.
 */
#ifndef TENURE_RUN_VERDICT_H
#define TENURE_RUN_VERDICT_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    size_t leaks, suppressed; /* stacks of lost blocks, and descriptors and streams */
    size_t faults;
    size_t unfinished; /* processes that were killed, still run, or became an unchecked program */
    size_t failed;     /* processes whose search failed, or whose record is damaged */
    bool has_searched_command;
} Verdict;

Verdict verdict_of(const json_t *summary, pid_t command);

/* New lists of a process's unsuppressed leaks: from `unreachable.stacks`, and from `left_open`. */
json_t *verdict_lost(const json_t *process);
json_t *verdict_left_open(const json_t *process);

#endif
