#include "infer/domain/memory.h"

#include "infer/domain/detach.h"
#include "infer/domain/objects.h"
#include "ownership/rules.h"

enum { MOST_LEAVES = 24 };

Address address_moved(Walk *walk, Address address, int64_t bits) {
    if (bits > -WHOLE_OBJECT && bits < WHOLE_OBJECT &&
        llabs(address.offset + bits) < WHOLE_OBJECT) {
        address.offset += (int32_t)bits;
    } else {
        if (address.base->kind != TERM_CONSTANT)
            address.base =
                term_intern(&walk->terms, TERM_WITHIN, 0, bits, address.base->root, NULL);
        address.offset = 0;
    }
    return address;
}

Address address_at(Walk *walk, const Term *pointer, uint32_t bits, Slot slot) {
    if (!slot && pointer->root->kind == TERM_GLOBAL)
        slot = pointer->kind == TERM_PLUS && pointer->slot
                   ? pointer->slot
                   : global_slot(walk->program, walk->program->entities[pointer->root->number]);
    if (pointer->kind != TERM_PLUS)
        return (Address){pointer, 0, bits, slot};
    int64_t bytes = CLAMP(pointer->number, -WHOLE_OBJECT, WHOLE_OBJECT);
    return address_moved(walk, (Address){pointer->a, 0, bits, slot ? slot : pointer->slot},
                         bytes * 8);
}

const Term *address_pointer(Walk *walk, Address address) {
    const Term *pointer =
        term_plus(&walk->terms, term_as_pointer(address.base), address.offset / 8);
    if (pointer->kind == TERM_PLUS && !pointer->slot)
        term_notes(pointer)->slot = address.slot;
    return pointer;
}

static const Term *load_filled(Walk *walk, const State *state, Address address, bool is_pointer) {
    const Term *base = address.base, *root = base->root;
    const Fill *fill = state_fill(state, base, address.offset);
    if (fill && fill->content == walk->terms.zero)
        return fill->content;
    if (!fill && base != root)
        fill = state_fill(state, root, 0);
    if (!fill || fill->content == walk->terms.zero ||
        (is_pointer && fill->content->kind == TERM_UNKNOWN))
        return NULL;
    /* Fields of outside objects are assumed to stay, so that two tests of a flag agree. */
    if (address.slot && !term_is_private(root) && fill->to == WHOLE_OBJECT)
        return NULL;
    const Term *content =
        fill->base == base ? fill->content : term_element(&walk->terms, fill->content, base, 1);
    return term_load(&walk->terms, content, address.offset, address.slot);
}

const Term *load_unwritten(Walk *walk, const State *state, Address address, bool is_pointer) {
    const Term *value = state->fills.count ? load_filled(walk, state, address, is_pointer) : NULL;
    if (!value)
        value = term_load(&walk->terms, address.base, address.offset, address.slot);
    term_notes(value)->bits = MIN(address.bits, POINTER_BITS);
    term_notes(value)->was_read_late |= slots_have(&walk->disturbs, address.slot);
    return is_pointer ? term_as_pointer(value) : value;
}

static const Term *load_count(Walk *walk, const State *state, Address address) {
    const Holding *holding = state_holding(state, address.base->root);
    if (holding && holding->flags & HELD_COUNTED && !(holding->flags & HELD_ESCAPED))
        return term_constant(&walk->terms, holding->references);
    const Term *first = term_load(&walk->terms, address.base, address.offset, address.slot);
    return term_plus(&walk->terms, first, holding ? holding->references : 0);
}

static bool may_be_stale(const State *state, Address address, const Term *value) {
    const Holding *holding = state_holding(state, value->root);
    uint64_t aliased = holding && holding->flags & HELD_RELEASED ? holding->aliased_slots
                       : value->root->kind == TERM_DEAD          ? state->aliased_slots
                                                                 : 0;
    uint64_t way = alias_bit(address.slot);
    for (const Term *link = address.base->root; link->kind == TERM_LOAD; link = link->a->root)
        way |= link->slot ? alias_bit(link->slot) : 0;
    return aliased & way && !state_is_confined(state, address.base->root);
}

