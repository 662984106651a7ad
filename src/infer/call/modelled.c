#include "infer/call/modelled.h"

#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

enum { DESCRIPTOR_BITS = 32, RESULT_KEY = 64 };

/* Counted from 1, as in a model. */
static const Term *argument(Walk *walk, const Call *call, unsigned number) {
    return number && number <= call->count ? call->arguments[number - 1].value : walk->terms.zero;
}

static const Term *somewhere_in(Walk *walk, const Term *pointer, uint32_t which) {
    if (!term_is_object(pointer->root))
        return term_as_pointer(term_leaf(&walk->terms, TERM_UNKNOWN, walk_key(walk, which)));
    return term_intern(&walk->terms, TERM_WITHIN, 0, walk_key(walk, which), pointer->root, NULL);
}

static bool may_hold_pointers(const Actual *actual) {
    return actual->pointee &&
           (actual->pointee->kind == TYPE_VOID || actual->pointee->kind >= TYPE_POINTER);
}

static bool may_hold_owners(const Actual *actual) {
    return may_hold_pointers(actual) ||
           (actual->pointee && actual->pointee->size * 8 == DESCRIPTOR_BITS);
}

static void write_through(Walk *walk, State *state, const Actual *actual) {
    if (actual->pointee &&
        (actual->pointee->kind == TYPE_POINTER || actual->pointee->kind == TYPE_VOID)) {
        drain(walk, state, actual->value);
        Address address = address_at(walk, actual->value, POINTER_BITS, 0);
        if (actual->pointee->kind == TYPE_POINTER)
            store(walk, state, address, term_unknown(&walk->terms), STEP_NONE);
    }
    havoc_scalars(walk, state, actual->value);
}

static void store_resource(Walk *walk, State *state, const Term *pointer, uint32_t which,
                           uint8_t family) {
    bool is_integer = family_is_integer(family);
    const Term *fresh = acquire(walk, state, which, family, NULL);
    state_set_fact(&walk->states, state, fresh, range_between(!is_integer, INT64_MAX));
    store(walk, state, address_at(walk, pointer, is_integer ? DESCRIPTOR_BITS : POINTER_BITS, 0),
          fresh, STEP_NONE);
}

/* What happens whether or not the call succeeds. */
static void act(Walk *walk, State *state, const Call *call, const Model *model, uint32_t index) {
    const Actual *actual = &call->arguments[index];
    Action action = model_action(model, index);
    bool is_extra = index >= model->parameter_count;
    if (action.kind == ACTION_NONE || actual->is_record ||
        (is_extra && action.kind == ACTION_READ && !call_prints_text(call, index)))
        return;
    if (action.kind == ACTION_DROP) {
        release(walk, state, actual->value, (Release){.family = action.detail});
        return;
    }
    /* The program crashes before it can lose anything. */
    if (state->lacks_memory && action.kind <= ACTION_WRITE && actual->pointee &&
        actual->value == walk->terms.zero && !is_extra)
        state->is_impossible = true;
    if (action.kind != ACTION_RESIZE)
        use(walk, state, actual->value, true, NULL);
    if (!actual->pointee) {
        if (action.kind == ACTION_KEEP)
            escape(walk, state, actual->value);
        return;
    }
    if (action.kind >= ACTION_REGROW && is_nothing(state, actual->value))
        return;
    Address target = address_at(walk, actual->value, POINTER_BITS, 0);
    switch (action.kind) {
    case ACTION_READ:
        /* Pointers that are written to a pipe come out at the other end. */
        if (actual->pointee->kind == TYPE_POINTER &&
            walk_type(walk, actual->type->target)->kind == TYPE_VOID)
            drain(walk, state, actual->value);
        break;
    case ACTION_WRITE:
        if (!((model->copies || model->fills || model->clears) && index == 0))
            write_through(walk, state, actual);
        break;
    case ACTION_KEEP:
        escape(walk, state, actual->value);
        clobber(walk, state, actual->value, NULL);
        break;
    case ACTION_SINK:
        drain(walk, state, actual->value);
        clobber(walk, state, actual->value, NULL);
        break;
    case ACTION_REGROW:
        release(walk, state, load(walk, state, target, true),
                (Release){.family = action.detail, .flags = HELD_MOVED});
        store_resource(walk, state, actual->value, index, action.detail);
        break;
    case ACTION_INTO:
        store(walk, state, target, somewhere_in(walk, argument(walk, call, action.detail), index),
              STEP_NONE);
        break;
    case ACTION_ADVANCE:
        store(walk, state, target, somewhere_in(walk, load(walk, state, target, true), index),
              STEP_NONE);
        break;
    default:
        break;
    }
}

