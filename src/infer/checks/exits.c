#include "infer/checks/exits.h"

#include "infer/domain/candidates.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"
#include "ownership/rules.h"

/* One return reports a failure, and the other something else. */
static bool fails_unlike(Walk *walk, const State *state, const State *other) {
    const Cell *result = frame_result(walk, state), *theirs = frame_result(walk, other);
    if (!result || !theirs || result->value->kind != TERM_CONSTANT)
        return false;
    Range others = range_of(other, theirs->value);
    return !range_has(others, result->value->number) &&
           (result->value->number < 0 || theirs->value->is_pointer);
}

/* A reference that other paths drop again, or hand on with the object. */
static void check_reference(Walk *walk, const Exit *exit, const Holding *holding) {
    if (holding->references <= 0 || holding->flags & (HELD_ESCAPED | HELD_RELEASED | HELD_HANDLE) ||
        state_count_holders(exit->state, holding->object) ||
        is_absent(exit->state, holding->object))
        return;
    for (const Exit *other = walk->exits; other; other = other->next) {
        const Holding *theirs = state_holding(other->state, holding->object);
        if (theirs && fails_unlike(walk, exit->state, other->state) &&
            (theirs->references > 0 ? theirs->flags & HELD_ESCAPED ||
                                          state_count_holders(other->state, holding->object)
                                    : theirs->flags & HELD_DROPPED)) {
            propose_kept_reference(walk, exit, holding);
            return;
        }
    }
}

static bool is_given_up(const State *state, const Term *parameter) {
    const Holding *holding = state_holding(state, parameter);
    return (holding && (holding->flags & (HELD_RELEASED | HELD_ESCAPED | HELD_DROPPED) ||
                        holding->references)) ||
           state_count_holders(state, parameter);
}

static bool is_failure(const Walk *walk, const Cell *result) {
    bool is_pointer =
        walk_type(walk, walk_declaration(walk, RESULT_LOCAL)->type)->kind == TYPE_POINTER;
    return result && result->value->kind == TERM_CONSTANT && result->value->number < is_pointer;
}

/* Is the return that of a check against a caller's mistake? */
static bool rejects_null(const State *state) {
    EACH(const Fact, fact, state->facts)
        if (fact->term->kind == TERM_PARAMETER && fact->term->is_pointer &&
            range_is(fact->range, 0))
            return true;
    return false;
}

/* What takes a `void *` and fails may well be an allocator, whose caller keeps the block. */
static bool is_typed_parameter(const Walk *walk, uint32_t index) {
    const Type *type = walk_type(walk, walk_declaration(walk, FIRST_PARAMETER + index)->type);
    return type->kind == TYPE_POINTER && walk_type(walk, type->target)->kind != TYPE_VOID;
}

/* How many more of the returns with this result give the argument up than keep it, but for one. */
static int count_failures(Walk *walk, const Cell *result, const Term *parameter) {
    int balance = 1;
    const Span *counted = NULL;
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        const Cell *theirs = frame_result(walk, exit->state);
        if (exit->span == counted || !theirs || theirs->value != result->value ||
            is_nothing(exit->state, parameter))
            continue;
        counted = exit->span;
        balance += is_given_up(exit->state, parameter) ? 1 : -1;
    }
    return balance;
}

/* Statements are stored in the order of the text. */
static bool comes_after(const Walk *walk, const Site *site, const Exit *exit) {
    Rows last = exit->node->block->statements;
    return (uintptr_t)site->span >= (uintptr_t)&walk->unit->statements[last.first + last.count];
}

/* The argument is given up on success and on another failure that looks just like this one, so the
 * caller can only take it that it always is. */
