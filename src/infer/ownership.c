#include "infer/ownership.h"

#include "infer/facts.h"
#include "infer/memory.h"
#include "infer/suspects.h"

enum { DEEPEST_USE = 1 };

const Term *acquire(Walk *walk, State *state, uint32_t which, uint8_t family, const Site *inner) {
    const Term *fresh =
        term_intern(&walk->terms, TERM_FRESH, family, walk_key(walk, which), NULL, NULL);
    if (!fresh->origin) {
        term_notes(fresh)->origin = walk_site(walk, inner);
        term_notes(fresh)->is_pointer = !family_is_integer(family);
    }
    *walk_hold(walk, state, fresh) =
        (Holding){.object = fresh, .flags = HELD_OWNED, .changed_at = walk->stamp};
    state->may_have_lost = walk->is_impure = true;
    return fresh;
}

void use(Walk *walk, State *state, const Term *pointer, bool is_sure, const Site *inner) {
    const Term *object = pointer->root;
    if (object->kind == TERM_GLOBAL || !term_is_object(object))
        return;
    Holding *holding = state_holding(state, object);
    if (object->kind == TERM_DEAD || (holding && holding->flags & HELD_RELEASED)) {
        if (!is_nothing(state, pointer) && !is_nothing(state, object))
            suspect_stale_use(walk, state, object, inner);
        return;
    }
    if (!object->is_input || object->depth > DEEPEST_USE)
        return;
    holding = holding ? holding : walk_hold(walk, state, object);
    if (is_sure && !(holding->flags & HELD_SURELY_USED))
        holding->use = NULL;
    holding->flags |= is_sure ? HELD_USED | HELD_SURELY_USED : HELD_USED;
    holding->used_at = walk->stamp;
    if (!holding->use)
        holding->use = walk_site(walk, inner);
}

static void note_sweep(Walk *walk, const Term *object, uint32_t flag) {
    if (!walk->loop_depth)
        return;
    for (const Sweep *sweep = walk->sweeps; sweep; sweep = sweep->earlier)
        if (sweep->object == object && sweep->flag == flag)
            return;
    walk->sweeps = pool_copy(walk->pool, &(Sweep){object, flag, walk->sweeps}, sizeof(Sweep));
}

/* A pointer that was loaded from memory is released or kept: whoever put it there must be told. */
static void note_taken(Walk *walk, State *state, const Term *object) {
    if (object->kind != TERM_LOAD && object->kind != TERM_INSIDE)
        return;
    const Term *field = object, *parent = object->a->root;
    while (!field->slot && field->kind == TERM_LOAD)
        field = field->a->root;
    if (field->slot && field->kind != TERM_FRESH)
        slots_add(&walk->takes, field->slot);
    if (object->is_input)
        return;
    /* A load from a fill or an element stands for any of the things that the object holds. */
    if (object->kind == TERM_LOAD && parent->kind == TERM_INSIDE && !parent->slot &&
        !parent->is_pointer)
        parent = parent->a->root;
    if (object->kind == TERM_LOAD && (object->a != parent || !object->slot) &&
        term_is_object(parent) && !parent->source) {
        note_sweep(walk, parent, HELD_DRAINED);
        drain(walk, state, parent);
        return;
    }
    if (field->slot)
        slots_add(&walk->disturbs, field->slot);
    if (!object->source ||
        (object->source == object->a && term_is_private(object->a) && object->kind == TERM_LOAD))
        return;
    note_sweep(walk, object->source, field->slot ? HELD_CLOBBERED : HELD_DRAINED);
    if (field->slot)
        clobber(walk, state, object->source, &walk->disturbs);
    else
        drain(walk, state, object->source);
}

static void escape_contents(Walk *walk, State *state, const Term *object) {
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        if (cell->base->root == object && cell->value->root != object &&
            (cell->value->is_pointer || cell->value->has_fresh ||
             cell->value->kind == TERM_PARAMETER))
            escape(walk, state, cell->value);
    }
}

static void forget_zeros(Walk *walk, State *state, const Term *object) {
    EACH(Fill, fill, state->fills)
        if (fill->base->root == object)
            fill->content =
                term_intern(&walk->terms, TERM_INSIDE, 0, walk_key(walk, 0), object, NULL);
}

void escape(Walk *walk, State *state, const Term *value) {
    const Term *object = value->root;
    if (!term_is_object(object) || object->kind == TERM_DEAD ||
        (value != object && !value->is_pointer) ||
        (object->kind == TERM_UNKNOWN && !object->has_holding) ||
        state_flags(state, object) & HELD_ESCAPED)
        return;
    Holding *holding = walk_hold(walk, state, object);
    holding->flags = (holding->flags | HELD_ESCAPED) & ~(HELD_OWNED | HELD_ELEMENTS | HELD_BLURRED);
    term_notes(object)->was_given_up = walk->is_impure = true;
    if (object->kind == TERM_EITHER) {
        escape(walk, state, object->a);
        escape(walk, state, object->b);
    }
    if (object->kind == TERM_FRESH)
        forget_zeros(walk, state, object);
    else
        walk_testify(walk, object->slot, EVIDENCE_COPIED);
    note_taken(walk, state, object);
    escape_contents(walk, state, object);
}

