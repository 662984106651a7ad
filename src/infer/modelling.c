/* Writes a function's summary as a model, for programs that have its library but not the source.
 *
 * A model says less than a summary. Where the two cannot agree, an argument is said to be kept and
 * nothing is said of the result, so that a model may hide a fault but invents none.
 */
#include "infer/domain/path_condition.h"
#include "infer/inference.h"

/* A set of a summary's outcomes. */
typedef unsigned Outcomes;

typedef struct {
    const Inference *inference;
    const Entity *function;
    const Summary *summary;
    const Effects *effects;
    const char *counted; /* the family for what has a count */
    const char *success; /* the word that tells the outcomes in `succeeding` from the rest */
    Outcomes all, succeeding;
} Draft;

static const Type *parameter_type(const Draft *draft, uint32_t index) {
    const Unit *unit = draft->function->module->unit;
    LocalId local = {FIRST_PARAMETER + index};
    return unit_type(unit, body_local(unit, draft->function->body, local)->type);
}

static bool may_be_owned(const Draft *draft, uint32_t index) {
    const Type *type = parameter_type(draft, index);
    return type->kind == TYPE_POINTER &&
           !unit_type(draft->function->module->unit, type->target)->is_const;
}

static const char *family_of(const Draft *draft, uint8_t family, uint32_t flags) {
    if (flags & (HELD_COUNTED | HELD_REFERENCE) && !family_is_counted(family))
        return draft->counted;
    return family && family != FAMILY_OWNED_INTEGER
               ? models_family_name(draft->inference->models, family)
               : "any";
}

/* Can a caller tell from the result that the call had one of these outcomes? All the roles of a
 * line share one meaning of success. */
static bool means_success(Draft *draft, Outcomes chosen) {
    static const struct {
        const char *word;
        Range success;
    } tests[] = {{"ok:zero", {0, 0, 0}},
                 {"ok:natural", {0, INT64_MAX, 0}},
                 {"ok:positive", {1, INT64_MAX, 0}},
                 {"ok:nonzero", {INT64_MIN, INT64_MAX, 2}}};
    if (draft->success)
        return chosen == draft->succeeding;
    for (size_t t = 0; t < G_N_ELEMENTS(tests); t++) {
        bool fits = true;
        for (uint32_t i = 0; i < draft->summary->outcome_count; i++) {
            Range result = draft->summary->outcomes[i].result_range,
                  both = range_meet(result, tests[t].success);
            fits &= chosen >> i & 1 ? !memcmp(&both, &result, sizeof both) : range_is_empty(both);
        }
        if (fits) {
            draft->success = tests[t].word;
            draft->succeeding = chosen;
            return true;
        }
    }
    return false;
}

/* What the outcomes do with one parameter. */
typedef struct {
    Outcomes moot; /* it is NULL */
    Outcomes released, lowered, raised, kept, filled;
    uint32_t flags;
    const char *released_as, *filled_with;
} Fate;

static bool is_stored(const State *state, const Term *parameter) {
    EACH(const Cell, cell, state->cells)
        if (cell->base->kind != TERM_LOCAL && cell->value->root == parameter)
            return true;
    return false;
}

static Fate fate_of(const Draft *draft, const Term *parameter) {
    Fate fate = {0};
    for (uint32_t i = 0; parameter && i < draft->summary->outcome_count; i++) {
        const State *state = &draft->summary->outcomes[i].state;
        const Holding *holding = state_holding(state, parameter);
        const Cell *target = state_cell(state, parameter, 0);
        uint32_t held = target && !target->slot && target->value->kind == TERM_FRESH
                            ? state_flags(state, target->value)
                            : 0;
        fate.moot |= (Outcomes)is_absent(state, parameter) << i;
        if (held & HELD_OWNED && state_count_holders(state, target->value) == 1) {
            fate.filled |= 1U << i;
            fate.filled_with = family_of(draft, target->value->detail, held);
        }
        if (!holding)
            continue;
        fate.flags |= holding->flags;
        fate.lowered |= (Outcomes)(holding->references < 0) << i;
        fate.raised |= (Outcomes)(holding->references > 0) << i;
        fate.kept |= (Outcomes)(holding->flags & HELD_ESCAPED || is_stored(state, parameter)) << i;
        if (holding->flags & HELD_RELEASED && !holding->release_offset) {
            const char *family = family_of(draft, holding->family, 0);
            fate.released_as = !fate.released || !strcmp(family, fate.released_as) ? family : "any";
            fate.released |= 1U << i;
        }
    }
    return fate;
}

