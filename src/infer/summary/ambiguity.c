#include "infer/summary/ambiguity.h"

#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

/* Does a flag that our own caller chooses, or a pointer being NULL, decide between the two? */
static bool are_told_apart(const Application *application, const Outcome *one,
                           const Outcome *other) {
    if (application->call->target.base && !range_overlaps(one->result_range, other->result_range))
        return true;
    EACH(const Fact, fact, one->state.facts) {
        const Fact *theirs = state_fact(&other->state, fact->term);
        if (!theirs || !fact->term->is_input || range_overlaps(fact->range, theirs->range))
            continue;
        const Term *tested = ours(application, fact->term);
        tested =
            tested->kind == TERM_BINARY && tested->b->kind == TERM_CONSTANT ? tested->a : tested;
        if (tested->kind == TERM_PARAMETER)
            return true;
    }
    /* An output that is NULL in one and a new object in the other is tested like a result. */
    EACH(const Cell, cell, one->state.cells) {
        const Cell *theirs = cell->base->kind == TERM_PARAMETER && !cell->slot
                                 ? state_cell(&other->state, cell->base, cell->offset)
                                 : NULL;
        if (theirs && !range_overlaps(range_of(&one->state, cell->value),
                                      range_of(&other->state, theirs->value)))
            return true;
    }
    return false;
}

/* `if (!p->part) return;` at the top of a function that otherwise tears the part down. */
static bool is_null_guard(const Application *application, const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings)
        if (holding->flags & ~(HELD_USED | HELD_SURELY_USED))
            return false;
    EACH(const Fact, fact, outcome->state.facts) {
        const Member *member = slot_member(application->walk->program, fact->term->slot);
        if (member && fact->term->is_pointer && range_is(fact->range, 0) &&
            pointee_record(member->module, member->field->type))
            return !outcome->state.cells.count;
    }
    return false;
}

/* The callee searched for the very object that we gave it, and found it. */
static bool is_witnessed(const Application *application, const Outcome *outcome) {
    EACH(const Fact, fact, outcome->state.facts)
        if (fact->term->kind == TERM_BINARY && fact->term->detail == OPERATOR_EQUAL &&
            range_is(fact->range, 1) && fact->term->a->is_pointer &&
            ours(application, fact->term->a) == ours(application, fact->term->b))
            return true;
    return false;
}

static bool gives_up(const Holding *holding) {
    return holding->flags & (HELD_RELEASED | HELD_ESCAPED | HELD_KEPT) || holding->references;
}

bool is_replaced(const Outcome *outcome, const Holding *holding) {
    const Term *object = holding->object;
    const Cell *cell = object->kind == TERM_LOAD
                           ? state_cell(&outcome->state, object->a, (int32_t)object->number)
                           : NULL;
    return holding->flags & HELD_MOVED ||
           (cell && cell->value->kind == TERM_FRESH && holding->flags & (HELD_DRAINED | HELD_USED));
}

/* A caller that ignores a result which says that its argument is gone is at fault itself. */
static bool is_told_by_result(const Outcome *one, const Outcome *other, const Holding *holding) {
    return holding->flags & HELD_RELEASED && holding->object->kind == TERM_PARAMETER &&
           !range_overlaps(one->result_range, other->result_range);
}

/* Some programs take descriptor 0 for none. */
static bool has_none(const Outcome *outcome, const Term *object) {
    return is_absent(&outcome->state, object) || range_of(&outcome->state, object).high <= 0;
}

bool is_doubtful(const Application *application, const Outcome *outcome, const Holding *holding) {
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Outcome *other = application->possible[i];
        const Holding *theirs = holding_in(other, holding->object);
        if ((holding->flags & HELD_RELEASED) == (theirs->flags & HELD_RELEASED) &&
            holding->references == theirs->references)
            continue;
        if (!has_none(other, holding->object) && !is_replaced(outcome, holding) &&
            !is_null_guard(application, other) && !are_told_apart(application, outcome, other) &&
            !is_told_by_result(outcome, other, holding) && !is_witnessed(application, outcome))
            return true;
    }
    return false;
}

/* Can our own caller rule out `one` by its choice of a number, and leave `other` possible? */
static bool needs_choice(const Application *application, const Outcome *one, const Outcome *other) {
    EACH(const Fact, fact, one->state.facts) {
        const Term *tested = fact->term->is_input && fact->term->kind == TERM_BINARY
                                 ? ours(application, fact->term)
                                 : NULL;
        if (tested && tested->kind == TERM_BINARY && tested->detail >= OPERATOR_EQUAL &&
            tested->a->kind == TERM_PARAMETER && !tested->a->is_pointer &&
            tested->b->kind == TERM_CONSTANT && range_is_single(fact->range) &&
            range_has(range_of(&other->state, fact->term), !fact->range.low))
            return true;
    }
    return false;
}

