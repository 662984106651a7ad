#include "infer/summary/tokens.h"

#include "infer/domain/candidates.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"

static bool returns_pointer(const Walk *walk) {
    return function_result_type(walk->function)->kind == TYPE_POINTER;
}

static bool is_or_may_be(const Term *value, const Term *pointer) {
    return value == pointer || (value->kind == TERM_EITHER && (is_or_may_be(value->a, pointer) ||
                                                               is_or_may_be(value->b, pointer)));
}

/* A plain pointer that is returned is a borrow. */
static bool is_held_by_cell(const Walk *walk, const State *state, const Term *pointer) {

    EACH(const Cell, cell, state->cells)
        if (is_or_may_be(cell->value, pointer) &&
            !(returns_pointer(walk) && cell->base->kind == TERM_LOCAL))
            return true;
    return false;
}

static bool consumes(const Walk *walk, const State *state, const Holding *holding) {
    return holding->flags & (HELD_RELEASED | HELD_ESCAPED) || holding->references < 0 ||
           is_held_by_cell(walk, state, holding->object);
}

static bool returns_handle(const Walk *walk) {
    return walk_handle(walk, walk_type(walk, walk->function->symbol->type)->target);
}

static void tidy_parameter(Walk *walk, uint32_t index) {
    const Term *pointer = frame_parameter(walk, index);
    const Exit *consuming = NULL;
    bool retains = false,
         is_internal = !walk->body || (walk->opens_handles && returns_pointer(walk)),
         is_sure = false, is_mixed = false;
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        const Holding *holding = walk_hold(walk, exit->state, pointer);
        retains |= holding->references > 0;
        is_internal |= holding->flags & HELD_DROPPED;
        is_sure |= holding->flags & HELD_RELEASED || holding->references < 0 ||
                   is_held_by_cell(walk, exit->state, pointer);
        is_mixed |= !(holding->flags & HELD_IDLE) && !consumes(walk, exit->state, holding);
        if (!(holding->flags & HELD_IDLE) && consumes(walk, exit->state, holding) &&
            (!consuming || holding->flags & HELD_RELEASED))
            consuming = exit;
    }
    consuming = retains ? NULL : consuming;
    uint32_t role = !consuming ? HELD_USED
                    : is_sure && !(is_mixed && walk->opens_handles && returns_pointer(walk))
                        ? HELD_RELEASED
                        : HELD_ESCAPED;
    const Site *consumed = consuming ? state_holding(consuming->state, pointer)->change : NULL;
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        State *state = exit->state;
        Holding *holding = walk_hold(walk, state, pointer);
        if (consuming && is_sure && !is_internal && !(holding->flags & HELD_IDLE) &&
            !consumes(walk, state, holding))
            propose_kept_argument(walk, exit, pointer, consumed);
        *holding = (Holding){.object = pointer,
                             .change = consumed,
                             .use = holding->use,
                             .release_offset = OFFSET_UNKNOWN,
                             .flags = HELD_HANDLE | role};
        KEEP_IF(Cell, cell, state->cells, term_outermost(cell->base) != pointer);
        KEEP_IF(Holding, other, state->holdings,
                other->object == pointer || term_outermost(other->object) != pointer);
        EACH(Cell, cell, state->cells)
            if (cell->value == pointer && cell != frame_result(walk, state) && consuming)
                cell->value =
                    term_as_pointer(term_leaf(&walk->terms, TERM_UNKNOWN, walk_key(walk, index)));
    }
}

static bool returns_token(Walk *walk) {
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        const Cell *result = frame_result(walk, exit->state);
        const Term *pointer = result ? result->value->root : walk->terms.zero;
        const Holding *holding = state_holding(exit->state, pointer);
        if (holding && !(holding->flags & HELD_IDLE) &&
            (pointer->kind == TERM_FRESH || pointer->kind == TERM_PARAMETER ||
             holding->references > 0))
            return true;
    }
    return false;
}

static void return_token(Walk *walk, TypeId type) {
    walk->span = &walk->function->symbol->span;
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        State *state = exit->state;
        const Cell *result = frame_result(walk, state);
        if (result && result->value->root->kind != TERM_PARAMETER) {
            const Term *old = result->value;
            Holding *holding = state_holding(state, old->root);
            if (holding && holding->references > 0 && old->root->kind != TERM_FRESH)
                holding->references--;
            else
                escape(walk, state, old);
        }
        const Term *token = acquire(walk, state, 0, FAMILY_ANY, NULL);
        term_notes(token)->origin = NULL;
        walk_hold(walk, state, token)->flags |= HELD_HANDLE;
        store_value(
            walk, state,
            (Address){walk_local(walk, RESULT_LOCAL), 0, type_bits(walk_type(walk, type)), 0}, type,
            token, STEP_NONE);
    }
}

void handles_tidy_exits(Walk *walk) {
    const Type *signature = walk_type(walk, walk->function->symbol->type);
    walk_move_to(walk, NULL, &walk->function->symbol->span);
    bool has_token = returns_handle(walk) && returns_token(walk);
    for (uint32_t i = 0; i < signature->members.count; i++)
        if (walk_handle(walk, walk->unit->fields[signature->members.first + i].type))
            tidy_parameter(walk, i);
    if (has_token)
        return_token(walk, signature->target);
}
