/* A file that is named, or new, is checked with its neighbours' flags. The others are often for
 * another platform and would not parse, so they are only counted. */
#include "project/unlisted.h"

#include <errno.h>
#include <unistd.h>

#include "base/paths.h"
#include "project/folders.h"

/* With substitutes the files were others, and a name that leads nowhere is no mistake. */
static void refuse(Listing *listing, const char *path, const char *cause) {
    if (!listing->inputs->substitutes)
        listing_refuse(listing, path, cause);
}

static void add_guest(const Database *database, Listing *listing, const char *path) {
    Source *source = database_source_like(database, listing, path);
    if (!source)
        refuse(listing, path,
               "it is not in the compilation database, nor is a C file to take flags from");
    else if (!g_str_has_suffix(path, ".c") && !listing->has_only_paths)
        g_ptr_array_add(listing->headers, source);
    else if (listing_add(listing, source))
        g_hash_table_add(listing->guests, source);
}

static size_t count_below(GHashTable *files, const char *folder) {
    size_t count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (gpointer path; g_hash_table_iter_next(&each, &path, NULL);)
        count += path_below(folder, path) != NULL;
    return count;
}

/* Returns how many C files of the folder the database lacks. */
static size_t sort_files(const Database *database, Listing *listing, const char *folder,
                         bool checks_all) {
    const ProjectInputs *inputs = listing->inputs;
    g_autoptr(GPtrArray) files = c_files_below(folder);
    g_autofree char *resolved_folder = path_resolve(folder);
    size_t count = 0;
    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        if (g_hash_table_contains(database->files, path))
            continue;
        /* The search follows no link to a folder, and resolving each part of each path is slow. */
        g_autofree char *resolved =
            g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                ? path_resolve(path)
                : g_build_filename(resolved_folder, path + strlen(folder), NULL);
        if (g_hash_table_contains(database->files, resolved) || listing_excludes(listing, path))
            continue;
        count++;
        if (checks_all || (inputs->is_new && inputs->is_new(path, inputs->data)))
            add_guest(database, listing, path);
        else
            g_ptr_array_add(listing->unlisted, g_strdup(path));
    }
    return count;
}

/* A name that nothing answers to would make any code look clean. */
static void add_named(const Database *database, Listing *listing, const char *path) {
    g_autofree char *resolved = path_resolve(path);
    if (access(path, F_OK) != 0) {
        refuse(listing, path, g_strerror(errno));
    } else if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        bool is_built = database_knows(database, resolved);
        size_t cxx_count = count_below(database->cxx, resolved);
        listing->cxx_count += cxx_count;
        if (!sort_files(database, listing, path, !is_built) && !is_built && cxx_count)
            refuse(listing, path, "its files are C++, and only C is checked");
    } else if (g_hash_table_contains(listing->seen, resolved) || listing_excludes(listing, path)) {
        return;
    } else if (g_hash_table_contains(database->cxx, resolved) || is_cxx_name(path)) {
        refuse(listing, path, CXX_REFUSAL);
    } else {
        add_guest(database, listing, path);
    }
}

void list_unlisted(const Database *database, Listing *listing, char *const *paths) {
    if (!*paths) {
        g_autofree char *folder = database_source_folder(database);
        if (folder)
            sort_files(database, listing, folder, false);
        listing->cxx_count = g_hash_table_size(database->cxx);
    }
    for (; *paths; paths++)
        add_named(database, listing, *paths);
}
