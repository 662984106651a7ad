/* Only folders that some `#include` needs are added: any other could hide a header of the system,
 * as a `win32/unistd.h` would. */
#include "project/guess.h"

#include <string.h>

#include "base/paths.h"
#include "project/includes/directives.h"

/* Files with equal flags can share a precompiled prefix, but each pays for every folder. */
enum { MOST_FOLDERS_FOR_ALL = 32 };

/* An `#include`, and where it leads. */
typedef struct {
    struct File *file; /* NULL outside the project */
    guint flag;        /* the guessed flag that finds it, from 1; or 0 */
} Link;

typedef struct File {
    char *path;
    GArray *links;
    guint visit;
} File;

struct Guess {
    Listing *listing;
    GHashTable *by_name; /* from a file's last name to the paths that have it */
    GHashTable *settled; /* from the name in an include to its Link */
    GHashTable *files;   /* of File, by path */
    GPtrArray *reached;  /* of File */
    GPtrArray *flags;
    GHashTable *numbers; /* of the flags, from 1 */
    guint visit;
    GStringChunk *strings;
};

static const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static File *reach(Guess *guess, const char *path) {
    File *file = g_hash_table_lookup(guess->files, path);
    if (!file) {
        file = g_new0(File, 1);
        file->path = g_string_chunk_insert(guess->strings, path);
        file->links = g_array_new(false, false, sizeof(Link));
        g_hash_table_insert(guess->files, file->path, file);
        g_ptr_array_add(guess->reached, file);
    }
    return file;
}

static File *reach_in(Guess *guess, const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? reach(guess, path) : NULL;
}

static Link reach_by_flags(Guess *guess, const GPtrArray *flags, const char *include) {
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i], *folder = strchr(flag, '/');
        bool applies = g_str_has_prefix(flag, "-I") || g_str_has_prefix(flag, "-isystem") ||
                       (*include == '"' && g_str_has_prefix(flag, "-iquote"));
        File *file = applies && folder ? reach_in(guess, folder, include + 1) : NULL;
        if (file)
            return (Link){file, flags == guess->flags ? i + 1 : 0};
    }
    return (Link){0};
}

static bool is_from_system(const char *name) {
    g_autofree char *path = g_build_filename("/usr/include", name, NULL);
    return g_str_has_prefix(name, "sys/") || g_str_has_prefix(name, "std") ||
           g_file_test(path, G_FILE_TEST_EXISTS);
}

static guint number_of(const Guess *guess, const char *option, const char *folder) {
    g_autofree char *flag = g_strconcat(option, folder, NULL);
    return GPOINTER_TO_UINT(g_hash_table_lookup(guess->numbers, flag));
}

/* The folders in which `include` names a file of the project that it may mean. */
static GPtrArray *folders_with(const Guess *guess, const char *include) {
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *paths = g_hash_table_lookup(guess->by_name, last_name(include + 1));
    g_autofree char *ending = g_strconcat("/", include + 1, NULL);
    bool has_namesake = paths && *include == '<' && is_from_system(include + 1);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_str_has_suffix(path, ending))
            continue;
        g_autofree char *folder = g_strndup(path, strlen(path) - strlen(ending));
        /* A project's public headers win over an installed copy of them. */
        if (!has_namesake || g_str_has_suffix(folder, "/include") || number_of(guess, "-I", folder))
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    return folders;
}

/* Of the folders that are on the path already, the one that is searched first; else the first. */
static Link choose(Guess *guess, const GPtrArray *folders, const char *include) {
    const char *const options[] = {"-iquote", "-I"};
    const char *chosen = folders->pdata[0];
    guint flag = 0;
    for (size_t option = *include == '<'; option < G_N_ELEMENTS(options) && !flag; option++) {
        for (guint i = 0; i < folders->len; i++) {
            guint number = number_of(guess, options[option], folders->pdata[i]);
            if (number && (!flag || number < flag)) {
                flag = number;
                chosen = folders->pdata[i];
            }
        }
    }
    if (!flag) {
        char *added = g_strconcat(options[*include == '<'], chosen, NULL);
        g_ptr_array_add(guess->flags, added);
        flag = guess->flags->len;
        g_hash_table_insert(guess->numbers, added, GUINT_TO_POINTER(flag));
    }
    return (Link){reach_in(guess, chosen, include + 1), flag};
}

