#include "gate/git.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/paths.h"

static GString *read_from_start(int descriptor) {
    GString *text = g_string_new(NULL);
    char block[1 << 16];
    for (ssize_t size; (size = pread(descriptor, block, sizeof block, (off_t)text->len)) > 0;)
        g_string_append_len(text, block, size);
    return text;
}

/* The streams are files in memory: g_spawn_sync takes no input, and cuts output at a NUL. */
GString *git(const Repository *repository, const char *const *words, const GString *input,
             GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* Each of these would start a program, or write into the repository. */
    g_strv_builder_add_many(builder, "git", "-c", "core.fsmonitor=false", "-c",
                            "core.hooksPath=/dev/null", "-c", "core.splitIndex=false", "-c",
                            "index.sparse=false", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    int in = memfd_create("input", MFD_CLOEXEC), out = memfd_create("output", MFD_CLOEXEC),
        complaints = memfd_create("errors", MFD_CLOEXEC);
    GString *output = NULL;
    GPid child;
    if (in < 0 || out < 0 || complaints < 0 ||
        (input && pwrite(in, input->str, input->len, 0) < 0)) {
        error_set(error, "cannot start git: %s", g_strerror(errno));
    } else if (g_spawn_async_with_fds(repository->top, command, repository->environment,
                                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                      &child, in, out, complaints, error)) {
        int status = -1;
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
        if (status == 0) {
            output = read_from_start(out);
        } else {
            g_autoptr(GString) cause = read_from_start(complaints);
            cause->str[strcspn(cause->str, "\n")] = '\0';
            error_set(error, "git %s: %s", words[0], cause->str);
        }
    } else {
        g_prefix_error(error, "--since needs git: ");
    }
    close(in);
    close(out);
    close(complaints);
    return output;
}

char *git_line(const Repository *repository, const char *const *words, GError **error) {
    GString *output = git(repository, words, NULL, error);
    return output ? g_string_free(g_string_truncate(output, output->len - !!output->len), FALSE)
                  : NULL;
}

/* A hook is told of its repository by variables that hold only in the hook's own folder. */
static void pin_named_repository(Repository *repository) {
    g_auto(Repository) here = {g_strdup("."), g_get_environ()};
    g_autofree char *top = git_line(&here, WORDS("rev-parse", "--show-toplevel"), NULL);
    g_autofree char *data = git_line(&here, WORDS("rev-parse", "--absolute-git-dir"), NULL);
    if (!top || !data)
        return;
    /* A repository that is nested in that one is not the one that was named. */
    g_autofree char *nearest = path_repository_top(repository->top);
    if ((g_str_equal(top, repository->top) || path_below(top, repository->top)) &&
        !(nearest && path_below(top, nearest))) {
        repository->environment = g_environ_setenv(repository->environment, "GIT_DIR", data, TRUE);
        repository->environment =
            g_environ_setenv(repository->environment, "GIT_WORK_TREE", top, TRUE);
    }
}

bool repository_open(Repository *repository, const char *folder, GError **error) {
    static const char *const local[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_PREFIX"};
    *repository = (Repository){path_resolve(folder), g_get_environ()};
    for (size_t i = 0; i < G_N_ELEMENTS(local); i++)
        repository->environment = g_environ_unsetenv(repository->environment, local[i]);
    if (g_getenv("GIT_DIR") || g_getenv("GIT_WORK_TREE"))
        pin_named_repository(repository);
    g_autofree char *top = git_line(repository, WORDS("rev-parse", "--show-toplevel"), error);
    if (!top)
        return false;
    g_free(repository->top);
    repository->top = path_resolve(top);
    return true;
}

void repository_clear(Repository *repository) {
    g_free(repository->top);
    g_strfreev(repository->environment);
}
