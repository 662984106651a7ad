/* What every view shows of a type: its fields, tag and holes in the order of memory. */
#ifndef TENURE_LAYOUT_VIEWS_ROWS_H
#define TENURE_LAYOUT_VIEWS_ROWS_H

#include <tenure/annotations.h>

#include "layout/model.h"

typedef enum { ROW_FIELD, ROW_TAG, ROW_HOLE, ROW_TAIL_PADDING } RowKind;

typedef struct {
    RowKind kind;
    const LayoutField *field;
    uint64_t bit_offset, bits;
    bool is_covered; /* earlier rows lie over all of it, as in a union */
} Row;

/* A struct or union is one band of rows; an enum has one for each variant. */
static inline uint32_t band_count(const Layout *type) {
    return type->kind == LAYOUT_ENUM ? type->variant_count : 1;
}

/* An array of Row. Holes of whole bytes are apart from the spare bits beside them. */
GArray *band_rows(const Layout *type, uint32_t band);

/* "Circle, tag 1"; NULL for a struct or union. */
char *tn_own band_title(const Layout *type, uint32_t band);

/* The numbers of the cache lines in which some row starts or ends, as an array of uint64_t. The
 * lines between them are all alike. */
GArray *lines_worth_drawing(const GArray *rows, uint64_t line_size);

const char *row_name(const Row *row, const Layout *type);

typedef struct {
    char text[48];
} NumberText;
NumberText format_decimal(uint64_t value);
/* Bits as "12" when they are whole bytes, and otherwise as "12:3". */
NumberText format_position(uint64_t bits, bool with_bits);
NumberText format_size(const Row *row);
NumberText format_tag_value(Integer128 value);

/* Whole bytes that no field of any variant uses. Padding inside a field's own type is not counted.
 */
uint64_t type_padding(const Layout *type);

static inline uint64_t type_gain(const Layout *type) {
    return type->shape.size - type->best_size;
}

/* Two atomics or locks, next to one another among such fields, that can fall in one cache line. */
typedef struct {
    const LayoutField *first, *second;
} Sharing;

/* An array of Sharing, or NULL if there is none. */
GArray *false_sharing(const Layout *type, uint64_t line_size);

#endif
