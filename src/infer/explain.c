/* A function's summary in plain words. */
#include "infer/call/modelled.h"
#include "infer/domain/names.h"
#include "infer/domain/path_condition.h"
#include "infer/inference.h"

typedef struct {
    Pool *pool;
    const Program *program;
    const Entity *function;
    const Summary *summary;
    bool returns_pointer;
    GPtrArray *clauses; /* in the order first seen */
    GHashTable *when;   /* clause -> the outcomes in which it holds, as bits */
} Explanation;

static const char *name_of(const Explanation *explanation, const Term *term) {
    const char *name = term_spelling(
        (Speller){explanation->pool, explanation->program, explanation->function}, term);
    return name ? pool_format(explanation->pool, "`%s`", name) : "an object";
}

static void add_clause(Explanation *explanation, uint32_t outcome, const char *clause) {
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(explanation->when, clause));
    if (!known)
        g_ptr_array_add(explanation->clauses, (char *)clause);
    g_hash_table_insert(explanation->when, (char *)clause, GUINT_TO_POINTER(known | 1U << outcome));
}

static const char *range_words(const Explanation *explanation, Range range, bool is_pointer) {
    if (is_pointer)
        return range_is(range, 0) ? "NULL" : range_has(range, 0) ? NULL : "a pointer";
    if (range_is_single(range))
        return pool_format(explanation->pool, "%" G_GINT64_FORMAT, range.low);
    if (range.high < 0 || range.low >= 0)
        return range.high < 0 ? "below 0" : range.low ? "above 0" : "0 or more";
    return range_has(range, 0) ? NULL : "other than 0";
}

static const char *result_words(const Explanation *explanation, const Outcome *outcome,
                                const Term *result) {
    const Term *root = result->root;

    if (root->kind == TERM_FRESH && state_flags(&outcome->state, root) & HELD_RELEASED)
        return "an object that it has released";
    if (root->kind == TERM_FRESH && state_parent(&outcome->state, root))
        return "an object that lasts as long as another";
    if (root->kind == TERM_FRESH && !(state_flags(&outcome->state, root) & HELD_OWNED))
        return "an object that is also kept elsewhere";
    if (root->kind == TERM_FRESH)
        return family_is_integer(root->detail) ? "an owned descriptor" : "an owned object";
    if (root->kind == TERM_CONSTANT)
        return range_words(explanation, range_of(&outcome->state, root),
                           explanation->returns_pointer);
    if (root->kind == TERM_LITERAL || root->kind == TERM_GLOBAL)
        return "static memory";
    if (root->is_input && result == root && explanation->returns_pointer)
        return name_of(explanation, root);
    if ((root->is_input || root->kind == TERM_INSIDE) && explanation->returns_pointer)
        return pool_format(explanation->pool, "a borrow from %s",
                           name_of(explanation, root->kind == TERM_INSIDE ? root->a : root));
    return explanation->returns_pointer ? "a pointer of unknown origin" : "a number";
}

static void add_word(GPtrArray *words, const char *word) {
    if (word && !g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL))
        g_ptr_array_add(words, (char *)word);
}

static void append_words(GString *out, const GPtrArray *words) {
    for (guint i = 0; i < words->len; i++)
        g_string_append_printf(out, "%s%s", i ? " or " : "", (const char *)words->pdata[i]);
}

static void add_result_words(const Explanation *explanation, const Outcome *outcome,
                             const Term *result, GPtrArray *words) {
    if (result->root->kind == TERM_EITHER) {
        add_result_words(explanation, outcome, result->root->a, words);
        add_result_words(explanation, outcome, result->root->b, words);
    } else if (!explanation->returns_pointer || !is_nothing(&outcome->state, result)) {
        add_word(words, result_words(explanation, outcome, result));
    }
}

static void explain_result(const Explanation *explanation, GString *out) {
    const Summary *summary = explanation->summary;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    bool matters = explanation->returns_pointer, may_be_null = false;
    for (const Outcome *outcome = summary->outcomes;
         outcome < summary->outcomes + summary->outcome_count; outcome++) {
        if (!outcome->result)
            continue;
        matters |= outcome->result->kind == TERM_FRESH;
        may_be_null |= explanation->returns_pointer && range_has(outcome->result_range, 0) &&
                       (!outcome->result->is_input || outcome->result->kind == TERM_CONSTANT) &&
                       !(state_flags(&outcome->state, outcome->result) & HELD_HANDLE);
        add_result_words(explanation, outcome, outcome->result, words);
    }
    add_word(words, may_be_null || !words->len ? "NULL" : NULL);
    if (!matters)
        return;
    g_string_append(out, "returns ");
    append_words(out, words);
    g_string_append_c(out, '\n');
}

