/* Places, the operands that read them, and the expressions that designate them. */
#ifndef TENURE_FRONT_PLACES_H
#define TENURE_FRONT_PLACES_H

#include "front/flow.h"

PlaceId local_place(Flow *flow, LocalId local);
PlaceId new_temporary(Flow *flow, TypeId type);
/* It goes through any anonymous members on the way. */
PlaceId field_place(Flow *flow, PlaceId record, FieldId field);
PlaceId element_place(Flow *flow, PlaceId array, Operand subscript);

PlaceId lower_place(Flow *flow, Node *node);
/* What a pointer expression points to. */
PlaceId lower_pointee(Flow *flow, Node *pointer);

TypeId place_type(const Flow *flow, PlaceId place);
bool is_plain_local(const Flow *flow, PlaceId place);
Operand read_place(const Flow *flow, PlaceId place);
Operand symbol_operand(Builder *builder, SymbolId symbol);

void emit_copy(Flow *flow, PlaceId target, Operand value);
/* Copies the value into a new temporary, and reads that. */
Operand snapshot(Flow *flow, Operand value);
/* The value, in a form that later code with these effects cannot change. */
Operand kept_through(Flow *flow, Operand value, unsigned effects);

static inline Operand integer_operand(TypeId type, int64_t value) {
    return (Operand){.kind = OPERAND_INTEGER, .type = type, .integer = value};
}

static inline Operand unknown_operand(TypeId type) {
    return (Operand){.kind = OPERAND_UNKNOWN, .type = type};
}

#endif
