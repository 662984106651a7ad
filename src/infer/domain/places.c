#include "infer/domain/places.h"

#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

uint32_t type_bits(const Type *type) {
    return type->size && type->size < WHOLE_OBJECT / 8 ? (uint32_t)type->size * 8 : WHOLE_OBJECT;
}

Address scalar_address(Walk *walk, Address whole, TypeId type) {
    const Handle *handle = walk_handle(walk, type);
    if (!handle)
        return whole;
    whole.bits = POINTER_BITS;
    return address_moved(walk, whole, handle->bit_offset);
}

void store_value(Walk *walk, State *state, Address whole, TypeId type, const Term *value,
                 Stepping stepping) {
    if (walk_handle(walk, type))
        erase(state, whole);
    store(walk, state, scalar_address(walk, whole, type), value, stepping);
}

/* A field of a handle that was copied whole is known only by the handle's pointer. */
static const Term *load_from_handle(Walk *walk, State *state, PlaceId id, Address address) {
    const Place *place = unit_place(walk->unit, id);
    int64_t offset = 0;
    for (; place->kind == PLACE_FIELD; place = unit_place(walk->unit, place->base)) {
        offset += (int64_t)unit_field(walk->unit, place->field)->bit_offset;
        const Handle *handle = walk_handle(walk, unit_place(walk->unit, place->base)->type);
        if (!handle)
            continue;
        walk->opens_handles |= offset == handle->bit_offset;
        if (offset == handle->bit_offset || state_cell(state, address.base, address.offset))
            return NULL;
        Address start =
            address_moved(walk, (Address){address.base, address.offset, POINTER_BITS, 0},
                          handle->bit_offset - offset);
        const Term *pointer = load(walk, state, start, true);
        if (pointer->kind == TERM_CONSTANT || pointer->depth >= DEEPEST_TERM)
            return term_unknown(&walk->terms);
        return term_intern(&walk->terms, TERM_BESIDE, 0, offset, pointer->root, NULL);
    }
    return NULL;
}

static const Term *read_place(Walk *walk, State *state, PlaceId id) {
    const Place *place = unit_place(walk->unit, id);
    const Type *type = walk_type(walk, place->type);
    Address address = locate(walk, state, id, true);
    if (type->kind == TYPE_FUNCTION)
        return address_pointer(walk, address);
    if (type->kind == TYPE_FLOAT || is_aggregate(walk, place->type) ||
        (place->kind == PLACE_LOCAL && type->kind != TYPE_POINTER &&
         walk_declaration(walk, place->local.index)->is_volatile))
        return term_unknown(&walk->terms);
    const Term *value =
        place->kind == PLACE_FIELD ? load_from_handle(walk, state, id, address) : NULL;
    if (place->kind == PLACE_FIELD && !address.base->was_read &&
        !state_cell(state, address.base, address.offset))
        term_notes(address.base)->was_read = true;
    if (!value)
        value = load(walk, state, scalar_address(walk, address, place->type),
                     type->kind >= TYPE_POINTER);
    if (walk->stage != STAGE_SUMMARY && !walk->caller && place->kind != PLACE_LOCAL &&
        !value->place.index && value == value->root && term_is_object(value))
        term_notes(value)->place = id;
    return value;
}

static const Term *follow(Walk *walk, State *state, PlaceId id, bool is_accessed) {
    const Term *pointer = term_as_pointer(read_place(walk, state, id));
    if (!is_accessed)
        return pointer;
    const Term *object = pointer->root;
    if (object == walk->terms.zero ||
        (pointer == object && object->has_fact && range_is(range_of(state, object), 0)))
        state->is_impossible = true;
    else if ((object->kind == TERM_FRESH || (walk->replay && pointer == object)) &&
             object->is_pointer && pointer->kind != TERM_WITHIN &&
             range_of(state, object).low <= 0 && range_of(state, object).high > 0)
        state_set_fact(&walk->states, state, object, range_between(1, INT64_MAX));
    use(walk, state, pointer, true, NULL);
    return pointer;
}

Address locate(Walk *walk, State *state, PlaceId id, bool is_accessed) {
    const Place *place = unit_place(walk->unit, id);
    const Type *type = walk_type(walk, place->type);
    uint32_t bits = type_bits(type);
    switch (place->kind) {
    case PLACE_LOCAL:
        return (Address){walk_local(walk, place->local.index), 0, bits, 0};
    case PLACE_GLOBAL: {
        const Entity *global = walk->module->entities[place->symbol.index];
        return (Address){term_leaf(&walk->terms, TERM_GLOBAL, global->number), 0, bits,
                         global_slot(walk->program, global)};
    }
    case PLACE_DEREF:
        return address_at(walk, follow(walk, state, place->base, is_accessed), bits, 0);
    case PLACE_FIELD: {
        const Field *field = unit_field(walk->unit, place->field);
        Address whole = locate(walk, state, place->base, is_accessed);
        whole.bits = field->bit_width ? field->bit_width : bits;
        whole.slot = member_slot(walk->module->members[place->field.index]);
        return address_moved(walk, whole, (int64_t)field->bit_offset);
    }
    default: {
        Address array = locate(walk, state, place->base, is_accessed);
        const Term *index = evaluate(walk, state, &place->subscript);
        const Term *element = term_element(
            &walk->terms, term_plus(&walk->terms, term_as_pointer(array.base), array.offset / 8),
            index, (int64_t)type->size);
        Address address = address_at(walk, element, bits, 0);
        address.slot =
            walk_type(walk, unit_place(walk->unit, place->base)->type)->kind == TYPE_ARRAY
                ? array.slot
                : 0;
        return address;
    }
    }
}

const Term *evaluate(Walk *walk, State *state, const Operand *operand) {
    switch (operand->kind) {
    case OPERAND_INTEGER:
        return term_constant(&walk->terms, operand->integer);
    case OPERAND_PLACE:
        return read_place(walk, state, operand->place);
    case OPERAND_STRING:
        return term_leaf(&walk->terms, TERM_LITERAL,
                         g_str_hash(unit_string(walk->unit, operand->string)));
    case OPERAND_SYMBOL:
        return term_leaf(&walk->terms, TERM_FUNCTION,
                         walk->module->entities[operand->symbol.index]->number);
    default:
        return term_unknown(&walk->terms);
    }
}

const Term *frame_parameter(Walk *walk, uint32_t index) {
    return term_leaf(&walk->terms, TERM_PARAMETER, index);
}

Cell *frame_result(Walk *walk, const State *state) {
    TypeId type = walk_type(walk, walk->function->symbol->type)->target;
    if (is_aggregate(walk, type))
        return NULL;
    Address address =
        scalar_address(walk, (Address){walk_local(walk, RESULT_LOCAL), 0, 0, 0}, type);
    return state_cell(state, address.base, address.offset);
}
