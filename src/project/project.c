/* Decides where the list of files comes from, and owns all that is loaded. */
#include "project/project.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "project/folders.h"
#include "project/loading.h"
#include "project/unlisted.h"

static const char DATABASE_NAME[] = "compile_commands.json";

struct Project {
    Listing listing;
    Database *database;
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

static bool open_database(Project *project, char *taken, char *const *paths, GError **error) {
    g_autofree char *path = taken;
    project->database = database_read(path, project->listing.has_only_paths ? paths : NULL, error);
    return project->database;
}

static char **resolve_all(char *const *paths) {
    char **resolved = g_new0(char *, g_strv_length((char **)paths) + 1);
    for (size_t i = 0; paths[i]; i++)
        resolved[i] = path_resolve(paths[i]);
    return resolved;
}

/* One that lies above the paths by chance, and knows none of them, is not theirs. */
static Database *database_above(char *const *paths) {
    g_auto(GStrv) resolved = resolve_all(paths);
    g_autofree char *path = path_search_upwards(resolved[0], project_find_database);
    g_autoptr(Database) database = path ? database_read(path, paths, NULL) : NULL;
    for (char **named = resolved; database && *named; named++)
        if (database_knows(database, *named))
            return g_steal_pointer(&database);
    return NULL;
}

/* From a folder with no C of its own, such as `include`, the project around it is meant. */
static Database *database_around_here(void) {
    g_autofree char *here = path_resolve(".");
    g_autofree char *path = path_search_upwards(here, project_find_database);
    g_autoptr(Database) database = path ? database_read(path, NULL, NULL) : NULL;
    if (!database || database_knows(database, here))
        return g_steal_pointer(&database);
    g_autoptr(GPtrArray) files = c_files_below(here);
    return files->len ? NULL : g_steal_pointer(&database);
}

static bool choose_database(Project *project, const ProjectInputs *inputs, char **paths,
                            GError **error) {
    const char *named = inputs->database;
    if (named && !g_file_test(named, G_FILE_TEST_IS_DIR))
        return open_database(project, path_tidy(named, NULL), paths, error);
    bool is_looked_for = !inputs->ignores_databases, has_one_place = !paths[0] || !paths[1];
    char *found = named || (is_looked_for && has_one_place) ? project_find_database(named ?: paths[0] ?: ".") : NULL;
    if (found)
        return open_database(project, found, paths, error);
    if (!named && is_looked_for)
        project->database = paths[0] ? database_above(paths) : database_around_here();
    project->listing.has_only_paths = paths[0];
    if (project->database || (!named && paths[0]))
        return true;
    if (named)
        g_set_error(error, PROJECT_ERROR, PROJECT_ERROR_NO_INPUT, "there is no %s in %s",
                    DATABASE_NAME, named);
    else
        g_set_error(error, PROJECT_ERROR, PROJECT_ERROR_NO_INPUT,
                    "no file is named, and there is no %s here, in build/ or above that has this "
                    "folder's files",
                    DATABASE_NAME);
    return false;
}

static char *root_of_paths(char *const *paths, const char *here) {
    char *root = g_strdup(is_within_any((char *[]){(char *)here, NULL}, *paths) ? here : *paths);
    for (; *paths; paths++) {
        bool is_folder = g_file_test(*paths, G_FILE_TEST_IS_DIR);
        g_autofree char *inside = g_strconcat(*paths, is_folder ? "/." : "", NULL);
        folder_widen(root, inside);
    }
    return root;
}

static void list_database(Project *project, char **paths) {
    g_auto(GStrv) resolved = paths[0] ? resolve_all(paths) : NULL;
    database_list(project->database, &project->listing,
                  project->listing.has_only_paths ? resolved : NULL);
    list_unlisted(project->database, &project->listing, paths);
    if (!project->listing.has_only_paths)
        project->filters = g_steal_pointer(&resolved);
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
    g_auto(Flags) flags = flags_new(here, inputs->keeps_code_flags);
    listing->user_flags = g_ptr_array_ref(flags.kept);
    if (!flags_add(&flags, inputs->flags, error) || !choose_database(project, inputs, paths, error))
        return false;
    listing->root =
        project->database ? database_root(project->database) : root_of_paths(paths, here);
    /* With it, `__FILE__` is the same in every checkout. */
    if (listing->root[1] && !strchr(listing->root, '='))
        g_ptr_array_add(listing->user_flags,
                        g_strconcat("-fmacro-prefix-map=", listing->root, "/=", NULL));
    if (project->database)
        list_database(project, paths);
    else
        list_paths(listing, paths, g_strcmp0(flags.language, "c") == 0);
    for (guint i = 0; i < flags.remarks->len * listing->sources->len; i++)
        listing_remark(listing, ((Source *)listing->sources->pdata[i / flags.remarks->len])->path,
                       flags.remarks->pdata[i % flags.remarks->len]);

    for (guint i = 0; inputs->more_sources && i < inputs->more_sources->len; i++) {
        const Source *more = inputs->more_sources->pdata[i];
        g_autofree char *resolved = path_resolve(more->path);
        if (!g_hash_table_contains(listing->seen, resolved))
            listing_add(listing, source_copy(more));
    }
    g_ptr_array_sort(listing->sources, by_path);
    /* An earlier revision may well have had no files. */
    if (listing->sources->len || listing->headers->len || listing->problems->len ||
        inputs->substitutes)
        return true;
    return error_set(error, "there is no C file to read in %s",
                     project->database && !project->listing.has_only_paths ? project->database->path
                                                                           : paths[0]);
}

Project *project_open(const ProjectInputs *inputs, GError **error) {
    g_autoptr(Project) project = g_new0(Project, 1);
    listing_init(&project->listing, inputs);
    project->listing.has_only_paths = inputs->reads_only_paths && inputs->paths && *inputs->paths;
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
    return is_within_any(project->filters, resolved);
}

const char *project_database(const Project *project) {
    return project->database ? project->database->path : NULL;
}

void project_free(Project *project) {
    loading_clear(&project->loading);
    listing_clear(&project->listing);
    g_clear_pointer(&project->substitutes, g_hash_table_unref);
    g_strfreev(project->filters);
    g_clear_pointer(&project->database, database_free);
    g_free(project);
}
