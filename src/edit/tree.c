#include "edit/tree.h"

#include <sys/stat.h>

#include "base/c_tokens.h"
#include "base/paths.h"
#include "base/text_file.h"

static const char *const HEADER_ENDINGS[] = {"h", "hh", "hpp", "hxx", "h++", "cuh", NULL};
static const char *const C_ENDINGS[] = {"c", "m",   "cl",  "y",   "yy",  "l",  "ll",  "re", "rl",
                                        "i", "inc", "inl", "def", "tbl", "xs", "pgc", NULL};
static const char *const CXX_ENDINGS[] = {"cc",  "cpp", "cxx", "c++", "cppm", "hh",  "hpp", "hxx",
                                          "h++", "mm",  "cu",  "cuh", "ino",  "ipp", "tcc", NULL};
static const char *const FOREIGN_ENDINGS[] = {"s",   "asm", "sx", "ld",    "lds",
                                              "rs",  "go",  "py", "pyx",   "pxd",
                                              "zig", "f90", "cs", "swift", NULL};

static bool has_ending(const char *path, const char *const *endings) {
    const char *dot = strrchr(path, '.');
    for (; dot && *endings; endings++)
        if (g_ascii_strcasecmp(dot + 1, *endings) == 0)
            return true;
    return false;
}

static bool holds(const char *folder, const char *name, GFileTest test) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, test);
}

static bool has_build_file(const char *folder) {
    static const char *const names[] = {"compile_commands.json",
                                        "Makefile",
                                        "makefile",
                                        "GNUmakefile",
                                        "Makefile.am",
                                        "configure",
                                        "configure.ac",
                                        "SConstruct",
                                        "meson.build",
                                        "CMakeLists.txt",
                                        "MODULE.bazel",
                                        "WORKSPACE",
                                        "tenure.ini",
                                        ".git",
                                        ".hg"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (holds(folder, names[i], G_FILE_TEST_EXISTS))
            return true;
    return false;
}

/* Such as the home folder and /tmp, whose other contents have nothing to do with a project. */
static bool is_common_ground(const char *folder) {
    struct stat status;
    return g_str_equal(folder, "/") || g_str_equal(folder, g_get_home_dir()) ||
           stat(folder, &status) != 0 || (status.st_mode & S_ISVTX);
}

/* A submodule's `.git` is a file, and the project around it may use its headers. */
static char *root_above(const char *start) {
    g_autofree char *here = path_resolve("."), *folder = g_strdup(start);
    size_t length = strlen(start);
    while (!is_common_ground(folder)) {
        if (has_build_file(folder) || g_str_equal(folder, here))
            length = strlen(folder);
        if (holds(folder, ".git", G_FILE_TEST_IS_DIR))
            break;
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
    }
    return g_strndup(start, length);
}

static TreeFile *add_file(Tree *tree, const char *path, bool is_c) {
    g_autofree char *resolved = path_resolve(path);
    TreeFile *file = g_hash_table_lookup(tree->by_path, resolved);
    if (file || !g_file_test(resolved, G_FILE_TEST_IS_REGULAR))
        return file;
    file = g_new(TreeFile, 1);
    *file = (TreeFile){.path = g_steal_pointer(&resolved),
                       .is_c = is_c,
                       .is_plain_c =
                           is_c && !has_ending(path, CXX_ENDINGS) && !g_str_has_suffix(path, ".C"),
                       .is_header = has_ending(path, HEADER_ENDINGS),
                       .includes = g_ptr_array_new(),
                       .includers = g_ptr_array_new()};
    g_ptr_array_add(tree->files, file);
    g_hash_table_insert(tree->by_path, file->path, file);
    return file;
}

static void add_folder(Tree *tree, GHashTable *visited, const char *folder) {
    if (!g_hash_table_add(visited, g_strdup(folder)))
        return;
    bool goes_down = !is_common_ground(folder);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *made = g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".in") * 3));
        bool is_c = has_ending(made, HEADER_ENDINGS) || has_ending(made, C_ENDINGS) ||
                    has_ending(made, CXX_ENDINGS);
        if (*name == '.')
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (is_c || has_ending(made, FOREIGN_ENDINGS))
                add_file(tree, path, is_c);
        } else if (goes_down && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            add_folder(tree, visited, path);
        }
    }
}

static void add_surroundings(Tree *tree, GHashTable *visited, const char *path) {
    g_autofree char *resolved = path_resolve(path), *folder = g_path_get_dirname(resolved);
    if (g_hash_table_contains(visited, folder))
        return;
    g_autofree char *root = root_above(folder);
    add_folder(tree, visited, root);
    add_folder(tree, visited, folder);
}

char *tree_text(const TreeFile *file) {
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(file->path, &text, &size, NULL))
        return NULL;
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        return text_file_read(file->path, NULL);
    for (char *at = text; (at = memchr(at, '\0', text + size - at));)
        *at = ' ';
    return g_steal_pointer(&text);
}

static void link_files(TreeFile *includer, TreeFile *included) {
    g_ptr_array_add(includer->includes, included);
    g_ptr_array_add(included->includers, includer);
}