static bool is_always(const Draft *draft, const Fate *fate, Outcomes chosen) {
    return chosen && (chosen | fate->moot) == draft->all;
}

static bool is_result_in(const Draft *draft, const Term *parameter) {
    for (uint32_t i = 0; i < draft->summary->outcome_count; i++)
        if (draft->summary->outcomes[i].result &&
            draft->summary->outcomes[i].result->root == parameter)
            return true;
    return false;
}

static bool is_result(const Draft *draft, const Term *parameter) {
    for (uint32_t i = 0; i < draft->summary->outcome_count; i++) {
        const Outcome *outcome = &draft->summary->outcomes[i];
        if (outcome->result != parameter && !is_absent(&outcome->state, parameter))
            return false;
    }
    return true;
}

static const char *borrowing_role(const Draft *draft, uint32_t index, const Fate *fate) {
    const Type *type = parameter_type(draft, index);
    if (type->kind != TYPE_POINTER)
        return type_is_record(type) ? "keep" : fate->flags & HELD_USED ? "ref" : "_";
    const Type *target = unit_type(draft->function->module->unit, type->target);
    if (target->kind == TYPE_FUNCTION)
        return "_";
    if (fate->flags & HELD_SHARED)
        return "share";
    if (target->is_const)
        return fate->flags & HELD_DRAINED ? "scan" : "ref";
    return type_is_record(target) ? "use" : "mut";
}

static char *role_of(Draft *draft, uint32_t index, bool names_result) {
    const Term *parameter = summary_parameter(draft->summary, index);
    ParameterRole role = infer_parameter_role(draft->inference, draft->function, index);
    Fate fate = fate_of(draft, parameter);
    Parameters bit = parameter_bit(index);
    if (role == PARAMETER_RESIZED && names_result)
        return g_strconcat("resize:", fate.released_as ?: "any", NULL);
    if (fate.lowered)
        return is_always(draft, &fate, fate.lowered | fate.released) ||
                       draft->effects->releases & bit
                   ? g_strconcat("destroy:", draft->counted, NULL)
                   : g_strdup("keep");
    if (is_always(draft, &fate, fate.released))
        return g_strconcat("destroy:", fate.released_as, NULL);
    /* A loop or a hook may have blurred what the function is for. */
    if (draft->effects->releases & bit && !(draft->effects->empties & bit) &&
        (fate.released || fate.kept) && draft->function->body->parameter_count == 1)
        return g_strdup("destroy:any");
    if (fate.released || fate.flags & HELD_RELEASED)
        return g_strdup("keep");
    if (fate.raised)
        return g_strdup(fate.kept                              ? "share"
                        : is_always(draft, &fate, fate.raised) ? "hold"
                                                               : "keep");
    if (fate.filled && !fate.kept &&
        (is_always(draft, &fate, fate.filled) || means_success(draft, fate.filled)))
        return g_strconcat("out:", fate.filled_with,
                           is_always(draft, &fate, fate.filled) ? "/always" : "", NULL);
    if (parameter && !names_result && is_result_in(draft, parameter))
        return g_strdup("keep");
    if ((fate.kept || role == PARAMETER_KEPT) &&
        (!(draft->effects->borrows & bit) || fate.flags & HELD_KEPT))
        return g_strdup(!is_always(draft, &fate, fate.kept) && fate.kept &&
                                may_be_owned(draft, index) && means_success(draft, fate.kept)
                            ? "keep/ok"
                            : "keep");
    return g_strdup(borrowing_role(draft, index, &fate));
}

