#include "infer/domain/objects.h"

#include "infer/domain/candidates.h"
#include "infer/domain/memory.h"
#include "infer/domain/parents.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/references.h"

enum { DEEPEST_USE = 2, FEW_HOLDINGS = 8 };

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

/* One finding is enough: neither this function nor its callers hear of the object again. */
static void hush(State *state, const Term *object) {
    Holding *holding = state_holding(state, object);
    if (holding && object->kind != TERM_LOCAL)
        holding->flags =
            (holding->flags | HELD_ESCAPED) & ~(HELD_RELEASED | HELD_MOVED | HELD_TAKEN);
}

void use(Walk *walk, State *state, const Term *pointer, bool is_sure, const Site *inner) {
    const Term *object = pointer->root;
    if (object->kind == TERM_GLOBAL || !term_is_object(object))
        return;
    Holding *holding = state_holding(state, object);
    if (object->kind == TERM_DEAD || (holding && holding->flags & HELD_RELEASED)) {
        if (!is_nothing(state, pointer) && !is_nothing(state, object))
            propose_stale_use(walk, state, object, inner);
        return;
    }
    if (holding && is_sure && holding->flags & HELD_MAYBE_ABSENT && object->is_pointer)
        holding->flags |= HELD_SURELY_USED;
    if (object->kind == TERM_EITHER &&
        (object->a->kind == TERM_LITERAL || object->b->kind == TERM_LITERAL))
        use(walk, state, object->a->kind == TERM_LITERAL ? object->b : object->a, false, inner);
    if (!object->is_input || object->depth > DEEPEST_USE ||
        (object->depth == DEEPEST_USE && (!is_sure || state->holdings.count > FEW_HOLDINGS)))
        return;
    holding = holding ? holding : walk_hold(walk, state, object);
    if (is_sure && !(holding->flags & HELD_SURELY_USED))
        holding->use = NULL;
    holding->flags |= is_sure ? HELD_USED | HELD_SURELY_USED : HELD_USED;
    holding->used_at = walk->stamp;
    if (!holding->use)
        holding->use = walk_site(walk, inner);
}

void mark_input(Walk *walk, State *state, const Term *object, uint32_t flag) {
    const Term *outermost = term_outermost(object), *field = object;
    if (object != outermost && flag != HELD_CLOBBERED) {
        if (object->a->root->kind != TERM_GLOBAL &&
            (object->depth == 1 || (object->depth == 2 && !object->a->slot))) {
            Holding *holding = walk_hold(walk, state, object);
            holding->flags |= flag;
            return;
        }
        while (!field->slot && field->kind == TERM_LOAD)
            field = field->a->root;
        if (flag != HELD_HAVOCKED && field->slot)
            slots_add(&walk->disturbs, field->slot);
        flag = field->slot || flag == HELD_HAVOCKED ? HELD_CLOBBERED : HELD_DRAINED;
    }
    if (outermost->kind != TERM_GLOBAL)
        walk_hold(walk, state, outermost)->flags |= flag;
    else if (flag != HELD_CLOBBERED)
        slots_add(&walk->disturbs,
                  global_slot(walk->program, walk->program->entities[outermost->number]));
}

void note_unlisted_write(Walk *walk, State *state, const Cell *cell) {
    const Term *object = cell->base->root;
    if (cell->slot && !term_is_private(object))
        slots_add(&walk->disturbs, cell->slot);
    if (object->is_input)
        mark_input(walk, state, object,
                   cell->slot                  ? HELD_CLOBBERED
                   : cell->bits < POINTER_BITS ? HELD_HAVOCKED
                                               : HELD_HAVOCKED | HELD_DRAINED);
}

static bool tests_place(const Term *term, const Cell *cell) {
    return term &&
           ((term->kind == TERM_LOAD && term->a == cell->base && term->number == cell->offset) ||
            (term->kind == TERM_BINARY &&
             (tests_place(term->a, cell) || tests_place(term->b, cell))));
}

