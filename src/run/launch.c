#include "run/launch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/installation.h"

enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static void prepend_to_variable(const char *name, const char *item) {
    const char *old = g_getenv(name);
    g_autofree char *value = g_strjoin(":", item, old && *old ? old : NULL, NULL);
    g_setenv(name, value, TRUE);
}

gboolean run_preload(const char *library, GError **error) {
    g_autofree char *path = installation_helper(library);
    const char *trouble = access(path, R_OK)    ? g_strerror(errno)
                          : strpbrk(path, ":;") ? "the loader takes no path with `:` or `;` in it"
                                                : NULL;
    if (trouble)
        return error_set(error, "cannot preload %s: %s", path, trouble);
    /* A space splits LD_PRELOAD, but not the search path. */
    gboolean has_space = strchr(path, ' ') != NULL;
    if (has_space) {
        g_autofree char *folder = g_path_get_dirname(path);
        prepend_to_variable("LD_LIBRARY_PATH", folder);
    }
    prepend_to_variable("LD_PRELOAD", has_space ? library : path);
    return TRUE;
}

void run_exec(char **command) {
    execvp(command[0], command);
    int cause = errno;
    fprintf(stderr, "tenure: cannot run `%s`: %s\n", command[0], g_strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE);
}

gboolean run_and_wait(char **command, RunOutcome *outcome, GError **error) {
    static const int signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t awaited, old_mask;
    sigemptyset(&awaited);
    for (size_t index = 0; index < G_N_ELEMENTS(signals); index++)
        sigaddset(&awaited, signals[index]);
    sigprocmask(SIG_BLOCK, &awaited, &old_mask);
    sighandler_t old_child_action = signal(SIGCHLD, SIG_DFL);

    outcome->process = fork();
    if (outcome->process == 0) {
        signal(SIGCHLD, old_child_action);
        sigprocmask(SIG_SETMASK, &old_mask, NULL);
        run_exec(command);
    }
    if (outcome->process < 0)
        return error_set(error, "cannot start `%s`: %s", command[0], g_strerror(errno));
    while (wait4(outcome->process, &outcome->status, WNOHANG, &outcome->usage) == 0) {
        siginfo_t sent;
        /* What the terminal sends has reached the command already. */
        if (sigwaitinfo(&awaited, &sent) > 0 && sent.si_code <= SI_USER &&
            sent.si_pid != outcome->process)
            kill(outcome->process, sent.si_signo);
    }
    return TRUE;
}

int run_end_alike(const RunOutcome *outcome) {
    if (WIFEXITED(outcome->status))
        return WEXITSTATUS(outcome->status);
    int number = WTERMSIG(outcome->status);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* ours would replace the command's */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return EXIT_SIGNAL_BASE + number;
}