/* The literal that a static record starts with, and that nothing replaces by name. */
static bool is_static_text(const Walk *walk, const State *state, Address address) {
    if (address.base->kind != TERM_GLOBAL)
        return false;
    const SlotUsage *usage =
        &walk->knowledge->usage
             ->slots[global_slot(walk->program, walk->program->entities[address.base->number])];
    uint64_t word = (uint64_t)address.offset / POINTER_BITS;
    const Cell *cell = state_cell(state, address.base, address.offset);
    return usage->has_texts && word < WORDS_WITH_TEXT && usage->constant >> word & 1 &&
           (!cell || cell->value->kind == TERM_UNKNOWN);
}

const Term *load(Walk *walk, State *state, Address address, bool is_pointer) {
    if (is_pointer && is_static_text(walk, state, address))
        return term_leaf(&walk->terms, TERM_LITERAL, 0);
    const SlotUsage *usage = &walk->knowledge->usage->slots[address.slot];
    if (usage->is_constant)
        return term_constant(&walk->terms, usage->constant);
    if (usage->is_address && address.base->kind == TERM_GLOBAL)
        return term_leaf(&walk->terms, TERM_GLOBAL,
                         slot_global(walk->program, (Slot)usage->constant)->number);
    if (address.base->kind == TERM_CONSTANT)
        return term_unknown(&walk->terms);
    if (usage->is_count)
        return load_count(walk, state, address);
    uint32_t index = state_cell_index(state, address.base, address.offset);
    const Cell *cell = &state->cells.at[index];
    bool has_next = index < state->cells.count && cell->base == address.base;
    const Term *value;
    if (has_next && cell->offset == address.offset && cell->bits >= address.bits &&
        (cell->bits == address.bits ||
         (address.base->kind == TERM_LOCAL && address.base->number < 0))) {
        value = is_pointer ? term_as_pointer(cell->value) : cell->value;
        /* A callee that is given the address of a first field cannot tell which field it writes. */
        if (!cell->slot && address.base->kind != TERM_LOCAL)
            state->cells.at[index].slot = address.slot;
    } else if ((has_next && cell->offset < address.offset + (int32_t)address.bits) ||
               (index && cell[-1].base == address.base &&
                cell[-1].offset + cell[-1].bits > address.offset)) {
        return term_unknown(&walk->terms);
    } else {
        value = load_unwritten(walk, state, address, is_pointer);
    }
    if (!state->aliased_slots ||
        (address.base->kind == TERM_GLOBAL && value->has_fresh &&
         slot_global(walk->program, address.slot)) ||
        !may_be_stale(state, address, value))
        return value;
    do
        value = term_intern(&walk->terms, TERM_INSIDE, 0,
                            (int64_t)walk->turn_stamp << 32 | value->id, address.base->root, NULL);
    while (may_be_stale(state, address, value));
    term_notes(value)->slot = address.slot;
    return is_pointer ? term_as_pointer(value) : value;
}

/* Returns where a cell for the address would go. */
static uint32_t erase_cells(State *state, Address address) {
    uint32_t first = state_cell_index(state, address.base, address.offset), end = first;
    Cell *cells = state->cells.at;
    if (first && cells[first - 1].base == address.base &&
        cells[first - 1].offset + cells[first - 1].bits > address.offset)
        first--;
    while (end < state->cells.count && cells[end].base == address.base &&
           cells[end].offset < address.offset + (int64_t)address.bits)
        end++;
    if (first == end)
        return first;
    for (uint32_t i = first; i < end; i++)
        state->may_have_lost |= cells[i].value->has_fresh;
    memmove(cells + first, cells + end, (state->cells.count - end) * sizeof *cells);
    state->cells.count -= end - first;
    return first;
}

