/* A type as a table and a byte map, for the terminal. Each field has a letter in both. */
#include <inttypes.h>
#include <string.h>

#include "layout/views/rows.h"
#include "layout/views/views.h"

enum { NAME_COLUMN_LIMIT = 32, BYTES_PER_GROUP = 8, MAP_ROW_BYTES = 64 };

static char symbol_of(const Row *row, unsigned *fields_seen) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (row->kind == ROW_FIELD)
        return letters[(*fields_seen)++ % (sizeof letters - 1)];
    return row->kind == ROW_TAG ? '#' : '.';
}

static void append_spaces(GString *text, long count) {
    size_t length = text->len;
    if (count > 0)
        memset(g_string_set_size(text, length + count)->str + length, ' ', count);
}

static void append_right(GString *text, const char *cell, long width) {
    append_spaces(text, MAX(1, width - (long)strlen(cell)));
    g_string_append(text, cell);
}

static void append_row(GString *text, const Layout *type, const Row *row, char symbol, int indent,
                       long name_width) {
    const LayoutField *field = row->field;
    const char *name = row_name(row, type);
    append_right(text, format_position(row->bit_offset, field && field->is_bit_field).text, 9);
    append_right(text, format_size(row).text, 7);
    g_string_append_len(text, (char[]){' ', ' ', symbol, ' '}, 4);
    append_spaces(text, indent);
    g_string_append(text, name);
    if (field) {
        append_spaces(text, 2 + MAX(0, name_width - indent - g_utf8_strlen(name, -1)));
        g_string_append(text, field->type_name);
        if (field->base)
            g_string_append(g_string_append(text, ", from "), field->base);
    }
    g_string_append_c(text, '\n');
}

/* The members of an unnamed struct or union are members of the type around it. */
static void append_inner_rows(GString *text, const Row *outer, int indent, long name_width) {
    const Layout *inner = outer->field ? outer->field->inner : NULL;
    if (!inner || *outer->field->name)
        return;
    g_autoptr(GArray) rows = band_rows(inner, 0);
    for (guint i = 0; i < rows->len; i++) {
        Row row = g_array_index(rows, Row, i);
        row.bit_offset += outer->bit_offset;
        append_row(text, inner, &row, ' ', indent, name_width);
        append_inner_rows(text, &row, indent + 2, name_width);
    }
}

static void append_table(GString *text, const Layout *type, const GArray *rows,
                         uint64_t line_size) {
    long name_width = 0;
    for (guint i = 0; i < rows->len; i++)
        name_width = MAX(name_width, (long)strlen(row_name(&g_array_index(rows, Row, i), type)));
    name_width = MIN(name_width, NAME_COLUMN_LIMIT);
    unsigned fields_seen = 0;
    uint64_t line = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        if (row->bit_offset / 8 / line_size > line && row->bit_offset / 8 < type->shape.size) {
            line = row->bit_offset / 8 / line_size;
            g_string_append(text, "   ------------- cache line ");
            g_string_append_c(g_string_append(text, format_decimal(line).text), '\n');
        }
        append_row(text, type, row, symbol_of(row, &fields_seen), 0, name_width);
        append_inner_rows(text, row, 2, name_width);
    }
}

static void append_map_row(GString *text, const char *cells, uint64_t start, uint64_t length) {
    append_right(text, format_decimal(start).text, 9);
    g_string_append_c(text, ' ');
    for (uint64_t at = 0; at < length; at += BYTES_PER_GROUP)
        g_string_append_len(g_string_append_c(text, ' '), cells + at,
                            (gssize)MIN(BYTES_PER_GROUP, length - at));
    g_string_append_c(text, '\n');
}

