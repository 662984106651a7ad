/* Ranks types by waste, and says in words what can be done about each. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "layout/engine/order.h"
#include "layout/views/rows.h"
#include "layout/views/views.h"

typedef struct {
    Layout *type;
    uint64_t padding;
    guint found_at;
} Ranked;

static int compare_waste(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (type_gain(a->type) != type_gain(b->type))
        return type_gain(a->type) > type_gain(b->type) ? -1 : 1;
    if (a->padding != b->padding)
        return a->padding > b->padding ? -1 : 1;
    int by_name = strcmp(a->type->name, b->type->name);
    return by_name ? by_name : a->found_at < b->found_at ? -1 : 1;
}

void catalog_rank(Catalog *catalog) {
    GPtrArray *types = catalog->types;
    g_autofree Ranked *ranked = g_new(Ranked, types->len + 1);
    for (guint i = 0; i < types->len; i++) {
        order_find_best_size(types->pdata[i]);
        ranked[i] = (Ranked){types->pdata[i], type_padding(types->pdata[i]), i};
    }
    qsort(ranked, types->len, sizeof *ranked, compare_waste);
    for (guint i = 0; i < types->len; i++)
        types->pdata[i] = ranked[i].type;
}

void append_type_summary(GString *text, const Layout *type) {
    uint64_t padding = type_padding(type);
    g_string_append_printf(text, "%" PRIu64 " byte%s, aligned to %" PRIu64 "%s", type->shape.size,
                           plural(type->shape.size), type->shape.align,
                           type->is_packed ? ", packed" : "");
    if (padding)
        g_string_append_printf(text, "; %" PRIu64 " of padding", padding);
    if (type_gain(type))
        g_string_append_printf(text, "; %" PRIu64 " to gain", type_gain(type));
}

void append_catalog_summary(GString *text, const View *view) {
    const GPtrArray *types = view->catalog->types;
    uint64_t gain = 0;
    guint reducible = 0, contended = 0;
    for (guint i = 0; i < types->len; i++) {
        g_autoptr(GArray) sharing = false_sharing(types->pdata[i], view->line_size);
        gain += type_gain(types->pdata[i]);
        reducible += type_gain(types->pdata[i]) > 0;
        contended += sharing != NULL;
    }
    g_string_append_printf(text, "%u type%s; ", types->len, plural(types->len));
    if (reducible)
        g_string_append_printf(text, "reordering %u would gain %" PRIu64 " byte%s", reducible, gain,
                               plural(gain));
    else
        g_string_append(text, "reordering would gain nothing");
    if (contended)
        g_string_append_printf(text, "; %u with atomics or locks that share a cache line",
                               contended);
    g_string_append_c(text, '.');
}

static void append_field_name(GString *text, const LayoutField *field) {
    if (*field->name)
        g_string_append_printf(text, "`%s`", field->name);
    else
        g_string_append_printf(text, "the unnamed member at %" PRIu64, field_offset(field));
}

static char *describe_moves(const Layout *type, uint64_t effort) {
    g_auto(Order) order = order_with_fewest_moves(type, effort);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "for %" PRIu64 " byte%s, move ", order.size, plural(order.size));
    for (uint32_t i = 0, told = 0; i < order.count; i++) {
        if (!order.moved[order.fields[i]])
            continue;
        bool continues_run = i && order.moved[order.fields[i - 1]];
        g_string_append(text, continues_run ? ", " : told ? "; " : "");
        append_field_name(text, &type->fields.items[order.fields[i]]);
        told++;
        if (i + 1 == order.count) {
            g_string_append(text, " to the end");
        } else if (!order.moved[order.fields[i + 1]]) {
            g_string_append(text, " before ");
            append_field_name(text, &type->fields.items[order.fields[i + 1]]);
        }
    }
    return g_string_free(text, false);
}

static char *describe_sharing(const Layout *type, Sharing pair, uint64_t line_size) {
    GString *text = g_string_new("false sharing: ");
    append_field_name(text, pair.first);
    g_string_append(text, " and ");
    append_field_name(text, pair.second);
    g_string_append(text, " can share a cache line; if different threads write them, ");
    if (type->language == LANGUAGE_RUST)
        g_string_append_printf(text, "wrap each in a #[repr(align(%" PRIu64 "))] struct",
                               line_size);
    else
        g_string_append_printf(text, "declare the second %s(%" PRIu64 ")",
                               type->language == LANGUAGE_C ? "_Alignas" : "alignas", line_size);
    return g_string_free(text, false);
}

GPtrArray *type_advice(const Layout *type, const View *view) {
    GPtrArray *advice = g_ptr_array_new_with_free_func(g_free);
    if (type_gain(type))
        g_ptr_array_add(advice, describe_moves(type, view->effort));
    if (type->best_is_estimate)
        g_ptr_array_add(advice, g_strdup("the search for a smaller order ran out of steps"));
    if (type->caveat)
        g_ptr_array_add(advice, g_strconcat("no other order was tried: ", type->caveat, NULL));
    g_autoptr(GArray) sharing = false_sharing(type, view->line_size);
    for (guint i = 0; sharing && i < sharing->len; i++)
        g_ptr_array_add(
            advice, describe_sharing(type, g_array_index(sharing, Sharing, i), view->line_size));
    return advice;
}