void erase(State *state, Address address) {
    erase_cells(state, address);
    KEEP_IF(Fill, fill, state->fills,
            fill->base != address.base || fill->from < address.offset ||
                fill->to > address.offset + (int64_t)address.bits);
}

void erase_object(State *state, const Term *root) {
    EACH(Cell, cell, state->cells)
        state->may_have_lost |= cell->base->root == root && cell->value->has_fresh;
    KEEP_IF(Cell, cell, state->cells, cell->base->root != root);
    KEEP_IF(Fill, fill, state->fills, fill->base->root != root);
}

void fill_with(Walk *walk, State *state, Address address, const Term *content) {
    int32_t to = (int32_t)MIN(address.offset + (int64_t)address.bits, WHOLE_OBJECT);
    KEEP_IF(Fill, fill, state->fills,
            fill->base != address.base || fill->from < address.offset || fill->to > to);
    *state_insert_fills(&walk->states, state, state->fills.count) =
        (Fill){address.base, content, address.offset, to};
}

/* Callers cannot be told where this write goes, only that there is one. */
static void note_wild_write(Walk *walk, State *state, Address address) {
    const Term *root = address.base->root;
    if (address.slot) {
        slots_add(&walk->disturbs, address.slot);
        slots_add(&walk->rewritten, address.slot);
    }
    if (address.base == root) {
        if (root->source && root->source->is_input)
            mark_input(walk, state, root->source, HELD_CLOBBERED);
        else if (root->kind == TERM_EITHER)
            clobber(walk, state, root, &walk->disturbs);
        return;
    }
    /* Another index may be the same element. */
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        if (cell->base->root == root && cell->base != address.base && cell->slot == address.slot)
            forget_cell(walk, state, i);
    }
    EACH(Fill, fill, state->fills)
        if (fill->base == root && fill->content == walk->terms.zero)
            fill->content =
                term_intern(&walk->terms, TERM_INSIDE, 0, walk_key(walk, 0), root, NULL);
    if (root->is_input)
        mark_input(walk, state, root, address.slot ? HELD_CLOBBERED : HELD_HAVOCKED);
}

static void store_count(Walk *walk, State *state, Address address, const Term *value) {
    const Term *object = address.base->root, *old = load_count(walk, state, address);
    const Term *first = old->kind == TERM_PLUS ? old->a : old;
    if (value->kind == TERM_CONSTANT && object->kind == TERM_FRESH && old->kind != TERM_CONSTANT) {
        Holding *holding = walk_hold(walk, state, object);
        holding->flags |= HELD_COUNTED;
        holding->references = (int16_t)CLAMP(value->number, -1, INT8_MAX);
    } else if (value->kind == TERM_CONSTANT && old->kind == TERM_CONSTANT) {
        count_change(walk, state, object,
                     (int)CLAMP(value->number - old->number, INT8_MIN, INT8_MAX), NULL);
    } else if (value == first || (value->kind == TERM_PLUS && value->a == first)) {
        int64_t change = (value == first ? 0 : value->number) - (old == first ? 0 : old->number);
        count_change(walk, state, object,
                     change == UINT32_MAX ? -1 : (int)CLAMP(change, INT8_MIN, INT8_MAX), NULL);
    }
}

/* Who keeps a part that points back at its whole can find the whole again. */
static void escape_whole(Walk *walk, State *state, const Term *part) {
    const Term *whole = part->kind == TERM_LOAD ? part->a->root : NULL;
    const Holding *holding = whole ? state_holding(state, whole) : NULL;
    const Member *member = holding && (holding->flags & HELD_OWNED || holding->references > 0)
                               ? slot_member(walk->program, part->slot)
                               : NULL;
    if (member && pointee_record(member->module, member->field->type) != member->record &&
        member_leads_back(member) && rule_is_on(RULE_BACK_POINTER)) {
        Blame outer = walk_blame(walk, ENDING_BACK_POINTER, NULL);
        escape(walk, state, whole);
        walk->blame = outer;
    }
}

