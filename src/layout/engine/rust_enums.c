/* Lays an enum out as rustc 1.95 does: with a tag of its own, or with the tag hidden in a niche
 * of its largest variant, whichever is smaller.
 */
#include <stdlib.h>

#include "layout/engine/rust_rules.h"

static bool is_uninhabited(const Variant *variant) {
    for (uint32_t i = 0; i < variant->fields.count; i++)
        if (variant->fields.items[i].shape.uninhabited)
            return true;
    return false;
}

/* A variant that can never exist and would take no room is left out altogether. */
static bool is_absent(const Variant *variant, const Repr *repr) {
    for (uint32_t i = 0; i < variant->fields.count; i++)
        if (!shape_is_trivial(&variant->fields.items[i].shape))
            return false;
    return !repr->is_c && is_uninhabited(variant);
}

static bool has_fixed_tag(const Repr *repr) {
    return repr->is_c || repr->integer_size;
}

static int compare_integers(const void *left, const void *right) {
    Integer128 a = *(const Integer128 *)left, b = *(const Integer128 *)right;
    return (a > b) - (a < b);
}

/* The valid range is all but the widest gap between discriminants, so it may wrap around. */
static void discriminant_range(const Layout *type, const Repr *repr, const Target *target,
                               Integer128 *first, Integer128 *last) {
    g_autofree Integer128 *values = g_new(Integer128, type->variant_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->variant_count; i++)
        if (repr->is_c || !is_uninhabited(&type->variants[i]))
            values[count++] = type->variants[i].discriminant;
    qsort(values, count, sizeof *values, compare_integers);

    Bits128 largest = all_ones(repr->integer_size ? repr->integer_size : target->pointer_size);
    if (!repr->integer_size || repr->integer_is_signed)
        largest >>= 1;
    Bits128 widest = 0;
    *first = *last = 0;
    for (uint32_t i = 0; i < count; i++) {
        Integer128 low = values[i], high = values[(i + 1) % count];
        Bits128 gap = (Bits128)high - (Bits128)low + (low > high ? largest : 0);
        if (gap >= widest)
            widest = gap, *first = high, *last = low;
    }
}

static uint64_t least_tag_size(Integer128 first, Integer128 last, const Repr *repr,
                               const Target *target) {
    if (repr->integer_size)
        return repr->integer_size;
    uint64_t size = repr->is_c ? target->c_enum_size : 1;
    while (MAX((Bits128)first, (Bits128)last) > all_ones(size) &&
           (sign_extend(first, size) != first || sign_extend(last, size) != last))
        size *= 2;
    return size;
}

/* The alignment of the first field in memory that takes room or asks for alignment. */
static uint64_t leading_align(Fields fields) {
    const LayoutField *first = NULL;
    for (const LayoutField *field = fields.items; field != fields.items + fields.count; field++)
        if (!shape_is_trivial(&field->shape) &&
            (!first || field->bit_offset < first->bit_offset ||
             (field->bit_offset == first->bit_offset && field->align < first->align)))
            first = field;
    return first ? first->align : UINT64_MAX;
}

/* The tag grows into the padding that every variant leaves after it. */
static void widen_tag(Layout *type, uint64_t size, const Target *target) {
    if (size > 16 || size <= type->tag.size || target_integer_align(target, size) != size)
        return;
    for (uint32_t i = 0; i < type->variant_count; i++) {
        Fields fields = type->variants[i].fields;
        for (uint32_t j = 0; j < fields.count; j++)
            if (field_offset(&fields.items[j]) <= type->tag.size)
                fields.items[j].bit_offset = size * 8;
    }
    type->tag.size = size;
}

static void place_tagged(Layout *type, const Repr *repr, const Target *target) {
    Integer128 first, last;
    discriminant_range(type, repr, target, &first, &last);
    type->tag = (Tag){.size = least_tag_size(first, last, repr, target)};
    Framing framing = {false, type->tag.size, target_integer_align(target, type->tag.size)};
    for (uint32_t i = 0; repr->is_c && i < type->variant_count; i++)
        for (uint32_t j = 0; j < type->variants[i].fields.count; j++)
            framing.tag_align =
                MAX(framing.tag_align, type->variants[i].fields.items[j].shape.align);

    Shape whole = {.align = 1, .uninhabited = true};
    uint64_t free_after_tag = UINT64_MAX;
    for (uint32_t i = 0; i < type->variant_count; i++) {
        Variant *variant = &type->variants[i];
        Shape shape = rust_place_fields(variant->fields, repr, framing);
        whole.size = MAX(whole.size, shape.size);
        whole.align = MAX(whole.align, shape.align);
        whole.uninhabited &= shape.uninhabited;
        free_after_tag = MIN(free_after_tag, leading_align(variant->fields));
        variant->tag_value = variant->discriminant;
        variant->has_tag_value = !shape.uninhabited;
    }
    whole.size = round_up(whole.size, whole.align);
    if (!has_fixed_tag(repr))
        widen_tag(type, free_after_tag, target);
    Bits128 mask = all_ones(type->tag.size);
    whole.niche = (Niche){first & mask, last & mask, 0, type->tag.size};
    if (!niche_room(&whole.niche))
        whole.niche = (Niche){0};
    type->shape = whole;
}

