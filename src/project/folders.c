/* Files named without a database. Their include path is a guess: folders called `include` come
 * before the system's, and every other folder with a header comes after. */
#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "project/listing.h"

typedef struct {
    Listing *listing;
    GPtrArray *files, *flags;
    GQueue folders; /* the nearest to the top first, so that its headers win */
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
    bool has_header = false;
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        has_header |= g_str_has_suffix(path, ".h");
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                g_queue_push_tail(&search->folders, g_steal_pointer(&path));
        } else if (g_str_has_suffix(path, ".c")) {
            g_ptr_array_add(search->files, g_steal_pointer(&path));
        }
    }
    if (g_str_has_suffix(folder, "/include"))
        g_ptr_array_add(search->flags, g_strconcat("-I", folder, NULL));
    else if (has_header || !search->flags->len)
        g_ptr_array_add(search->flags, g_strconcat("-idirafter", folder, NULL));
}

void list_paths(Listing *listing, char **paths) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    Search search = {listing, files, flags, G_QUEUE_INIT};
    for (; *paths; paths++) {
        if (g_file_test(*paths, G_FILE_TEST_IS_DIR))
            g_queue_push_tail(&search.folders, g_strdup(*paths));
        else
            g_ptr_array_add(files, g_strdup(*paths));
    }
    while (search.folders.length) {
        g_autofree char *folder = g_queue_pop_head(&search.folders);
        search_folder(&search, folder);
    }
    g_autofree char *here = g_get_current_dir();
    for (guint i = 0; i < files->len; i++)
        listing_add(listing, files->pdata[i], here, listing->user_flags, flags);
}
