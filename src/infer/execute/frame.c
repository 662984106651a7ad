#include "infer/execute/frame.h"

#include "infer/call/retained.h"
#include "infer/checks/fields.h"
#include "infer/checks/invariant.h"
#include "infer/domain/candidates.h"
#include "infer/domain/collect.h"
#include "infer/domain/filled.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"

State *frame_enter(Walk *walk) {
    State *state = state_new(&walk->states);
    walk_move_to(walk, NULL, &walk->function->symbol->span);
    walk_local(walk, RESULT_LOCAL);
    for (uint32_t i = 0; i < walk->body->parameter_count; i++) {
        const Local *declared = walk_declaration(walk, FIRST_PARAMETER + i);
        const Type *type = walk_type(walk, declared->type);
        const Term *parameter = frame_parameter(walk, i);
        term_notes(parameter)->name = unit_string(walk->unit, declared->name);
        term_notes(parameter)->is_pointer = type->kind >= TYPE_POINTER;
        Address local = {walk_local(walk, FIRST_PARAMETER + i), 0, type_bits(type), 0};
        if (is_aggregate(walk, declared->type))
            copy_memory(walk, state, local, (Address){parameter, 0, local.bits, 0}, walk->module,
                        type);
        else
            store_value(walk, state, local, declared->type, parameter, STEP_NONE);
        if (walk_handle(walk, declared->type))
            walk_hold(walk, state, parameter)->flags = HELD_HANDLE;
    }
    return state;
}

static bool is_frame(const Walk *walk, const Term *object) {
    return (walk->caller ? walk_declares(walk, object) : object->kind == TERM_LOCAL) &&
           object->number != walk->first_local + RESULT_LOCAL;
}

static const Term *as_dead(Walk *walk, const Term *local) {
    const Term *dead = term_leaf(&walk->terms, TERM_DEAD, local->number);
    if (!dead->origin) {
        const Local *declared =
            local->number > 0 ? walk_declaration(walk, local->number - walk->first_local) : NULL;
        Site site = {walk->function, declared ? &declared->span : walk->span, NULL, NULL};
        term_notes(dead)->origin = pool_copy(walk->pool, &site, sizeof site);
        term_notes(dead)->name =
            declared && declared->name.index ? unit_string(walk->unit, declared->name) : NULL;
    }
    return dead;
}

/* A word that is a number or a pointer by turns is told apart in ways that we do not follow. */
static bool holds_number(const Walk *walk, const Term *base) {
    bool is_result = base->kind == TERM_LOCAL;
    const Type *type = walk_type(
        walk,
        walk_declaration(walk, is_result ? RESULT_LOCAL : FIRST_PARAMETER + base->number)->type);
    return (is_result ? type : walk_type(walk, type->target))->kind == TYPE_INTEGER;
}

/* As the result, or through an output. */
static bool is_handed_out(Walk *walk, const State *state, const Term *object) {
    EACH(const Cell, cell, state->cells)
        if (cell->value == object && (cell == frame_result(walk, state) ||
                                      (cell->base->kind == TERM_PARAMETER && !cell->slot)))
            return true;
    return false;
}

static void add_exit(Walk *walk, State *state) {
    walk->exits =
        pool_copy(walk->pool, &(Exit){state, walk->span, walk->node, walk->exits}, sizeof(Exit));
}

static void note_survivors(Walk *walk, const State *state) {
    const Cell *result = frame_result(walk, state);
    EACH(const Holding, holding, state->holdings)
        if (holding->flags & HELD_OWNED)
            walk_note_ending(walk, holding->object,
                             result && result->value->root == holding->object
                                 ? ENDING_RETURNED
                                 : ENDING_LEFT_TO_CALLER,
                             NULL);
}

/* Who returns a part of a counted object without a reference to the part hands on the whole's. */
static void pass_reference_with_part(Walk *walk, State *state) {
    const Cell *result = walk->body && !walk->caller ? frame_result(walk, state) : NULL;
    const Term *part = result && result->value->is_pointer ? result->value->root : NULL;
    const Term *whole =
        part && part->kind == TERM_LOAD && !state_holding(state, part) ? part->source : NULL;
    if (whole && state_flags(state, whole) & HELD_REFERENCE &&
        state_flags(state, whole) & HELD_OWNED) {
        walk_blame(walk, ENDING_BACK_POINTER, NULL);
        escape(walk, state, whole);
    }
}

void frame_leave(Walk *walk, State *state) {
    retained_check_frame(walk, state, 0);
    pass_reference_with_part(walk, state);
    /* What this adds comes after the locals. */
    for (uint32_t i = 0; i < state->holdings.count; i++)
        if (state->holdings.at[i].flags & HELD_FILLED &&
            is_frame(walk, state->holdings.at[i].object))
            filled_end(walk, state, state->holdings.at[i].object);
    EACH(const Cell, cell, state->cells)
        state->may_have_lost |= is_frame(walk, cell->base->root) && cell->value->has_fresh;
    KEEP_IF(Cell, cell, state->cells, !is_frame(walk, cell->base->root));
    KEEP_IF(Fill, fill, state->fills, !is_frame(walk, fill->base->root));
    if (state->may_have_lost)
        collect_leaks(walk, state);
    if (walk->caller) {
        EACH(Cell, cell, state->cells)
            if (is_frame(walk, cell->value->root))
                cell->value = as_dead(walk, cell->value->root);
        KEEP_IF(Holding, holding, state->holdings, !is_frame(walk, holding->object));
        add_exit(walk, state);
        return;
    }
    if (walk->tells_all_endings)
        note_survivors(walk, state);
    pending_confirm(state->pending);
    EACH(Cell, cell, state->cells) {
        if (is_frame(walk, cell->value->root) && is_nothing(state, cell->value))
            cell->value = walk->terms.zero;
        if (!is_frame(walk, cell->value->root))
            continue;
        const Term *dead = as_dead(walk, cell->value->root), *base = cell->base;
        bool is_output = base->kind == TERM_PARAMETER && !cell->slot;
        bool is_in_result = base->kind == TERM_FRESH && is_handed_out(walk, state, base) &&
                            state_is_confined(state, base);
        if (base->kind == TERM_LOCAL || is_output || is_in_result) {
            if (walk->body && (is_in_result || !holds_number(walk, base)))
                propose_dangling(walk, state, cell, dead);
            dead = term_as_pointer(term_unknown(&walk->terms));
        } else if (state_flags(state, cell->value->root) & HELD_ESCAPED) {
            /* Code that we did not follow had its address, and may have taken it out again. */
            dead = term_as_pointer(term_unknown(&walk->terms));
        }
        cell->value = dead;
    }
    KEEP_IF(Holding, holding, state->holdings, !is_frame(walk, holding->object));
    const Cell *result = frame_result(walk, state);
    if (result && result->value->root->kind == TERM_FRESH)
        term_notes(result->value->root)->was_given_up = true;
    if (result && result->value->is_pointer && result->value->root->slot) {
        walk_add_evidence(walk, result->value->root->slot,
                          result->value->has_fresh ? EVIDENCE_SHARED : EVIDENCE_HANDED);
        slots_add(&walk->takes, result->value->root->slot);
    }
    fields_note_teardown(walk, state);
    invariant_check(walk, state);
    collect_garbage(walk, state, NO_POSITION);
    add_exit(walk, state);
}
