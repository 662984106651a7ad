/* Lays a type out under a `repr`: C's order, or rustc 1.95's, with packing, tags and niches. */
#ifndef TENURE_LAYOUT_ENGINE_REPR_H
#define TENURE_LAYOUT_ENGINE_REPR_H

#include "layout/model.h"

/* What a target says of its scalars, where targets differ. */
typedef struct {
    uint8_t pointer_size, align_of_64, align_of_128, c_enum_size, c_long_size;
} Target;

/* A NULL triple is this machine. */
bool target_from_triple(const char *triple, Target *target, GError **error);
uint64_t target_integer_align(const Target *target, uint64_t size);

/* All zero is repr(Rust). */
typedef struct {
    bool is_c, is_transparent;
    uint8_t integer_size; /* of the tag, as in repr(u8) */
    bool integer_is_signed;
    uint64_t pack, align;
} Repr;

/* Adds a list such as "C, packed(2)" to `repr`. */
bool repr_parse(const char *text, const Target *target, Repr *repr, GError **error);

/* Sets the type's shape and tag, and the offsets of its fields, from their shapes. Returns NULL,
 * or the reason why the type cannot have this repr, in which case it is unchanged. */
const char *repr_apply(Layout *type, const Repr *repr, const Target *target);

/* Lays every type out anew. Those that cannot have the repr are skipped, with the reason. */
void catalog_apply_repr(Catalog *catalog, const Repr *repr, const Target *target);

/* The size in bytes of the integer type with this Rust name, or 0. */
uint8_t rust_integer_size(const char *name, const Target *target);

static inline Bits128 all_ones(uint64_t size) {
    return size >= 16 ? ~(Bits128)0 : ((Bits128)1 << size * 8) - 1;
}

static inline Integer128 sign_extend(Bits128 value, uint64_t size) {
    unsigned spare = 128 - size * 8;
    return (Integer128)(value << spare) >> spare;
}

/* How many values the niche leaves free. */
static inline Bits128 niche_room(const Niche *niche) {
    return (niche->first_valid - niche->last_valid - 1) & all_ones(niche->size);
}

#endif