static void describe_owned(Draft *draft, GString *out) {
    const char *family = NULL;
    bool may_fail = false, has_other_cause = false, is_shared = false;
    Outcomes making = 0;
    for (uint32_t i = 0; i < draft->summary->outcome_count; i++) {
        const Outcome *outcome = &draft->summary->outcomes[i];
        const Term *result = outcome->result;
        bool is_new = result && result->kind == TERM_FRESH;
        may_fail |= range_has(outcome->result_range, 0);
        has_other_cause |= range_has(outcome->result_range, 0) && !outcome->state.lacks_memory &&
                           !(is_new && result->fails_without_memory);
        if (!is_new)
            continue;
        uint32_t flags = state_flags(&outcome->state, result);
        const char *own = family_of(draft, result->detail, flags);
        family = !family || !strcmp(family, own) ? own : "any";
        is_shared |= flags & HELD_REFERENCE;
        making |= 1U << i;
    }
    g_string_append_printf(out, " own:%s%s%s", family ?: "any", is_shared ? " shared" : "",
                           !may_fail         ? " nonnull"
                           : has_other_cause ? " optional"
                                             : " allocates");
    draft->success = "";
    draft->succeeding = has_other_cause ? 0 : making;
}

static void describe_result(Draft *draft, GString *out) {
    ResultContract contract = infer_result(draft->inference, draft->function);
    bool is_pointer = function_result_type(draft->function)->kind == TYPE_POINTER;
    unsigned lender = contract.lenders && !(contract.lenders & (contract.lenders - 1))
                          ? (unsigned)__builtin_ctzll(contract.lenders) + 1
                          : 0;
    if (!draft->summary->outcome_count)
        g_string_append(out, " never");
    else if (is_pointer && (contract.role == RESULT_OWNED ||
                            (draft->effects->makes && !draft->effects->making_flags.zero &&
                             !draft->effects->making_flags.set)))
        describe_owned(draft, out);
    else if (contract.role == RESULT_OWNED)
        g_string_append(out, " own:descriptor");
    else if (contract.role == RESULT_STATIC)
        g_string_append(out, " static");
    else if (lender && is_result(draft, summary_parameter(draft->summary, lender - 1)))
        g_string_append_printf(out, " same:%u", lender);
    else if (contract.role == RESULT_BORROWED && lender)
        g_string_append_printf(out,
                               is_result_in(draft, summary_parameter(draft->summary, lender - 1))
                                   ? " from:%u"
                                   : " part:%u",
                               lender);
    if (contract.role == RESULT_OWNED && !is_pointer)
        draft->success = "";
}

char *infer_model(const Inference *inference, const Entity *function, const char *counted) {
    const Summary *summary = inference_summary(inference, function);
    if (!summary)
        return NULL;
    Draft draft = {inference, function,
                   summary,   &inference->knowledge.effect_table->of_entity[function->number],
                   counted,   .all = (1U << summary->outcome_count) - 1};
    g_autoptr(GString) result = g_string_new(NULL);
    describe_result(&draft, result);
    GString *line = g_string_new(function->name);
    g_string_append(line, " (");
    uint32_t count = function->body->parameter_count;
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *role = role_of(&draft, i, result->len);
        g_string_append_printf(line, i ? ", %s" : "%s", role);
    }
    if (count && unit_type(function->module->unit, function->symbol->type)->is_variadic)
        g_string_append(line, function->symbol->takes_format ? ", ...ref" : ", ...keep");
    if (!result->len && function_result_type(function)->kind == TYPE_POINTER)
        g_string_append(result, " unknown");
    if (draft.success && *draft.success)
        g_string_append_printf(result, " %s", draft.success);
    g_string_append_printf(line, result->len ? ") ->%s" : ")%s", result->str);
    return g_string_free(line, FALSE);
}

bool infer_has_shipped_model(const Inference *inference, const Entity *function) {
    const Model *model = inference->knowledge.model_of[function->number];
    return model && model->is_shipped;
}