void escape_what_others_take(const Application *application, State *state, const Outcome *outcome) {
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Outcome *other = application->possible[i];
        if (other == outcome || are_told_apart(application, outcome, other) ||
            needs_choice(application, other, outcome))
            continue;
        EACH(const Cell, cell, other->state.cells) {
            if (!cell->base->is_input || state_cell(&outcome->state, cell->base, cell->offset))
                continue;
            Address address =
                our_address(application, cell->base, cell->offset, cell->bits, cell->slot);
            const Cell *mine = state_cell(state, address.base, address.offset);
            if (mine && state_flags(state, mine->value->root) & HELD_RELEASED && outcome->result &&
                !range_is_single(outcome->result_range))
                forget_cell(application->walk, state, (uint32_t)(mine - state->cells.at));
        }
        EACH(const Holding, theirs, other->state.holdings) {
            if (!theirs->object->is_input || is_absent(&outcome->state, theirs->object))
                continue;
            const Term *value = ours(application, theirs->object);
            if (gives_up(theirs) && !gives_up(holding_in(outcome, theirs->object)) &&
                (!(theirs->flags & HELD_MOVED) || other->state.lacks_memory))
                escape(application->walk, state, value);
            else if (theirs->flags & HELD_DRAINED)
                drain(application->walk, state, value);
            if (theirs->flags & HELD_CLOBBERED && value->has_fresh)
                clobber(application->walk, state, value, application->summary->disturbs);
        }
    }
}

void spare_appended(const Application *application, State *state, const Outcome *outcome) {
    if (!outcome->result || !range_is(outcome->result_range, 0))
        return;
    const Term *returned = NULL;
    bool is_moved = false;
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Term *result = application->possible[i]->result;
        result = result && result->kind == TERM_EITHER
                     ? (result->a->kind == TERM_PARAMETER ? result->a : result->b)
                     : result;
        returned = result && result->root->kind == TERM_PARAMETER && result->is_pointer
                       ? result->root
                       : returned;
    }
    for (uint32_t i = 0; returned && i < application->possible_count; i++)
        is_moved |=
            holding_in(application->possible[i], returned)->flags & (HELD_RELEASED | HELD_ESCAPED);
    if (is_moved)
        escape(application->walk, state, ours(application, returned));
}

void spare_accessed(const Application *application, State *state, const Outcome *outcome) {
    if (!application->summary->is_pure || !range_is(outcome->result_range, 0))
        return;
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Term *result = application->possible[i]->result;
        if (result && result->is_pointer && result->root->kind == TERM_LOAD &&
            state_flags(state, ours(application, result)->root) & HELD_OWNED)
            state->is_defensive = true;
    }
}

bool shares_result(const Application *application, const Outcome *outcome) {
    for (uint32_t i = 0; outcome->result && outcome->result->root->kind == TERM_FRESH &&
                         i < application->possible_count;
         i++) {
        const Outcome *other = application->possible[i];
        const Term *theirs = other->result ? other->result->root : NULL;
        /* A static object may stand for the one that could not be allocated. */
        if (!theirs || theirs->kind == TERM_CONSTANT || range_is(other->result_range, 0) ||
            (theirs->kind == TERM_GLOBAL && other->state.lacks_memory))
            continue;
        if (theirs->kind == TERM_PARAMETER
                ? is_nothing(&outcome->state, theirs) && !ours(application, theirs)->has_fresh &&
                      ours(application, theirs) != application->walk->terms.zero
                : !(holding_in(other, theirs)->flags & (HELD_OWNED | HELD_BORROWED)) &&
                      !holding_in(other, theirs)->parent &&
                      !are_told_apart(application, outcome, other))
            return true;
    }
    return false;
}

void doubt_writes(const Application *application, State *state, const Outcome *outcome,
                  bool is_before) {
    Walk *walk = application->walk;
    EACH(const Cell, cell, outcome->state.cells) {
        bool is_doubtful = false;
        for (uint32_t i = 0; cell->base->is_input && i < application->possible_count; i++) {
            const Outcome *other = application->possible[i];
            const Cell *theirs = state_cell(&other->state, cell->base, cell->offset);
            is_doubtful |= (!theirs || (!is_before && theirs->value->kind != cell->value->kind)) &&
                           !is_absent(&other->state, cell->base) &&
                           range_overlaps(outcome->result_range, other->result_range) &&
                           !are_told_apart(application, outcome, other);
        }
        if (!is_doubtful)
            continue;
        Address address =
            our_address(application, cell->base, cell->offset, cell->bits, cell->slot);
        const Cell *mine = state_cell(state, address.base, address.offset);
        Holding *holding = mine ? state_holding(state, mine->value->root) : NULL;
        if (holding && holding->flags & HELD_OWNED && is_before)
            escape(walk, state, mine->value);
        else if (holding && holding->flags & HELD_OWNED && cell->value->has_fresh)
            holding->flags |= HELD_MAYBE_ABSENT;
    }
}

void doubt_leftovers(const Application *application, State *state, const Outcome *outcome) {
    EACH(const Cell, cell, outcome->state.cells) {
        const Term *left = cell->value->root;
        if (left->kind != TERM_FRESH)
            continue;
        bool is_released = holding_in(outcome, left)->flags & HELD_RELEASED;
        for (uint32_t i = 0; is_released && i < application->possible_count; i++) {
            const Outcome *other = application->possible[i];
            const Cell *theirs = state_cell(&other->state, cell->base, cell->offset);
            if (theirs && !(holding_in(other, theirs->value->root)->flags & HELD_RELEASED) &&
                theirs->value->kind != TERM_CONSTANT &&
                !are_told_apart(application, outcome, other))
                state->is_defensive = true;
        }
    }
}
