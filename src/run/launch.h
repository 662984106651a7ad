/* Starts a command on the heap, with its streams, signals and status as if tenure were not there.
 */
#ifndef TENURE_RUN_LAUNCH_H
#define TENURE_RUN_LAUNCH_H

#include <glib.h>
#include <sys/resource.h>

/* Adds one of tenure's libraries to what this process's children preload. */
gboolean run_preload(const char *library, GError **error);

/* Becomes the command, or says why not and exits as a shell would. */
G_NORETURN void run_exec(char **command);

typedef struct {
    pid_t process;
    int status; /* as wait gives it */
    struct rusage usage;
} RunOutcome;

/* Runs the command as a child, passing on the signals that others send to this process. */
gboolean run_and_wait(char **command, RunOutcome *outcome, GError **error);

/* Dies of the command's signal, or returns its exit status. */
int run_end_alike(const RunOutcome *outcome);

#endif