void drop_forgotten(Walk *walk, State *state) {
    bool has_dropped = false;
    for (uint32_t i = 0; i < state->cells.count; i++) {
        Cell *cell = &state->cells.at[i];
        const Term *root = cell->base->root;
        if (cell->value->kind != TERM_UNKNOWN || cell->value->detail != UNKNOWN_FORGOTTEN ||
            term_is_private(root) || (!cell->slot && root->kind == TERM_PARAMETER))
            continue;
        const Fill *fill = state_fill(state, cell->base, cell->offset);
        if (fill && fill->content == walk->terms.zero)
            continue;
        note_unlisted_write(walk, state, cell);
        slots_add(&walk->forgotten, cell->slot);
        KEEP_IF(Fact, fact, state->facts, !tests_place(fact->term, cell));
        if (cell->bits == POINTER_BITS)
            state_note_aliased(state, alias_bit(cell->slot));
        /* Others may know the place by another type's field. */
        EACH(Holding, holding, state->holdings)
            if (tests_place(holding->object, cell))
                holding->aliased_slots = UINT64_MAX;
        cell->bits = 0;
        has_dropped = true;
    }
    if (has_dropped)
        KEEP_IF(Cell, cell, state->cells, cell->bits);
}

static void note_sweep(Walk *walk, const Term *object, Slot slot) {
    enum { MOST_OUTSIDE_SWEEPS = 8 };
    if (!walk->loop_depth || term_outermost(object)->kind == TERM_GLOBAL)
        return;
    int count = 0;
    for (const Sweep *sweep = walk->sweeps; sweep; sweep = sweep->earlier)
        if ((sweep->object == object && sweep->slot == slot) ||
            (++count > MOST_OUTSIDE_SWEEPS && !term_is_private(object)))
            return;
    walk->sweeps = pool_copy(walk->pool, &(Sweep){object, slot, walk->sweeps}, sizeof(Sweep));
}

void take_from(Walk *walk, State *state, const Term *object, Slot slot) {
    if (!slot) {
        drain(walk, state, object);
        return;
    }
    SlotSet only = {0};
    slots_add(&only, slot);
    clobber(walk, state, object, &only);
}

/* A pointer that was loaded from memory is released or kept: whoever put it there must be told. */
static void note_taken(Walk *walk, State *state, const Term *object) {
    if (object->kind != TERM_LOAD && object->kind != TERM_INSIDE)
        return;
    const Term *field = object, *parent = object->a->root;
    while (!field->slot && field->kind == TERM_LOAD)
        field = field->a->root;
    if (object->slot)
        slots_add(&walk->takes, object->slot);
    if (object->is_input)
        return;
    /* A load from a fill or an element stands for any of the things that the object holds. */
    if (object->kind == TERM_LOAD && parent->kind == TERM_INSIDE && !parent->slot &&
        !parent->is_pointer)
        parent = parent->a->root;
    if (object->kind == TERM_LOAD && (object->a != parent || !object->slot) &&
        term_is_object(parent) && !parent->source) {
        /* A loop that takes the same element on every turn leaves the others. */
        const Term *index = object->a;
        while (index->kind == TERM_ELEMENT)
            index = index->b;
        if (walk->loop_depth && index->id < walk->first_loop_term && index->kind == TERM_UNKNOWN &&
            parent->kind == TERM_FRESH)
            return;
        note_sweep(walk, parent, 0);
        drain(walk, state, parent);
        return;
    }
    if (field->slot)
        slots_add(&walk->disturbs, field->slot);
    if (!object->source ||
        (object->source == object->a && term_is_private(object->a) && object->kind == TERM_LOAD))
        return;
    note_sweep(walk, object->source, field->slot);
    take_from(walk, state, object->source, field->slot);
}

static bool has_cells(const State *state, const Term *object) {
    uint32_t index = state_cell_index(state, object, INT32_MIN);
    return index < state->cells.count && state->cells.at[index].base == object;
}

/* What is stored at an unknown index has escaped already. */
static void escape_contents(Walk *walk, State *state, const Term *object) {
    for (uint32_t i = state_cell_index(state, object, INT32_MIN);
         i < state->cells.count && state->cells.at[i].base == object; i++) {
        const Term *value = state->cells.at[i].value;
        /* A part that we lose sight of within its whole has not gone anywhere. */
        bool stays =
            value->root->kind == TERM_FRESH && cell_points_back(&state->cells.at[i]) &&
            (walk->blame.kind == ENDING_CLOBBERED || walk->blame.kind == ENDING_SUMMARY_LIMIT);
        if (value->root != object && term_may_own(value) && !stays)
            escape(walk, state, value);
    }
}

