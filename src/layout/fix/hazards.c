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
        if (fact->kind == FACT_SHARED_WITH && !g_hash_table_contains(plan->defined, fact->detail))
            return describe(plan, fact,
                            catalog_format(plan->catalog,
                                           "is shared with `%s`, which these sources do not define",
                                           fact->detail));
        const char *obstacle =
            fact->kind == FACT_POSITIONAL && !is_holder ? why_not_writable(plan, fact->file) : NULL;
        if (obstacle)
            return catalog_format(plan->catalog, "has a positional initialiser in %s", obstacle);
    }
    const GPtrArray *layouts = plan_lookup(plan->layouts, type);
    for (guint i = 0; i < layouts->len; i++) {
        const Layout *layout = layouts->pdata[i];
        const char *reason = why_public(plan, layout->file);
        if (reason || (reason = find_unseen_use(plan, type, layout->file)))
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
        return fact_at(holders, i)->kind == FACT_CARRIES
                   ? reason
                   : catalog_format(plan->catalog, "is inside `%s`, which %s", holder, reason);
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

const char *find_hazard(Plan *plan, const Layout *layout) {
    const GPtrArray *namesakes = plan_lookup(plan->layouts, layout->name);
    for (guint i = 0; i < namesakes->len; i++) {
        const Layout *other = namesakes->pdata[i];
        if (!types_have_same_layout(layout, other) && other->line == layout->line &&
            !strcmp(other->file, layout->file))
            return "has different layouts in different files";
    }
    g_autoptr(GHashTable) visited = g_hash_table_new(g_str_hash, g_str_equal);
    const char *reason = own_hazard(plan, layout->name, false);
    if (reason || (reason = field_hazard(plan, layout)))
        return reason;
    return holder_hazard(plan, layout->name, visited);
}

static bool has_fact(Plan *plan, const char *type, FactKind kind) {
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, type);
    for (guint i = 0; i < facts->len; i++)
        if (fact_at(facts, i)->kind == kind)
            return true;
    return false;
}

static uint32_t common_start(Fields a, Fields b) {
    uint32_t count = 0;
    while (count < MIN(a.count, b.count) && !strcmp(a.items[count].name, b.items[count].name) &&
           !strcmp(a.items[count].type_name, b.items[count].type_name))
        count++;
    return count;
}

/* What is made of a `void *` cannot be followed. It may become a pointer to the first member, or to
 * another struct that starts with the same fields; and the first member of a struct is at its
 * start too. */
static uint32_t count_leading_fields(Plan *plan, const Layout *layout) {
    if (!has_fact(plan, layout->name, FACT_ERASED))
        return 0;
    uint32_t count = 1;
    const GPtrArray *alike = plan_lookup(plan->layouts_by_start, layout->fields.items[0].name);
    for (guint i = 0; i < alike->len && count < layout->fields.count; i++) {
        const Layout *other = alike->pdata[i];
        uint32_t shared = common_start(layout->fields, other->fields);
        if (shared > count && strcmp(other->name, layout->name) != 0 &&
            has_fact(plan, other->name, FACT_ERASED))
            count = shared;
    }
    while (count < layout->fields.count && layout->fields.items[count].is_bit_field &&
           layout->fields.items[count - 1].is_bit_field)
        count++;
    return count;
}

void pin_fields(Plan *plan, Layout *layout, const char **note) {
    LayoutField *last = &layout->fields.items[layout->fields.count - 1];
    if (!last->is_tail && g_str_has_suffix(last->type_name, "]") &&
        (g_str_has_suffix(last->type_name, "[1]") || has_fact(plan, layout->name, FACT_EXTENDED))) {
        last->is_tail = true;
        *note = catalog_format(plan->catalog,
                               "must keep `%s` last, an array that may run on past the struct",
                               last->name);
    }
    layout->inherited_count = count_leading_fields(plan, layout);
    if (layout->inherited_count) {
        const LayoutField *pinned = &layout->fields.items[layout->inherited_count - 1];
        layout->inherited_size = field_end(pinned);
        *note = catalog_format(plan->catalog,
                               "travels as `void *`, so its start, up to `%s`, must stay in place",
                               pinned->name);
    }
}
