/* Keeps each file's replacements in order and apart. */
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "base/paths.h"
#include "base/text_file.h"
#include "edit/file.h"

struct Edits {
    GHashTable *by_inode; /* of EditedFile */
    GHashTable *by_name;  /* the same files, by each absolute path that was given or resolved */
};

static void clear_replacement(void *replacement) {
    g_free(((Replacement *)replacement)->text);
}

static void free_file(void *data) {
    EditedFile *file = data;
    g_ptr_array_unref(file->paths);
    g_array_unref(file->replacements);
    g_free(file->text);
    g_free(file);
}

Edits *edits_new(void) {
    Edits *edits = g_new(Edits, 1);
    *edits = (Edits){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return edits;
}

void edits_free(Edits *edits) {
    g_hash_table_unref(edits->by_name);
    g_hash_table_unref(edits->by_inode);
    g_free(edits);
}

static EditedFile *read_file(Edits *edits, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    g_autofree char *inode =
        g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    EditedFile *file = g_hash_table_lookup(edits->by_inode, inode), read;
    if (file || !g_file_get_contents(path, &read.text, &read.size, NULL))
        return file;
    read.paths = g_ptr_array_new_with_free_func(g_free);
    read.replacements = g_array_new(false, false, sizeof(Replacement));
    g_array_set_clear_func(read.replacements, clear_replacement);
    file = g_memdup2(&read, sizeof read);
    g_hash_table_insert(edits->by_inode, g_steal_pointer(&inode), file);
    return file;
}

static EditedFile *find_file(Edits *edits, const char *path) {
    EditedFile *file = g_hash_table_lookup(edits->by_name, path);
    if (file || !(file = read_file(edits, path)))
        return file;
    char *resolved = path_resolve(path);
    if (g_hash_table_insert(edits->by_name, resolved, file))
        g_ptr_array_add(file->paths, path_resolve(path));
    g_hash_table_insert(edits->by_name, path_tidy(path, NULL), file);
    return file;
}

typedef enum { FIT_NEW, FIT_REPEATED, FIT_OVERLAPS } Fit;

/* `index` is where a new replacement goes. */
static Fit fit(const EditedFile *file, Replacement new, guint *index) {
    const Replacement *all = (const Replacement *)file->replacements->data;
    guint low = 0, count = file->replacements->len;
    for (guint high = count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (all[middle].start < new.start ||
            (all[middle].start == new.start &&all[middle].end <= new.end))
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    for (guint i = low; i && all[i - 1].start == new.start &&all[i - 1].end == new.end; i--)
        if (g_str_equal(all[i - 1].text, new.text))
            return FIT_REPEATED;
    bool overlaps = new.start > new.end || new.end > file->size ||
                    (low && all[low - 1].end > new.start) ||
                    (low < count && all[low].start < new.end);
    return overlaps ? FIT_OVERLAPS : FIT_NEW;
}

static bool add(EditedFile *file, Replacement new) {
    guint index;
    Fit how = fit(file, new, &index);
    if (how == FIT_NEW) {
        new.text = g_strdup(new.text);
        g_array_insert_val(file->replacements, index, new);
    }
    return how != FIT_OVERLAPS;
}

static bool is_bare_lf(const char *text, size_t at) {
    return text[at] == '\n' && (!at || text[at - 1] != '\r');
}

/* Text that moves within a file of mixed line ends keeps its own. */
static char *with_line_ends_of(const EditedFile *file, size_t start, size_t end, const char *text) {
    bool is_ready = !strchr(text, '\n');
    for (size_t at = start; at < end && !is_ready; at++)
        is_ready = is_bare_lf(file->text, at);
    if (is_ready)
        return g_strdup(text);
    const char *line_end = text_line_end(file->text, start);
    GString *out = g_string_new(NULL);
    for (size_t at = 0; text[at]; at++) {
        if (is_bare_lf(text, at))
            g_string_append(out, line_end);
        else
            g_string_append_c(out, text[at]);
    }
    return g_string_free(out, false);
}

bool edits_replace(Edits *edits, const char *path, size_t start, size_t end, const char *text) {
    EditedFile *file = find_file(edits, path);
    if (!file || start > end || end > file->size)
        return false;
    g_autofree char *fitted = with_line_ends_of(file, start, end, text);
    return add(file, (Replacement){start, end, fitted});
}

static bool merge(Edits *edits, const Edits *more, bool is_trial) {
    GHashTableIter names;
    g_hash_table_iter_init(&names, more->by_name);
    const char *name;
    for (const EditedFile *from; g_hash_table_iter_next(&names, (void **)&name, (void **)&from);) {
        EditedFile *to = find_file(edits, name);
        if (!to || to->size != from->size || memcmp(to->text, from->text, to->size) != 0)
            return false;
        for (guint i = 0, index; i < from->replacements->len; i++) {
            Replacement new = g_array_index(from->replacements, Replacement, i);
            if (is_trial ? fit(to, new, &index) == FIT_OVERLAPS : !add(to, new))
                return false;
        }
    }
    return true;
}

bool edits_merge(Edits *edits, const Edits *more) {
    return merge(edits, more, true) && merge(edits, more, false);
}

static int by_path(const void *left, const void *right) {
    const EditedFile *a = *(EditedFile *const *)left, *b = *(EditedFile *const *)right;
    return strcmp(a->paths->pdata[0], b->paths->pdata[0]);
}

GPtrArray *edited_files(const Edits *edits) {
    GPtrArray *files = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, edits->by_inode);
    for (EditedFile *file; g_hash_table_iter_next(&all, NULL, (void **)&file);)
        if (file->replacements->len)
            g_ptr_array_add(files, file);
    g_ptr_array_sort(files, by_path);
    return files;
}

guint edits_file_count(const Edits *edits) {
    g_autoptr(GPtrArray) files = edited_files(edits);
    return files->len;
}

GString *edited_range(const EditedFile *file, size_t start, size_t end,
                      const Replacement *replacements, size_t count) {
    GString *out = g_string_sized_new(end - start);
    for (size_t i = 0; i < count; i++) {
        g_assert(start <= replacements[i].start && replacements[i].end <= end);
        g_string_append_len(out, file->text + start, (gssize)(replacements[i].start - start));
        g_string_append(out, replacements[i].text);
        start = replacements[i].end;
    }
    return g_string_append_len(out, file->text + start, (gssize)(end - start));
}

GString *edited_text(const EditedFile *file) {
    return edited_range(file, 0, file->size, (const Replacement *)file->replacements->data,
                        file->replacements->len);
}

GHashTable *edits_texts(const Edits *edits) {
    GHashTable *texts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    GHashTableIter names;
    g_hash_table_iter_init(&names, edits->by_name);
    const char *name;
    for (const EditedFile *file; g_hash_table_iter_next(&names, (void **)&name, (void **)&file);)
        if (file->replacements->len)
            g_hash_table_insert(texts, g_strdup(name), g_string_free_to_bytes(edited_text(file)));
    return texts;
}