static void check_argument(Walk *walk, const Exit *exit, const Term *parameter) {
    const Cell *result = frame_result(walk, exit->state);
    if (!is_failure(walk, result) || is_given_up(exit->state, parameter) ||
        is_nothing(exit->state, parameter))
        return;
    const Holding *released = NULL;
    bool succeeds = false;
    for (const Exit *other = walk->exits; other; other = other->next) {
        const Cell *theirs = frame_result(walk, other->state);
        const Holding *holding = state_holding(other->state, parameter);
        if (!theirs || is_nothing(other->state, parameter))
            continue;
        if (theirs->value != result->value &&
            (!is_given_up(other->state, parameter) || theirs->value == parameter ||
             state_flags(other->state, parameter) & HELD_MOVED))
            return;
        succeeds |= theirs->value != result->value;
        if (theirs->value == result->value && other->span != exit->span && holding &&
            (!rejects_null(exit->state) || rejects_null(other->state)) &&
            (holding->flags & HELD_RELEASED || holding->references < 0))
            released = holding;
    }
    /* What fails before anything is given up has turned the argument down. */
    if (released && released->change && comes_after(walk, released->change, exit) &&
        !rejects_null(exit->state))
        return;
    if (released && succeeds && count_failures(walk, result, parameter) >= 0)
        propose_kept_argument(walk, exit, parameter, released->change);
}

/* It has its old value, or none. Another buffer only shows that the place is scratch. */
static bool is_put_right(const Cell *cell) {
    const Term *value = cell->value;
    return value->kind == TERM_CONSTANT || value->kind == TERM_LOAD ||
           (value->kind == TERM_UNKNOWN && value->detail == UNKNOWN_FORGOTTEN);
}

/* The address of a local stays in a place that another path has put right. */
static void check_left_address(Walk *walk, const Exit *exit, const Cell *cell) {
    const Term *dead = cell->value->root;
    if (dead->kind != TERM_DEAD || dead->origin->function != walk->function ||
        !cell->base->is_input)
        return;
    for (const Exit *other = walk->exits; other; other = other->next) {
        const Cell *theirs = state_cell(other->state, cell->base, cell->offset);
        if (theirs && is_put_right(theirs) && other->span != exit->span) {
            walk_move_to_exit(walk, exit);
            propose_dangling(walk, exit->state, cell, dead);
            return;
        }
    }
}

/* The function reports success, and leaves in an output a new object that it has released. */
static void check_output(Walk *walk, const Exit *exit, const Cell *cell) {
    const Cell *result = frame_result(walk, exit->state);
    if (cell->base->kind != TERM_PARAMETER || cell->slot || cell->value->kind != TERM_FRESH ||
        !result || result->value != walk->terms.zero ||
        function_result_type(walk->function)->kind != TYPE_INTEGER ||
        (state_flags(exit->state, cell->value) & (HELD_RELEASED | HELD_MAYBE_ABSENT)) !=
            HELD_RELEASED)
        return;
    bool fails_elsewhere = false;
    for (const Exit *other = walk->exits; other; other = other->next) {
        const Cell *theirs = frame_result(walk, other->state);
        Range range = theirs ? range_of(other->state, theirs->value) : RANGE_ANY;
        if (range.high > 0)
            return;
        fails_elsewhere |= range.high < 0;
    }
    if (fails_elsewhere) {
        walk_move_to_exit(walk, exit);
        propose_stale_output(walk, exit->state, cell);
    }
}

/* A module may raise the count of a library's object that it keeps in a global, to give that
 * reference away later. The kernel makes a request with a reference for its completion. */
static bool has_no_hidden_holder(const Walk *walk, const Holding *holding) {
    const Term *object = holding->object;
    if (holding->flags & HELD_COUNTED)
        return !(walk->unit->is_kernel && rule_is_on(RULE_KERNEL_PROTOCOLS));
    return family_is_counted(object->detail) &&
           !(object->holder && object->holder->root->kind == TERM_GLOBAL);
}

void siblings_compare_exits(Walk *walk) {

    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        const State *state = exit->state;
        EACH(const Holding, holding, state->holdings) {
            if (holding->object->is_input)
                check_reference(walk, exit, holding);
            else if (holding->flags & HELD_OWNED && has_no_hidden_holder(walk, holding) &&
                     holding->references > state_count_holders(state, holding->object) &&
                     holding->change)
                propose_kept_reference(walk, exit, holding);
        }
        EACH(const Cell, cell, state->cells) {
            check_left_address(walk, exit, cell);
            check_output(walk, exit, cell);
        }
        for (uint32_t i = 0; i < walk->body->parameter_count; i++)
            if (frame_parameter(walk, i)->was_given_up && is_typed_parameter(walk, i))
                check_argument(walk, exit, frame_parameter(walk, i));
    }
}