static const char *base_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* `by_name` has the files by base name. */
static void link_include(Tree *tree, GHashTable *by_name, TreeFile *includer, char *name) {
    g_autofree char *folder = g_path_get_dirname(includer->path);
    g_autofree char *beside = g_canonicalize_filename(g_strdelimit(name, "\\", '/'), folder);
    TreeFile *exact = add_file(tree, beside, true);
    if (exact && exact != includer) {
        link_files(includer, exact);
        return;
    }
    const GPtrArray *namesakes = g_hash_table_lookup(by_name, base_name(name));
    const char *tail = g_strrstr(name, "./") ? g_strrstr(name, "./") + 1 : name;
    guint before = includer->includes->len;
    for (guint i = 0; namesakes && i < namesakes->len; i++)
        if (g_str_has_suffix(((TreeFile *)namesakes->pdata[i])->path, tail))
            link_files(includer, namesakes->pdata[i]);
    /* A build may copy a header, or link its folder, under another path. */
    bool is_found = includer->includes->len > before;
    for (guint i = 0; namesakes && !is_found && i < namesakes->len; i++)
        link_files(includer, namesakes->pdata[i]);
}

static void index_by_name(GHashTable *by_name, const char *name, TreeFile *file) {
    if (!g_hash_table_contains(by_name, name))
        g_hash_table_insert(by_name, (char *)name, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(by_name, name), file);
}

/* What a flag includes in one source is taken to be included in all that are not built, too. */
static GHashTable *forced_includes(Tree *tree, const GPtrArray *sources) {
    GHashTable *forced = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        add_file(tree, source->path, true);
        for (char **flag = source->flags; *flag; flag++)
            if (flag[1] && (g_str_equal(*flag, "-include") || g_str_equal(*flag, "-imacros")))
                g_hash_table_add(forced, flag[1]);
    }
    return forced;
}

static void link_includes(Tree *tree, const GList *forced) {
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < tree->files->len; i++) {
        TreeFile *file = tree->files->pdata[i];
        index_by_name(by_name, base_name(file->path), file);
    }
    for (guint i = 0; i < tree->files->len; i++) {
        TreeFile *file = tree->files->pdata[i];
        g_autofree char *text = tree_text(file);
        for (CToken token = c_token_first(text ?: "#include ANY"); token.kind;
             token = c_token_next(token)) {
            g_autofree char *name = c_token_included_name(token);
            file->includes_any |= name && !*name && file->is_c && !file->is_header;
            if (name && *name)
                link_include(tree, by_name, file, name);
        }
        for (const GList *flag = forced; flag && file->is_c && !file->is_header;
             flag = flag->next) {
            g_autofree char *name = g_strdup(flag->data);
            link_include(tree, by_name, file, name);
        }
    }
}

static void free_file(void *data) {
    TreeFile *file = data;
    g_ptr_array_unref(file->includes);
    g_ptr_array_unref(file->includers);
    g_free(file->path);
    g_free(file);
}

static int by_path(const void *left, const void *right) {
    return strcmp((*(TreeFile *const *)left)->path, (*(TreeFile *const *)right)->path);
}

Tree *tree_new(const Project *project, const GList *parsed) {
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){g_ptr_array_new_with_free_func(free_file),
                   g_hash_table_new(g_str_hash, g_str_equal)};
    const GPtrArray *sources = project_sources(project);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) forced = forced_includes(tree, sources);
    for (; parsed; parsed = parsed->next)
        add_file(tree, parsed->data, true);
    for (guint i = 0; i < sources->len; i++)
        add_surroundings(tree, visited, ((const Source *)sources->pdata[i])->path);
    if (project_database(project))
        add_surroundings(tree, visited, project_database(project));
    g_autoptr(GList) forced_names = g_hash_table_get_keys(forced);
    link_includes(tree, forced_names);
    g_ptr_array_sort(tree->files, by_path);
    for (guint i = 0; i < tree->files->len; i++)
        ((TreeFile *)tree->files->pdata[i])->number = i;
    return tree;
}

void tree_free(Tree *tree) {
    g_hash_table_unref(tree->by_path);
    g_ptr_array_unref(tree->files);
    g_free(tree);
}

bool *tree_companions(const Tree *tree, const TreeFile *file) {
    bool *is_reached = g_new0(bool, tree->files->len);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, (TreeFile *)file);
    is_reached[file->number] = true;
    for (int goes_down = 0; goes_down < 2; goes_down++) {
        for (guint i = 0; i < reached->len; i++) {
            const TreeFile *from = reached->pdata[i];
            const GPtrArray *next = goes_down ? from->includes : from->includers;
            for (guint j = 0; j < next->len; j++) {
                TreeFile *to = next->pdata[j];
                if (!is_reached[to->number])
                    g_ptr_array_add(reached, to);
                is_reached[to->number] = true;
            }
        }
    }
    for (guint i = 0; i < reached->len; i++) {
        if (!((const TreeFile *)reached->pdata[i])->includes_any)
            continue;
        for (guint j = 0; j < tree->files->len; j++)
            is_reached[j] |= ((const TreeFile *)tree->files->pdata[j])->is_header;
        break;
    }
    return is_reached;
}
