/* Every type on one page that needs nothing else, with an overview of the ranking, and a search
 * over the names of types, typedefs and fields.
 *
 * A closed type's details stay in a template, which a browser parses but does not lay out.
 */
#include <inttypes.h>

#include "layout/views/rows.h"
#include "layout/views/views.h"

extern const char embedded_types_css[], embedded_types_js[];

static void append_element(GString *page, const char *tag, const char *text) {
    g_string_append_printf(page, "<%s>", tag);
    append_markup(page, text);
    g_string_append_printf(page, "</%s>", tag);
}

static void append_band_table(GString *page, const Layout *type, uint32_t band,
                              uint64_t line_size) {
    g_autoptr(GArray) rows = band_rows(type, band);
    g_autofree char *title = band_title(type, band);
    if (title) {
        g_string_append(page, "<tr><th colspan=4>");
        append_markup(page, title);
    }
    uint64_t line = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        const LayoutField *field = row->field;
        g_string_append_printf(page, "<tr class=\"%s%s\"><td>%s<td>%s",
                               row->kind >= ROW_HOLE ? "hole" : "",
                               row->bit_offset / 8 / line_size > line ? " line" : "",
                               format_position(row->bit_offset, field && field->is_bit_field).text,
                               format_size(row).text);
        line = row->bit_offset / 8 / line_size;
        append_element(page, "td", row_name(row, type));
        g_autofree char *described =
            g_strconcat(field ? field->type_name : "", field && field->base ? ", from " : NULL,
                        field ? field->base : NULL, NULL);
        append_element(page, "td", described);
        g_string_append_c(page, '\n');
    }
}

static void append_details(GString *page, const Layout *type, const View *view) {
    if (type->file) {
        g_string_append(page, "<p class=place>");
        append_markup(page, type->file);
        g_string_append_printf(page, ":%u</p>", type->line);
    }
    g_autoptr(GPtrArray) advice = type_advice(type, view);
    for (guint i = 0; i < advice->len; i++) {
        g_auto(GStrv) parts = g_strsplit(advice->pdata[i], "`", -1);
        g_string_append(page, "<p class=advice>");
        for (guint j = 0; parts[j]; j++)
            append_element(page, j % 2 ? "code" : "span", parts[j]);
        g_string_append(page, "</p>");
    }
    g_autoptr(GString) map = g_string_new(NULL);
    int height = append_svg_map(map, type, view->line_size, 2, true);
    g_string_append_printf(page,
                           "<svg class=map role=img aria-label=\"byte map\" height=%d>%s</svg>",
                           height, map->str);
    g_string_append(page, "<table><tr><th>offset<th>size<th>field<th>type\n");
    for (uint32_t band = 0; band < band_count(type); band++)
        append_band_table(page, type, band, view->line_size);
    g_string_append(page, "</table>");
}

static void append_field_names(GString *page, Fields fields) {
    for (uint32_t i = 0; i < fields.count; i++) {
        append_markup(g_string_append_c(page, ' '), fields.items[i].name);
        if (fields.items[i].inner)
            append_field_names(page, fields.items[i].inner->fields);
    }
}

static bool has_false_sharing(const Layout *type, const View *view) {
    g_autoptr(GArray) sharing = false_sharing(type, view->line_size);
    return sharing != NULL;
}

static void append_typedefs(GString *page, const Layout *type, const View *view) {
    const GPtrArray *names = g_hash_table_lookup(view->catalog->typedefs, type->name);
    for (guint i = 0; names && i < names->len; i++)
        append_element(g_string_append(page, i ? ", " : " <small>also "), "i", names->pdata[i]);
    g_string_append(page, names ? "</small>" : "");
}

/* The script makes the overview from the numbers here. */
static void append_type(GString *page, const Layout *type, const View *view, bool is_open) {
    bool is_shared = has_false_sharing(type, view);
    g_string_append_printf(page,
                           "<details data-size=%" PRIu64 " data-padding=%" PRIu64
                           " data-gain=%" PRIu64 "%s data-fields=\"",
                           type->shape.size, type_padding(type), type_gain(type),
                           is_shared ? " data-sharing=1" : "");
    append_field_names(page, type->fields);
    for (uint32_t i = 0; i < type->variant_count; i++) {
        append_markup(g_string_append_c(page, ' '), type->variants[i].name);
        append_field_names(page, type->variants[i].fields);
    }
    g_string_append_printf(page, "\"%s><summary>%s ", is_open ? " open" : "",
                           type_kind_name(type->kind));
    append_element(page, "b", type->name);
    append_typedefs(page, type, view);
    append_type_summary(g_string_append(page, " <span>"), type);
    g_string_append(page, is_shared ? " <mark>false sharing</mark>" : "");
    g_string_append(page, is_open ? "</span></summary>" : "</span></summary><template>");
    append_details(page, type, view);
    g_string_append(page, is_open ? "</details>\n" : "</template></details>\n");
}

void view_html(const View *view, FILE *out) {
    enum { OPEN_LIMIT = 50 };
    g_autoptr(GString) page = g_string_new(NULL);
    append_catalog_summary(page, view);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width\"><link rel=icon href=\"data:,\">\n"
            "<title>Type layouts</title><style>%s%s</style>\n<h1>Type layouts</h1><p>%s</p>\n"
            "<header><input type=search aria-label=Search placeholder=\"Type, typedef or field\" "
            "autofocus>"
            "<select aria-label=Show><option value=\"\">All types<option value=gain>Can shrink"
            "<option value=padding>With padding<option value=sharing>False sharing</select>"
            "<output></output></header>\n<nav hidden><h2>Most to "
            "gain</h2><table><thead><tr><th>type<th>bytes<th>padding"
            "<th>to gain<th><tbody></table></nav>\n<main>\n",
            embedded_map_css, embedded_types_css, page->str);
    for (guint i = 0; i < view->catalog->types->len; i++) {
        append_type(g_string_truncate(page, 0), view->catalog->types->pdata[i], view,
                    i < MIN(view->shown, OPEN_LIMIT));
        fwrite(page->str, 1, page->len, out);
    }
    fprintf(out, "</main>\n<script>\n%s</script>\n</html>\n", embedded_types_js);
}