static bool is_aggregate_copy(const Walk *walk) {
    return walk_type(walk, unit_place(walk->unit, walk->statement->target)->type)->kind >
           TYPE_POINTER;
}

static void note_holder(Walk *walk, State *state, Address address, const Term *value) {
    const Term *object = value->root;
    if (object->kind == TERM_FRESH && object != address.base->root &&
        state_flags(state, object) & HELD_OWNED) {
        walk_add_evidence(walk, address.slot, EVIDENCE_GIVEN);
        term_notes(object)->was_stored_in_loop |=
            walk->loop_depth && object->id < walk->first_loop_term;
        term_notes(object)->was_given_up |= address.base->root->is_input;
        if (!object->holder && address.base->root->holder != object) {
            term_notes(object)->holder = address.base;
            term_notes(object)->holder_offset = (uint16_t)(address.offset / 8);
            if (!walk->caller && !walk->is_applying_writes && walk->statement &&
                walk->stage != STAGE_SUMMARY && !is_aggregate_copy(walk))
                term_notes(object)->place = walk->statement->target;
            term_notes(object)->slot = address.slot;
        }
    } else if (object->kind == TERM_GLOBAL && state_holding(state, object) &&
               state_holding(state, object)->references > 0) {
        walk_add_evidence(walk, address.slot, EVIDENCE_GIVEN);
    } else if (object->kind == TERM_LITERAL || object->kind == TERM_GLOBAL ||
               object->kind == TERM_LOCAL || object == address.base->root) {
        walk_add_evidence(walk, address.slot, EVIDENCE_LENT);
    } else if (value->is_pointer && object->kind != TERM_PARAMETER) {
        walk_add_evidence(walk, address.slot, EVIDENCE_COPIED);
    }
    if (object->kind == TERM_FRESH && object->slot && address.slot &&
        object->slot != address.slot && address.base->kind != TERM_LOCAL) {
        walk_add_evidence(walk, address.slot, EVIDENCE_SHARED);
        walk_add_evidence(walk, object->slot, EVIDENCE_SHARED);
    } else if (object->kind != TERM_FRESH && object->slot) {
        slots_add(&walk->takes, object->slot);
        walk_add_evidence(walk, object->slot, EVIDENCE_HANDED);
    }
}

/* Not a place so many bytes into a block, nor one of several fields that a join has mixed. */
static bool is_element(const Term *base) {
    return base->kind == TERM_ELEMENT ? base->number != 1
                                      : base->kind == TERM_WITHIN && base->number > 0;
}

/* One object that is put into an array of our own may well be kept under another name too. */
static bool is_one_of_many(const Walk *walk, const Term *array, const Term *element) {
    return walk->loop_depth ? element->id >= walk->first_loop_term : array->is_input;
}

