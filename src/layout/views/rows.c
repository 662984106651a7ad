/* Sorts fields into rows, finds the holes between them, and finds false sharing. */
#include "layout/views/rows.h"

#include <inttypes.h>
#include <stdio.h>

static int compare_rows(gconstpointer left, gconstpointer right) {
    const Row *a = left, *b = right;
    if (a->bit_offset != b->bit_offset)
        return a->bit_offset < b->bit_offset ? -1 : 1;
    if (!a->bits != !b->bits)
        return a->bits ? 1 : -1;
    return (a->bits < b->bits) - (a->bits > b->bits);
}

static void append_fields(GArray *rows, Fields fields) {
    for (uint32_t i = 0; i < fields.count; i++) {
        const LayoutField *field = &fields.items[i];
        Row row = {ROW_FIELD, field, field->bit_offset, field_bits(field), false};
        g_array_append_val(rows, row);
    }
}

static void append_band(GArray *rows, const Layout *type, uint32_t band) {
    if (type->kind != LAYOUT_ENUM) {
        append_fields(rows, type->fields);
        return;
    }
    const Variant *variant = &type->variants[band];
    Row tag = {ROW_TAG, NULL, type->tag.offset * 8, type->tag.size * 8, false};
    if (type->tag.size && (variant->has_tag_value || !type->tag.is_niche))
        g_array_append_val(rows, tag);
    append_fields(rows, variant->fields);
}

static void sort_rows(GArray *rows) {
    const Row *row = (const Row *)rows->data;
    for (guint i = 1; i < rows->len; i++) {
        if (compare_rows(&row[i - 1], &row[i]) > 0) {
            g_array_sort(rows, compare_rows);
            return;
        }
    }
}

static void append_gap(GArray *rows, RowKind kind, uint64_t start, uint64_t end) {
    uint64_t cuts[] = {MIN(round_up(start, 8), end), end & ~UINT64_C(7), end};
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        if (cuts[i] <= start)
            continue;
        Row gap = {i == 1 ? kind : ROW_HOLE, NULL, start, cuts[i] - start, false};
        g_array_append_val(rows, gap);
        start = cuts[i];
    }
}

static GArray *with_holes(GArray *data, uint64_t size) {
    GArray *rows = g_array_sized_new(false, false, sizeof(Row), data->len + 4);
    uint64_t end = 0;
    sort_rows(data);
    for (guint i = 0; i < data->len; i++) {
        Row row = g_array_index(data, Row, i);
        append_gap(rows, ROW_HOLE, end, row.bit_offset);
        row.is_covered = row.bit_offset + row.bits <= end;
        end = MAX(end, row.bit_offset + row.bits);
        g_array_append_val(rows, row);
    }
    append_gap(rows, ROW_TAIL_PADDING, end, size * 8);
    return rows;
}

GArray *band_rows(const Layout *type, uint32_t band) {
    g_autoptr(GArray) data = g_array_sized_new(false, false, sizeof(Row), type->fields.count);
    append_band(data, type, band);
    return with_holes(data, type->shape.size);
}

uint64_t type_padding(const Layout *type) {
    g_autoptr(GArray) data = g_array_sized_new(false, false, sizeof(Row), type->fields.count);
    for (uint32_t band = 0; band < band_count(type); band++)
        append_band(data, type, band);
    g_autoptr(GArray) rows = with_holes(data, type->shape.size);
    uint64_t padding = 0;
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, Row, i).kind >= ROW_HOLE)
            padding += g_array_index(rows, Row, i).bits / 8;
    return padding;
}

char *band_title(const Layout *type, uint32_t band) {
    if (type->kind != LAYOUT_ENUM)
        return NULL;
    const Variant *variant = &type->variants[band];
    if (variant->has_tag_value)
        return g_strdup_printf("%s, when the %s is %s", variant->name,
                               type->tag.is_niche ? "niche" : "tag",
                               format_tag_value(variant->tag_value).text);
    return g_strconcat(variant->name, type->tag.is_niche ? ", otherwise" : "", NULL);
}

GArray *lines_worth_drawing(const GArray *rows, uint64_t line_size) {
    GArray *lines = g_array_new(false, false, sizeof(uint64_t));
    uint64_t next = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        if (row->is_covered || !row->bits)
            continue;
        uint64_t ends[] = {row->bit_offset, row->bit_offset + row->bits - 1};
        for (size_t j = 0; j < G_N_ELEMENTS(ends); j++) {
            uint64_t line = ends[j] / 8 / line_size;
            /* One line costs no more room than a note that it is left out. */
            if (line == next + 1)
                g_array_append_val(lines, next);
            if (line >= next)
                g_array_append_val(lines, line);
            next = MAX(next, line + 1);
        }
    }
    return lines;
}

const char *row_name(const Row *row, const Layout *type) {
    switch (row->kind) {
    case ROW_FIELD:
        return *row->field->name ? row->field->name : "(unnamed)";
    case ROW_TAG:
        return type->tag.is_niche ? "(niche)" : "(tag)";
    case ROW_HOLE:
        return "(hole)";
    default:
        return type->kind == LAYOUT_ENUM ? "(unused)" : "(padding)";
    }
}

/* Called for every row of a kernel, where printf would take most of the time. */
static char *write_decimal(char *out, uint64_t value) {
    if (value >= 10)
        out = write_decimal(out, value / 10);
    *out++ = (char)('0' + value % 10);
    *out = '\0';
    return out;
}

NumberText format_decimal(uint64_t value) {
    NumberText number;
    write_decimal(number.text, value);
    return number;
}

NumberText format_position(uint64_t bits, bool with_bits) {
    NumberText number;
    char *end = write_decimal(number.text, bits / 8);
    if (with_bits || bits % 8) {
        *end++ = ':';
        write_decimal(end, bits % 8);
    }
    return number;
}

NumberText format_size(const Row *row) {
    NumberText number;
    if (row->bits % 8 || (row->field && row->field->is_bit_field))
        g_stpcpy(write_decimal(number.text, row->bits), "b");
    else
        write_decimal(number.text, row->bits / 8);
    return number;
}

NumberText format_tag_value(Integer128 value) {
    NumberText number;
    uint64_t high = (Bits128)value >> 64, low = value;
    if (value >= INT64_MIN && value <= UINT16_MAX)
        snprintf(number.text, sizeof number.text, "%" PRId64, (int64_t)value);
    else if (high)
        snprintf(number.text, sizeof number.text, "0x%" PRIx64 "%016" PRIx64, high, low);
    else
        snprintf(number.text, sizeof number.text, "0x%" PRIx64, low);
    return number;
}

/* An object may start at any multiple of its alignment, and so anywhere in a line. */
static bool can_share_line(const Layout *type, Sharing pair, uint64_t line_size) {
    uint64_t last = field_end(pair.first) - 1, step = MIN(type->shape.align, line_size);
    return field_offset(pair.second) - (last - last % step) < line_size;
}

GArray *false_sharing(const Layout *type, uint64_t line_size) {
    uint32_t contended = 0;
    for (uint32_t i = 0; i < type->fields.count; i++)
        contended += type->fields.items[i].is_contended;
    if (type->kind != LAYOUT_STRUCT || contended < 2)
        return NULL;
    g_autoptr(GArray) rows = band_rows(type, 0);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Sharing));
    Sharing pair = {0};
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        if (!row->field || !row->field->is_contended || !row->bits)
            continue;
        pair = (Sharing){pair.second, row->field};
        if (pair.first && can_share_line(type, pair, line_size))
            g_array_append_val(found, pair);
    }
    return found->len ? g_steal_pointer(&found) : NULL;
}
