/* C's placement rules, run forwards to get a size and backwards to find the packing. */
#include "layout/engine/c_rules.h"

Piece piece_of(const LayoutField *field) {
    Piece piece = {field_bits(field), field->align * 8, 0};
    if (!field->is_bit_field)
        return piece;
    if (!piece.width)
        piece.align = field->shape.align * 8; /* `int :0` pays no heed to packing */
    else if (field->may_straddle)
        piece.align = 1;
    else
        piece.unit = field->shape.size * 8;
    return piece;
}

uint64_t c_size_in_order(const Layout *type, const uint32_t *order) {
    uint64_t position = type->inherited_size * 8;
    for (uint32_t i = 0; i < type->fields.count - type->inherited_count; i++) {
        Piece piece = piece_of(&type->fields.items[order[i]]);
        position = piece_start(piece, position) + piece.width;
    }
    return size_ending_at(type, position);
}

bool c_rules_explain(const Layout *type) {
    uint64_t end = type->inherited_size * 8;
    for (uint32_t i = type->inherited_count; i < type->fields.count; i++) {
        const LayoutField *field = &type->fields.items[i];
        Piece piece = piece_of(field);
        uint64_t start = type->kind == LAYOUT_UNION ? 0 : piece_start(piece, end);
        if (start != field->bit_offset)
            return false;
        end = MAX(end, start + piece.width);
    }
    return size_ending_at(type, end) == type->shape.size;
}

static uint64_t largest_power_dividing(uint64_t value) {
    return value ? value & -value : UINT64_MAX;
}

typedef struct {
    Layout *type;
    const uint64_t *stated; /* for each field, the alignment that the input gave, or 0 */
    uint64_t stated_align;
} Inference;

/* With `each_alone`, fields are packed only as far as their own offsets demand. */
static bool try_packing(const Inference *inference, uint64_t limit, bool each_alone) {
    Layout *type = inference->type;
    uint64_t align = 1;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        LayoutField *field = &type->fields.items[i];
        uint64_t stated = inference->stated[i];
        field->align = stated ? stated : MIN(field->shape.align, limit);
        field->may_straddle = limit != UINT64_MAX && !each_alone;
        if (each_alone && !field->is_bit_field &&
            field->align > largest_power_dividing(field_offset(field)))
            field->align = 1;
        if (!field->is_bit_field || *field->name)
            align = MAX(align, field->align);
    }
    type->shape.align = inference->stated_align ? inference->stated_align : align;
    return align <= type->shape.align && c_rules_explain(type);
}

void c_infer_packing(Layout *type, uint64_t stated_align) {
    g_autofree uint64_t *stated = g_new(uint64_t, type->fields.count + 1);
    uint64_t natural = 1;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        stated[i] = type->fields.items[i].align;
        natural = MAX(natural, type->fields.items[i].shape.align);
    }
    Inference inference = {type, stated, stated_align};
    bool is_known_packed = type->is_packed;
    if (!is_known_packed && try_packing(&inference, UINT64_MAX, false))
        return;
    type->is_packed = true;
    for (uint64_t limit = natural; limit; limit /= 2)
        if (try_packing(&inference, limit, false))
            return;
    if (try_packing(&inference, largest_power_dividing(type->shape.size), true))
        return;
    type->is_packed = is_known_packed || type->shape.align < natural;
}
