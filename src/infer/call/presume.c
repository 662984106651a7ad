#include "infer/call/presume.h"

#include "infer/call/status.h"
#include "infer/domain/filled.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

enum { PRESUMED_KEY = 0xfffffd, PRESUMED_OUTPUT_KEY = 0xffff00 };

static Parameters bit_of(const Walk *walk, uint32_t argument) {
    return effects_parameter(walk->unit, walk->statement, argument);
}

/* It keeps the object, or may hand it back. */
static bool may_add_reference(const Walk *walk, const Call *call, uint32_t index) {
    const Effects *effects = &walk->knowledge->effect_table->of_entity[call->callee->number];
    return effects->may_keep & bit_of(walk, index) ||
           (call->result_type->kind == TYPE_POINTER &&
            call->result_type->target.index == call->arguments[index].type->target.index);
}

Loans presume_loans(const Walk *walk, State *state, const Call *call) {
    const Belief *belief = walk_belief(walk);
    Loans loans;
    loans.count = loans.confined = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *object = call->arguments[i].value->root;
        Holding *holding = state_holding(state, object);
        uint32_t flags = holding ? holding->flags : 0;
        if (belief->forgets & parameter_bit(i) && object->kind == TERM_LOCAL &&
            !(flags & HELD_ESCAPED))
            loans.confined |= parameter_bit(i);
        if (!call->arguments[i].pointee || (!holding && object->kind != TERM_PARAMETER))
            continue;
        Parameters bit = bit_of(walk, i);
        bool is_lent =
            object->kind == TERM_LOCAL
                ? flags & HELD_FILLED && belief->refills & bit
                : belief->lent & bit && !(flags & (HELD_ESCAPED | HELD_RELEASED | HELD_FLOATING)) &&
                      (flags & HELD_OWNED || object->kind == TERM_PARAMETER) &&
                      /* What becomes of a record there is up to each call's format. */
                      !(bit == EXTRA_ARGUMENTS && type_is_record(call->arguments[i].pointee)) &&
                      state_is_only_in_variables(state, object);
        /* Callers drop their own reference to a library's object whether or not it is kept. */
        if (is_lent && family_is_counted(object->detail) && call->callee)
            is_lent = !may_add_reference(walk, call, i);
        if (is_lent && flags & HELD_MAYBE_ABSENT)
            holding->flags |= HELD_SURELY_USED;
        if (is_lent && loans.count < MOST_LOANS)
            loans.at[loans.count++] =
                (Loan){holding ? *holding : (Holding){.object = object},
                       state_count_holders(state, object), object->was_given_up};
        if (holding)
            holding->flags &= ~HELD_FILLED;
    }
    return loans;
}

static void take_back(State *state, const Loan *lent) {
    const Holding *loan = &lent->holding;
    Holding *holding = state_holding(state, loan->object);
    if (!holding || holding->cause == ENDING_BACK_POINTER || holding->kept_in ||
        state_count_holders(state, loan->object) < lent->holder_count ||
        (holding->flags & (HELD_ESCAPED | HELD_RELEASED | HELD_TAKEN)) != HELD_ESCAPED)
        return;
    /* The callee has dropped our reference, which is no loss of track. */
    if (holding->references < loan->references && holding->flags & HELD_DROPPED)
        return;
    /* It has come back as the result too, perhaps with a reference of its own. */
    if (loan->flags & HELD_REFERENCE &&
        state_count_holders(state, loan->object) > lent->holder_count)
        return;
    holding->flags &= ~HELD_ESCAPED;
    holding->cause = 0;
    holding->loss = NULL;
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
               : object->kind == TERM_INSIDE ||
                     (object->kind == TERM_LOAD && object->source &&
                      object->source->kind == TERM_LOCAL && object->a != object->source);
}

/* NULL when the place is known to hold something else than a new object. */
static const Term *replace_lost(Walk *walk, State *state, const Call *call, const Term *lost,
                                uint32_t key) {
    if (is_nothing(state, lost) || !is_lost_track_of(state, call, lost))
        return NULL;
    Range range = range_of(state, lost);
    escape(walk, state, lost);
    const Term *made = acquire(walk, state, key, FAMILY_ANY, NULL);
    term_notes(made)->is_presumed = true;
    if (!range_has(range, 0))
        state_set_fact(&walk->states, state, made, RANGE_NOT_ZERO);
    clobber(walk, state, made, NULL);
    return made;
}

static void take_result(Walk *walk, State *state, const Call *call) {
    const Cell *cell = state_cell(state, call->target.base, call->target.offset);
    const Term *made = cell ? replace_lost(walk, state, call, cell->value, PRESUMED_KEY) : NULL;
    if (!made)
        return;
    /* A library may have another way to say that it has made nothing. */
    if (call->callee && !call->callee->body)
        walk_hold(walk, state, made)->flags |= HELD_MAYBE_ABSENT;
    term_notes(made)->fails_without_memory = walk_type(walk, call->result_type->target)->size <= 1;
    call_return(walk, state, call, made);
}

