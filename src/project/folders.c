/* Finds the files below folders, the nearest to the top first. Links to folders are not followed.
 */
#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "project/guess.h"
#include "project/listing.h"

typedef struct {
    Listing *listing;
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

static void search_folder(Search *search, const char *folder) {
    g_autofree struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_wanted, by_name);
    if (count < 0) {
        g_autofree char *cause = g_strdup_printf("cannot read the folder: %s", g_strerror(errno));
        listing_complain(search->listing,
                         (Problem){.source = folder, .cause = cause, .is_lost = true});
    }
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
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

void list_paths(Listing *listing, char **paths) {
    g_auto(Search) search = search_paths(listing, (const char *const *)paths);
    g_autoptr(GPtrArray) guessed =
        guess_include_path(search.sources, search.others, listing->user_flags);
    g_autofree char *here = g_get_current_dir();
    for (guint i = 0; i < search.sources->len; i++)
        listing_add(listing, search.sources->pdata[i], here, listing->user_flags, guessed);
}

bool has_c_files(Listing *listing, const char *path) {
    g_auto(Search) search = search_paths(listing, (const char *[]){path, NULL});
    const ProjectInputs *inputs = listing->inputs;
    for (guint i = 0; i < search.sources->len; i++) {
        const char *file = search.sources->pdata[i];
        if (g_str_has_suffix(file, ".c") &&
            !(inputs->excludes && inputs->excludes(file, inputs->data)))
            return true;
    }
    return false;
}
