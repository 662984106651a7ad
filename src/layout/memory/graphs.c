/* Compiles each source with gcc, in a temporary folder, for the call graph that gcc can write. */
#include <glib/gstdio.h>
#include <string.h>

#include "base/error.h"
#include "layout/memory/memory.h"
#include "project/flags.h"
#include "project/project.h"

typedef struct {
    const Source *source;
    char *stem; /* the path of its outputs, without their endings */
    char *graph;
    GError *error;
} Compilation;

/* The flags were written for clang, which alone is told its target in a flag. */
static char **command_for(const Source *source, const char *output) {
    g_autofree char *compiler = g_strdup("gcc");
    for (char **flag = source->flags; *flag; flag++) {
        if (g_str_has_prefix(*flag, "--target=") && !strchr(*flag, '/')) {
            g_free(compiler);
            compiler = g_strconcat(strchr(*flag, '=') + 1, "-gcc", NULL);
        }
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, compiler, "-S", "-w", "-fcallgraph-info=su", "-o", output, "-xc",
                            source->path, NULL);
    for (char **flag = source->flags; *flag; flag++)
        if (!flag_is_clangs(*flag))
            g_strv_builder_add(words, *flag);
    return g_strv_builder_end(words);
}

static void compile(gpointer data, G_GNUC_UNUSED gpointer unused) {
    Compilation *job = data;
    g_autofree char *assembly = g_strconcat(job->stem, ".s", NULL);
    g_autofree char *graph = g_strconcat(job->stem, ".ci", NULL);
    g_auto(GStrv) command = command_for(job->source, assembly);
    g_autofree char *complaints = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &complaints,
                      &status, &job->error))
        g_prefix_error(&job->error, "call chains need %s, version 10 or later: ", *command);
    else if (status)
        error_set(&job->error, "%s cannot compile %s:\n%s", *command, job->source->path,
                  g_strchomp(complaints));
    else
        g_file_get_contents(graph, &job->graph, NULL, &job->error);
    g_unlink(assembly);
    g_unlink(graph);
}

GPtrArray *call_graphs_of(const Project *project, GError **error) {
    const GArray *problems = project_problems(project);
    if (problems->len) {
        const Problem *problem = &g_array_index(problems, Problem, 0);
        error_set(error, "%s: %s", problem->source, problem->cause);
        return NULL;
    }
    g_autofree char *folder = g_dir_make_tmp("tenure-calls-XXXXXX", error);
    if (!folder)
        return NULL;
    const GPtrArray *sources = project_sources(project);
    g_autofree Compilation *jobs = g_new0(Compilation, sources->len);
    GThreadPool *pool = g_thread_pool_new(compile, NULL, (int)g_get_num_processors(), true, NULL);
    for (guint i = 0; i < sources->len; i++) {
        jobs[i] =
            (Compilation){.source = sources->pdata[i], .stem = g_strdup_printf("%s/%u", folder, i)};
        if (project_reports_on(project, jobs[i].source->path))
            g_thread_pool_push(pool, &jobs[i], NULL);
    }
    g_thread_pool_free(pool, false, true);
    g_rmdir(folder);

    g_autoptr(GPtrArray) graphs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sources->len; i++) {
        g_autoptr(GError) failure = jobs[i].error;
        if (failure)
            error_set(error, "%s", failure->message);
        else if (jobs[i].graph)
            g_ptr_array_add(graphs, jobs[i].graph);
        g_free(jobs[i].stem);
    }
    return *error ? NULL : g_steal_pointer(&graphs);
}
