/* Rewrites the text between a struct's braces with its fields in another order.
 *
 * A field takes along the comments above it and beside it. Every other byte, line ends included,
 * stays as it is.
 */
#ifndef TENURE_LAYOUT_FIX_BODY_H
#define TENURE_LAYOUT_FIX_BODY_H

#include "layout/engine/order.h"

typedef struct {
    size_t start, end;
    char *text; /* takes their place */
} Edit;

/* `text` ends with a NUL; the definition starts at `start`, and `field_offsets` says where each
 * field's name is. Returns NULL, or why the text cannot be rewritten. */
const char *body_reorder(const char *text, size_t start, const size_t *field_offsets,
                         const Order *order, Edit *edit);

#endif
