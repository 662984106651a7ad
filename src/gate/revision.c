/* Asks git what has changed since a revision, and what those files held. */
#include "gate/revision.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/paths.h"

static GString *read_from_start(int descriptor) {
    GString *text = g_string_new(NULL);
    char block[1 << 16];
    for (ssize_t size; (size = pread(descriptor, block, sizeof block, (off_t)text->len)) > 0;)
        g_string_append_len(text, block, size);
    return text;
}

/* The streams are files in memory: g_spawn_sync takes no input, and cuts output at a NUL. */
static GString *git(const char *folder, const char *const *words, const char *input,
                    GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-c", "core.fsmonitor=false", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    int in = memfd_create("input", MFD_CLOEXEC), out = memfd_create("output", MFD_CLOEXEC),
        complaints = memfd_create("errors", MFD_CLOEXEC);
    GString *output = NULL;
    GPid child;
    if (in < 0 || out < 0 || complaints < 0 || pwrite(in, input, strlen(input), 0) < 0) {
        error_set(error, "cannot start git: %s", g_strerror(errno));
    } else if (g_spawn_async_with_fds(folder, command, NULL,
                                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                      &child, in, out, complaints, error)) {
        int status = -1;
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
        if (status == 0) {
            output = read_from_start(out);
        } else {
            g_autoptr(GString) cause = read_from_start(complaints);
            cause->str[strcspn(cause->str, "\n")] = '\0';
            error_set(error, "git %s: %s", words[0], cause->str);
        }
    } else {
        g_prefix_error(error, "--since needs git: ");
    }
    close(in);
    close(out);
    close(complaints);
    return output;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* git has the top of the tree without symbolic links, and a database may have it either way. */
typedef struct {
    Revision *revision;
    char *tops[2];
} Tree;

static void tree_clear(Tree *tree) {
    g_clear_pointer(&tree->revision, revision_free);
    g_free(tree->tops[0]);
    g_free(tree->tops[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

static void mark_absent(Tree *tree, const char *name) {
    g_hash_table_add(tree->revision->absent, g_build_filename(tree->revision->top, name, NULL));
}

static void keep_contents(Tree *tree, const char *name, const char *old, size_t size) {
    if (memchr(old, '\0', size))
        return;
    /* git lists a file that was only touched, since it may not refresh its index. */
    g_autofree char *path = g_build_filename(tree->tops[0], name, NULL);
    g_autofree char *now = NULL;
    size_t size_now;
    if (g_file_get_contents(path, &now, &size_now, NULL) && size_now == size &&
        memcmp(now, old, size) == 0)
        return;
    g_autoptr(GBytes) contents = g_bytes_new_take(g_strndup(old, size), size);
    for (size_t i = 0; i < G_N_ELEMENTS(tree->tops); i++)
        g_hash_table_insert(tree->revision->contents, g_build_filename(tree->tops[i], name, NULL),
                            g_bytes_ref(contents));
}

static const char *after(const char *field) {
    return field + strlen(field) + 1;
}

/* A change is `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, then its path, or two for a rename. */
static void sort_changes(Tree *tree, const GString *changes, GPtrArray *names, GString *ids) {
    for (const char *change = changes->str; change < changes->str + changes->len;) {
        char mode[8], id[72], status;
        if (sscanf(change, ":%7s %*s %71s %*s %c", mode, id, &status) != 3)
            return;
        const char *name = status == 'R' ? after(after(change)) : after(change);
        if (status == 'A') {
            mark_absent(tree, name);
        } else if (g_str_has_prefix(mode, "100")) {
            g_ptr_array_add(names, (char *)name);
            g_string_append_printf(ids, "%s\n", id);
        }
        change = after(name);
    }
}

/* git answers each id with a line that has the size, then the contents and a line end. */
static bool read_contents(Tree *tree, const GPtrArray *names, const GString *ids, GError **error) {
    g_autoptr(GString) blobs =
        git(tree->tops[0], WORDS("cat-file", "--batch=%(objectsize)"), ids->str, error);
    const char *at = blobs ? blobs->str : NULL;
    for (size_t i = 0; at && i < names->len; i++) {
        char *end;
        size_t size = g_ascii_strtoull(at, &end, 10);
        if (*end != '\n' || size + 2 > (size_t)(blobs->str + blobs->len - end))
            return error_set(error, "git does not have the old %s", (char *)names->pdata[i]);
        keep_contents(tree, names->pdata[i], end + 1, size);
        at = end + size + 2;
    }
    return blobs != NULL;
}

static bool read_changes(Tree *tree, const char *commit, GError **error) {
    const char *top = tree->tops[0];
    g_autoptr(GString) untracked =
        git(top, WORDS("ls-files", "-z", "--others", "--exclude-standard"), "", error);
    g_autoptr(GString) changes =
        untracked ? git(top, WORDS("diff-index", "-z", "-M", commit, "--"), "", error) : NULL;
    if (!changes)
        return false;
    for (const char *name = untracked->str; name < untracked->str + untracked->len;
         name = after(name))
        mark_absent(tree, name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) ids = g_string_new(NULL);
    sort_changes(tree, changes, names, ids);
    return read_contents(tree, names, ids, error);
}

Revision *revision_read(const char *folder, const char *name, GError **error) {
    g_autoptr(GString) way_up = git(folder, WORDS("rev-parse", "--show-cdup"), "", error);
    if (!way_up)
        return NULL;
    g_autofree char *peeled = g_strconcat(name, "^{commit}", NULL);
    g_autoptr(GString) commit =
        git(folder, WORDS("rev-parse", "--verify", "--end-of-options", peeled), "", NULL);
    if (!commit) {
        error_set(error, "git has no revision `%s` here (a shallow clone may lack it)", name);
        return NULL;
    }
    g_autofree char *top = g_build_filename(folder, g_strchomp(way_up->str), NULL);
    g_auto(Tree)
        tree = {g_new(Revision, 1), {path_resolve(top), g_canonicalize_filename(top, NULL)}};
    *tree.revision = (Revision){
        g_strdup(tree.tops[0]),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return read_changes(&tree, g_strchomp(commit->str), error) ? g_steal_pointer(&tree.revision)
                                                               : NULL;
}

bool revision_covers(const Revision *revision, const char *path) {
    g_autofree char *real = path_resolve(path);
    return path_below(revision->top, real) != NULL;
}

bool revision_lacks(const Revision *revision, const char *path) {
    g_autofree char *real = path_resolve(path);
    /* The file may itself be a new link to an old one. */
    return g_hash_table_contains(revision->absent, real) ||
           g_hash_table_contains(revision->absent, path);
}

void revision_free(Revision *revision) {
    g_free(revision->top);
    g_hash_table_unref(revision->contents);
    g_hash_table_unref(revision->absent);
    g_free(revision);
}