void drain(Walk *walk, State *state, const Term *pointer) {
    const Term *object = pointer->root;
    if (!term_is_object(object) || object->kind == TERM_UNKNOWN)
        return;
    if (object->kind == TERM_EITHER) {
        drain(walk, state, object->a);
        drain(walk, state, object->b);
    } else if (!object->is_input) {
        /* Callers know this object, if at all, only as the content of its slot. */
        note_taken(walk, state, object);
    }
    Holding *holding =
        object->is_input ? walk_hold(walk, state, object) : state_holding(state, object);
    if (holding)
        holding->flags = (holding->flags & ~HELD_ELEMENTS) | (object->is_input ? HELD_DRAINED : 0);
    escape_contents(walk, state, object);
}

void forget_cell(Walk *walk, State *state, uint32_t index) {
    Cell *cell = &state->cells.at[index];
    const Term *old = cell->value;
    cell->value = term_intern(&walk->terms, TERM_UNKNOWN, 0,
                              walk_key(walk, (uint32_t)cell->offset & 0xffffff), cell->base, NULL);
    cell->written_at = walk->stamp;
    cell->stepping = STEP_NONE;
    if (old->is_pointer || old->has_fresh || old->kind == TERM_PARAMETER)
        escape(walk, state, old);
}

void smudge(Walk *walk, State *state, const Term *pointer) {
    const Term *object = pointer->root;
    if (!term_is_object(object))
        return;
    if (object->kind == TERM_EITHER) {
        smudge(walk, state, object->a);
        smudge(walk, state, object->b);
    }
    Address start = address_at(walk, pointer, 0, 0);
    int32_t from = start.base == object ? start.offset : 0;
    /* A pointer to a field is taken to lead to that field alone. */
    const Member *member = slot_member(walk->program, start.slot);
    uint64_t bits = member && start.base == object ? member_type(member)->size * 8 : 0;
    bits = bits && bits < WHOLE_OBJECT ? bits : (uint64_t)(WHOLE_OBJECT - MIN(from, 0));
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        if (cell->base->root == object && !cell->value->is_pointer && !cell->value->has_fresh &&
            (cell->base != object || (cell->offset >= from && cell->offset < from + (int64_t)bits)))
            forget_cell(walk, state, i);
    }
    TermKind kind = term_is_private(object) ? TERM_INSIDE : TERM_UNKNOWN;
    fill_with(walk, state, (Address){object, from, (uint32_t)bits, 0},
              term_intern(&walk->terms, kind, 0, walk_key(walk, 0), object, NULL));
    walk->is_impure |= object->kind != TERM_LOCAL;
    if (object->is_input)
        walk_hold(walk, state, object)->flags |= HELD_SMUDGED;
}

static bool is_disturbed(const SlotSet *disturbed, Slot slot) {
    return !disturbed || (slot && slots_have(disturbed, slot));
}

/* A field that still reads as a released pointer may have been given a new one. */
static void renew_released(Walk *walk, State *state, const Term *parent, const SlotSet *disturbed) {
    for (uint32_t i = 0; i < state->holdings.count; i++) {
        const Term *object = state->holdings.at[i].object;
        if (!(state->holdings.at[i].flags & HELD_RELEASED) || object->kind != TERM_LOAD ||
            (parent && object->a->root != parent) || !is_disturbed(disturbed, object->slot) ||
            state_cell(state, object->a, (int32_t)object->number))
            continue;
        uint32_t index = state_cell_index(state, object->a, (int32_t)object->number);
        *state_insert_cells(&walk->states, state, index) =
            (Cell){object->a,
                   walk->terms.zero,
                   (int32_t)object->number,
                   object->slot,
                   0,
                   object->is_pointer ? POINTER_BITS : 32,
                   STEP_NONE};
        forget_cell(walk, state, index);
    }
}

typedef struct {
    const Term *at[64];
    uint32_t count;
} Visited;

static void visit(Visited *visited, const Term *value) {
    const Term *object = value->root;
    for (uint32_t i = 0; i < visited->count; i++)
        if (visited->at[i] == object)
            return;
    if (term_is_object(object) && visited->count < G_N_ELEMENTS(visited->at))
        visited->at[visited->count++] = object;
}

void clobber(Walk *walk, State *state, const Term *pointer, const SlotSet *disturbed) {
    Visited visited;
    visited.count = 0;
    visit(&visited, pointer);
    for (uint32_t next = 0; next < visited.count; next++) {
        const Term *object = visited.at[next];
        if (object->kind == TERM_EITHER) {
            visit(&visited, object->a);
            visit(&visited, object->b);
        } else if (object->source && disturbed) {
            visit(&visited, object->source);
        }
        for (uint32_t i = 0; i < state->cells.count; i++) {
            const Cell *cell = &state->cells.at[i];
            if (cell->base->root != object)
                continue;
            if (cell->value->is_pointer)
                visit(&visited, cell->value);
            if (is_disturbed(disturbed, cell->slot))
                forget_cell(walk, state, i);
        }
        if (term_is_private(object) || !disturbed)
            fill_with(walk, state, (Address){object, 0, WHOLE_OBJECT, 0},
                      term_intern(&walk->terms, TERM_INSIDE, 0, walk_key(walk, 0), object, NULL));
        if (object->is_input)
            walk_hold(walk, state, object)->flags |= HELD_CLOBBERED;
        renew_released(walk, state, object, disturbed);
    }
}

