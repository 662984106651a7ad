/* Forks, and reads one JSON value from the child. */
#include "lsp/task.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

static G_NORETURN void run_child(int output, json_t *(*work)(void *), void *context) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* The protocol's streams are the server's alone. */
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    FILE *stream = fdopen(output, "w");
    _exit(!stream || json_dumpf(work(context), stream, JSON_COMPACT) || fclose(stream));
}

bool task_start(Task *task, json_t *(*work)(void *context), void *context, GError **error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "cannot start a check: %s", g_strerror(errno));
    pid_t process = fork();
    if (!process) {
        close(ends[0]);
        run_child(ends[1], work, context);
    }
    if (process < 0)
        error_set(error, "cannot start a check: %s", g_strerror(errno));
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    setpgid(process, process); /* whichever of the two runs first */
    *task = (Task){process, ends[0], g_string_new(NULL)};
    return true;
}

bool task_collect(Task *task, json_t **answer) {
    if (rpc_read(task->output, task->answer))
        return false;
    *answer = json_loadb(task->answer->str, task->answer->len, 0, NULL);
    task_stop(task);
    return true;
}

void task_stop(Task *task) {
    if (!task->process)
        return;
    kill(-task->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(task->process, NULL, 0));
    close(task->output);
    g_string_free(task->answer, true);
    *task = (Task){0};
}
