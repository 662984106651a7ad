/* The "survey" job: the structs of one source, and on request what is done with them, as JSON. */
#include <string.h>

#include "front/jobs.h"
#include "front/layout/survey.h"

/* The parser drops a `--target=` that clang refuses, which here would give another machine's
 * layouts. It leaves the older spelling alone. */
static char **insist_on_target(char **flags) {
    g_autoptr(GStrvBuilder) result = g_strv_builder_new();
    for (; *flags; flags++) {
        if (g_str_has_prefix(*flags, "--target="))
            g_strv_builder_add_many(result, "-target", strchr(*flags, '=') + 1, NULL);
        else
            g_strv_builder_add(result, *flags);
    }
    return g_strv_builder_end(result);
}

static bool asks_for_c89(char **flags) {
    static const char *const old[] = {"-ansi", "-std=c89", "-std=c90", "-std=iso9899:1990", NULL};
    bool is_c89 = false;
    for (; *flags; flags++)
        if (g_str_has_prefix(*flags, "-std=") || g_str_equal(*flags, "-ansi"))
            is_c89 = g_strv_contains(old, *flags);
    return is_c89;
}

static json_t *new_types(Survey *survey) {
    json_t *types = json_array();
    for (guint i = 0; i < survey->catalog->types->len && !survey->facts; i++) {
        json_t *type = type_if_new(survey, survey->catalog->types->pdata[i]);
        if (type)
            json_array_append_new(types, type);
    }
    return types;
}

GVariant *answer_survey(const Request *request) {
    /* A worker serves one survey, and takes its sources in order. */
    static GHashTable *told;
    static Hashes traced;
    if (!told)
        told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) patterns = NULL;
    gboolean with_facts;
    g_variant_get(request->details, "(^aayb)", &patterns, &with_facts);

    g_auto(GStrv) flags = insist_on_target(request->source->flags);
    Source source = {request->source->path, request->source->folder, flags};
    Request insistent = *request;
    insistent.source = &source;
    g_auto(Parsed) parsed =
        parse(&insistent, with_facts ? CXTranslationUnit_DetailedPreprocessingRecord : 0);
    GVariant *errors = parsed_errors(&parsed, &source);

    g_autoptr(Catalog) catalog = catalog_new(*patterns ? patterns : NULL);
    json_auto_t *facts = json_array(), *definitions = json_array(), *typedefs = json_array();
    g_autoptr(GArray) traces = g_array_new(false, false, sizeof(Trace));
    g_autoptr(GString) texts = g_string_new(NULL);
    Survey survey = {.catalog = catalog,
                     .facts = with_facts ? facts : NULL,
                     .definitions = definitions,
                     .typedefs = typedefs,
                     .told = told,
                     .traces = traces,
                     .texts = texts,
                     .traced = &traced,
                     .is_c89 = asks_for_c89(flags)};
    /* After an error any layout may be wrong: a missing header could have set a macro. */
    if (!g_variant_n_children(errors))
        survey_unit(&survey, parsed.tu, source.folder);
    json_auto_t *answer = json_pack("{sosOsOsO}", "types", new_types(&survey), "definitions",
                                    definitions, "facts", facts, "typedefs", typedefs);
    g_autofree char *text = json_dumps(answer, JSON_COMPACT);
    return g_variant_new(
        "(^ay(@at@ay)@" ERRORS_TYPE ")", text,
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, traces->data,
                                  traces->len * sizeof(Trace) / sizeof(uint64_t), sizeof(uint64_t)),
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, texts->str, texts->len, 1), errors);
}
