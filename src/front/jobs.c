/* A precompiled prefix and elision are only shortcuts: at any error the file is parsed again
 * without them. */
#include "front/jobs.h"

#include "front/elision.h"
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

static GBytes *lower_parsed(const Parsed *parsed, const Request *request, Lacks *lacks) {
    bool has_substitutes = !request->prefix &&
                           (request->all_substitutes || g_variant_n_children(request->substitutes));
    return parsed->tu ? lower_unit(parsed->tu, request->source, has_substitutes, lacks)
                      : g_bytes_new(NULL, 0);
}

/* NULL when the plain way must be taken. */
static GVariant *lower_by_shortcuts(Request request, bool elides) {
    enum { MOST_GUESSES = 2 };
    /* Listing a prefix's declarations is slow, and only `cleanup` needs it. A project that uses
     * that in one file is likely to in the next. */
    static bool lists_prefix;
    for (int guesses = elides ? MOST_GUESSES : 0; guesses || request.prefix;) {
        request.lists_prefix = lists_prefix;
        g_auto(Parsed) parsed = elision_parse(&request, guesses > 0);
        if (!parsed_is_clean(&parsed))
            break;
        Lacks lacks;
        g_autoptr(GBytes) unit = lower_parsed(&parsed, &request, &lacks);
        if (lacks.body)
            guesses--;
        else if (lacks.declaration && request.prefix && !lists_prefix)
            lists_prefix = true;
        else
            return lowered(unit, &parsed, request.source);
    }
    return NULL;
}

GVariant *answer_lower(const Request *request) {
    bool elides = elision_plan(request);
    Request shortened = *request;
    g_autoptr(GVariant) texts = NULL;
    if (g_variant_n_children(request->details)) {
        g_variant_get(request->details, "(^&ay@" SUBSTITUTES_TYPE ")", &shortened.prefix, &texts);
        shortened.substitutes = texts;
    }
    watch_start();
    GVariant *answer = lower_by_shortcuts(shortened, elides);
    if (answer)
        return answer;
    g_auto(Parsed) parsed = elision_parse(request, false);
    g_autoptr(GBytes) unit = lower_parsed(&parsed, request, &(Lacks){0});
    return lowered(unit, &parsed, request->source);
}

GVariant *answer_parse(const Request *request) {
    g_auto(Parsed) parsed = parse(request, 0);
    return g_variant_new("(u@" ERRORS_TYPE ")", parsed.tu ? clang_getNumDiagnostics(parsed.tu) : 1,
                         parsed_errors(&parsed, request->source));
}
