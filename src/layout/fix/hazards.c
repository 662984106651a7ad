/* Decides from the facts whether a struct's order may matter.
 *
 * What fixes the bytes of a struct fixes those of every struct inside it, so the search goes up
 * through the types that hold the one in question.
 */
#include <string.h>

#include "layout/fix/plan.h"

enum { CACHE_LINE = 64 };

static const char *describe(Plan *plan, const Fact *fact, const char *reason) {
    return catalog_format(plan->catalog, "%s (%s:%u)", reason, plan_short_path(plan, fact->file),
                          fact->line);
}

static const char *own_hazard(Plan *plan, const char *type, bool is_holder) {
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, type);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        if (fact->kind == FACT_FIXED_BYTES || (fact->kind == FACT_FIXED_ORDER && !is_holder))
            return describe(plan, fact, fact->detail);
    }
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        const char *obstacle =
            fact->kind == FACT_POSITIONAL && !is_holder ? why_not_writable(plan, fact->file) : NULL;
        if (obstacle)
            return catalog_format(plan->catalog, "has a positional initialiser in %s", obstacle);
    }
    const GPtrArray *layouts = plan_lookup(plan->layouts, type);
    for (guint i = 0; i < layouts->len; i++) {
        const Layout *layout = layouts->pdata[i];
        const char *reason = why_public(plan, layout->file);
        if (reason)
            return reason;
    }
    return NULL;
}

static const char *holder_hazard(Plan *plan, const char *type, GHashTable *visited) {
    const GPtrArray *holders = plan_lookup(plan->holders, type);
    for (guint i = 0; i < holders->len; i++) {
        const char *holder = fact_at(holders, i)->type;
        if (!g_hash_table_add(visited, (char *)holder))
            continue;
        const char *reason = own_hazard(plan, holder, true);
        if (!reason && !(reason = holder_hazard(plan, holder, visited)))
            continue;
        return catalog_format(plan->catalog, "is inside `%s`, which %s", holder, reason);
    }
    return NULL;
}

static const char *field_hazard(Plan *plan, const Layout *layout) {
    for (uint32_t i = 0; i < layout->fields.count; i++) {
        const LayoutField *field = &layout->fields.items[i];
        if (field->is_bit_field && !*field->name)
            return "has an unnamed bit-field, which reserves bits at a chosen place";
        if (i && field->align >= CACHE_LINE)
            return catalog_format(plan->catalog, "gives `%s` a cache line of its own", field->name);
    }
    return NULL;
}

const char *find_hazard(Plan *plan, const Layout *layout, Anchors *anchors) {
    const GPtrArray *namesakes = plan_lookup(plan->layouts, layout->name);
    for (guint i = 0; i < namesakes->len; i++) {
        const Layout *other = namesakes->pdata[i];
        if (!types_have_same_layout(layout, other) && other->line == layout->line &&
            !strcmp(other->file, layout->file))
            return "has different layouts in different files";
    }
    g_autoptr(GHashTable) visited = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, layout->name);
    for (guint i = 0; i < facts->len; i++)
        if (fact_at(facts, i)->kind == FACT_SHORTENED &&
            !plan_has_fact(plan, layout->name, FACT_ENDS_IN_ONE))
            return describe(plan, fact_at(facts, i),
                            "has bytes taken from its size, as if its last fields were left out");
    return own_hazard(plan, layout->name, false)
               ?: field_hazard(plan, layout)
               ?: holder_hazard(plan, layout->name, visited)
               ?: find_address_hazard(plan, layout, anchors);
}

static bool are_alike(const Fields *fields, uint32_t first) {
    return first + 1 < fields->count &&
           g_str_equal(fields->items[first].type_name, fields->items[first + 1].type_name);
}

/* `pipe(&s->reader)` fills the `int` after it too. */
const char *find_parted_run(Plan *plan, const Candidate *candidate, const Anchors *anchors) {
    const Fields *fields = &candidate->layout.fields;
    g_autofree uint32_t *position = g_new(uint32_t, fields->count);
    for (uint32_t i = 0; i < fields->count; i++)
        position[candidate->order.fields[i]] = i;
    FOR_EACH(char, name, anchors->lent) {
        uint32_t at = 0;
        while (at < fields->count && !g_str_equal(fields->items[at].name, name))
            at++;
        for (; are_alike(fields, at); at++)
            if (position[at + 1] != position[at] + 1)
                return catalog_format(plan->catalog,
                                      "has the address of `%s` handed to a library, which may use "
                                      "the run of fields up to `%s`",
                                      name, fields->items[at + 1].name);
    }
    return NULL;
}

void pin_fields(Plan *plan, Layout *layout, const Anchors *anchors, const char **note) {
    LayoutField *last = &layout->fields.items[layout->fields.count - 1];
    if (!last->is_tail &&
        (plan_has_fact(plan, layout->name, FACT_ENDS_IN_ONE) ||
         (anchors->may_be_allocated && plan_has_fact(plan, layout->name, FACT_ENDS_IN_ARRAY)))) {
        last->is_tail = true;
        *note = catalog_format(plan->catalog,
                               "must keep `%s` last, an array that may run on past the struct",
                               last->name);
    }
    uint32_t count = anchors->leading_fields;
    while (count && count < layout->fields.count && layout->fields.items[count].is_bit_field &&
           layout->fields.items[count - 1].is_bit_field)
        count++;
    layout->inherited_count = count;
    if (count) {
        layout->inherited_size = field_end(&layout->fields.items[count - 1]);
        *note = catalog_format(
            plan->catalog,
            "may be read as another type, so its start, up to `%s`, must stay in place",
            layout->fields.items[count - 1].name);
    }
}
