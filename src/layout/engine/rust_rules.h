/* rustc 1.95's placement of the fields of one struct or variant, and its choice of an enum's form.
 *
 * The rules are not promised to stay: they move between versions of rustc.
 */
#ifndef TENURE_LAYOUT_ENGINE_RUST_RULES_H
#define TENURE_LAYOUT_ENGINE_RUST_RULES_H

#include "layout/engine/repr.h"

typedef struct {
    bool last_stays_last;
    uint64_t tag_size, tag_align; /* of a tag that comes before the fields, or 0 */
} Framing;

Shape rust_place_fields(Fields fields, const Repr *repr, Framing framing);
void rust_place_enum(Layout *type, const Repr *repr, const Target *target);

static inline bool shape_is_trivial(const Shape *shape) {
    return shape->size == 0 && shape->align == 1;
}

#endif