/* Takes `count` values next to the valid range, on the side that reaches zero sooner, and returns
 * the first of them. */
static Bits128 reserve(Niche *niche, Bits128 count) {
    Bits128 mask = all_ones(niche->size), first = niche->first_valid, last = niche->last_valid;
    Bits128 new_last = (last + count) & mask;
    bool below = first <= last &&
                 (first <= mask - last ? count <= first : new_last >= 1 && new_last <= first);
    if (below)
        return niche->first_valid = (first - count) & mask;
    niche->last_valid = new_last;
    return (last + 1) & mask;
}

/* Each other variant goes wholly before the niche or, shifted as a block, after it. */
static bool fit_around_niche(Variant *variant, const Shape *shape, const Shape *whole) {
    if (shape->size <= whole->niche.offset)
        return true;
    uint64_t shift = round_up(whole->niche.offset + whole->niche.size, shape->align);
    for (uint32_t i = 0; i < variant->fields.count; i++)
        variant->fields.items[i].bit_offset += shift * 8;
    return shift + shape->size <= whole->size;
}

static bool place_in_niche(Layout *type, const Repr *repr) {
    g_autofree Shape *shapes = g_new0(Shape, type->variant_count);
    Shape whole = {.align = 1, .uninhabited = true};
    uint32_t host = 0, first = UINT32_MAX, last = 0;
    for (uint32_t i = 0; i < type->variant_count; i++) {
        shapes[i] = rust_place_fields(type->variants[i].fields, repr, (Framing){0});
        whole.align = MAX(whole.align, shapes[i].align);
        whole.uninhabited &= shapes[i].uninhabited;
        if (shapes[i].size >= shapes[host].size)
            host = i;
    }
    whole.size = round_up(shapes[host].size, whole.align);
    whole.niche = shapes[host].niche;
    for (uint32_t i = 0; i < type->variant_count; i++) {
        if (i != host && !fit_around_niche(&type->variants[i], &shapes[i], &whole))
            return false;
        if (i != host && !is_absent(&type->variants[i], repr))
            first = MIN(first, i), last = i;
    }
    if (niche_room(&whole.niche) < last - first + 1)
        return false;
    Bits128 value = reserve(&whole.niche, last - first + 1);
    for (uint32_t i = 0; i < type->variant_count; i++) {
        type->variants[i].has_tag_value = i != host && !shapes[i].uninhabited;
        type->variants[i].tag_value =
            (Integer128)((value + i - first) & all_ones(whole.niche.size));
    }
    type->tag = (Tag){whole.niche.offset, whole.niche.size, true};
    if (!niche_room(&whole.niche))
        whole.niche = (Niche){0};
    type->shape = whole;
    return true;
}

static void place_untagged(Layout *type, const Repr *repr) {
    type->tag = (Tag){0};
    type->shape = (Shape){.align = 1, .uninhabited = true};
    for (uint32_t i = 0; i < type->variant_count; i++) {
        Variant *variant = &type->variants[i];
        Shape shape = rust_place_fields(variant->fields, repr, (Framing){0});
        variant->has_tag_value = false;
        if (!is_absent(variant, repr))
            type->shape = shape;
    }
}

void rust_place_enum(Layout *type, const Repr *repr, const Target *target) {
    uint32_t present = 0;
    for (uint32_t i = 0; i < type->variant_count; i++)
        present += !is_absent(&type->variants[i], repr);
    if (present == 0 || (present == 1 && !has_fixed_tag(repr))) {
        place_untagged(type, repr);
        return;
    }
    place_tagged(type, repr, target);
    if (has_fixed_tag(repr))
        return;
    Shape tagged = type->shape;
    bool niche_wins = place_in_niche(type, repr) &&
                      (type->shape.size != tagged.size
                           ? type->shape.size < tagged.size
                           : niche_room(&type->shape.niche) > niche_room(&tagged.niche));
    if (!niche_wins)
        place_tagged(type, repr, target);
}