/* A byte that several bit-fields share shows the first of them. */
static void append_map(GString *text, const Layout *type, const GArray *rows, uint64_t line_size) {
    uint64_t width = MIN(line_size, MAP_ROW_BYTES), next_line = 0;
    g_autoptr(GArray) lines = lines_worth_drawing(rows, width);
    guint first = 0;
    unsigned fields_before = 0;
    for (guint i = 0; i < lines->len; i++) {
        uint64_t line = g_array_index(lines, uint64_t, i), start = line * width;
        char cells[MAP_ROW_BYTES];
        memset(cells, '.', sizeof cells);
        unsigned fields_seen = fields_before;
        for (guint j = first; j < rows->len; j++) {
            const Row *row = &g_array_index(rows, Row, j);
            uint64_t from = row->bit_offset / 8, to = (row->bit_offset + row->bits + 7) / 8;
            if (from >= start + width)
                break;
            char symbol = symbol_of(row, &fields_seen);
            if (j == first && to <= start + width)
                first++, fields_before = fields_seen;
            for (uint64_t at = MAX(from, start); at < MIN(to, start + width); at++)
                if (cells[at - start] == '.')
                    cells[at - start] = symbol;
        }
        if (line > next_line)
            g_string_append_printf(text, "           (the same for %" PRIu64 " bytes)\n",
                                   (line - next_line) * width);
        if (start < type->shape.size)
            append_map_row(text, cells, start, MIN(width, type->shape.size - start));
        next_line = line + 1;
    }
}

static bool has_payload(const Layout *type, uint32_t band) {
    return type->kind != LAYOUT_ENUM || type->variants[band].fields.count;
}

static void append_type(GString *text, const Layout *type, const View *view) {
    g_string_append_printf(text, "%s %s: ", type_kind_name(type->kind), type->name);
    append_type_summary(text, type);
    if (type->file)
        g_string_append_printf(text, "\n  --> %s:%u", type->file, type->line);
    if (type->tag.size)
        g_string_append_printf(text,
                               "\n  the variant is told by a %s of %u byte%s at offset %" PRIu64,
                               type->tag.is_niche ? "niche" : "tag", type->tag.size,
                               plural(type->tag.size), type->tag.offset);
    g_string_append(text, type->fields.count ? "\n   offset   size\n" : "\n");
    for (uint32_t band = 0; band < band_count(type); band++) {
        g_autofree char *title = band_title(type, band);
        if (title)
            g_string_append_printf(text, "  %s\n", title);
        if (!has_payload(type, band))
            continue;
        g_autoptr(GArray) rows = band_rows(type, band);
        append_table(text, type, rows, view->line_size);
        if (!title && type->shape.size)
            g_string_append_c(text, '\n');
        append_map(text, type, rows, view->line_size);
    }
    g_autoptr(GPtrArray) advice = type_advice(type, view);
    for (guint i = 0; i < advice->len; i++)
        g_string_append_printf(text, "  = %s\n", (char *)advice->pdata[i]);
    g_string_append_c(text, '\n');
}

/* False sharing wastes no bytes, so those types would otherwise never reach the top. */
static void append_hidden_sharing(GString *text, const View *view) {
    enum { NAMES_SHOWN = 8 };
    const GPtrArray *types = view->catalog->types;
    guint told = 0;
    for (guint i = view->shown; i < types->len && told <= NAMES_SHOWN; i++) {
        const Layout *type = types->pdata[i];
        g_autoptr(GArray) sharing = false_sharing(type, view->line_size);
        if (sharing)
            g_string_append_printf(text, "%s%s", told ? ", " : "False sharing is possible in ",
                                   told < NAMES_SHOWN ? type->name : "and more");
        told += sharing != NULL;
    }
    if (told)
        g_string_append(text, ".\n");
}

void view_text(const View *view, FILE *out) {
    const GPtrArray *types = view->catalog->types;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < view->shown; i++) {
        append_type(g_string_truncate(text, 0), types->pdata[i], view);
        fwrite(text->str, 1, text->len, out);
    }
    append_catalog_summary(g_string_truncate(text, 0), view);
    g_string_append_c(text, '\n');
    append_hidden_sharing(text, view);
    if (view->shown < types->len)
        g_string_append_printf(text,
                               "These are the %u that waste most; --all shows all, and "
                               "--type NAME one.\n",
                               view->shown);
    fputs(text->str, out);
}
