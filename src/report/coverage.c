#include "report/coverage.h"

#include "report/display.h"
#include "report/formats.h"

enum { MOST_LISTED = 20 };

static void free_gap(void *item) {
    Gap *gap = item;
    g_free(gap->name);
    g_free(gap->model);
    g_free(gap);
}

Coverage *report_coverage(Report *report) {
    return &report->coverage;
}

void coverage_start(Coverage *coverage) {
    *coverage = (Coverage){.gaps = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_gap)};
}

void coverage_clear(Coverage *coverage) {
    g_hash_table_unref(coverage->gaps);
}

void coverage_add_gap(Coverage *coverage, const Gap *gap) {
    Gap *known = g_hash_table_lookup(coverage->gaps, gap->name);
    if (!known) {
        known = g_new(Gap, 1);
        *known = (Gap){g_strdup(gap->name), g_strdup(gap->model), 0, 0};
        g_hash_table_insert(coverage->gaps, known->name, known);
    }
    known->lost_count += gap->lost_count;
    known->call_count += gap->call_count;
}

static int compare_gaps(const void *left, const void *right) {
    const Gap *a = left, *b = right;
    if (a->lost_count != b->lost_count)
        return a->lost_count > b->lost_count ? -1 : 1;
    if (a->call_count != b->call_count)
        return a->call_count > b->call_count ? -1 : 1;
    return strcmp(a->name, b->name);
}

static GList *sorted_gaps(const Coverage *coverage) {
    return g_list_sort(g_hash_table_get_values(coverage->gaps), compare_gaps);
}

GVariant *coverage_pack(const Coverage *coverage) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE("a(ayayuu)"));
    g_autoptr(GList) gaps = sorted_gaps(coverage);
    for (const GList *each = gaps; each; each = each->next) {
        const Gap *gap = each->data;
        g_variant_builder_add(&rows, "(^ay^ayuu)", gap->name, gap->model, gap->lost_count,
                              gap->call_count);
    }
    return g_variant_new("(uu*)", coverage->allocation_count, coverage->followed_count,
                         g_variant_builder_end(&rows));
}

void coverage_add_packed(Coverage *coverage, GVariant *packed) {
    g_autoptr(GVariantIter) rows = NULL;
    guint32 allocation_count, followed_count;
    g_variant_get(packed, "(uua*)", &allocation_count, &followed_count, &rows);
    coverage->allocation_count += allocation_count;
    coverage->followed_count += followed_count;
    for (Gap gap; g_variant_iter_next(rows, "(^&ay^&ayuu)", &gap.name, &gap.model, &gap.lost_count,
                                      &gap.call_count);)
        coverage_add_gap(coverage, &gap);
}

void coverage_summarise(const Coverage *coverage, GString *out) {
    if (coverage->allocation_count)
        g_string_append_printf(out, "; %u of %u allocation%s followed", coverage->followed_count,
                               coverage->allocation_count,
                               coverage->allocation_count == 1 ? "" : "s");
    else
        g_string_append(out, g_hash_table_size(coverage->gaps) && !coverage->lists_gaps
                                 ? "; no allocator recognised (see --coverage)"
                                 : "; no allocator recognised");
}

void coverage_list_gaps(const Coverage *coverage, GString *out) {
    if (!coverage->lists_gaps)
        return;
    guint count = g_hash_table_size(coverage->gaps);
    if (!count) {
        g_string_append(out, "No function without source or model makes or takes an object.\n");
        return;
    }
    g_string_append(out,
                    "# Functions without source or model, each with a guess at its model.\n"
                    "# Correct the lines, and name their file under `models` in tenure.ini.\n");
    g_autoptr(GList) gaps = sorted_gaps(coverage);
    const GList *each = gaps;
    for (int i = 0; each && i < MOST_LISTED; i++, each = each->next) {
        const Gap *gap = each->data;
        display_append_string(out, gap->model);
        g_string_append_printf(out, "  # %u object%s lost, %u call%s\n", gap->lost_count,
                               gap->lost_count == 1 ? "" : "s", gap->call_count,
                               gap->call_count == 1 ? "" : "s");
    }
    if (each)
        g_string_append_printf(out, "# and %u more, which --format json lists\n",
                               count - MOST_LISTED);
}

json_t *coverage_to_json(const Coverage *coverage) {
    json_t *object = json_pack("{sIsI}", "allocations", (json_int_t)coverage->allocation_count,
                               "followed", (json_int_t)coverage->followed_count);
    if (!coverage->lists_gaps)
        return object;
    json_t *list = json_array();
    g_autoptr(GList) gaps = sorted_gaps(coverage);
    for (const GList *each = gaps; each; each = each->next) {
        const Gap *gap = each->data;
        json_array_append_new(list, json_pack("{sosIsIso}", "function", json_text(gap->name),
                                              "lost", (json_int_t)gap->lost_count, "calls",
                                              (json_int_t)gap->call_count, "model",
                                              json_text(gap->model)));
    }
    json_object_set_new(object, "unknown_functions", list);
    return object;
}
