/* A precompiled prefix is only a shortcut: at any error the file is parsed again without it. */
#include "front/jobs.h"

#include "front/lower.h"
#include "front/watch.h"

static GVariant *lowered(GBytes *unit, const Parsed *parsed, const Source *source) {
    const GPtrArray *remarks = parsed->remarks;
    return g_variant_new(
        "(@ay@" ERRORS_TYPE "@ay@aay)",
        g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, unit, true),
        parsed_errors(parsed, source), watch_finish(),
        g_variant_new_bytestring_array(remarks ? (const char **)remarks->pdata : NULL,
                                       remarks ? remarks->len : 0));
}

/* NULL when the plain way must be taken. */
static GVariant *lower_after_prefix(const Request *plain) {
    /* Listing the prefix's declarations is slow, and only `cleanup` needs it. A project that uses
     * that in one file is likely to in the next. */
    static bool lists_prefix;
    Request request = {.source = plain->source, .lists_prefix = lists_prefix};
    g_autoptr(GVariant) texts = NULL;
    g_variant_get(plain->details, "(^&ay@" SUBSTITUTES_TYPE ")", &request.prefix, &texts);
    request.substitutes = texts;
    g_auto(Parsed) parsed = parse(&request, 0);
    if (!parsed_is_clean(&parsed))
        return NULL;
    bool lacks_declaration;
    g_autoptr(GBytes) unit = lower_unit(parsed.tu, request.source, false, &lacks_declaration);
    if (!lacks_declaration || lists_prefix)
        return lowered(unit, &parsed, request.source);
    lists_prefix = true;
    return lower_after_prefix(plain);
}

GVariant *answer_lower(const Request *request) {
    watch_start();
    GVariant *answer = g_variant_n_children(request->details) ? lower_after_prefix(request) : NULL;
    if (answer)
        return answer;
    g_auto(Parsed) parsed = parse(request, 0);
    bool has_substitutes = request->all_substitutes || g_variant_n_children(request->substitutes);
    bool lacks_declaration;
    g_autoptr(GBytes) unit =
        parsed.tu ? lower_unit(parsed.tu, request->source, has_substitutes, &lacks_declaration)
                  : g_bytes_new(NULL, 0);
    return lowered(unit, &parsed, request->source);
}

GVariant *answer_parse(const Request *request) {
    g_auto(Parsed) parsed = parse(request, 0);
    return g_variant_new("(u@" ERRORS_TYPE ")", parsed.tu ? clang_getNumDiagnostics(parsed.tu) : 1,
                         parsed_errors(&parsed, request->source));
}
