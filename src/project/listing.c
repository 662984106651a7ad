/* What databases and folders have in common as lists of files. */
#include "project/listing.h"

#include <string.h>

#include "base/paths.h"

void listing_init(Listing *listing, const ProjectInputs *inputs) {
    *listing = (Listing){
        .inputs = inputs,
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .guests = g_hash_table_new(NULL, NULL),
        .headers = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .unlisted = g_ptr_array_new_with_free_func(g_free),
        .problems = g_array_new(false, false, sizeof(Problem)),
        .remarks = g_array_new(false, false, sizeof(Assumption)),
        .texts = g_string_chunk_new(1024),
    };
}

void listing_clear(Listing *listing) {
    g_clear_pointer(&listing->user_flags, g_ptr_array_unref);
    g_free(listing->root);
    g_ptr_array_unref(listing->sources);
    g_hash_table_unref(listing->seen);
    g_hash_table_unref(listing->builds);
    g_hash_table_unref(listing->guests);
    g_ptr_array_unref(listing->headers);
    g_ptr_array_unref(listing->unlisted);
    g_array_unref(listing->problems);
    g_array_unref(listing->remarks);
    g_string_chunk_free(listing->texts);
}

bool listing_excludes(const Listing *listing, const char *path) {
    const ProjectInputs *inputs = listing->inputs;
    return inputs->excludes && inputs->excludes(path, inputs->data);
}

Source *source_new(const char *path, const char *folder, const GPtrArray *flags,
                   const GPtrArray *added) {
    Source source = {g_strdup(path), g_strdup(folder), g_new0(char *, flags->len + added->len + 1)};
    for (guint i = 0; i < flags->len + added->len; i++)
        source.flags[i] = g_strdup(i < flags->len ? flags->pdata[i] : added->pdata[i - flags->len]);
    return g_memdup2(&source, sizeof source);
}

bool listing_add(Listing *listing, Source *source) {
    g_autoptr(Source) owned = source;
    g_autofree char *resolved = path_resolve(source->path),
                    *flags = g_strjoinv("\n", source->flags);
    const Source *first = g_hash_table_lookup(listing->seen, resolved);
    /* A caller that compiles the sources links them too. */
    if (listing_excludes(listing, source->path) || (first && listing->inputs->keeps_code_flags) ||
        !g_hash_table_add(listing->builds, g_strconcat(resolved, "\n", flags, NULL)))
        return false;
    if (first) {
        g_free(source->path);
        source->path = g_strdup(first->path);
    } else {
        g_hash_table_insert(listing->seen, g_steal_pointer(&resolved), source);
    }
    g_ptr_array_add(listing->sources, g_steal_pointer(&owned));
    return true;
}

void listing_complain(Listing *listing, Problem problem) {
    problem.source = g_string_chunk_insert_const(listing->texts, problem.source);
    problem.file = g_string_chunk_insert_const(listing->texts, problem.file ?: problem.source);
    problem.cause = g_string_chunk_insert_const(listing->texts, problem.cause);
    g_array_append_val(listing->problems, problem);
}

void listing_refuse(Listing *listing, const char *path, const char *cause) {
    listing_complain(listing, (Problem){.source = path, .cause = cause, .is_lost = true});
}

void listing_remark(Listing *listing, const char *path, const char *text) {
    Assumption remark = {g_string_chunk_insert_const(listing->texts, path),
                         g_string_chunk_insert_const(listing->texts, text)};
    g_array_append_val(listing->remarks, remark);
}

bool is_cxx_name(const char *path) {
    static const char *const endings[] = {".cc", ".cpp", ".cxx", ".c++", ".cp",  ".C",    ".CPP",
                                          ".mm", ".cu",  ".hh",  ".hpp", ".hxx", ".cppm", NULL};
    return g_strv_contains(endings, strrchr(path, '.') ?: "");
}

bool is_within_any(char *const *paths, const char *path) {
    for (; *paths; paths++)
        if (g_str_equal(*paths, path) || path_below(*paths, path))
            return true;
    return false;
}

void folder_widen(char *folder, const char *file) {
    while (!path_below(folder, file) && folder[1]) {
        char *slash = strrchr(folder, '/');
        slash[slash == folder] = '\0';
    }
}
