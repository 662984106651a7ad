/* Turns the IR's places and operands into addresses and terms.
 *
 * A handle is one value, its pointer, although C sees a record.
 */
#ifndef TENURE_INFER_DOMAIN_PLACES_H
#define TENURE_INFER_DOMAIN_PLACES_H

#include "infer/domain/walk.h"

/* Following NULL makes the state impossible, unless only the address is wanted. */
Address locate(Walk *walk, State *state, PlaceId id, bool is_accessed);
const Term *evaluate(Walk *walk, State *state, const Operand *operand);

/* Where a value of the type keeps its one term: all of it, or a handle's pointer. */
Address scalar_address(Walk *walk, Address whole, TypeId type);
void store_value(Walk *walk, State *state, Address whole, TypeId type, const Term *value,
                 Stepping stepping);

static inline const Handle *walk_handle(const Walk *walk, TypeId type) {
    return usage_handle(walk->knowledge->usage, walk->module, type);
}

/* A record or array that is not a handle. */
static inline bool is_aggregate(const Walk *walk, TypeId id) {
    const Type *type = walk_type(walk, id);
    return type->kind == TYPE_ARRAY || (type_is_record(type) && !walk_handle(walk, id));
}

uint32_t type_bits(const Type *type);

/* The cell of a result that is one term; else NULL. */
Cell *frame_result(Walk *walk, const State *state);

/* The term of a parameter, counted from 0. */
const Term *frame_parameter(Walk *walk, uint32_t index);

#endif
