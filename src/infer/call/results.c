#include "infer/call/results.h"

#include "infer/domain/memory.h"
#include "infer/domain/parents.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/references.h"

static bool fails_without_memory(const Model *model) {
    bool has_other_cause = model->unless || model->is_optional || model->failing;
    for (uint32_t i = 0; i < model->parameter_count; i++)
        has_other_cause |= model->parameters[i].when == WHEN_FAILURE;
    return model->allocates || (model->family == FAMILY_MEMORY && !has_other_cause);
}

static const Term *make_object(const Modelled *run, State *state) {
    Walk *walk = run->walk;
    const Model *model = run->model;
    const Term *fresh = reference_acquire(walk, state, MODELLED_RESULT_KEY, model->family);
    term_notes(fresh)->fails_without_memory = fails_without_memory(model);
    Holding *holding = state_holding(state, fresh);
    holding->flags |= HELD_SHARED * model->is_shared | HELD_FLOATING * model->is_floating;
    if (model->has_elements) {
        holding->flags |= HELD_ELEMENTS;
        holding->change = fresh->origin;
    }
    /* It is not new to the program, so it may equal other pointers. */
    if (model->is_borrowed) {
        holding->flags = HELD_BORROWED | HELD_REFERENCE;
        parent_set(walk, state, fresh, modelled_argument(run, model->part));
    }
    if (family_is_integer(model->family))
        state_set_fact(&walk->states, state, fresh, range_between(-1, INT64_MAX));
    if (model->is_holder)
        store(walk, state, (Address){fresh, HOLDER_OFFSET, POINTER_BITS, 0}, walk->terms.zero,
              STEP_NONE);
    if (model->is_zeroed)
        fill_with(walk, state, (Address){fresh, 0, WHOLE_OBJECT, 0}, walk->terms.zero);
    return fresh;
}

static Address target_of(const Modelled *run, unsigned number) {
    return address_at(run->walk, modelled_argument(run, number), POINTER_BITS, 0);
}

static const Term *make_answer(const Modelled *run, State *state) {
    Walk *walk = run->walk;
    const Call *call = run->call;
    const Model *model = run->model;
    const Term *answer = model->is_pure ? call_answer(walk, state, call) : call_any_result(walk);
    if (model->is_pure && call->result_type->kind == TYPE_INTEGER &&
        !call->result_type->is_signed && !state_fact(state, answer))
        state_set_fact(&walk->states, state, answer, range_between(0, INT64_MAX));
    if (model->has_success && model->failure.low == -1 && model->success.low == 0 &&
        !state_fact(state, answer))
        state_set_fact(&walk->states, state, answer, range_join(model->failure, model->success));
    const Term *whole = modelled_argument(run, model->from)->root;
    if (model->is_static && !model->from && call->callee) {
        whole = term_intern(&walk->terms, TERM_LITERAL, model->is_cause ? LITERAL_CAUSE : 0,
                            -(int64_t)g_str_hash(call->callee->name) - 1, NULL, NULL);
        term_notes(whole)->name = call->callee->name;
    }
    if (term_is_object(whole) || whole->name)
        return term_intern(&walk->terms, TERM_WITHIN, 0, answer->id, whole, NULL);
    return answer;
}

static const Term *make_value(const Modelled *run, State *state) {
    Walk *walk = run->walk;
    const Model *model = run->model;
    if (model->is_null ||
        (model->null_with && is_nothing(state, modelled_argument(run, model->null_with))))
        return walk->terms.zero;
    if (model->unless && !is_nothing(state, modelled_argument(run, model->unless)))
        return somewhere_in(walk, modelled_argument(run, model->unless), MODELLED_RESULT_KEY);
    /* The program may have taken the pointer from its field already. */
    const Term *whole = modelled_argument(run, model->inside);
    if (model->inside && !run->call->target.base &&
        (whole->was_read || whole->kind != TERM_FRESH || (whole->origin && whole->origin->inner)))
        return walk->terms.zero;
    if (model->is_owned || model->is_child || model->is_borrowed)
        return make_object(run, state);
    if (model->same)
        return modelled_argument(run, model->same);
    if (model->taken) {
        const Term *value = load(walk, state, target_of(run, model->taken), true);
        store(walk, state, target_of(run, model->taken), walk->terms.zero, STEP_NONE);
        return value;
    }
    if (model->from && model_action(model, model->from - 1).kind == ACTION_ADVANCE)
        return load(walk, state, target_of(run, model->from), true);
    int count = model->tells_last ? reference_count(state, modelled_argument(run, 1)) : 0;
    if (count)
        return term_constant(&walk->terms, count == 1);
    if (model->replaces)
        return term_constant(&walk->terms, -1);
    if (model->is_stack)
        return term_leaf(&walk->terms, TERM_LOCAL, -walk_key(walk, MODELLED_RESULT_KEY));
    return make_answer(run, state);
}

const Term *result_make(const Modelled *run, State *state) {
    const Model *model = run->model;
    const Term *result = make_value(run, state);
    /* An object that we had lost track of is followed again, under the name of the result. */
    if (model->under && result->kind != TERM_FRESH && term_is_object(result) &&
        run->call->target.base && !is_nothing(state, result) &&
        !is_nothing(state, modelled_argument(run, model->under))) {
        Range range = range_of(state, result);
        escape(run->walk, state, result);
        result = reference_acquire(run->walk, state, MODELLED_RESULT_KEY, FAMILY_ANY);
        state_set_fact(&run->walk->states, state, result, range);
    }
    if (model->under)
        parent_set(run->walk, state, result, modelled_argument(run, model->under));
    bool is_nonnull = model->is_nonnull ||
                      (model->null_with &&
                       !range_has(range_of(state, modelled_argument(run, model->null_with)), 0));
    if (is_nonnull && !model->same && result->kind != TERM_CONSTANT)
        assume_range(run->walk, state, result, RANGE_NOT_ZERO);
    return result;
}
