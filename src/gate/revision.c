/* Asks git what differs from a revision, in each repository of the tree, and checks that out. */
#include "gate/revision.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/overlay.h"
#include "base/paths.h"
#include "gate/git.h"

/* One repository: the project's, or one that is nested in it. */
typedef struct {
    Revision *revision;
    Repository repository;
    const char *tree;      /* the revision's, or NULL when it has none */
    GHashTable *differing; /* the set of names whose files may be other than they were */
    GHashTable *nested;    /* name -> the commit that the revision had there, or NULL */
} Comparison;

static void comparison_clear(Comparison *comparison) {
    repository_clear(&comparison->repository);
    g_hash_table_unref(comparison->differing);
    g_hash_table_unref(comparison->nested);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

#define GITLINK_MODE "160000"

static const char *after(const char *field) {
    return field + strlen(field) + 1;
}

#define EACH_RECORD(record, output)                                                                \
    for (const char *record = (output)->str; record < (output)->str + (output)->len;               \
         record = after(record))

static char *path_of(const Comparison *comparison, const char *name) {
    return g_build_filename(comparison->repository.top, name, NULL);
}

static bool is_on_disk(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

/* A record is `MODE TYPE ID`, a tab and the name. */
static bool list_old_files(Comparison *comparison, GError **error) {
    g_autoptr(GString) files =
        git(&comparison->repository, WORDS("ls-tree", "-r", "-z", comparison->tree), NULL, error);
    if (!files)
        return false;
    EACH_RECORD(record, files) {
        const char *tab = strchr(record, '\t'), *id = record + strlen(GITLINK_MODE " commit ");
        if (g_str_has_prefix(record, GITLINK_MODE))
            g_hash_table_insert(comparison->nested, g_strdup(tab + 1), g_strndup(id, tab - id));
        else
            g_hash_table_add(comparison->revision->known, path_of(comparison, tab + 1));
    }
    return true;
}

static void note_present(Comparison *comparison, const char *name, bool is_repository) {
    Revision *revision = comparison->revision;
    g_autofree char *path = path_of(comparison, name);
    if (is_repository) {
        if (!g_hash_table_contains(comparison->nested, name))
            g_hash_table_insert(comparison->nested, g_strdup(name), NULL);
    } else if (!g_hash_table_contains(revision->known, path)) {
        overlay_redirect(revision->contents, path, NULL);
        g_hash_table_add(revision->absent, g_steal_pointer(&path));
    }
}

/* A tracked file is `TAG MODE ID STAGE`, a tab and the name. Any tag but `H` says that git does not
 * look at the file: it is marked as unchanged, say. */
static bool list_present_files(Comparison *comparison, GError **error) {
    const Repository *repository = &comparison->repository;
    g_autoptr(GString) tracked =
        git(repository, WORDS("ls-files", "-z", "-v", "--stage"), NULL, error);
    g_autoptr(GString) others =
        tracked ? git(repository, WORDS("ls-files", "-z", "--others", "--exclude-standard"), NULL,
                      error)
                : NULL;
    if (!others)
        return false;
    EACH_RECORD(record, tracked) {
        const char *name = strchr(record, '\t') + 1;
        note_present(comparison, name, g_str_has_prefix(record + strlen("H "), GITLINK_MODE));
        g_autofree char *path = *record == 'H' ? NULL : path_of(comparison, name);
        /* A sparse checkout of the revision would lack the same files. */
        if (path && (g_ascii_toupper(*record) != 'S' || is_on_disk(path)))
            g_hash_table_add(comparison->differing, g_strdup(name));
    }
    EACH_RECORD(record, others) {
        bool is_repository = g_str_has_suffix(record, "/");
        g_autofree char *name = g_strndup(record, strlen(record) - is_repository);
        note_present(comparison, name, is_repository);
    }
    return true;
}

/* A change is a status, then its name, or two for a rename. */
static bool list_changes(Comparison *comparison, GError **error) {
    g_autoptr(GString) changes = git(&comparison->repository,
                                     WORDS("diff-index", "-z", "-M", "--name-status",
                                           "--ignore-submodules=all", comparison->tree, "--"),
                                     NULL, error);
    if (!changes)
        return false;
    EACH_RECORD(record, changes) {
        bool is_rename = *record == 'R';
        const char *name = record = after(record);
        g_hash_table_add(comparison->differing, g_strdup(name));
        if (is_rename)
            g_hash_table_insert(comparison->revision->renamed, path_of(comparison, name),
                                path_of(comparison, record = after(record)));
    }
    return true;
}

/* git also lists a file that was only touched, and its parse is in the cache. */
static bool is_unchanged(const char *path, const char *copy) {
    g_autofree char *real = path_resolve(path);
    if (!g_str_equal(real, path) || g_file_test(copy, G_FILE_TEST_IS_SYMLINK) ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autofree char *now = NULL, *then = NULL;
    size_t size_now, size_then;
    return g_file_get_contents(path, &now, &size_now, NULL) &&
           g_file_get_contents(copy, &then, &size_then, NULL) && size_now == size_then &&
           memcmp(now, then, size_now) == 0;
}

static void place_old_file(Comparison *comparison, const char *name) {
    Revision *revision = comparison->revision;
    g_autofree char *path = path_of(comparison, name);
    g_autofree char *copy = g_strconcat(revision->checkout, "/files", path, NULL);
    if (is_unchanged(path, copy))
        return;
    if (!is_on_disk(path))
        g_ptr_array_add(revision->deleted, g_strdup(path));
    /* The folders above it may be gone too, or have become links. */
    for (bool is_other = true; is_other;) {
        overlay_redirect(revision->contents, path, copy);
        g_hash_table_remove(revision->absent, path);
        *strrchr(path, '/') = '\0';
        *strrchr(copy, '/') = '\0';
        g_autofree char *real = path_resolve(path);
        is_other = *path && !(g_str_equal(real, path) && g_file_test(path, G_FILE_TEST_IS_DIR));
    }
}

/* With an index of its own, git applies filters, line ends and encodings as in any checkout. */
static bool check_out(Comparison *comparison, GError **error) {
    Revision *revision = comparison->revision;
    g_autoptr(GString) names = g_string_new(NULL);
    bool has_other_attributes = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, comparison->differing);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *path = path_of(comparison, name);
        has_other_attributes |= g_str_has_suffix(name, ".gitattributes");
        if (g_hash_table_contains(revision->known, path))
            g_string_append_len(names, name, (gssize)strlen(name) + 1);
    }
    if (!names->len)
        return true;
    if (!revision->checkout && !(revision->checkout = g_dir_make_tmp("tenure-XXXXXX", error)))
        return false;
    g_autofree char *index = g_build_filename(revision->checkout, "index", NULL);
    g_autofree char *files =
        g_strconcat(revision->checkout, "/files", comparison->repository.top, "/", NULL);
    g_mkdir_with_parents(files, 0700);
    (void)remove(index);
    char ***environment = &comparison->repository.environment;
    *environment = g_environ_setenv(*environment, "GIT_INDEX_FILE", index, TRUE);
    /* git prefers the attributes in its working tree, where it also looks for a filter's script. */
    if (has_other_attributes)
        *environment = g_environ_setenv(*environment, "GIT_WORK_TREE", files, TRUE);
    g_autoptr(GString) read =
        git(&comparison->repository, WORDS("read-tree", "--no-sparse-checkout", comparison->tree),
            NULL, error);
    g_autoptr(GString) written =
        read ? git(&comparison->repository,
                   WORDS("checkout-index", "-z", "--stdin", "--prefix", files), names, error)
             : NULL;
    if (!written)
        return false;
    EACH_RECORD(name, names)
    place_old_file(comparison, name);
    return true;
}

static char *find_object(const Repository *repository, const char *name, const char *suffix) {
    g_autofree char *whole = g_strconcat(name, suffix, NULL);
    return git_line(repository, WORDS("rev-parse", "--verify", "--end-of-options", whole), NULL);
}

static Comparison comparison_for(Revision *revision) {
    return (Comparison){.revision = revision,
                        .differing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .nested = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

/* A nested repository that the revision did not have, or whose commit is not here, is all new. */
static bool compare(Comparison *comparison, GError **error) {
    if ((comparison->tree && !list_old_files(comparison, error)) ||
        !list_present_files(comparison, error) ||
        (comparison->tree && (!list_changes(comparison, error) || !check_out(comparison, error))))
        return false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, comparison->nested);
    for (void *name, *commit; g_hash_table_iter_next(&each, &name, &commit);) {
        g_autofree char *top = path_of(comparison, name);
        g_auto(Comparison) inner = comparison_for(comparison->revision);
        if (!repository_open(&inner.repository, top, NULL) ||
            !g_str_equal(inner.repository.top, top))
            continue;
        g_autofree char *tree = commit ? find_object(&inner.repository, commit, "^{tree}") : NULL;
        inner.tree = tree;
        if (!compare(&inner, error))
            return false;
    }
    return true;
}

/* The time before the first commit: `HEAD` in its hook, `HEAD~1` after it, or zeroes in a push. */
static bool is_before_history(const Repository *repository, const char *name) {
    if (g_regex_match_simple("^(HEAD|@|0{40}|0{64})$", name, 0, 0))
        return true;
    g_auto(GStrv) parts = g_regex_split_simple("[~^]1?$", name, 0, 0);
    g_autofree char *child =
        parts[0] && parts[1] ? find_object(repository, parts[0], "^{commit}") : NULL;
    /* At the edge of a shallow clone, a commit still names its parent. */
    g_autofree char *text =
        child ? git_line(repository, WORDS("cat-file", "commit", child), NULL) : NULL;
    return text && !g_str_has_prefix(text + strcspn(text, "\n"), "\nparent ");
}

Revision *revision_read(const char *folder, const char *name, GError **error) {
    g_autoptr(Revision) revision = g_new(Revision, 1);
    *revision = (Revision){
        .contents = overlay_new(),
        .absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .renamed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .deleted = g_ptr_array_new_with_free_func(g_free),
    };
    g_auto(Comparison) comparison = comparison_for(revision);
    if (!repository_open(&comparison.repository, folder, error))
        return NULL;
    revision->top = g_strdup(comparison.repository.top);
    g_autofree char *tree = find_object(&comparison.repository, name, "^{tree}");
    if (!tree && !is_before_history(&comparison.repository, name)) {
        error_set(error, "git has no revision `%s` here (a shallow clone may lack it)", name);
        return NULL;
    }
    comparison.tree = tree;
    return compare(&comparison, error) ? g_steal_pointer(&revision) : NULL;
}

bool revision_covers(const Revision *revision, const char *path) {
    g_autofree char *real = path_resolve(path);
    return path_below(revision->top, real) != NULL;
}

bool revision_lacks(const Revision *revision, const char *path) {
    g_auto(Located) located = overlay_locate(revision->contents, path);
    return !located.on_disk || g_hash_table_contains(revision->absent, located.real);
}

bool revision_knows(const Revision *revision, const char *path) {
    g_auto(Located) located = overlay_locate(revision->contents, path);
    return g_hash_table_contains(revision->known, located.real);
}

static gboolean has_ending(void *path, void *value G_GNUC_UNUSED, void *ending) {
    return g_str_has_suffix(path, ending);
}

bool revision_reveal(Revision *revision, const char *included) {
    g_autofree char *ending = g_canonicalize_filename(included, "/");
    if (g_hash_table_find(revision->known, has_ending, ending))
        return false;
    bool is_any = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, revision->absent);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        if (g_str_has_suffix(path, ending) && g_hash_table_remove(revision->contents, path)) {
            g_hash_table_iter_remove(&each);
            is_any = true;
        }
    }
    return is_any;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return remove(path);
}

void revision_free(Revision *revision) {
    if (revision->checkout)
        nftw(revision->checkout, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(revision->checkout);
    g_free(revision->top);
    g_hash_table_unref(revision->contents);
    g_hash_table_unref(revision->absent);
    g_hash_table_unref(revision->known);
    g_hash_table_unref(revision->renamed);
    g_ptr_array_unref(revision->deleted);
    g_clear_pointer(&revision->sources, g_ptr_array_unref);
    g_free(revision);
}
