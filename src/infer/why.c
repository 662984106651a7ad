/* Says what became of objects: for each, every way in which it was dealt with or lost from sight.
 */
#include "infer/confirm/examine.h"
#include "infer/domain/names.h"
#include "infer/inference.h"

typedef struct {
    const Inference *inference;
    const FileNames *names;
    Walk *walk;
    GString *out;
} Reply;

static const char *const ending_words[ENDING_COUNT] = {
    [ENDING_RELEASED] = "released",
    [ENDING_RETURNED] = "returned",
    [ENDING_LEFT_TO_CALLER] = "left in memory that the caller can reach",
    [ENDING_UNREACHABLE] = "nothing holds it any more",
    [ENDING_STORED_AWAY] = "stored in an element, or in a place that is not followed",
    [ENDING_UNKNOWN_CALL] = "given to a function without source or model",
    [ENDING_KEPT] = "given to a function whose model says that it may keep it",
    [ENDING_CALLBACK] = "given to one of several functions behind a pointer",
    [ENDING_AMBIGUOUS] = "a callee takes it on some paths, and its result does not say which",
    [ENDING_CLOBBERED] = "a callee may have written to the place that held it",
    [ENDING_COMPARED] = "found to be equal to a pointer that is not followed",
    [ENDING_BACK_POINTER] = "a part of it that points back at it was stored",
    [ENDING_JOIN] = "paths that disagree on it were joined",
    [ENDING_LOOP] = "a loop may have moved it",
    [ENDING_SUMMARY_LIMIT] = "a callee's summary has no room for it",
    [ENDING_STATE_LIMIT] = "the function has too many objects on too many paths at once",
};

static void append_place(const Reply *reply, const Site *site) {
    Location where = site_location(site);
    g_string_append_printf(reply->out, "%s:%u",
                           reply->names->shorten(reply->names->context, where.file), where.line);
}

static void tell_ending(const Reply *reply, const Ending *ending) {
    const Site *site = ending->site, *innermost = site_innermost(site);
    g_string_append_printf(
        reply->out, "  line %u: %s%s", site->span->line ?: ending->origin->span->line,
        ending->kind >= FIRST_LOSS ? "tracking ends: " : "", ending_words[ending->kind]);
    const char *chain = site_chain(reply->walk->pool, site);
    if (*chain)
        g_string_append(reply->out, chain);
    else if (site->callee)
        g_string_append_printf(reply->out, " (%s)", site->callee);
    if (innermost != site) {
        g_string_append(reply->out, ", at ");
        append_place(reply, innermost);
    }
    g_string_append_c(reply->out, '\n');
}

static int compare_endings(const void *left, const void *right) {
    const Ending *a = *(const Ending *const *)left, *b = *(const Ending *const *)right;
    return (int)a->origin->span->line - (int)b->origin->span->line ?:
           (int)a->origin->span->column - (int)b->origin->span->column ?:
           (int)a->site->span->line - (int)b->site->span->line ?: (int)a->kind - (int)b->kind;
}

static bool is_asked_about(const Ending *all, const Ending *ending, uint32_t line) {
    for (; all; all = all->next)
        if (all->origin->span == ending->origin->span && all->kind == ENDING_RELEASED &&
            all->site->span->line == line)
            return true;
    return !line || ending->origin->span->line == line;
}

static void tell_new_objects(const Reply *reply, uint32_t line) {
    g_autoptr(GPtrArray) endings = g_ptr_array_new();
    for (const Ending *ending = reply->walk->endings; ending; ending = ending->next)
        if (is_asked_about(reply->walk->endings, ending, line))
            g_ptr_array_add(endings, (void *)ending);
    g_ptr_array_sort(endings, compare_endings);
    const Span *told = NULL;
    for (guint i = 0; i < endings->len; i++) {
        const Ending *ending = endings->pdata[i];
        if (ending->origin->span != told) {
            told = ending->origin->span;
            append_place(reply, ending->origin);
            g_string_append_printf(reply->out, ": `%s` makes ", ending->origin->callee ?: "a call");
            g_string_append_printf(reply->out, ending->name ? "`%s`\n" : "%s\n",
                                   ending->name ?: "an object");
        }
        tell_ending(reply, ending);
    }
}

