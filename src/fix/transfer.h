/* What the two halves of a path's transfer function share. */
#ifndef TENURE_FIX_TRANSFER_H
#define TENURE_FIX_TRANSFER_H

#include "fix/path.h"

enum { ZEROED_BIT = 63 }; /* of `written`; fields and initialisers share the bits below */

static inline const Place *place_at(const Tracer *tracer, PlaceId id) {
    return unit_place(tracer->function->unit, id);
}

static inline const Type *type_at(const Tracer *tracer, TypeId id) {
    return unit_type(tracer->function->unit, id);
}

static inline bool is_alias(Alias alias) {
    return alias > ALIAS_FRESH;
}

static inline bool holds_object(const Path *path) {
    return 1U << path->hold & (HOLDS_OBJECT | HOLDS(OUTPUT) | HOLDS(FOREIGN));
}

void path_set_hold(Tracer *tracer, Path *path, Hold hold);

/* The object may be kept elsewhere from here on. */
void path_give(Tracer *tracer, Path *path);

void path_use_subject(Tracer *tracer, Path *path);
Fact path_read(Tracer *tracer, Path *path, Operand operand);
void path_assign(Tracer *tracer, Path *path, PlaceId target, Fact value);

/* A new object has one holder, which now gives it up. Returns that local, or NULL. */
const Place *path_take_fresh(Tracer *tracer, Path *path, Operand operand, Fact value);

/* False when it never returns. */
bool path_run_call(Tracer *tracer, Path *path, const Item *item);

#endif
