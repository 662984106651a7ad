/* What databases and folders have in common as lists of files. */
#include "project/listing.h"

#include "base/paths.h"

void listing_add(Listing *listing, const char *path, const char *folder, const GPtrArray *flags,
                 const GPtrArray *added) {
    const ProjectInputs *inputs = listing->inputs;
    if ((inputs->excludes && inputs->excludes(path, inputs->data)) ||
        !g_hash_table_add(listing->seen, path_resolve(path)))
        return;
    Source source = {g_strdup(path), g_strdup(folder), g_new0(char *, flags->len + added->len + 1)};
    for (guint i = 0; i < flags->len + added->len; i++)
        source.flags[i] = g_strdup(i < flags->len ? flags->pdata[i] : added->pdata[i - flags->len]);
    g_ptr_array_add(listing->sources, g_memdup2(&source, sizeof source));
}

void listing_complain(Listing *listing, Problem problem) {
    problem.source = g_string_chunk_insert_const(listing->texts, problem.source);
    problem.file = g_string_chunk_insert_const(listing->texts, problem.file ?: problem.source);
    problem.cause = g_string_chunk_insert_const(listing->texts, problem.cause);
    g_array_append_val(listing->problems, problem);
}