static void list_effects(Explanation *explanation, uint32_t index) {
    const State *state = &explanation->summary->outcomes[index].state;
    Pool *pool = explanation->pool;
    EACH(const Holding, holding, state->holdings) {
        uint32_t flags = holding->flags;
        const char *verb = flags & HELD_MOVED        ? "reallocates"
                           : flags & HELD_RELEASED   ? "releases"
                           : holding->references < 0 ? "drops a reference to"
                           : holding->references > 0 ? "takes a reference to"
                           : flags & HELD_ESCAPED    ? "may keep or release"
                           : flags & HELD_DRAINED    ? "may take what is held by"
                           : flags & HELD_KEPT || holding->object->depth ? NULL
                           : flags & (HELD_USED | HELD_CLOBBERED)        ? "borrows"
                                                                         : NULL;
        if (verb && holding->object->is_input &&
            (holding->object->is_pointer || flags & HELD_RELEASED) &&
            holding->object->kind != TERM_GLOBAL && holding->object->kind != TERM_VARARGS)
            add_clause(explanation, index,
                       pool_format(pool, "%s %s", verb, name_of(explanation, holding->object)));
    }
    EACH(const Cell, cell, state->cells) {
        const Term *root = cell->value->root;
        Term place = {.kind = TERM_LOAD, .a = cell->base, .slot = cell->slot};
        place.root = &place;
        if (cell->base->kind == TERM_FRESH && root->kind == TERM_PARAMETER && root->is_pointer)
            add_clause(explanation, index,
                       pool_format(pool, "stores %s in a new object", name_of(explanation, root)));
        else if (cell->base->is_input && (root->kind == TERM_FRESH || root->kind == TERM_DEAD ||
                                          (root->kind == TERM_PARAMETER && root->is_pointer)))
            add_clause(explanation, index,
                       pool_format(pool, "stores %s in %s",
                                   root->kind == TERM_DEAD ? "the address of a local"
                                   : root->kind == TERM_FRESH
                                       ? result_words(explanation,
                                                      &explanation->summary->outcomes[index], root)
                                       : name_of(explanation, root),
                                   name_of(explanation, &place)));
    }
}

/* Finds a parameter whose value sets the chosen outcomes apart from the rest. */
static bool append_flag(const Explanation *explanation, guint chosen, GString *out) {
    const Summary *summary = explanation->summary;
    for (const Term *term = summary->terms; term < summary->terms + summary->term_count; term++) {
        Range inside = range_between(1, 0);
        bool is_apart = term->kind == TERM_PARAMETER || term->kind == TERM_LOAD;
        for (uint32_t i = 0; is_apart && i < summary->outcome_count; i++)
            if (chosen >> i & 1)
                inside = range_is_empty(inside)
                             ? range_of(&summary->outcomes[i].state, term)
                             : range_join(inside, range_of(&summary->outcomes[i].state, term));
        for (uint32_t i = 0; is_apart && i < summary->outcome_count; i++)
            is_apart = chosen >> i & 1 ||
                       !range_overlaps(inside, range_of(&summary->outcomes[i].state, term));
        const char *words = is_apart ? range_words(explanation, inside, term->is_pointer) : NULL;
        if (words) {
            g_string_append_printf(out, " when %s is %s", name_of(explanation, term),
                                   strcmp(words, "a pointer") ? words : "not NULL");
            return true;
        }
    }
    return false;
}

static void append_condition(const Explanation *explanation, guint chosen, GString *out) {
    const Summary *summary = explanation->summary;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    bool is_apart = true;
    for (uint32_t i = 0; i < summary->outcome_count; i++) {
        if (!(chosen >> i & 1))
            continue;
        add_word(words, range_words(explanation, summary->outcomes[i].result_range,
                                    explanation->returns_pointer));
        for (uint32_t j = 0; j < summary->outcome_count; j++)
            is_apart &= chosen >> j & 1 || !range_overlaps(summary->outcomes[i].result_range,
                                                           summary->outcomes[j].result_range);
    }
    if (is_apart && words->len) {
        g_string_append(out, " when it returns ");
        append_words(out, words);
    } else if (!append_flag(explanation, chosen, out)) {
        g_string_append(out, " on some paths");
    }
}

static void explain_summary(const Inference *inference, const Entity *function,
                            const Summary *summary, GString *out) {
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    g_autoptr(GHashTable) when = g_hash_table_new(g_str_hash, g_str_equal);
    Explanation explanation = {pool_new(),
                               inference->knowledge.program,
                               function,
                               summary,
                               summary->outcomes->result &&
                                   function_result_type(function)->kind >= TYPE_POINTER,
                               clauses,
                               when};
    explain_result(&explanation, out);
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        list_effects(&explanation, i);
    for (guint i = 0; i < clauses->len; i++) {
        const char *clause = clauses->pdata[i];
        guint chosen = GPOINTER_TO_UINT(g_hash_table_lookup(when, clause));
        g_string_append(out, clause);
        if (chosen != (1U << summary->outcome_count) - 1)
            append_condition(&explanation, chosen, out);
        g_string_append_c(out, '\n');
    }
    pool_free(explanation.pool);
}

char *infer_explain(const Inference *inference, const Entity *function) {
    GString *out = g_string_new(NULL);
    const Summary *summary = inference_summary(inference, function);
    const Model *model = model_in_force(&inference->knowledge, function, summary);
    if (model)
        model_explain(model, out);
    else if (infer_never_returns(inference, function))
        g_string_append(out, "never returns\n");
    else if (summary)
        explain_summary(inference, function, summary, out);
    else
        g_string_append_printf(
            out, "%s, so it may keep any argument that is not const, and releases none\n",
            function->body ? "could not be analysed" : "has no source and no model");
    if (!out->len)
        g_string_append(out, "neither takes nor gives ownership\n");
    return g_string_free(out, FALSE);
}
