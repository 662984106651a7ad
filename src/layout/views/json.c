/* Types as JSON, one to a line. Keys that would be false or empty are left out, but for the fixed
 * ones: name, size, align, padding, best_size, fields and variants.
 *
 * It is written as text: building Jansson values for it took longer than reading the DWARF. The
 * catalog's texts are valid UTF-8 with no control characters, so only two bytes need escaping.
 */
#include <string.h>

#include "layout/engine/order.h"
#include "layout/views/rows.h"
#include "layout/views/views.h"

static void append_facts(GString *json, const Layout *type);

static void separate(GString *json) {
    char last = json->str[json->len - 1];
    if (last != '{' && last != '[' && last != ':' && last != '\n')
        g_string_append_c(json, ',');
}

/* A NULL key starts an element of an array. */
static GString *start(GString *json, const char *key) {
    separate(json);
    if (!key)
        return json;
    g_string_append(g_string_append_c(json, '"'), key);
    return g_string_append_c(g_string_append_c(json, '"'), ':');
}

static void put_number(GString *json, const char *key, uint64_t number) {
    g_string_append(start(json, key), format_decimal(number).text);
}

static void put_text(GString *json, const char *key, const char *text) {
    if (!text)
        return;
    g_string_append_c(start(json, key), '"');
    for (size_t plain; text[plain = strcspn(text, "\"\\")]; text += plain + 1) {
        g_string_append_len(json, text, (gssize)plain);
        g_string_append_c(g_string_append_c(json, '\\'), text[plain]);
    }
    g_string_append_c(g_string_append(json, text), '"');
}

static void put_flag(GString *json, const char *key, bool flag) {
    if (flag)
        g_string_append(start(json, key), "true");
}

static void open_with(GString *json, const char *key, char bracket) {
    g_string_append_c(start(json, key), bracket);
}

static void put_field(GString *json, const LayoutField *field) {
    open_with(json, NULL, '{');
    put_text(json, "name", field->name);
    put_number(json, "offset", field_offset(field));
    put_number(json, "size", field_bits(field) ? field_end(field) - field_offset(field) : 0);
    put_number(json, "align", field->align);
    put_text(json, "type", field->type_name);
    put_text(json, "underlying", field->underlying);
    if (field->shape.align != field->align)
        put_number(json, "type_align", field->shape.align);
    if (field->is_bit_field) {
        put_number(json, "bit_offset", field->bit_offset);
        put_number(json, "bit_size", field->bit_width);
        put_number(json, "type_size", field->shape.size);
        put_flag(json, "packed", field->may_straddle);
    }
    put_text(json, "base", field->base);
    put_flag(json, "tail", field->is_tail);
    put_flag(json, "contended", field->is_contended);
    if (field->inner) {
        open_with(json, "layout", '{');
        append_facts(json, field->inner);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, '}');
}

static void put_fields(GString *json, Fields fields) {
    open_with(json, "fields", '[');
    for (uint32_t i = 0; i < fields.count; i++)
        put_field(json, &fields.items[i]);
    g_string_append_c(json, ']');
}

/* Many readers keep numbers as doubles, so a value that one would round is written as text. */
static void put_tag_value(GString *json, Integer128 value) {
    const Integer128 exact = (Integer128)1 << 53;
    if (value > -exact && value < exact)
        g_string_append_printf(start(json, "value"), "%" G_GINT64_FORMAT, (int64_t)value);
    else
        put_text(json, "value", format_tag_value(value).text);
}

static void put_variants(GString *json, const Layout *type) {
    open_with(json, "variants", '[');
    for (uint32_t i = 0; i < type->variant_count; i++) {
        const Variant *variant = &type->variants[i];
        open_with(json, NULL, '{');
        put_text(json, "name", variant->name);
        if (variant->has_tag_value)
            put_tag_value(json, variant->tag_value);
        put_fields(json, variant->fields);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}

static void append_facts(GString *json, const Layout *type) {
    put_text(json, "name", type->name);
    put_text(json, "kind", type_kind_name(type->kind));
    put_text(json, "language", language_name(type->language));
    put_text(json, "file", type->file);
    if (type->line)
        put_number(json, "line", type->line);
    put_number(json, "size", type->shape.size);
    put_number(json, "align", type->shape.align);
    put_number(json, "padding", type_padding(type));
    put_flag(json, "packed", type->is_packed);
    put_text(json, "caveat", type->caveat);
    if (type->inherited_count || type->inherited_size) {
        open_with(json, "inherited", '{');
        put_number(json, "fields", type->inherited_count);
        put_number(json, "size", type->inherited_size);
        g_string_append_c(json, '}');
    }
    if (type->tag.size) {
        open_with(json, "tag", '{');
        put_number(json, "offset", type->tag.offset);
        put_number(json, "size", type->tag.size);
        g_string_append(start(json, "niche"), type->tag.is_niche ? "true}" : "false}");
    }
    put_fields(json, type->fields);
    put_variants(json, type);
}

void append_type_json(GString *json, const Layout *type) {
    g_string_append_c(json, '{');
    append_facts(json, type);
    g_string_append_c(json, '}');
}

static void put_best_order(GString *json, const Layout *type, uint64_t effort) {
    g_auto(Order) order = order_with_fewest_moves(type, effort);
    open_with(json, "best_order", '[');
    for (uint32_t i = 0; i < type->fields.count; i++)
        put_number(json, NULL,
                   i < type->inherited_count ? i : order.fields[i - type->inherited_count]);
    g_string_append_c(json, ']');
    put_number(json, "moves", order.moved_count);
}

static void put_sharing(GString *json, const Layout *type, uint64_t line_size) {
    g_autoptr(GArray) sharing = false_sharing(type, line_size);
    if (!sharing)
        return;
    open_with(json, "false_sharing", '[');
    for (guint i = 0; i < sharing->len; i++) {
        Sharing pair = g_array_index(sharing, Sharing, i);
        open_with(json, NULL, '{');
        put_text(json, "first", pair.first->name);
        put_text(json, "second", pair.second->name);
        put_number(json, "align", line_size);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}

void view_json(const View *view, FILE *out) {
    const Catalog *catalog = view->catalog;
    g_autoptr(GString) json = g_string_new(NULL);
    fprintf(out, "{\"version\":%d,\"types\":[", LAYOUT_JSON_VERSION);
    for (guint i = 0; i < catalog->types->len; i++) {
        const Layout *type = catalog->types->pdata[i];
        append_facts(g_string_assign(json, i ? ",\n{" : "\n{"), type);
        put_number(json, "best_size", type->best_size);
        put_flag(json, "best_size_is_estimate", type->best_is_estimate);
        if (type_gain(type))
            put_best_order(json, type, view->effort);
        put_sharing(json, type, view->line_size);
        g_string_append_c(json, '}');
        fwrite(json->str, 1, json->len, out);
    }
    g_string_assign(json, "\n],\"skipped\":[");
    for (guint i = 0; i < catalog->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(catalog->skipped, Skipped, i);
        open_with(json, NULL, '{');
        put_text(json, "name", skipped->name);
        put_text(json, "reason", skipped->reason);
        g_string_append_c(json, '}');
    }
    fprintf(out, "%s]}\n", json->str);
}
