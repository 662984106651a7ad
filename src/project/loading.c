/* The build's own files are parsed first, since they show which of the others they include. A unit
 * is used where it lies in its answer. */
#include "project/loading.h"

#include <string.h>

#include "base/paths.h"
#include "cache/inputs.h"
#include "ir/pack.h"
#include "project/job/wire.h"
#include "project/parsing.h"

static Parse *parse_at(const Loading *loading, guint row) {
    return &g_array_index(loading->parses, Parse, row);
}

static void add_parse(Loading *loading, const Source *source) {
    Parse parse = {.source = source};
    g_array_append_val(loading->parses, parse);
}

static const char *last_name(const char *path) {
    return strrchr(path, '/') + 1;
}

/* From the resolved path of each of the files that some source reads, to the first such row, from
 * 1. Their last names are keys too, which spares resolving the paths of all the others. */
static GHashTable *find_includers(const Loading *loading, const GPtrArray *files) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < files->len; i++)
        g_hash_table_add(names, (char *)last_name(files->pdata[i]));
    GHashTable *rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint row = loading->parses->len; files->len && row-- > 0;) {
        GVariant *answer = parse_at(loading, row)->answer;
        g_autoptr(GVariant) list =
            answer ? g_variant_get_child_value(answer, LOWERED_INPUTS) : NULL;
        const char *inputs = list ? g_variant_get_data(list) : NULL;
        for (size_t at = 0; inputs && at < g_variant_get_size(list); at += strlen(inputs + at) + 1)
            if (inputs[at] == INPUT_READ && g_hash_table_contains(names, last_name(inputs + at))) {
                g_hash_table_add(rows, g_strdup(last_name(inputs + at)));
                g_hash_table_insert(rows, path_resolve(inputs + at + 1), GUINT_TO_POINTER(row + 1));
            }
    }
    return rows;
}

static guint includer_of(GHashTable *rows, const char *path) {
    if (!g_hash_table_contains(rows, last_name(path)))
        return 0;
    g_autofree char *resolved = path_resolve(path);
    return GPOINTER_TO_UINT(g_hash_table_lookup(rows, resolved));
}

/* A header often makes sense only after others, so it is checked within a source that has it. */
static void widen(Loading *loading, Parse *parse, const char *header) {
    g_autofree char *resolved = path_resolve(header);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GPtrArray) added = g_ptr_array_new_with_free_func(g_free);
    for (char **flag = parse->source->flags; *flag; flag++)
        g_ptr_array_add(flags, *flag);
    g_ptr_array_add(added, g_strconcat(FLAG_WHOLE_HEADER, resolved, NULL));
    Source *source = source_new(parse->source->path, parse->source->folder, flags, added);
    g_ptr_array_add(loading->widened, source);
    parse_clear(parse);
    parse->source = source;
}

static void add_guests(Loading *loading, Listing *listing) {
    g_autoptr(GPtrArray) files = g_ptr_array_copy(listing->unlisted, NULL, NULL);
    g_ptr_array_set_free_func(files, NULL);
    g_autoptr(GPtrArray) guests = g_ptr_array_new();
    for (guint i = 0; i < listing->sources->len; i++)
        if (g_hash_table_contains(listing->guests, listing->sources->pdata[i]))
            g_ptr_array_add(guests, listing->sources->pdata[i]);
    g_ptr_array_extend(guests, listing->headers, NULL, NULL);
    for (guint i = 0; i < guests->len; i++)
        g_ptr_array_add(files, ((Source *)guests->pdata[i])->path);

    g_autoptr(GHashTable) includers = find_includers(loading, files);
    for (guint i = 0; i < listing->unlisted->len; i++)
        loading->result.unlisted_count += !includer_of(includers, listing->unlisted->pdata[i]);
    for (guint i = 0; i < guests->len; i++) {
        const Source *guest = guests->pdata[i];
        guint row = includer_of(includers, guest->path);
        bool is_header = g_str_has_suffix(guest->path, ".h");
        if (row && is_header)
            widen(loading, parse_at(loading, row - 1), guest->path);
        else if (!row && (is_header || g_hash_table_contains(listing->guests, guest)))
            add_parse(loading, guest);
        else if (!row)
            listing_refuse(listing, guest->path, "it is not a C file, and no C file includes it");
    }
}

static int by_path(gconstpointer a, gconstpointer b) {
    return strcmp(((const Parse *)a)->source->path, ((const Parse *)b)->source->path);
}

static uint32_t configuration_of(const Source *source, const char *root) {
    return (uint32_t)cache_key_add_flags((CacheKey){0}, root, source->flags).low;
}

