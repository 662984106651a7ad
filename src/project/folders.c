/* Finds the files below folders, the nearest to the top first. Links to folders are not followed.
 */
#include "project/folders.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "project/guess.h"

typedef struct {
    Listing *listing; /* to complain to; NULL when only sources outside builds are wanted */
    GPtrArray *sources, *others;
    GQueue folders;
} Search;

/* Hidden folders, and the test programs that build systems leave. */
static int is_wanted(const struct dirent *entry) {
    static const char *const leftovers[] = {"CMakeFiles", "meson-private", NULL};
    return entry->d_name[0] != '.' && !g_strv_contains(leftovers, entry->d_name);
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_build_folder(struct dirent **entries, int count) {
    static const char *const markers[] = {"CMakeCache.txt", "meson-info", NULL};
    bool is_build = false, has_sources = false;
    for (int i = 0; i < count; i++) {
        is_build |= g_strv_contains(markers, entries[i]->d_name);
        has_sources |= g_str_equal(entries[i]->d_name, "CMakeLists.txt");
    }
    return is_build && !has_sources;
}

static bool is_folder(const struct dirent *entry, const char *path) {
    bool is_known = entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK;
    return is_known ? entry->d_type == DT_DIR : g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void search_folder(Search *search, const char *folder) {
    g_autofree struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_wanted, by_name);
    if (count < 0 && search->listing) {
        g_autofree char *cause = g_strdup_printf("cannot read the folder: %s", g_strerror(errno));
        listing_refuse(search->listing, folder, cause);
    }
    bool is_skipped = !search->listing && is_build_folder(entries, count);
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        if (is_skipped)
            continue;
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        if (is_folder(entry, path)) {
            if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                g_queue_push_tail(&search->folders, g_steal_pointer(&path));
        } else {
            GPtrArray *files = g_str_has_suffix(path, ".c") ? search->sources : search->others;
            g_ptr_array_add(files, g_steal_pointer(&path));
        }
    }
}

static Search search_paths(Listing *listing, const char *const *paths) {
    Search search = {listing, g_ptr_array_new_with_free_func(g_free),
                     g_ptr_array_new_with_free_func(g_free), G_QUEUE_INIT};
    for (; *paths; paths++) {
        if (g_file_test(*paths, G_FILE_TEST_IS_DIR))
            g_queue_push_tail(&search.folders, g_strdup(*paths));
        else
            g_ptr_array_add(search.sources, g_strdup(*paths));
    }
    while (search.folders.length) {
        g_autofree char *folder = g_queue_pop_head(&search.folders);
        search_folder(&search, folder);
    }
    return search;
}

static void search_clear(Search *search) {
    g_ptr_array_unref(search->sources);
    g_ptr_array_unref(search->others);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

void list_paths(Listing *listing, char **paths, bool takes_any_language) {
    g_auto(Search) search = search_paths(listing, (const char *const *)paths);
    g_autoptr(Guess) guess = guess_new(listing, search.sources, search.others);
    g_autofree char *here = g_get_current_dir();
    for (guint i = 0; i < search.sources->len; i++) {
        const char *path = search.sources->pdata[i];
        g_autoptr(GPtrArray) guessed = guess_flags(guess, path);
        if (is_cxx_name(path) && !takes_any_language)
            listing_refuse(listing, path, CXX_REFUSAL);
        else
            listing_add(listing, source_new(path, here, listing->user_flags, guessed));
    }
}

GPtrArray *c_files_below(const char *folder) {
    g_auto(Search) search = search_paths(NULL, (const char *[]){folder, NULL});
    return g_ptr_array_ref(search.sources);
}
