/* The project's source files that were not parsed, indexed by the names of types that they mention.
 */
#include <string.h>

#include "base/words.h"
#include "layout/fix/plan.h"

enum { FOLDERS_CLIMBED = 3 };

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The highest folder nearby that looks like a project's, or NULL. */
static char *root_above(const char *path) {
    static const char *const marks[] = {"compile_commands.json", "Makefile",  "makefile",
                                        "Makefile.am",           "configure", "meson.build",
                                        "CMakeLists.txt",        ".git"};
    g_autofree char *folder = g_path_get_dirname(path);
    char *root = NULL;
    for (int up = 0; up < FOLDERS_CLIMBED && !(root && holds(root, ".git")); up++) {
        for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
            if (holds(folder, marks[i])) {
                g_free(root);
                root = g_strdup(folder);
            }
        }
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
    }
    return root;
}

static void index_file(Plan *plan, const char *path) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    const char *kept = tn_arena_text(&plan->catalog->arena, path, strlen(path));
    for (char *word = text, *end; *word; word = end + 1) {
        end = word + word_length(word);
        bool is_last = !*end;
        *end = '\0';
        GPtrArray *files = *word ? g_hash_table_lookup(plan->mentions, word) : NULL;
        if (files && (!files->len || files->pdata[files->len - 1] != kept))
            g_ptr_array_add(files, (char *)kept);
        if (is_last)
            break;
    }
}

/* A grammar counts as seen when the C that was made from it is. */
static bool is_unseen_source(const Plan *plan, const char *path) {
    static const char *const endings[] = {".c",   ".h",   ".y",  ".l",   ".m",   ".cc",
                                          ".cpp", ".cxx", ".hh", ".hpp", ".inc", NULL};
    const char *ending = strrchr(path, '.') ?: "";
    if (!g_strv_contains(endings, ending))
        return false;
    g_autofree char *made = g_strdup_printf("%.*s.c", (int)(ending - path), path);
    bool is_grammar = g_str_equal(ending, ".y") || g_str_equal(ending, ".l");
    return !g_hash_table_contains(plan->parsed, is_grammar ? made : path);
}

static void index_folder(Plan *plan, GHashTable *visited, const char *folder, bool goes_down) {
    if (!g_hash_table_add(visited, g_strconcat(folder, goes_down ? "/" : "", NULL)))
        return;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.' || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            continue;
        if (goes_down && g_file_test(path, G_FILE_TEST_IS_DIR))
            index_folder(plan, visited, path, true);
        else if (is_unseen_source(plan, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            index_file(plan, path);
    }
}

void index_neighbours(Plan *plan) {
    g_autoptr(GList) names = g_hash_table_get_keys(plan->layouts);
    for (GList *name = names; name; name = name->next)
        g_hash_table_insert(plan->mentions, name->data, g_ptr_array_new());
    for (guint i = 0; i < plan->facts->len; i++) {
        const Fact *fact = &g_array_index(plan->facts, Fact, i);
        if (fact->kind == FACT_ALIAS)
            g_hash_table_insert(plan->mentions, (char *)fact->detail, g_ptr_array_new());
    }
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->facts->len; i++) {
        const Fact *fact = &g_array_index(plan->facts, Fact, i);
        if (fact->kind != FACT_FILE || !is_among_inputs(plan, fact->file))
            continue;
        g_autofree char *root = root_above(fact->file), *folder = g_path_get_dirname(fact->file);
        index_folder(plan, visited, root ?: folder, root != NULL);
    }
}
