/* Decides where the list of files comes from, and owns all that is loaded. */
#include "project/project.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/paths.h"
#include "project/loading.h"

static const char DATABASE_NAME[] = "compile_commands.json";

struct Project {
    Listing listing;
    char *database;
    char **filters; /* resolved paths; NULL when everything is reported */
    GHashTable *substitutes;
    Loading loading;
};

char *project_find_database(const char *folder) {
    const char *const places[] = {".", "build"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], DATABASE_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return path_tidy(path, NULL);
    }
    return NULL;
}

static bool choose_database(Project *project, const char *named, char **paths, GError **error) {
    if (named && !g_file_test(named, G_FILE_TEST_IS_DIR))
        project->database = path_tidy(named, NULL);
    else if (named || !paths[0] || !paths[1])
        project->database = project_find_database(named ?: paths[0] ?: ".");
    if (project->database || (!named && paths[0]))
        return true;
    if (named)
        g_set_error(error, PROJECT_ERROR, PROJECT_ERROR_NO_INPUT, "there is no %s in %s",
                    DATABASE_NAME, named);
    else
        g_set_error(error, PROJECT_ERROR, PROJECT_ERROR_NO_INPUT,
                    "no file is named, and there is no %s here or in build/", DATABASE_NAME);
    return false;
}

static bool is_within(const char *filter, const char *resolved) {
    return g_str_equal(filter, resolved) || path_below(filter, resolved);
}

static bool covers_a_source(const Listing *listing, const char *filter) {
    GHashTableIter sources;
    g_hash_table_iter_init(&sources, listing->seen);
    for (gpointer resolved; g_hash_table_iter_next(&sources, &resolved, NULL);)
        if (is_within(filter, resolved))
            return true;
    return false;
}

/* A filter that nothing can pass would make any code look clean. */
static void set_filters(Project *project, char **paths) {
    Listing *listing = &project->listing;
    project->filters = g_new0(char *, g_strv_length(paths) + 1);
    for (size_t i = 0; paths[i]; i++) {
        project->filters[i] = path_resolve(paths[i]);
        if (listing->inputs->substitutes) /* the files were others then */
            continue;
        const char *cause = NULL;
        if (access(paths[i], F_OK) != 0)
            cause = g_strerror(errno);
        else if (!covers_a_source(listing, project->filters[i]) && has_c_files(listing, paths[i]))
            cause = "it is not in the compilation database";
        if (cause)
            listing_complain(listing,
                             (Problem){.source = paths[i], .cause = cause, .is_lost = true});
    }
}

static int by_path(gconstpointer a, gconstpointer b) {
    return strcmp((*(Source *const *)a)->path, (*(Source *const *)b)->path);
}

static bool list_sources(Project *project, const ProjectInputs *inputs, GError **error) {
    Listing *listing = &project->listing;
    g_autofree char *here = g_get_current_dir();
    g_auto(GStrv) paths = inputs->paths ? g_strdupv((char **)inputs->paths) : g_new0(char *, 1);
    for (char **path = paths; *path; path++) {
        g_autofree char *named = *path;
        *path = path_tidy(named, here);
    }
    g_auto(Flags) flags = {.kept = g_ptr_array_ref(listing->user_flags),
                           .folder = here,
                           .keeps_code_flags = inputs->keeps_code_flags};
    if (!flags_add(&flags, inputs->flags, error) ||
        !choose_database(project, inputs->database, paths, error))
        return false;
    if (!project->database)
        list_paths(listing, paths);
    else if (!list_database(listing, project->database, error))
        return false;
    else if (paths[0])
        set_filters(project, paths);

    for (guint i = 0; inputs->more_sources && i < inputs->more_sources->len; i++) {
        const Source *more = inputs->more_sources->pdata[i];
        if (g_hash_table_add(listing->seen, path_resolve(more->path)))
            g_ptr_array_add(listing->sources, source_copy(more));
    }
    g_ptr_array_sort(listing->sources, by_path);
    /* An earlier revision may well have had no files. */
    if (listing->sources->len || listing->problems->len || inputs->substitutes)
        return true;
    return error_set(error, "there is no C file to read in %s", project->database ?: paths[0]);
}

Project *project_open(const ProjectInputs *inputs, GError **error) {
    g_autoptr(Project) project = g_new0(Project, 1);
    project->listing = (Listing){
        .inputs = inputs,
        .user_flags = g_ptr_array_new_with_free_func(g_free),
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .problems = g_array_new(false, false, sizeof(Problem)),
        .texts = g_string_chunk_new(1024),
    };
    if (!list_sources(project, inputs, error))
        return NULL;
    project->listing.inputs = NULL;
    if (inputs->substitutes)
        project->substitutes = g_hash_table_ref(inputs->substitutes);
    return g_steal_pointer(&project);
}

const LoadedProject *project_load(Project *project, const LoadOptions *options) {
    loading_run(&project->loading, &project->listing, project->substitutes, options);
    return &project->loading.result;
}

const GPtrArray *project_sources(const Project *project) {
    return project->listing.sources;
}

const GArray *project_problems(const Project *project) {
    return project->listing.problems;
}

bool project_reports_on(const Project *project, const char *absolute_path) {
    if (!project->filters)
        return true;
    g_autofree char *resolved = path_resolve(absolute_path);
    for (char **filter = project->filters; *filter; filter++)
        if (is_within(*filter, resolved))
            return true;
    return false;
}

const char *project_database(const Project *project) {
    return project->database;
}

void project_free(Project *project) {
    loading_clear(&project->loading);
    g_ptr_array_unref(project->listing.user_flags);
    g_ptr_array_unref(project->listing.sources);
    g_hash_table_unref(project->listing.seen);
    g_array_unref(project->listing.problems);
    g_string_chunk_free(project->listing.texts);
    g_clear_pointer(&project->substitutes, g_hash_table_unref);
    g_strfreev(project->filters);
    g_free(project->database);
    g_free(project);
}
