#include "infer/domain/references.h"

#include "infer/domain/candidates.h"

const Term *reference_acquire(Walk *walk, State *state, uint32_t which, uint8_t family) {
    const Term *fresh = acquire(walk, state, which, family, NULL);
    if (family_is_counted(family)) {
        Holding *holding = state_holding(state, fresh);
        holding->flags |= HELD_REFERENCE;
        holding->references = 1;
    }
    return fresh;
}

void reference_share(Walk *walk, State *state, const Term *value) {
    const Term *object = value->root;
    uint32_t flags = state_flags(state, object);
    /* What the library did not make it cannot count, so it would have to keep the very pointer.
     * A child it may move to another parent. */
    if (flags & HELD_OWNED ? flags & HELD_FLOATING || object->detail <= FAMILY_MEMORY
                           : state_parent(state, object) && !(flags & HELD_BORROWED))
        escape(walk, state, value);
    else if (flags & HELD_OWNED || object->kind == TERM_PARAMETER)
        walk_hold(walk, state, object)->flags |= HELD_SHARED;
}

void reference_give(Walk *walk, State *state, const Term *value) {
    Holding *holding = state_holding(state, value);
    if (holding && holding->flags & HELD_OWNED && holding->references > 1 &&
        family_is_counted(value->detail)) {
        holding->references--;
        holding->flags |= HELD_SHARED;
    } else {
        hand_over(walk, state, value);
    }
}

void reference_start_count(Walk *walk, State *state, const Term *count) {
    Holding *holding = state_holding(state, count->root);
    /* With two counts, neither says when the object goes. */
    if (!holding || (holding->flags & (HELD_OWNED | HELD_COUNTED | HELD_REFERENCE)) != HELD_OWNED) {
        escape(walk, state, count);
        return;
    }
    holding->flags |= HELD_COUNTED;
    holding->references = 1;
}

int reference_count(const State *state, const Term *count) {
    const Holding *holding = state_holding(state, count->root);
    return holding && holding->flags & HELD_OWNED && holding->flags & HELD_COUNTED
               ? holding->references
               : 0;
}

void reference_lower(Walk *walk, State *state, const Term *count, bool releases_at_zero) {
    bool is_last = reference_count(state, count) == 1;
    count_change(walk, state, count, -1, NULL);
    Holding *holding = state_holding(state, count->root);
    if (!holding || !releases_at_zero)
        return;
    holding->flags |= HELD_FINAL;
    if (is_last) {
        drain(walk, state, count);
        release(walk, state, count->root, (Release){0});
    }
}

static void give_up(Walk *walk, State *state, const Term *object, const Site *inner) {
    Blame outer = walk_blame(walk, ENDING_RELEASED, inner);
    hand_over(walk, state, object);
    walk->blame = outer;
    Holding *holding = state_holding(state, object);
    holding->references = 0;
    holding->change = term_notes(object)->release = walk_site(walk, inner);
}

static bool is_borrowed(uint32_t flags) {
    return (flags & (HELD_BORROWED | HELD_ESCAPED | HELD_RELEASED)) == HELD_BORROWED;
}

bool reference_change(Walk *walk, State *state, const Term *object, int change, const Site *inner) {
    Holding *holding = object->kind == TERM_FRESH ? state_holding(state, object) : NULL;
    if (!holding)
        return false;
    if (is_borrowed(holding->flags) && change < 0)
        return reference_release(walk, state, object, (Release){.inner = inner});
    if (is_borrowed(holding->flags)) {
        *holding = (Holding){.object = object,
                             .change = walk_site(walk, inner),
                             .flags = HELD_OWNED | HELD_REFERENCE | HELD_SHARED,
                             .changed_at = walk->stamp,
                             .references = (int16_t)change};
        return state->may_have_lost = true;
    }
    if (!family_is_counted(object->detail))
        return false;
    if (holding->flags & HELD_RELEASED) {
        if (change < 0)
            release(walk, state, object, (Release){.inner = inner});
        return true;
    }
    if (holding->flags & HELD_TAKEN) {
        if (change < 0)
            propose_second_release(walk, state, object, inner);
        holding->flags &= ~HELD_TAKEN;
        return true;
    }
    if (holding->flags & HELD_FLOATING && change == 1) {
        holding->flags &= ~HELD_FLOATING;
        return true;
    }
    if (!(holding->flags & HELD_OWNED) || holding->references + change > 0)
        return false;
    holding->references = 0;
    if (!(holding->flags & HELD_SHARED) && !state_cell(state, object, HOLDER_OFFSET))
        drain(walk, state, object);
    release(walk, state, object, (Release){.family = object->detail, .inner = inner});
    return true;
}

bool reference_release(Walk *walk, State *state, const Term *pointer, Release how) {
    const Term *object = pointer->root;
    const Holding *holding = state_holding(state, object);
    if (!holding || holding->flags & (HELD_RELEASED | HELD_COUNTED))
        return false;
    if (is_borrowed(holding->flags)) {
        propose_invalid_release(walk, state, pointer, how.family, how.inner);
        escape(walk, state, object);
    } else if ((how.family >= FAMILY_FIRST_NAMED && holding->references > 0 &&
                !(holding->flags & HELD_REFERENCE)) ||
               (holding->flags & HELD_OWNED && holding->references > 1 &&
                family_is_counted(object->detail))) {
        count_change(walk, state, object, -1, how.inner);
    } else if (holding->flags & HELD_OWNED && holding->flags & HELD_SHARED && pointer == object &&
               object->detail >= FAMILY_FIRST_NAMED &&
               (!how.family || how.family == object->detail)) {
        give_up(walk, state, object, how.inner);
    } else {
        return false;
    }
    return true;
}