static bool has_ending(const Walk *walk, const Statement *call) {
    for (const Ending *ending = walk->endings; ending; ending = ending->next)
        if (ending->origin->span == &call->span ||
            (ending->kind == ENDING_RELEASED && ending->site->span == &call->span))
            return true;
    return false;
}

/* A call that looks as if it made or released something, and of which no new object knows. */
static void tell_other_call(const Reply *reply, const Text *text, const Statement *call) {
    const Entity *callee = called_entity(text->module, call);
    if (!callee || has_ending(reply->walk, call))
        return;
    Site site = {text->function, &call->span, NULL, NULL};
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Operand *value = text_argument(text, call, i);
        if (value->kind != OPERAND_PLACE ||
            infer_parameter_role(reply->inference, callee, i) != PARAMETER_RELEASED)
            continue;
        append_place(reply, &site);
        g_string_append_printf(
            reply->out,
            ": `%s` releases `%s`, which is not known to have been made in this function\n"
            "  later uses are checked here, and the release is passed on to the callers\n",
            callee->name, place_spelling(reply->walk->pool, text, value->place) ?: "its argument");
        return;
    }
    if (!call->target.index || function_result_type(callee)->kind != TYPE_POINTER)
        return;
    g_autofree char *contract = infer_explain(reply->inference, callee);
    append_place(reply, &site);
    g_string_append_printf(reply->out,
                           ": the result of `%s` is not followed as a new object\n  it %.*s\n",
                           callee->name, (int)strcspn(contract, "\n"), contract);
}

static const char *suspicion_words(const Candidate *candidate) {
    if (candidate_is_leak(candidate))
        return "a leak";
    switch (candidate->kind) {
    case CANDIDATE_STALE_USE:
    case CANDIDATE_STALE_RESULT:
        return "a late use";
    case CANDIDATE_INVALID_RELEASE:
        return "an invalid release";
    case CANDIDATE_DANGLING:
    case CANDIDATE_STALE_PLACE:
        return "a stale pointer";
    default:
        return "a second release";
    }
}

static void tell_dismissal(const Reply *reply, const Dismissal *dismissal, uint32_t line) {
    const Candidate *candidate = dismissal->candidate;
    const Site *cause = candidate_cause(candidate);
    if (line && candidate->site->span->line != line && (!cause || cause->span->line != line))
        return;
    append_place(reply, candidate->site);
    g_string_append_printf(reply->out, ": %s was suspected", suspicion_words(candidate));
    const Walk *walk = reply->walk;
    const char *name =
        term_spelling((Speller){walk->pool, walk->program, walk->function}, candidate->object);
    if (name)
        g_string_append_printf(reply->out, ", of `%s`", name);
    g_string_append_printf(reply->out, "\n  it is not reported: %s\n", dismissal->reason);
}

char *infer_why(const Inference *inference, const Entity *function, uint32_t line,
                const FileNames *names) {
    const Routine *routine = inference->graph->by_entity[function->number];
    if (!routine)
        return g_strdup("");
    Pool *scratch = pool_new();
    Walk walk;
    walk_open(&walk, &inference->knowledge, routine, scratch);
    walk.stage = STAGE_SEARCH;
    walk.tells_all_endings = true;
    bool is_whole;
    g_autoptr(GPtrArray) candidates = walk_search(&walk, &is_whole);
    Reply reply = {inference, names, &walk, g_string_new(NULL)};
    tell_new_objects(&reply, line);
    const Text *text = &inference->knowledge.effect_table->texts[routine->number];
    for (const Statement *call = text->first; call < text->end; call++)
        if (call->kind == STATEMENT_CALL && (!line || call->span.line == line))
            tell_other_call(&reply, text, call);
    walk.tells_all_endings = false;
    g_autoptr(GArray) dismissals =
        examine_dismissals(&walk, &inference->analyses[routine->number], candidates);
    for (guint i = 0; i < dismissals->len; i++)
        tell_dismissal(&reply, &g_array_index(dismissals, Dismissal, i), line);
    if (!is_whole)
        g_string_append_printf(reply.out, "`%s` has more paths than the analysis may follow\n",
                               function->name);
    walk_close(&walk);
    pool_free(scratch);
    return g_string_free(reply.out, false);
}
