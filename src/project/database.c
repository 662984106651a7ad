/* Some tools list every step of a build. An entry counts when it runs a known compiler, or when it
 * looks like a compilation and no known compiler has the same file. */
#include "project/database.h"

#include <string.h>

#include "base/paths.h"
#include "base/text_file.h"
#include "project/excerpt.h"

#define FOR_ENTRIES(entry, database)                                                               \
    for (guint row = 0; row < (database)->entries.all->len; row++)                                 \
        for (Entry *entry = &g_array_index((database)->entries.all, Entry, row); entry;            \
             (entry) = NULL)

static bool ends_command(const char *word) {
    static const char *const operators[] = {"&&", "||", ";", "|", NULL};
    return g_strv_contains(operators, word);
}

static void cut_words(char **words) {
    for (; *words; words++)
        g_clear_pointer(words, g_free);
}

/* Wrappers such as ccache and libtool, and earlier commands of the same line, come before it. */
static void find_compiler(Database *database, Entry *entry) {
    bool is_among_flags = false;
    char **word = entry->words;
    for (; *word && !entry->compiler; word++) {
        if (ends_command(*word)) {
            is_among_flags = false;
        } else if (g_str_equal(*word, "cd") && word[1] && !is_among_flags) {
            g_autofree char *outer = entry->folder;
            entry->folder = path_tidy(*++word, outer);
        } else if (**word == '-') {
            is_among_flags |= (*word)[1] && strchr("cDIo", (*word)[1]);
        } else if (!is_among_flags) {
            entry->compiler = compiler_named(database->compilers, *word, entry->folder);
        }
    }
    if (!entry->compiler)
        return;
    entry->arguments = word;
    while (*word && !ends_command(*word))
        word++;
    cut_words(word);
}

static bool looks_like_compiling(char *const *words) {
    bool compiles = false, has_output = false;
    for (; *words; words++) {
        if (g_str_has_prefix(*words, "-I") || g_str_has_prefix(*words, "-D") ||
            g_str_has_prefix(*words, "-std=") || **words == '@')
            return true;
        compiles |= g_str_equal(*words, "-c");
        has_output |= **words == '>';
    }
    return compiles && !has_output;
}

static void note_precompiled(Database *database, const Entry *entry) {
    for (char **word = entry->arguments; word[0] && word[1]; word++)
        if (g_str_equal(*word, "-o") &&
            (g_str_has_suffix(word[1], ".gch") || g_str_has_suffix(word[1], ".pch")))
            g_hash_table_insert(database->precompiled, path_tidy(word[1], entry->folder),
                                entry->path);
}

static void find_compilations(Database *database) {
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_ENTRIES(entry, database) {
        if (entry->words)
            find_compiler(database, entry);
        if (entry->compiler)
            g_hash_table_add(known, entry->resolved);
    }
    FOR_ENTRIES(entry, database) {
        if (entry->words && *entry->words && !g_hash_table_contains(known, entry->resolved) &&
            (!g_hash_table_size(known) || looks_like_compiling(entry->words)))
            entry->arguments = entry->words + 1;
        if (entry->arguments)
            note_precompiled(database, entry);
        if (entry->arguments || entry->fault)
            g_hash_table_add(database->files, entry->resolved);
    }
}

static Database *database_from(const char *path, const char *text, GError **error) {
    g_autoptr(Database) database = g_new0(Database, 1);
    database->path = g_strdup(path);
    database->compilers = compilers_new();
    database->precompiled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    database->files = g_hash_table_new(g_str_hash, g_str_equal);
    database->cxx = g_hash_table_new(g_str_hash, g_str_equal);
    if (!entries_read(&database->entries, path, text, error))
        return NULL;
    find_compilations(database);
    return g_steal_pointer(&database);
}

static bool has_known_compiler(const Database *database, const char *path) {
    FOR_ENTRIES(entry, database) {
        if (entry->compiler && g_str_equal(entry->path, path))
            return true;
    }
    return false;
}

/* NULL unless it does for these files all that the whole would. */
static Database *read_excerpt(const char *path, const char *text, char *const *files) {
    g_autofree char *root = g_path_get_dirname(path), *excerpt = excerpt_for(text, files, root);
    g_autoptr(Database) database = excerpt ? database_from(path, excerpt, NULL) : NULL;
    if (!database || database->entries.damage->len)
        return NULL;
    for (; *files; files++)
        if (!has_known_compiler(database, *files))
            return NULL;
    g_autofree char *own_root = database_root(database);
    return g_str_equal(root, own_root) ? g_steal_pointer(&database) : NULL;
}

Database *database_read(const char *path, char *const *only, GError **error) {
    enum { SMALLEST_TO_EXCERPT = 256 << 10 };
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return NULL;
    Database *excerpt =
        only && strlen(text) >= SMALLEST_TO_EXCERPT ? read_excerpt(path, text, only) : NULL;
    return excerpt ?: database_from(path, text, error);
}