static void admit_doubt(Guess *guess, const File *includer, const GPtrArray *folders, Link link,
                        const char *include) {
    const char *chosen = strchr(guess->flags->pdata[link.flag - 1], '/');
    const char *other = folders->pdata[g_str_equal(folders->pdata[0], chosen)];
    g_autofree char *here = g_get_current_dir();
    g_autofree char *taken = g_build_filename(chosen, include + 1, NULL);
    g_autofree char *rival = g_build_filename(other, include + 1, NULL);
    g_autofree char *shown = path_from(here, taken), *other_shown = path_from(here, rival);
    g_autofree char *text =
        g_strdup_printf("`%s` is guessed to be %s, but may be %s; say which with `-- -I FOLDER`",
                        include + 1, shown, other_shown);
    listing_remark(guess->listing, includer->path, text);
}

/* `include` is as in a Directive. */
static Link settle(Guess *guess, const File *includer, const char *include) {
    Link link = reach_by_flags(guess, guess->listing->user_flags, include);
    if (link.file)
        return link;
    if (strstr(include, "./") || g_str_has_suffix(include, ".c")) /* not found by their names */
        return reach_by_flags(guess, guess->flags, include);
    g_autoptr(GPtrArray) folders = folders_with(guess, include);
    if (folders->len)
        link = choose(guess, folders, include);
    if (folders->len > 1)
        admit_doubt(guess, includer, folders, link, include);
    return link;
}

static void follow_includes(Guess *guess, File *file) {
    g_autofree char *text = NULL, *folder = g_path_get_dirname(file->path);
    if (!g_file_test(file->path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(file->path, &text, NULL, NULL))
        return;
    g_autoptr(GArray) includes = directives_all_includes(text, guess->strings);
    for (guint i = 0; i < includes->len; i++) {
        char *include = (char *)g_array_index(includes, Include, i).name;
        Link link = {.file = *include == '"' ? reach_in(guess, folder, include + 1) : NULL};
        const Link *settled = link.file ? &link : g_hash_table_lookup(guess->settled, include);
        link = settled ? *settled : settle(guess, file, include);
        if (!settled)
            g_hash_table_insert(guess->settled, include, g_memdup2(&link, sizeof link));
        if (link.file)
            g_array_append_val(file->links, link);
    }
}

static void free_file(void *file) {
    g_array_unref(((File *)file)->links);
    g_free(file);
}

Guess *guess_new(Listing *listing, const GPtrArray *sources, const GPtrArray *others) {
    Guess *guess = g_new(Guess, 1);
    *guess = (Guess){
        .listing = listing,
        .by_name =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .settled = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .files = g_hash_table_new(g_str_hash, g_str_equal),
        .reached = g_ptr_array_new_with_free_func(free_file),
        .flags = g_ptr_array_new_with_free_func(g_free),
        .numbers = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(4096),
    };
    for (guint i = 0; i < others->len; i++) {
        const char *name = last_name(others->pdata[i]);
        if (!g_hash_table_contains(guess->by_name, name))
            g_hash_table_insert(guess->by_name, (char *)name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(guess->by_name, name), others->pdata[i]);
    }
    for (guint i = 0; others->len && i < sources->len; i++)
        reach(guess, sources->pdata[i]);
    for (guint i = 0; i < guess->reached->len; i++)
        follow_includes(guess, guess->reached->pdata[i]);
    return guess;
}

static int by_number(gconstpointer a, gconstpointer b) {
    return (int)*(const guint *)a - (int)*(const guint *)b;
}

GPtrArray *guess_flags(Guess *guess, const char *source) {
    if (guess->flags->len <= MOST_FOLDERS_FOR_ALL)
        return g_ptr_array_ref(guess->flags);
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(guint));
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, reach(guess, source));
    guess->visit++;
    for (guint at = 0; at < pending->len; at++) {
        const GArray *links = ((File *)pending->pdata[at])->links;
        for (guint i = 0; i < links->len; i++) {
            Link link = g_array_index(links, Link, i);
            if (link.flag)
                g_array_append_val(numbers, link.flag);
            if (link.file->visit != guess->visit)
                g_ptr_array_add(pending, link.file);
            link.file->visit = guess->visit;
        }
    }
    g_array_sort(numbers, by_number);
    GPtrArray *flags = g_ptr_array_new();
    for (guint i = 0; i < numbers->len; i++)
        if (!i || g_array_index(numbers, guint, i) != g_array_index(numbers, guint, i - 1))
            g_ptr_array_add(flags, guess->flags->pdata[g_array_index(numbers, guint, i) - 1]);
    return flags;
}

void guess_free(Guess *guess) {
    g_hash_table_unref(guess->by_name);
    g_hash_table_unref(guess->settled);
    g_hash_table_unref(guess->files);
    g_ptr_array_unref(guess->reached);
    g_ptr_array_unref(guess->flags);
    g_hash_table_unref(guess->numbers);
    g_string_chunk_free(guess->strings);
    g_free(guess);
}