static void add_units_of(Loading *loading, Listing *listing, const Parse *parse) {
    Problem problem = {.source = parse->source->path, .cause = parse->failure, .is_lost = true};
    if (!parse->answer) {
        listing_complain(listing, problem);
        return;
    }
    g_autoptr(GVariant) packed = NULL, errors = NULL;
    g_autofree const char **remarks = NULL;
    g_variant_get(parse->answer, "(***^a&ay)", &packed, &errors, NULL, &remarks);
    LoadedProject *result = &loading->result;
    Unit *unit = &loading->unit_rows[result->unit_count];
    const void *bytes = g_variant_get_data(packed);
    problem.is_lost = !unit_unpack(bytes, g_variant_get_size(packed), unit);
    for (size_t i = 0; i < g_variant_n_children(errors); i++) {
        g_variant_get_child(errors, i, "(^&ayuu^&ay)", &problem.file, &problem.line,
                            &problem.column, &problem.cause);
        listing_complain(listing, problem);
    }
    for (const char **remark = remarks; *remark; remark++)
        listing_remark(listing, parse->source->path, *remark);
    if (problem.is_lost)
        return;

    CacheKey key = cache_key_add((CacheKey){0}, bytes, g_variant_get_size(packed));
    size_t first = result->unit_count;
    while (first &&
           g_str_equal(unit_string(loading->units[first - 1], loading->units[first - 1]->file),
                       parse->source->path))
        if (cache_keys_equal(loading->keys[--first], key))
            return;
    result->file_count += first == result->unit_count;
    unit->configuration = configuration_of(parse->source, listing->root);
    result->identity = cache_key_add(result->identity, &parse->identity, sizeof parse->identity);
    loading->keys[result->unit_count] = key;
    loading->units[result->unit_count++] = unit;
}

/* A unit's flags matter to the analyses only when some file has several units. */
static void settle_configurations(Loading *loading) {
    LoadedProject *result = &loading->result;
    for (size_t i = 0; i < result->unit_count; i++) {
        uint32_t *configuration = &loading->unit_rows[i].configuration;
        if (result->unit_count == result->file_count)
            *configuration = 0;
        else
            loading->keys[i] =
                cache_key_add(loading->keys[i], configuration, sizeof *configuration);
        result->identity = cache_key_add(result->identity, configuration, sizeof *configuration);
    }
}

static int by_source(gconstpointer a, gconstpointer b) {
    return strcmp(((const Problem *)a)->source, ((const Problem *)b)->source);
}

static void parse_unparsed(Loading *loading, const Listing *listing, GHashTable *substitutes,
                           const LoadOptions *options) {
    parse_sources((Parse *)loading->parses->data, loading->parses->len, listing->root,
                  substitutes && g_hash_table_size(substitutes) ? substitutes : NULL, options);
}

/* Or a build that spreads its parsing in vain would never know. */
static void admit_parsing(const Loading *loading, Listing *listing) {
    for (guint i = 0; i < loading->parses->len; i++)
        if (parse_at(loading, i)->is_fresh)
            listing_remark(
                listing, parse_at(loading, i)->source->path,
                "this file, and maybe others, had to be parsed here: `--parsed` does not "
                "have it with the same text, headers, flags and tenure");
}

void loading_run(Loading *loading, Listing *listing, GHashTable *substitutes,
                 const LoadOptions *options) {
    loading->parses = g_array_new(false, false, sizeof(Parse));
    g_array_set_clear_func(loading->parses, (GDestroyNotify)parse_clear);
    loading->widened = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    for (guint i = 0; i < listing->sources->len; i++)
        if (!g_hash_table_contains(listing->guests, listing->sources->pdata[i]))
            add_parse(loading, listing->sources->pdata[i]);
    parse_unparsed(loading, listing, substitutes, options);
    add_guests(loading, listing);
    parse_unparsed(loading, listing, substitutes, options);
    g_array_sort(loading->parses, by_path);

    if (options->shard)
        admit_parsing(loading, listing);

    LoadedProject *result = &loading->result;
    result->root = listing->root;
    guint count = loading->parses->len;
    loading->unit_rows = g_new(Unit, count);
    result->units = loading->units = g_new(const Unit *, count);
    loading->keys = g_new(CacheKey, count);
    result->unit_keys = options->use_cache ? loading->keys : NULL;
    for (guint i = 0; i < count; i++)
        add_units_of(loading, listing, parse_at(loading, i));
    settle_configurations(loading);
    g_array_sort(listing->problems, by_source);
    result->problems = (const Problem *)listing->problems->data;
    result->problem_count = listing->problems->len;
    result->assumptions = (const Assumption *)listing->remarks->data;
    result->assumption_count = listing->remarks->len;
    result->cxx_count = listing->cxx_count;
}

void loading_clear(Loading *loading) {
    g_clear_pointer(&loading->parses, g_array_unref);
    g_clear_pointer(&loading->widened, g_ptr_array_unref);
    g_free(loading->unit_rows);
    g_free(loading->units);
    g_free(loading->keys);
}