static void forget_zeros(Walk *walk, State *state, const Term *object) {
    EACH(Fill, fill, state->fills)
        if (fill->base->root == object)
            fill->content =
                term_intern(&walk->terms, TERM_INSIDE, 0, walk_key(walk, 0), object, NULL);
}

static void blame_escape(Walk *walk, Holding *holding) {
    if (holding->flags & HELD_OWNED)
        walk_note_ending(walk, holding->object, walk->blame.kind, walk->blame.inner);
    else if (holding->object->kind != TERM_PARAMETER)
        return;
    holding->cause = walk->blame.kind;
    holding->kept_in = walk->blame.array;
    if (holding->flags & HELD_OWNED)
        holding->used_at = walk->stamp;
    if (walk->stage == STAGE_SUMMARY)
        holding->loss = walk_site(walk, walk->blame.inner);
}

void escape(Walk *walk, State *state, const Term *value) {
    const Term *object = value->root;
    if (!term_is_object(object) || object->kind == TERM_DEAD ||
        (value != object && !value->is_pointer) ||
        (object->kind == TERM_UNKNOWN && !object->has_holding) ||
        state_flags(state, object) & (HELD_ESCAPED | HELD_PASSED_OVER))
        return;
    /* Of the numbers in memory, only an `int` near a parameter is worth taking for a descriptor. */
    if (object->kind == TERM_LOAD && !object->is_pointer && !object->replacement &&
        object->bits < POINTER_BITS &&
        (object->bits < 32 || !object->is_input || object->depth > 1))
        return;
    if (object->is_input)
        mark_input(walk, state, object, HELD_ESCAPED);
    Holding *holding = state_holding(state, object);
    if (!holding && (!object->is_input || has_cells(state, object)))
        holding = walk_hold(walk, state, object);
    if (holding) {
        blame_escape(walk, holding);
        holding->flags =
            (holding->flags | HELD_ESCAPED) & ~(HELD_OWNED | HELD_ELEMENTS | HELD_MAYBE_ABSENT);
    }
    term_notes(object)->was_given_up = walk->is_impure = true;
    if (object->kind == TERM_EITHER) {
        escape(walk, state, object->a);
        escape(walk, state, object->b);
    }
    if (object->kind == TERM_FRESH)
        forget_zeros(walk, state, object);
    else
        walk_add_evidence(walk, object->slot, EVIDENCE_HANDED);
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
    if (object->is_input)
        mark_input(walk, state, object, HELD_DRAINED);
    Holding *holding = state_holding(state, object);
    if (holding)
        holding->flags &= ~HELD_ELEMENTS;
    escape_contents(walk, state, object);
}

void forget_cell(Walk *walk, State *state, uint32_t index) {
    Cell *cell = &state->cells.at[index];
    const Term *old = cell->value;
    bool is_holder = old->root->kind != TERM_FRESH || !cell_points_back(cell);
    cell->value = term_intern(&walk->terms, TERM_UNKNOWN, UNKNOWN_FORGOTTEN,
                              walk_key(walk, (uint32_t)cell->offset & 0xffffff), cell->base, NULL);
    cell->written_at = walk->stamp;
    cell->stepping = STEP_NONE;
    if (is_holder && term_may_own(old))
        escape(walk, state, old);
}