void database_free(Database *database) {
    g_free(database->path);
    entries_clear(&database->entries);
    g_hash_table_unref(database->compilers);
    g_hash_table_unref(database->precompiled);
    g_hash_table_unref(database->files);
    g_hash_table_unref(database->cxx);
    g_free(database);
}

static bool compiles_c_file(const Entry *entry) {
    return entry->arguments && g_str_has_suffix(entry->path, ".c");
}

bool database_knows(const Database *database, const char *resolved) {
    bool is_folder = g_file_test(resolved, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(resolved) : g_path_get_dirname(resolved);
    FOR_ENTRIES(entry, database) {
        const char *rest = compiles_c_file(entry) ? path_below(folder, entry->resolved) : NULL;
        if (rest && (is_folder || !strchr(rest, '/')))
            return true;
    }
    return false;
}

static bool read_flags(const Database *database, const Entry *entry, Flags *flags, GError **error) {
    flags->compiler = entry->compiler;
    flags->precompiled = database->precompiled;
    if (!entry->compiler)
        g_ptr_array_add(flags->remarks,
                        g_strdup_printf("`%s` is not a compiler that tenure knows, so its files "
                                        "are read as by clang",
                                        *entry->words));
    return flags_add(flags, (const char *const *)entry->arguments, error);
}

static void list_entry(Database *database, Listing *listing, const Entry *entry) {
    g_autoptr(GError) error = NULL;
    g_auto(Flags) flags = flags_new(entry->folder, listing->inputs->keeps_code_flags);
    bool is_read = !entry->fault && read_flags(database, entry, &flags, &error);
    const char *language = flags.language;
    if (language ? g_str_has_suffix(language, "c++") : is_cxx_name(entry->path))
        g_hash_table_add(database->cxx, entry->resolved);
    if (language ? !g_str_equal(language, "c") : !g_str_has_suffix(entry->path, ".c"))
        return;
    if (!is_read) {
        listing_refuse(listing, entry->path, entry->fault ?: error->message);
    } else if (listing_add(listing, source_new(entry->path, entry->folder, flags.kept,
                                               listing->user_flags))) {
        for (guint i = 0; i < flags.remarks->len; i++)
            listing_remark(listing, entry->path, flags.remarks->pdata[i]);
    }
}

void database_list(Database *database, Listing *listing, char *const *only) {
    for (guint i = 0; i < database->entries.damage->len; i++) {
        const Damage *damage = &g_array_index(database->entries.damage, Damage, i);
        listing_complain(listing, (Problem){.source = database->path,
                                            .line = damage->line,
                                            .column = 1,
                                            .cause = damage->cause,
                                            .is_lost = true});
    }
    FOR_ENTRIES(entry, database) {
        if ((entry->arguments || entry->fault) && (!only || is_within_any(only, entry->resolved)))
            list_entry(database, listing, entry);
    }
}

/* A shared folder counts most, then lying in it, then the start of the name. */
static size_t nearness(const char *path, const char *other) {
    size_t shared = 0, folder = 0;
    for (; path[shared] && path[shared] == other[shared]; shared++)
        folder = path[shared] == '/' ? shared : folder;
    return folder << 16 | (size_t)!strchr(other + folder + 1, '/') << 15 | (shared - folder);
}

Source *database_source_like(const Database *database, Listing *listing, const char *path) {
    g_autofree char *resolved = path_resolve(path);
    const Entry *nearest = NULL;
    size_t best = 0;
    FOR_ENTRIES(entry, database) {
        if (compiles_c_file(entry) && nearness(resolved, entry->resolved) > best) {
            nearest = entry;
            best = nearness(resolved, entry->resolved);
        }
    }
    if (!nearest)
        return NULL;
    g_auto(Flags) flags = flags_new(nearest->folder, listing->inputs->keeps_code_flags);
    return read_flags(database, nearest, &flags, NULL)
               ? source_new(path, nearest->folder, flags.kept, listing->user_flags)
               : NULL;
}

char *database_root(const Database *database) {
    char *root = g_path_get_dirname(database->path);
    FOR_ENTRIES(entry, database) {
        if (compiles_c_file(entry))
            folder_widen(root, entry->path);
    }
    return root;
}

static bool is_top_of_project(const char *folder) {
    static const char *const markers[] = {
        ".git",     "tenure.ini", "CMakeLists.txt",       "meson.build",
        "Makefile", "configure",  "compile_commands.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        g_autofree char *marker = g_build_filename(folder, markers[i], NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

/* A build folder may lie anywhere, and then shares its root with what is no part of the project. */
char *database_source_folder(const Database *database) {
    g_autofree char *folder = database_root(database), *build = g_path_get_dirname(database->path);
    if (!is_top_of_project(folder)) {
        g_clear_pointer(&folder, g_free);
        FOR_ENTRIES(entry, database) {
            if (!compiles_c_file(entry) || path_below(build, entry->path))
                continue;
            folder = folder ?: g_path_get_dirname(entry->path);
            folder_widen(folder, entry->path);
        }
    }
    return folder && folder[1] ? g_steal_pointer(&folder) : NULL;
}
