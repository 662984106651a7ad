#include "infer/call/presume.h"

#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

enum { PRESUMED_KEY = 0xfffffd };

static const Effects *effects_of(const Walk *walk, const Call *call) {
    return &walk->knowledge->effect_table->of_entity[call->callee->number];
}

static bool has_flags(const Walk *walk, Flags needed) {
    return flags_include(effects_flags(walk->unit, walk->statement), needed);
}

/* One that sits in a field may be reached by the callee in other ways. */
static bool is_only_in_variables(const State *state, const Term *object) {
    EACH(const Cell, cell, state->cells)
        if (cell->value->root == object && cell->base->root->kind != TERM_LOCAL)
            return false;
    return true;
}

/* A conversion that printf lacks may be one that releases its argument. */
static bool has_odd_format(const Walk *walk) {
    Rows arguments = walk->statement->arguments;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Operand *value = &walk->unit->arguments[arguments.first + i].value;
        const char *at =
            value->kind == OPERAND_STRING ? unit_string(walk->unit, value->string) : "";
        for (; (at = strchr(at, '%')); at++) {
            at += 1 + strspn(at + 1, "-+ #'.*$0123456789");
            at += strspn(at, "hlLjzt");
            if (!*at || !strchr("diouxXeEfFgGcspm%", *at))
                return true;
        }
    }
    return false;
}

/* What becomes of a record among the extra arguments is up to each call's own format. */
static bool is_among(const Walk *walk, const Call *call, uint32_t index, Parameters borrows) {
    Parameters bit = effects_parameter(walk->unit, walk->statement, index);
    return borrows & bit &&
           !(bit == EXTRA_ARGUMENTS && type_is_record(call->arguments[index].pointee));
}

Loans presume_loans(const Walk *walk, const State *state, const Call *call) {
    Loans loans;
    loans.count = 0;
    const Effects *effects = effects_of(walk, call);
    Parameters borrows =
        effects->borrows && has_flags(walk, effects->borrowing_flags) ? effects->borrows : 0;
    /* What comes with a callback is kept for it. */
    for (uint32_t i = 0; borrows && i < call->count; i++)
        if (call->arguments[i].value->kind == TERM_FUNCTION)
            borrows = 0;
    if (borrows & EXTRA_ARGUMENTS && has_odd_format(walk))
        borrows &= ~EXTRA_ARGUMENTS;
    for (uint32_t i = 0; borrows && i < call->count && loans.count < MOST_LOANS; i++) {
        const Term *object = call->arguments[i].value->root;
        const Holding *holding = state_holding(state, object);
        uint32_t flags = holding ? holding->flags : 0;
        if (!call->arguments[i].pointee || flags & (HELD_ESCAPED | HELD_RELEASED) ||
            !(flags & HELD_OWNED || object->kind == TERM_PARAMETER) ||
            !is_among(walk, call, i, borrows) || !is_only_in_variables(state, object))
            continue;
        /* Callers drop their own reference to a library's object whether or not it is kept. */
        if (family_is_counted(object->detail) && effects->may_keep & parameter_bit(i))
            continue;
        loans.at[loans.count++] = (Loan){holding ? *holding : (Holding){.object = object},
                                         state_count_holders(state, object), object->was_given_up};
    }
    return loans;
}

static void take_back(State *state, const Loan *lent) {
    const Holding *loan = &lent->holding;
    Holding *holding = state_holding(state, loan->object);
    if (!holding || state_count_holders(state, loan->object) < lent->holder_count ||
        (holding->flags & (HELD_ESCAPED | HELD_RELEASED | HELD_TAKEN)) != HELD_ESCAPED)
        return;
    holding->flags &= ~HELD_ESCAPED;
    holding->flags |= loan->object->is_input ? HELD_DRAINED | HELD_CLOBBERED
                                             : loan->flags & (HELD_OWNED | HELD_MAYBE_ABSENT);
    /* The callee may have taken a reference of its own. */
    if (holding->flags & HELD_COUNTED)
        holding->flags = (holding->flags & ~HELD_COUNTED) | HELD_REFERENCE;
    holding->flags |= family_is_counted(loan->object->detail) ? HELD_SHARED : 0;
    holding->references = loan->references;
    term_notes(loan->object)->was_given_up = lent->was_given_up;
}

static bool is_lost_track_of(const State *state, const Call *call, const Term *result) {
    const Term *object = result->root;
    if (object->kind == TERM_EITHER)
        return is_lost_track_of(state, call, object->a) || is_lost_track_of(state, call, object->b);
    for (uint32_t i = 0; i < call->count; i++)
        if (call->arguments[i].value->root == object)
            return false;
    return object->kind == TERM_UNKNOWN ? object->detail != UNKNOWN_PENDING
           : object->kind == TERM_FRESH
               ? state_flags(state, object) & HELD_ESCAPED
               : object->kind == TERM_INSIDE || (object->kind == TERM_LOAD && object->source &&
                                                 object->source->kind == TERM_LOCAL);
}

static void take_result(Walk *walk, State *state, const Call *call) {
    const Cell *cell = state_cell(state, call->target.base, call->target.offset);
    if (!cell || is_nothing(state, cell->value) || !is_lost_track_of(state, call, cell->value))
        return;
    Range range = range_of(state, cell->value);
    escape(walk, state, cell->value);
    const Term *made = acquire(walk, state, PRESUMED_KEY, FAMILY_ANY, NULL);
    if (!range_has(range, 0))
        state_set_fact(&walk->states, state, made, RANGE_NOT_ZERO);
    /* A library may have another way to say that it has made nothing. */
    if (!call->callee->body)
        walk_hold(walk, state, made)->flags |= HELD_MAYBE_ABSENT;
    clobber(walk, state, made, NULL);
    call_return(walk, state, call, made);
}

/* An object that only the votes make ours is also released by the votes. */
static void give_back(Walk *walk, State *state, const Call *call, Parameters releases) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *object = call->arguments[i].value->root;
        if (releases & parameter_bit(i) && state_flags(state, object) & HELD_OWNED &&
            key_which(object->number) == PRESUMED_KEY)
            escape(walk, state, object);
    }
}

void presume_after(Walk *walk, State *state, const Call *call, const Loans *loans) {
    for (uint32_t i = 0; i < loans->count; i++)
        take_back(state, &loans->at[i]);
    const Effects *effects = effects_of(walk, call);
    const Model *model = walk->knowledge->model_of[call->callee->number];
    if (effects->releases)
        give_back(walk, state, call, effects->releases);
    if (effects->makes && has_flags(walk, effects->making_flags) && (!model || model->is_unknown) &&
        call->target.base && call->result_type->kind == TYPE_POINTER)
        take_result(walk, state, call);
}
