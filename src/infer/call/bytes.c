#include "infer/call/bytes.h"

#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

enum { DESCRIPTOR_BITS = 32 };

static bool may_hold_pointers(const Actual *actual) {
    return actual->pointee &&
           (actual->pointee->kind == TYPE_VOID || actual->pointee->kind >= TYPE_POINTER);
}

static bool may_hold_owners(const Actual *actual) {
    return may_hold_pointers(actual) ||
           (actual->pointee && actual->pointee->size * 8 == DESCRIPTOR_BITS);
}

void bytes_write(const Modelled *run, State *state) {
    Walk *walk = run->walk;
    const Call *call = run->call;
    const Model *model = run->model;
    if (call->count < (model->clears ? 2U : 3U))
        return;
    const Actual *to = &call->arguments[0], *from = &call->arguments[1];
    Range size = range_of(state, modelled_argument(run, model->clears ? 2 : 3));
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
            if (target.slot)
                slots_add(&walk->disturbs, target.slot);
            state_note_aliased(state, UINT64_MAX);
        }
        havoc_scalars(walk, state, to->value);
        /* Elements that have moved up must not read as they did on entry. */
        target.bits = WHOLE_OBJECT / 2;
        if (model->copies && to->value->root == from->value->root && !target.slot &&
            may_hold_pointers(to) && to->pointee->kind != TYPE_VOID)
            store_unknowns(walk, state, target);
    }
}