static bool has_lost_output(Walk *walk, State *state, const Call *call, uint32_t index) {
    if (!(walk_belief(walk)->outputs & bit_of(walk, index)))
        return false;
    const Term *value =
        load(walk, state, address_at(walk, call->arguments[index].value, POINTER_BITS, 0), true);
    return !is_nothing(state, value) && is_lost_track_of(state, call, value);
}

/* Returns the state in which the call has failed, and left its outputs alone; or NULL. */
static State *take_outputs(Walk *walk, State *state, const Call *call) {
    uint32_t first = 0;
    while (first < call->count && !has_lost_output(walk, state, call, first))
        first++;
    if (first == call->count)
        return NULL;
    const Cell *status = walk_belief(walk)->success
                             ? state_cell(state, call->target.base, call->target.offset)
                             : NULL;
    State *failure = NULL;
    if (status) {
        const Term *result = status->value;
        Range good = range_between(0, 0), bad = RANGE_NOT_ZERO;
        bool is_zero = walk_belief(walk)->success == SUCCESS_ZERO;
        if (!range_overlaps(range_of(state, result), is_zero ? good : bad))
            return NULL;
        failure = state_copy(&walk->states, state);
        if (!assume_range(walk, failure, result, is_zero ? bad : good))
            state_discard(&walk->states, g_steal_pointer(&failure));
        state->is_impossible |= !assume_range(walk, state, result, is_zero ? good : bad);
    }
    for (uint32_t i = first; i < call->count; i++) {
        Address output = address_at(walk, call->arguments[i].value, POINTER_BITS, 0);
        const Term *made = has_lost_output(walk, state, call, i)
                               ? replace_lost(walk, state, call, load(walk, state, output, true),
                                              PRESUMED_OUTPUT_KEY + i)
                               : NULL;
        if (!made)
            continue;
        walk_hold(walk, state, made)->flags |= status ? 0 : HELD_MAYBE_ABSENT;
        store(walk, state, output, made, STEP_NONE);
    }
    return failure;
}

/* An object that only a belief makes ours is also released by one. */
static void give_back(Walk *walk, State *state, const Call *call, Parameters releases) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *object = call->arguments[i].value->root;
        if (releases & parameter_bit(i) && state_flags(state, object) & HELD_OWNED &&
            object->is_presumed) {
            walk_blame(walk, ENDING_RELEASED, NULL);
            escape(walk, state, object);
        }
    }
}

/* A node with the same key in another container is another node. */
static void remove_node(Walk *walk, State *state, const Call *call, uint32_t variable) {
    const Cell *cell = state_cell(state, walk_local(walk, variable), 0);
    const Term *node = cell ? cell->value : NULL;
    if (!node || node->kind != TERM_LOAD || !walk->loop_depth ||
        state_flags(state, node) & (HELD_RELEASED | HELD_DROPPED))
        return;
    const Term *container = term_outermost(node);
    bool is_searched = container->kind == TERM_GLOBAL && call->count == 1;
    for (uint32_t i = 0; i < call->count; i++)
        is_searched |=
            call->arguments[i].pointee && call->arguments[i].value->root == node->a->root;
    const Summary *summary = call_callee_summary(walk);
    if (!is_searched || !summary || summary->is_cautious ||
        !(slots_have(summary->takes, node->slot) || slots_have(summary->disturbs, node->slot)))
        return;
    release(walk, state, node, (Release){FAMILY_ANY, HELD_UNSURE, NULL});
}

State *presume_after(Walk *walk, State *state, const Call *call, const Loans *loans) {
    const Belief *belief = walk_belief(walk);
    for (uint32_t i = 0; i < loans->count; i++) {
        if (loans->at[i].holding.object->kind == TERM_LOCAL)
            filled_restore(walk, state, &loans->at[i].holding);
        else
            take_back(state, &loans->at[i]);
    }
    for (uint32_t i = 0; loans->confined && i < call->count; i++) {
        Holding *variable = state_holding(state, call->arguments[i].value->root);
        if (variable && loans->confined & parameter_bit(i))
            variable->flags &= ~HELD_ESCAPED;
    }
    for (uint32_t i = 0; belief->refills && i < call->count; i++)
        if (belief->refills & bit_of(walk, i))
            filled_note(walk, state, call->arguments[i].value->root);
    if (belief->removes)
        remove_node(walk, state, call, belief->removes);
    if (belief->releases)
        give_back(walk, state, call, belief->releases);
    if (belief->makes && call->target.base)
        take_result(walk, state, call);
    status_interpret(walk, state, call);
    State *failure = belief->outputs ? take_outputs(walk, state, call) : NULL;
    if (!failure)
        return state;
    failure->next = state->next;
    return state->next = failure;
}
