/* Orders and places the fields of a struct or of one variant, as rustc 1.95 does.
 *
 * Fields are sorted into groups by alignment. Within a group the one with the most spare values
 * goes to an end, so that an enum around the struct has the longest run of free bytes beside it.
 */
#include <stdlib.h>

#include "layout/engine/c_rules.h"
#include "layout/engine/rust_rules.h"

typedef enum { NICHE_AT_START, NICHE_AT_END } NicheBias;

typedef struct {
    Bits128 keys[3];
    uint32_t index;
} Rank;

static int compare_ranks(const void *left, const void *right) {
    const Rank *a = left, *b = right;
    for (size_t i = 0; i < G_N_ELEMENTS(a->keys); i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

typedef struct {
    uint64_t align;
    Bits128 room;
} Maxima;

/* `[u8; 4]` goes with `u32`: a size counts as the alignment that it could have. */
static uint64_t group_of(const Shape *shape, const Repr *repr, Maxima most, NicheBias bias) {
    if (repr->pack)
        return MIN(shape->align, repr->pack);
    uint64_t larger = MAX(shape->size, shape->align), group = larger & -larger;
    if (!most.room)
        return group;
    if (bias == NICHE_AT_START)
        return MIN(group, most.align);
    return niche_room(&shape->niche) == most.room ? shape->align : group;
}

static void sort_fields(Fields fields, const Repr *repr, Framing framing, NicheBias bias,
                        Rank *ranks) {
    uint32_t count = fields.count - framing.last_stays_last;
    Maxima most = {1, 0};
    for (uint32_t i = 0; i < count; i++) {
        most.align = MAX(most.align, fields.items[i].shape.align);
        most.room = MAX(most.room, niche_room(&fields.items[i].shape.niche));
    }
    for (uint32_t i = 0; i < count; i++) {
        const Shape *shape = &fields.items[i].shape;
        Bits128 group = group_of(shape, repr, most, bias), room = niche_room(&shape->niche);
        uint64_t before = shape->niche.offset, after = shape->size - before - shape->niche.size;
        if (framing.tag_size)
            ranks[i] = (Rank){{group, room, 0}, i};
        else if (bias == NICHE_AT_START)
            ranks[i] = (Rank){{~group, ~room, room ? before : 0}, i};
        else
            ranks[i] = (Rank){{~group, room, room ? ~after : 0}, i};
    }
    qsort(ranks, count, sizeof *ranks, compare_ranks);
}

static Shape place_biased(Fields fields, const Repr *repr, Framing framing, NicheBias bias) {
    g_autofree Rank *ranks = g_new(Rank, fields.count + 1);
    for (uint32_t i = 0; i < fields.count; i++)
        ranks[i].index = i;
    if (!repr->is_c && !repr->integer_size && fields.count > 1)
        sort_fields(fields, repr, framing, bias, ranks);

    Shape whole = {.align = MAX(1, framing.tag_align)};
    uint64_t position = round_up(framing.tag_size, whole.align) * 8;
    for (uint32_t i = 0; i < fields.count; i++) {
        LayoutField *field = &fields.items[ranks[i].index];
        field->align = repr->pack ? MIN(field->shape.align, repr->pack) : field->shape.align;
        field->may_straddle = repr->pack;
        field->bit_offset = piece_start(piece_of(field), position);
        position = field->bit_offset + field_bits(field);
        if (!field->is_bit_field || *field->name)
            whole.align = MAX(whole.align, field->align);
        whole.uninhabited |= field->shape.uninhabited;

        Bits128 room = niche_room(&field->shape.niche), best = niche_room(&whole.niche);
        if (room > best || (room && room == best && bias == NICHE_AT_END)) {
            whole.niche = field->shape.niche;
            whole.niche.offset += field_offset(field);
        }
    }
    whole.align = MAX(whole.align, repr->align);
    whole.size = round_up(position, whole.align * 8) / 8;
    return whole;
}

Shape rust_place_fields(Fields fields, const Repr *repr, Framing framing) {
    Shape shape = place_biased(fields, repr, framing, NICHE_AT_START);
    uint64_t before = shape.niche.offset, after = shape.size - before - shape.niche.size;
    if (framing.last_stays_last || !shape.niche.size || fields.count < 2 || !before || !after)
        return shape;
    Shape other = place_biased(fields, repr, framing, NICHE_AT_END);
    if (other.niche.offset > MAX(before, after))
        return other;
    return place_biased(fields, repr, framing, NICHE_AT_START);
}