void store(Walk *walk, State *state, Address address, const Term *value, Stepping stepping) {
    const Term *root = address.base->root;
    if (!term_is_object(root)) {
        escape(walk, state, value);
        return;
    }
    /* Only the setting of an input's count is kept in a cell, for the caller who made the object.
     */
    if (walk->knowledge->usage->slots[address.slot].is_count &&
        (root->kind != TERM_PARAMETER || value->kind != TERM_CONSTANT)) {
        store_count(walk, state, address, value);
        return;
    }
    if (root->kind == TERM_LOCAL && !address.slot && value->kind == TERM_FRESH && !value->name &&
        (walk->callee || walk->caller) && root == address.base &&
        (!address.offset || !value->is_pointer) && root->name)
        term_notes(value)->name = root->name;
    if (root->kind == TERM_LOCAL && root->name && value->kind == TERM_LOAD &&
        (walk->callee || walk->caller))
        term_notes(value)->was_carried = true;
    if (root->kind != TERM_LOCAL && !stepping)
        detach_old_value(walk, state, address, value);
    if (root->kind != TERM_LOCAL || address.slot) {
        note_holder(walk, state, address, value);
        if (root->is_input && address.base->root != term_parent(value->root))
            escape_whole(walk, state, value->root);
        walk->is_impure |= root->kind != TERM_LOCAL;
        if (address.bits == POINTER_BITS && !state_is_confined(state, root))
            state_note_aliased(state, alias_bit(address.slot));
    }
    if (address.base != root || (!root->is_input && !term_is_private(root))) {
        if (address.bits == 8 && !address.slot) {
            havoc_scalars(walk, state, root);
            return;
        }
        if (is_element(address.base) && is_one_of_many(walk, root, value->root) &&
            value->kind != TERM_ELEMENT && value->root != root && value->is_pointer &&
            state_flags(state, value->root) & HELD_OWNED &&
            (root->is_input || root->kind == TERM_FRESH)) {
            Holding *array = walk_hold(walk, state, root);
            array->flags = (array->flags | HELD_ELEMENTS) & ~HELD_DRAINED;
            array->change = value->root->origin;
            const Member *field = slot_member(walk->program, address.slot);
            Slot elements = !address.slot                                     ? root->slot
                            : field && member_type(field)->kind == TYPE_ARRAY ? address.slot
                                                                              : 0;
            walk_add_evidence(walk, value == value->root ? elements : 0, EVIDENCE_ELEMENTS);
        }
        note_wild_write(walk, state, address);
        if (value->is_pointer || value->kind == TERM_FRESH || value->kind == TERM_PARAMETER ||
            value->kind == TERM_EITHER ||
            (value->kind == TERM_LOAD && value->source && value->source->kind == TERM_PARAMETER) ||
            (value->kind == TERM_LOAD && value->a->kind == TERM_PARAMETER)) {
            walk->blame.array = is_element(address.base) && root->is_input
                                    ? (address.slot ? address.slot : root->slot)
                                    : 0;
            escape(walk, state, value);
            walk->blame.array = 0;
        }
    } else if (term_may_own(value) && root->kind == TERM_FRESH &&
               !(state_flags(state, root) & HELD_OWNED) &&
               !(state_is_confined(state, root) && state_parent(state, value->root))) {
        escape(walk, state, value);
    }
    Cell *cell = state_cell(state, address.base, address.offset);
    if (cell && cell->bits == address.bits) {
        state->may_have_lost |= cell->value->has_fresh;
        address.slot = address.slot ? address.slot : cell->slot;
    } else {
        cell = state_insert_cells(&walk->states, state, erase_cells(state, address));
    }
    *cell = (Cell){address.base, value,        address.offset,      address.slot,
                   walk->stamp,  address.bits, .stepping = stepping};
}

static void store_filled(Walk *walk, State *state, Address address, const Term *content) {
    const Term *root = address.base->root;
    if (!term_is_object(root))
        return;
    walk->is_impure |= root->kind != TERM_LOCAL;
    if (address.base != root || (!root->is_input && !term_is_private(root)))
        note_wild_write(walk, state, address);
    erase_cells(state, address);
    fill_with(walk, state, address, content);
}

void store_zeros(Walk *walk, State *state, Address address) {
    store_filled(walk, state, address, walk->terms.zero);
}

void store_unknowns(Walk *walk, State *state, Address address) {
    const Term *nowhere = term_leaf(&walk->terms, TERM_UNKNOWN, walk_key(walk, 0));
    store_filled(walk, state, address,
                 term_intern(&walk->terms, TERM_INSIDE, 0,
                             (int64_t)address.base->id << 32 | (uint32_t)address.offset, nowhere,
                             NULL));
}

typedef struct {
    Cell at[MOST_LEAVES]; /* offsets count from the start of the copy */
    uint32_t count;
    bool misses_pointer;
} Leaves;