void clobber_outside(Walk *walk, State *state, const SlotSet *disturbed) {
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        const Term *root = cell->base->root;
        bool is_lent_local = root->kind == TERM_LOCAL && !cell->slot;
        if ((is_lent_local || (disturbed && is_disturbed(disturbed, cell->slot))) &&
            !state_is_confined(state, root))
            forget_cell(walk, state, i);
    }
    if (disturbed)
        renew_released(walk, state, NULL, disturbed);
}

static int32_t offset_in_object(const Term *pointer) {
    if (pointer == pointer->root)
        return 0;
    if (pointer->kind == TERM_PLUS && pointer->a == pointer->root &&
        llabs(pointer->number) < WHOLE_OBJECT)
        return (int32_t)pointer->number;
    return pointer->kind == TERM_WITHIN && pointer->detail == WITHIN_PAST_START ? OFFSET_PAST_START
                                                                                : OFFSET_UNKNOWN;
}

static bool is_wrong_release(const State *state, const Term *pointer, Release how) {
    const Term *object = pointer->root;
    if (how.flags & HELD_HANDLE)
        return false;
    if (object->kind != TERM_FRESH)
        return !family_is_integer(how.family) &&
               (object->kind == TERM_LITERAL || object->kind == TERM_GLOBAL ||
                object->kind == TERM_LOCAL || object->kind == TERM_DEAD);
    int32_t offset = offset_in_object(pointer);
    return !(state_flags(state, object) & (HELD_REFERENCE | HELD_HANDLE)) &&
           ((offset && offset != OFFSET_UNKNOWN) ||
            (how.family && object->detail && how.family != object->detail));
}

void release(Walk *walk, State *state, const Term *pointer, Release how) {
    const Term *object = pointer->root;
    walk->is_impure = true;
    if (is_nothing(state, pointer) || is_nothing(state, object) ||
        (pointer != object && family_is_integer(how.family)))
        return;
    uint32_t flags = state_flags(state, object);
    if (is_wrong_release(state, pointer, how)) {
        suspect_invalid_release(walk, state, pointer, how.family, how.inner);
        escape(walk, state, pointer);
        return;
    }
    if (!term_is_object(object) || object->kind == TERM_LOCAL || object->kind == TERM_GLOBAL ||
        flags & HELD_IDLE)
        return;
    if (flags & HELD_RELEASED) {
        suspect_second_release(walk, state, object, how.inner);
        return;
    }
    walk_testify(walk, object->slot, object->kind == TERM_FRESH ? 0 : EVIDENCE_RELEASED);
    if (flags & HELD_ELEMENTS && object->kind == TERM_FRESH)
        suspect_lost_elements(walk, state, object, how.inner);
    if (object->kind == TERM_EITHER) {
        escape(walk, state, object->a);
        escape(walk, state, object->b);
    }
    note_taken(walk, state, object);
    if (how.flags & HELD_HANDLE && object->kind != TERM_FRESH && !object->is_input)
        return;
    if (how.flags & HELD_HANDLE || flags & HELD_ESCAPED)
        escape_contents(walk, state, object);
    erase_object(state, object);
    term_notes(object)->was_given_up = true;
    Holding *holding = walk_hold(walk, state, object);
    holding->flags =
        (holding->flags | how.flags | HELD_RELEASED) & ~(HELD_OWNED | HELD_ELEMENTS | HELD_BLURRED);
    holding->change = walk_site(walk, how.inner);
    holding->changed_at = walk->stamp;
    holding->release_offset = offset_in_object(pointer);
    holding->family = how.family;
}

void count_change(Walk *walk, State *state, const Term *pointer, int change, const Site *inner) {
    const Term *object = pointer->root;
    walk->is_impure = true;
    if (!term_is_object(object) || is_nothing(state, object) ||
        state_flags(state, object) & HELD_RELEASED)
        return;
    uint32_t flags = state_flags(state, object);
    if (object->kind == TERM_EITHER ||
        (object->kind == TERM_FRESH && !(flags & (HELD_COUNTED | HELD_REFERENCE))))
        escape(walk, state, object);
    if (change < 0) {
        note_taken(walk, state, object);
        term_notes(object)->was_given_up = true;
        walk_testify(walk, object->slot, EVIDENCE_RELEASED);
    }
    Holding *holding = walk_hold(walk, state, object);
    holding->references = (int16_t)CLAMP(holding->references + change, INT8_MIN, INT8_MAX);
    holding->flags |= change < 0 ? HELD_DROPPED : 0;
    holding->change = walk_site(walk, inner);
    if (holding->flags & HELD_REFERENCE && holding->references <= 0)
        escape(walk, state, object);
}