static void move_contents(Walk *walk, State *state, const Term *to, const Term *from) {
    const Term *old = from->root;
    if (old->kind != TERM_FRESH || old != from || state_flags(state, old) & HELD_ESCAPED) {
        drain(walk, state, from);
        return;
    }
    EACH(Cell, cell, state->cells)
        if (cell->base == old)
            cell->base = to;
    state_sort(state);
    Holding *holding = walk_hold(walk, state, old), before = *holding;
    holding->flags &= ~HELD_ELEMENTS;
    holding = walk_hold(walk, state, to);
    holding->flags |= before.flags & HELD_ELEMENTS;
    holding->change = before.change;
}

static void act_on_success(Walk *walk, State *state, const Call *call, const Model *model,
                           const Term *result) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *value = call->arguments[i].value;
        Action action = model_action(model, i);
        if (action.kind == ACTION_TAKE) {
            hand_over(walk, state, value);
        } else if (action.kind == ACTION_RESIZE) {
            if (result->kind == TERM_FRESH)
                move_contents(walk, state, result, value);
            release(walk, state, value, (Release){.family = action.detail, .flags = HELD_MOVED});
        } else if ((action.kind == ACTION_OUT || action.kind == ACTION_PAIR) &&
                   !is_nothing(state, value)) {
            store_resource(walk, state, value, 2 * i, action.detail);
            if (action.kind == ACTION_PAIR)
                store_resource(walk, state, term_plus(&walk->terms, value, sizeof(int)), 2 * i + 1,
                               action.detail);
        }
    }
}

/* memcpy, memset and bzero. */
static void write_bytes(Walk *walk, State *state, const Call *call, const Model *model) {
    if (call->count < (model->clears ? 2U : 3U))
        return;
    const Actual *to = &call->arguments[0], *from = &call->arguments[1];
    Range size = range_of(state, argument(walk, call, model->clears ? 2 : 3));
    bool is_sized = range_is_single(size) && size.low > 0 && size.low < WHOLE_OBJECT / 8;
    Address target = address_at(walk, to->value, is_sized ? (uint32_t)size.low * 8 : 0, 0);
    if (is_sized && model->copies && (may_hold_pointers(from) || may_hold_pointers(to))) {
        const Type *type = from->pointee && from->pointee->size == (uint64_t)size.low
                               ? from->pointee
                               : to->pointee;
        copy_memory(walk, state, target, address_at(walk, from->value, target.bits, 0),
                    walk->module, type && type->size == (uint64_t)size.low ? type : NULL);
    } else if (is_sized && !model->copies && !actual_is_text(to) &&
               (model->clears || range_is(range_of(state, from->value), 0))) {
        store_zeros(walk, state, target);
    } else {
        if (model->copies && (may_hold_owners(from) || from->value->root->kind == TERM_LOCAL))
            drain(walk, state, from->value);
        if (may_hold_pointers(to) && to->pointee->kind != TYPE_VOID) {
            drain(walk, state, to->value);
            clobber(walk, state, to->value, NULL);
            state_note_aliased(state, UINT64_MAX);
        }
        havoc_scalars(walk, state, to->value);
    }
}

static const Term *make_resource(Walk *walk, State *state, const Model *model) {
    const Term *fresh = acquire(walk, state, RESULT_KEY, model->family, NULL);
    term_notes(fresh)->fails_without_memory = model->family == FAMILY_MEMORY && !model->unless;
    if (family_is_integer(model->family))
        state_set_fact(&walk->states, state, fresh, range_between(-1, INT64_MAX));
    if (model->is_zeroed)
        fill_with(walk, state, (Address){fresh, 0, WHOLE_OBJECT, 0}, walk->terms.zero);
    return fresh;
}

static const Term *make_result(Walk *walk, State *state, const Call *call, const Model *model) {
    if (model->unless && !is_nothing(state, argument(walk, call, model->unless)))
        return somewhere_in(walk, argument(walk, call, model->unless), RESULT_KEY);
    if (model->is_owned)
        return make_resource(walk, state, model);
    if (model->same)
        return argument(walk, call, model->same);
    if (model->from && model_action(model, model->from - 1).kind == ACTION_ADVANCE)
        return load(walk, state,
                    address_at(walk, argument(walk, call, model->from), POINTER_BITS, 0), true);
    if (model->replaces)
        return term_constant(&walk->terms, -1);
    if (model->is_stack)
        return term_leaf(&walk->terms, TERM_LOCAL, -walk_key(walk, RESULT_KEY));
    const Term *answer =
        model->is_pure ? call_answer(walk, state, call) : call_any_result(walk, call);
    if (model->is_pure && call->result_type->kind == TYPE_INTEGER &&
        !call->result_type->is_signed && !state_fact(state, answer))
        state_set_fact(&walk->states, state, answer, range_between(0, INT64_MAX));
    const Term *whole = argument(walk, call, model->from)->root;
    if (model->is_static && !model->from && call->callee) {
        whole = term_intern(&walk->terms, TERM_LITERAL, model->is_cause ? LITERAL_CAUSE : 0,
                            -(int64_t)g_str_hash(call->callee->name) - 1, NULL, NULL);
        term_notes(whole)->name = call->callee->name;
    }
    if (term_is_object(whole) || whole->name)
        return term_intern(&walk->terms, TERM_WITHIN, 0, answer->id, whole, NULL);
    return answer;
}