static void add_leaf(Leaves *leaves, Cell leaf, bool is_pointer) {
    for (uint32_t i = 0; i < leaves->count; i++)
        if (leaves->at[i].offset < leaf.offset + leaf.bits &&
            leaf.offset < leaves->at[i].offset + leaves->at[i].bits)
            return;
    if (leaves->count < MOST_LEAVES)
        leaves->at[leaves->count++] = leaf;
    else
        leaves->misses_pointer |= is_pointer;
}

/* Finds the pointers of a type, or its integers. Arrays are too many to list. */
static void find_leaves(Leaves *leaves, const Module *module, const Type *type, Cell leaf,
                        bool wants_pointers) {
    const Unit *unit = module->unit;
    if (type->kind == TYPE_ARRAY) {
        Leaves element = {0};
        find_leaves(&element, module, unit_type(unit, type->target), leaf, wants_pointers);
        leaves->misses_pointer |= wants_pointers && (element.count || element.misses_pointer);
    } else if (type_is_record(type)) {
        leaves->misses_pointer |= !type->has_members;
        for (uint32_t i = type->members.first; i < type->members.first + type->members.count; i++) {
            const Field *field = &unit->fields[i];
            if (leaf.offset + field->bit_offset < WHOLE_OBJECT)
                find_leaves(leaves, module, unit_type(unit, field->type),
                            (Cell){.offset = leaf.offset + (int32_t)field->bit_offset,
                                   .slot = member_slot(module->members[i]),
                                   .bits = field->bit_width},
                            wants_pointers);
        }
    } else if (wants_pointers ? type->kind == TYPE_POINTER : type->kind <= TYPE_INTEGER) {
        leaf.bits = leaf.bits ? leaf.bits : type->size * 8;
        add_leaf(leaves, leaf, wants_pointers);
    }
}

void copy_memory(Walk *walk, State *state, Address to, Address from, const Module *module,
                 const Type *type) {
    Leaves leaves = {0};
    const Term *source = from.base->root;
    for (uint32_t i = state_cell_index(state, from.base, from.offset); i < state->cells.count;
         i++) {
        Cell cell = state->cells.at[i];
        if (cell.base != from.base || cell.offset + cell.bits > from.offset + (int64_t)from.bits)
            break;
        cell.offset -= from.offset;
        add_leaf(&leaves, cell, true);
    }
    const Fill *fill = state_fill(state, from.base, from.offset);
    bool is_zero = fill && fill->content == walk->terms.zero &&
                   fill->to >= from.offset + (int64_t)from.bits && !leaves.misses_pointer;
    EACH(Fill, other, state->fills)
        is_zero &= other->base != from.base || other->content == walk->terms.zero;
    if (!is_zero && type) {
        bool is_whole = !leaves.misses_pointer && from.base == source && source->kind == TERM_LOCAL;
        find_leaves(&leaves, module, type, (Cell){0}, true);
        leaves.misses_pointer &= !is_whole;
        uint32_t pointers = leaves.count;
        if (source->is_input || leaves.count < MOST_LEAVES / 4)
            find_leaves(&leaves, module, type, (Cell){0}, false);
        for (uint32_t i = 0; i < leaves.count; i++) {
            Cell *leaf = &leaves.at[i];
            Address at = address_moved(
                walk, (Address){from.base, from.offset, leaf->bits, leaf->slot}, leaf->offset);
            leaf->value = leaf->value ? leaf->value : load(walk, state, at, i < pointers);
        }
    }
    if (leaves.misses_pointer || (!is_zero && !type && !term_is_private(source)))
        drain(walk, state, source);
    to.bits = from.bits;
    if (is_zero)
        store_zeros(walk, state, to);
    else
        store_unknowns(walk, state, to);
    for (const Cell *leaf = leaves.at; leaf < leaves.at + leaves.count; leaf++)
        store(walk, state,
              address_moved(walk, (Address){to.base, to.offset, leaf->bits, leaf->slot},
                            leaf->offset),
              leaf->value, STEP_NONE);
}
