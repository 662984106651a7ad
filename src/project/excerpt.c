/* It finds where each entry ends without decoding it. The entries that stay are parsed later. */
#include "project/excerpt.h"

#include <string.h>

#include "base/paths.h"
#include "project/listing.h"

#define BLANKS " \t\r\n"

typedef struct {
    const char *start, *end;      /* NULL `end` if it has none */
    const char *file, *directory; /* where their values start, past the quote; or NULL */
} RawEntry;

/* The closing quote of the string that starts before `at`, or NULL. */
static const char *end_of_string(const char *at) {
    while (*(at += strcspn(at, "\"\\")) == '\\' && at[1])
        at += 2;
    return *at == '"' ? at : NULL;
}

static const char *value_of(const char *key, const char *at) {
    if (strncmp(at, key, strlen(key)) != 0)
        return NULL;
    at += strlen(key);
    at += strspn(at, BLANKS);
    if (*at++ != ':')
        return NULL;
    at += strspn(at, BLANKS);
    return *at == '"' ? at + 1 : NULL;
}

static RawEntry scan_entry(const char *start) {
    RawEntry entry = {.start = start};
    const char *at = start + 1;
    while (*(at += strcspn(at, "\"{}")) == '"') {
        entry.file = value_of("\"file\"", at) ?: entry.file;
        entry.directory = value_of("\"directory\"", at) ?: entry.directory;
        if (!(at = end_of_string(at + 1)))
            return entry;
        at++;
    }
    entry.end = *at == '}' ? at + 1 : NULL;
    return entry;
}

/* NULL if it has an escape. */
static char *plain_text(const char *value) {
    size_t length = value ? strcspn(value, "\"\\") : 0;
    return value && value[length] == '"' ? g_strndup(value, length) : NULL;
}

static bool may_matter(RawEntry entry, char *const *paths, const char *folder, char *root) {
    g_autofree char *file = plain_text(entry.file), *directory = plain_text(entry.directory);
    size_t size = entry.end - entry.start;
    if (!file || !directory || memmem(entry.start, size, ".gch", strlen(".gch")) ||
        memmem(entry.start, size, ".pch", strlen(".pch")))
        return true;
    g_autofree char *own_folder = path_tidy(directory, folder), *path = path_tidy(file, own_folder);
    if (g_str_has_suffix(path, ".c") && !path_below(root, path)) {
        folder_widen(root, path);
        return true;
    }
    for (; *paths; paths++)
        if (g_str_equal(strrchr(*paths, '/'), strrchr(path, '/')))
            return true;
    return false;
}

char *excerpt_for(const char *text, char *const *paths, char *root) {
    g_autofree char *folder = g_strdup(root);
    g_autoptr(GString) excerpt = g_string_new("[");
    const char *at = text + strspn(text, BLANKS);
    if (*at++ != '[')
        return NULL;
    while (*(at += strspn(at, "," BLANKS)) == '{') {
        RawEntry entry = scan_entry(at);
        if (!entry.end)
            return NULL;
        if (may_matter(entry, paths, folder, root))
            g_string_append_c(g_string_append_len(excerpt, at, entry.end - at), ',');
        at = entry.end;
    }
    return *at == ']' ? g_strconcat(excerpt->str, at, NULL) : NULL;
}
