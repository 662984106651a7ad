/* How the System V ABIs place the fields of a C struct.
 *
 * Placing is monotone: a field that may start earlier never ends later. The searches for a better
 * order rest on that.
 */
#ifndef TENURE_LAYOUT_ENGINE_C_RULES_H
#define TENURE_LAYOUT_ENGINE_C_RULES_H

#include "layout/model.h"

/* A field reduced to what decides its place, in bits. */
typedef struct {
    uint64_t width, align;
    uint64_t unit; /* a bit-field needs aligning only if it would overrun this; otherwise 0 */
} Piece;

Piece piece_of(const LayoutField *field);

/* Where the piece starts when `position` is the first free bit. */
static inline uint64_t piece_start(Piece piece, uint64_t position) {
    if (piece.unit && (position & (piece.align - 1)) + piece.width <= piece.unit)
        return position;
    return round_up(position, piece.align);
}

/* The size of the struct whose last field ends at this bit. */
static inline uint64_t size_ending_at(const Layout *type, uint64_t position) {
    return round_up(position, type->shape.align * 8) / 8;
}

/* The size with the type's own fields in this order, given as indices into all its fields. */
uint64_t c_size_in_order(const Layout *type, const uint32_t *order);

/* Whether these rules give the offsets and the size that the type has. */
bool c_rules_explain(const Layout *type);

/* Sets the alignment of the type and of its fields from their offsets, for inputs that do not
 * record packing. Takes the loosest packing that explains them. A `stated_align` of 0 is unknown,
 * and so is a field's `align` of 0.
 */
void c_infer_packing(Layout *type, uint64_t stated_align);

#endif
