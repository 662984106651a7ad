/* A type as a picture: a row for each cache line, a box for each field, and holes in red. */
#include <inttypes.h>
#include <string.h>

#include "layout/views/rows.h"
#include "layout/views/views.h"

enum {
    SVG_WIDTH = 980,
    MAP_LEFT = 64,
    MAP_WIDTH = 896,
    WIDEST_BYTE = 56,
    BOX_HEIGHT = 26,
    LINE_HEIGHT = 30,
    TEXT_HEIGHT = 20,
    CHARACTER_WIDTH = 7,
    COLOURS = 6,
};

void append_markup(GString *markup, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append(markup, escaped);
}

static void append_label(GString *svg, const char *class, int x, int y, const char *text) {
    g_string_append_printf(svg, "<text class=\"%s\" x=\"%d\" y=\"%d\">", class, x, y);
    append_markup(svg, text);
    g_string_append(svg, "</text>\n");
}

/* One cache line of one band. */
typedef struct {
    uint64_t first_bit, end_bit, byte_width;
    int top;
    bool is_fluid;
} Strip;

static int x_of(const Strip *strip, uint64_t bit) {
    bit = CLAMP(bit, strip->first_bit, strip->end_bit);
    return MAP_LEFT + (int)((bit - strip->first_bit) * strip->byte_width / 8);
}

/* An inner picture cuts off its label wherever the page's width leaves its edge. */
static void append_fluid_box(GString *svg, const Strip *strip, int left, int width) {
    g_string_append_printf(svg, "<svg x=%d.%02d%% y=%d width=%d.%02d%% height=%d>",
                           (left - MAP_LEFT) * 100 / MAP_WIDTH,
                           (left - MAP_LEFT) * 10000 / MAP_WIDTH % 100, strip->top,
                           width * 100 / MAP_WIDTH, width * 10000 / MAP_WIDTH % 100, BOX_HEIGHT);
}

static void append_box(GString *svg, const Layout *type, const Row *row, guint index,
                       const Strip *strip) {
    static const char *const colours[COLOURS] = {"c0", "c1", "c2", "c3", "c4", "c5"};
    int left = x_of(strip, row->bit_offset),
        width = x_of(strip, row->bit_offset + row->bits) - left;
    const char *name = row_name(row, type);
    const char *class = row->field             ? colours[index % COLOURS]
                        : row->kind == ROW_TAG ? "tag"
                                               : "hole";
    if (strip->is_fluid) {
        append_fluid_box(svg, strip, left, MAX(width, 1));
        g_string_append_printf(svg, "<rect class=%s width=100%% height=100%%><title>", class);
    } else {
        g_string_append_printf(
            svg, "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><title>", class,
            left, strip->top, MAX(width, 1), BOX_HEIGHT);
    }
    append_markup(svg, name);
    g_string_append_printf(svg, ": offset %s, size %s</title></rect>\n",
                           format_position(row->bit_offset, false).text, format_size(row).text);
    NumberText size = format_size(row);
    long room = (width - 4) / CHARACTER_WIDTH;
    bool is_hole = row->kind >= ROW_HOLE;
    g_autofree char *label =
        is_hole ? g_strdup(size.text)
                : g_utf8_substring(name, 0, CLAMP(room, 0, g_utf8_strlen(name, -1)));
    if (room >= (is_hole ? (long)strlen(size.text) : 1))
        append_label(svg, is_hole ? "lost" : "field", strip->is_fluid ? 3 : left + 3,
                     strip->is_fluid ? 17 : strip->top + 17, label);
    if (strip->is_fluid)
        g_string_append(svg, "</svg>");
}

static int append_band(GString *svg, const Layout *type, uint32_t band, uint64_t line_size, int top,
                       bool is_fluid) {
    int left = is_fluid ? 0 : MAP_LEFT;
    g_autoptr(GArray) rows = band_rows(type, band);
    g_autoptr(GArray) lines = lines_worth_drawing(rows, line_size);
    uint64_t byte_width = MIN(WIDEST_BYTE, MAP_WIDTH / CLAMP(type->shape.size, 1, line_size));
    uint64_t next_line = 0;
    guint first = 0;
    for (guint i = 0; i < lines->len; i++, top += LINE_HEIGHT) {
        uint64_t line = g_array_index(lines, uint64_t, i);
        if (line > next_line) {
            g_autofree char *note =
                g_strdup_printf("the same for %" PRIu64 " cache lines", line - next_line);
            append_label(svg, "note", left, top + 12, note);
            top += TEXT_HEIGHT;
        }
        next_line = line + 1;
        Strip strip = {line * line_size * 8, next_line * line_size * 8, byte_width, top, is_fluid};
        append_label(svg, "note offset", left - 6, top + 17,
                     format_position(strip.first_bit, false).text);
        for (guint j = first; j < rows->len; j++) {
            const Row *row = &g_array_index(rows, Row, j);
            uint64_t end = row->bit_offset + row->bits;
            if (row->bit_offset >= strip.end_bit)
                break;
            first += j == first && end <= strip.end_bit;
            if (!row->is_covered && row->bits && end > strip.first_bit)
                append_box(svg, type, row, j, &strip);
        }
    }
    return top;
}

int append_svg_map(GString *svg, const Layout *type, uint64_t line_size, int top, bool is_fluid) {
    for (uint32_t band = 0; band < band_count(type); band++) {
        g_autofree char *title = band_title(type, band);
        if (title) {
            append_label(svg, "note", is_fluid ? 0 : MAP_LEFT, top + 14, title);
            top += TEXT_HEIGHT;
        }
        top = append_band(svg, type, band, line_size, top, is_fluid);
    }
    return top;
}

void view_svg(const View *view, FILE *out) {
    g_autoptr(GString) svg = g_string_new(NULL);
    g_autoptr(GString) summary = g_string_new(NULL);
    int top = 0;
    for (guint i = 0; i < view->shown; i++) {
        const Layout *type = view->catalog->types->pdata[i];
        g_autofree char *name = g_strconcat(type_kind_name(type->kind), " ", type->name, NULL);
        append_type_summary(g_string_truncate(summary, 0), type);
        append_label(svg, "name", 12, top += LINE_HEIGHT, name);
        append_label(svg, "note", 12, top += TEXT_HEIGHT, summary->str);
        top = append_svg_map(svg, type, view->line_size, top + 8, false);
    }
    top += TEXT_HEIGHT;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\">\n<style>%s</style>\n"
            "<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n%s</svg>\n",
            SVG_WIDTH, top, SVG_WIDTH, top, embedded_map_css, svg->str);
}