static bool depends_on_success(const Call *call, const Model *model) {
    for (uint32_t i = 0; i < call->count; i++)
        if (model_action(model, i).kind >= ACTION_TAKE &&
            model_action(model, i).kind <= ACTION_PAIR)
            return true;
    return false;
}

/* The system calls that make descriptors fail with -1 alone, and callers test for just that. */
static Range failure_range(const Call *call, const Model *model) {
    for (uint32_t i = 0; i < call->count; i++)
        if (model_action(model, i).kind >= ACTION_OUT &&
            model_action(model, i).kind <= ACTION_PAIR &&
            model_action(model, i).detail == FAMILY_DESCRIPTOR)
            return range_meet(model->failure, range_between(-1, -1));
    return model->failure;
}

/* Returns the state in which the call fails, if it can; `state` is then that in which it succeeds.
 */
static State *split_off_failure(Walk *walk, State *state, const Call *call, const Model *model,
                                const Term *result) {
    if (!model->is_owned && !model->has_success)
        return NULL;
    bool is_integer = family_is_integer(model->family);
    State *failure = state_copy(&walk->states, state);
    assume_range(walk, failure, result,
                 model->is_owned ? range_between(-is_integer, -is_integer)
                                 : failure_range(call, model));
    assume_range(walk, state, result,
                 model->is_owned ? range_between(!is_integer, INT64_MAX) : model->success);
    for (uint32_t i = 0; i < call->count; i++) {
        Action action = model_action(model, i);
        /* A size of zero makes NULL a success. */
        for (uint32_t j = i + 1; action.kind == ACTION_RESIZE && j < call->count; j++)
            if (!assume_range(walk, failure, call->arguments[j].value, RANGE_NOT_ZERO))
                release(walk, failure, call->arguments[i].value,
                        (Release){.family = action.detail});
        /* Callers who take an empty text for a failure know that theirs is not empty. */
        if (action.kind == ACTION_OUT && action.detail == FAMILY_MEMORY && model->success.high > 0)
            assume_range(walk, state, result, RANGE_NOT_ZERO);
        failure->lacks_memory |= (action.kind == ACTION_OUT && action.detail == FAMILY_MEMORY) ||
                                 (action.kind == ACTION_TAKE && model->is_owned);
    }
    call_return(walk, failure, call,
                model->is_owned ? term_constant(&walk->terms, -is_integer) : result);
    return failure;
}

/* A descriptor that becomes a standard stream, or that was one already, is meant to stay open. */
static void redirect(Walk *walk, State *state, const Call *call) {
    const Term *to = argument(walk, call, 2);
    if (to->kind != TERM_FRESH)
        escape(walk, state, argument(walk, call, 1));
    else if (call->target.base && is_users_name(call->target.base->name))
        escape(walk, state, to); /* the result is another name for it */
}

State *call_model(Walk *walk, State *state, const Call *call, const Model *model) {
    const Term *result = make_result(walk, state, call, model);
    for (uint32_t i = 0; i < call->count; i++)
        act(walk, state, call, model, i);
    if (model->never || (model->never_when &&
                         !range_has(range_of(state, argument(walk, call, model->never_when)), 0))) {
        walk->may_end_process = true;
        state_discard(&walk->states, state);
        return NULL;
    }
    walk->is_impure |= !model->is_pure;
    if (model->copies || model->fills || model->clears)
        write_bytes(walk, state, call, model);
    if (model->redirects)
        redirect(walk, state, call);
    if (model->replaces)
        for (uint32_t i = 0; i < state->holdings.count; i++)
            if (state->holdings.at[i].flags & HELD_OWNED)
                escape(walk, state, state->holdings.at[i].object);
    State *failure = NULL;
    if (depends_on_success(call, model)) {
        failure = split_off_failure(walk, state, call, model, result);
        act_on_success(walk, state, call, model, result);
    }
    call_return(walk, state, call, result);
    state->next = failure;
    return state;
}