void havoc_scalars(Walk *walk, State *state, const Term *pointer) {
    const Term *object = pointer->root;
    if (!term_is_object(object))
        return;
    if (object->kind == TERM_EITHER) {
        havoc_scalars(walk, state, object->a);
        havoc_scalars(walk, state, object->b);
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
        mark_input(walk, state, object, HELD_HAVOCKED);
}

static bool is_disturbed(const SlotSet *disturbed, Slot slot) {
    return !disturbed || (slot && slots_have(disturbed, slot));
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

static void clobber_all(Walk *walk, State *state, Visited *visited, const SlotSet *disturbed) {
    for (uint32_t next = 0; next < visited->count; next++) {
        const Term *object = visited->at[next];
        if (object->kind == TERM_EITHER) {
            visit(visited, object->a);
            visit(visited, object->b);
        } else if (object->source && disturbed) {
            visit(visited, object->source);
        }
        for (uint32_t i = 0; i < state->cells.count; i++) {
            const Cell *cell = &state->cells.at[i];
            if (cell->base->root != object)
                continue;
            if (cell->value->is_pointer)
                visit(visited, cell->value);
            if (is_disturbed(disturbed, cell->slot))
                forget_cell(walk, state, i);
        }
        if (term_is_private(object) || (!disturbed && object->kind == TERM_PARAMETER))
            fill_with(walk, state, (Address){object, 0, WHOLE_OBJECT, 0},
                      term_intern(&walk->terms, TERM_INSIDE, 0, walk_key(walk, 0), object, NULL));
        if (object->is_input)
            mark_input(walk, state, object, HELD_CLOBBERED);
    }
}

void clobber(Walk *walk, State *state, const Term *pointer, const SlotSet *disturbed) {
    Visited visited;
    visited.count = 0;
    visit(&visited, pointer);
    clobber_all(walk, state, &visited, disturbed);
}

void clobber_outside(Walk *walk, State *state, const SlotSet *disturbed) {
    Visited visited;
    visited.count = 0;
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        const Term *root = cell->base->root;
        if (state_is_confined(state, root))
            continue;
        if (disturbed && term_is_private(cell->value->root))
            visit(&visited, cell->value);
        if ((root->kind == TERM_LOCAL && !cell->slot) ||
            (disturbed && is_disturbed(disturbed, cell->slot)))
            forget_cell(walk, state, i);
    }
    clobber_all(walk, state, &visited, disturbed);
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

/* `free(&record->part)`, where the part is not the first. */
static bool is_embedded(const Walk *walk, const Term *pointer) {
    const Member *member = slot_member(walk->program, pointer->slot);
    return pointer->kind == TERM_PLUS && pointer->a == pointer->root && pointer->number > 0 &&
           member && member_record(member);
}

static bool is_wrong_release(const Walk *walk, const State *state, const Term *pointer,
                             Release how) {
    const Term *object = pointer->root;
    if (how.flags & HELD_HANDLE)
        return false;
    if (object->is_input && how.family == FAMILY_MEMORY && is_embedded(walk, pointer))
        return true;
    if (object->kind != TERM_FRESH)
        return !family_is_integer(how.family) &&
               (object->kind == TERM_LITERAL || object->kind == TERM_GLOBAL ||
                object->kind == TERM_LOCAL || object->kind == TERM_DEAD);
    int32_t offset = offset_in_object(pointer);
    return object->detail && !(state_flags(state, object) & (HELD_REFERENCE | HELD_HANDLE)) &&
           ((offset && offset != OFFSET_UNKNOWN) || (how.family && how.family != object->detail));
}

void release(Walk *walk, State *state, const Term *pointer, Release how) {
    const Term *object = pointer->root;
    walk->is_impure = true;
    if (is_nothing(state, pointer) || is_nothing(state, object) ||
        (pointer != object && family_is_integer(how.family)) ||
        reference_release(walk, state, pointer, how))
        return;
    uint32_t flags = state_flags(state, object);
    if (flags & HELD_RETAINED)
        propose_retained(walk, state, object, how.inner);
    if (is_wrong_release(walk, state, pointer, how)) {
        propose_invalid_release(walk, state, pointer, how.family, how.inner);
        escape(walk, state, pointer);
        return;
    }
    if (!term_is_object(object) || object->kind == TERM_LOCAL || object->kind == TERM_GLOBAL ||
        flags & HELD_IDLE)
        return;
    /* Some allocators take back a block in pieces. */
    if (flags & HELD_RELEASED && object->kind != TERM_FRESH && pointer->kind == TERM_WITHIN &&
        !state_holding(state, object)->release_offset)
        return;
    if (flags & (HELD_RELEASED | HELD_TAKEN)) {
        propose_second_release(walk, state, object, how.inner);
        hush(state, object);
        return;
    }
    if (object->kind != TERM_FRESH)
        walk_add_evidence(walk, object->slot,
                          how.flags & HELD_MOVED ? EVIDENCE_RESIZED : EVIDENCE_RELEASED);
    if (flags & HELD_ELEMENTS && object->kind == TERM_FRESH)
        propose_lost_elements(walk, state, object, how.inner);
    if (object->holder && !object->slot && state_flags(state, object->holder) & HELD_ELEMENTS) {
        note_sweep(walk, object->holder, 0);
        /* `free(argv[0]); free(argv);` says that one block holds all the strings. */
        const Cell *first = state_cell(state, object->holder, 0);
        if (!walk->loop_depth && first && first->value == object)
            state_holding(state, object->holder)->flags &= ~HELD_ELEMENTS;
    }
    /* What was put into an array may be released by its own name. */
    EACH(Holding, array, state->holdings)
        if (array->flags & HELD_ELEMENTS && flags & HELD_ESCAPED && array->change == object->origin)
            array->flags &= ~HELD_ELEMENTS;
    if (object->kind == TERM_EITHER) {
        escape(walk, state, object->a);
        escape(walk, state, object->b);
    }
    how.flags |=
        object->kind == TERM_LOAD && object->slot && slots_have(&walk->forgotten, object->slot)
            ? HELD_UNSURE
            : 0;
    note_taken(walk, state, object);
    if (how.flags & HELD_HANDLE && object->kind != TERM_FRESH &&
        (!object->is_input || term_outermost(object)->kind == TERM_GLOBAL))
        return;
    if (how.flags & HELD_HANDLE || flags & HELD_ESCAPED)
        escape_contents(walk, state, object);
    erase_object(state, object);
    if (flags & HELD_OWNED)
        walk_note_ending(walk, object, ENDING_RELEASED, how.inner);
    term_notes(object)->was_given_up = true;
    Holding *holding = walk_hold(walk, state, object);
    holding->flags = (holding->flags | how.flags | HELD_RELEASED) &
                     ~(HELD_OWNED | HELD_ELEMENTS | HELD_MAYBE_ABSENT);
    holding->change = walk_site(walk, how.inner);
    term_notes(object)->release = holding->change;
    holding->changed_at = walk->stamp;
    holding->release_offset = offset_in_object(pointer);
    holding->family = how.family;
    /* A variable may have had the pointer since before it was unlinked. */
    bool was_carried =
        object->name || object->was_carried || object->kind == TERM_FRESH || pointer != object;
    holding->aliased_slots = was_carried ? state->aliased_slots : 0;
    parent_release_children(walk, state, object, how);
}

void hand_over(Walk *walk, State *state, const Term *value) {
    if (state_flags(state, value) & HELD_TAKEN && !is_nothing(state, value))
        propose_second_release(walk, state, value, NULL);
    bool is_owned = state_flags(state, value) & HELD_OWNED;
    escape(walk, state, value);
    if (!is_owned)
        return;
    Holding *holding = walk_hold(walk, state, value);
    holding->flags |= HELD_TAKEN;
    holding->change = walk_site(walk, NULL);
    holding->changed_at = walk->stamp;
}

void count_change(Walk *walk, State *state, const Term *pointer, int change, const Site *inner) {
    const Term *object = pointer->root;
    walk->is_impure = true;
    if (!term_is_object(object) || is_nothing(state, object) ||
        reference_change(walk, state, object, change, inner) ||
        state_flags(state, object) & HELD_RELEASED)
        return;
    uint32_t flags = state_flags(state, object);
    if (object->kind == TERM_EITHER ||
        (object->kind == TERM_FRESH && !(flags & (HELD_COUNTED | HELD_REFERENCE))))
        escape(walk, state, object);
    if (change < 0) {
        note_taken(walk, state, object);
        term_notes(object)->was_given_up = true;
        walk_add_evidence(walk, object->slot, EVIDENCE_RELEASED | EVIDENCE_DROPPED);
    }
    Holding *holding = walk_hold(walk, state, object);
    holding->references = (int16_t)CLAMP(holding->references + change, INT8_MIN, INT8_MAX);
    holding->flags |= change < 0 ? HELD_DROPPED : 0;
    holding->change = walk_site(walk, inner);
    if (holding->flags & HELD_REFERENCE && holding->references <= 0) {
        Blame outer = walk_blame(walk, ENDING_RELEASED, inner);
        escape(walk, state, object);
        walk->blame = outer;
    }
}
