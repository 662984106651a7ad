/* Picks the structs to reorder, tries the result on the compiler, and reports. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "edit/edits.h"
#include "layout/fix/plan.h"
#include "layout/readers/readers.h"

const char *plan_text(Plan *plan, const char *path, size_t *size) {
    GBytes *bytes = g_hash_table_lookup(plan->contents, path);
    if (!bytes) {
        char *text;
        bytes = g_file_get_contents(path, &text, size, NULL) ? g_bytes_new_take(text, *size + 1)
                                                             : g_bytes_new("", 1);
        g_hash_table_insert(plan->contents, g_strdup(path), bytes);
    }
    *size = g_bytes_get_size(bytes) - 1;
    return g_bytes_get_data(bytes, NULL);
}

const GPtrArray *plan_lookup(GHashTable *index, const char *type) {
    static const GPtrArray none;
    const GPtrArray *facts = g_hash_table_lookup(index, type);
    return facts ? facts : &none;
}

bool plan_has_fact(const Plan *plan, const char *type, FactKind kind) {
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, type);
    for (guint i = 0; i < facts->len; i++)
        if (fact_at(facts, i)->kind == kind)
            return true;
    return false;
}

const char *plan_short_path(Plan *plan, const char *path) {
    g_autofree char *here = path_resolve(".");
    const char *below = path_below(here, path);
    return catalog_text(plan->catalog, below ? below : path);
}

static GHashTable *index_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void index_add(GHashTable *index, const char *type, void *item) {
    if (!g_hash_table_contains(index, type))
        g_hash_table_insert(index, (char *)type, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(index, type), item);
}

/* The facts point into the survey. */
static void load_facts(Plan *plan, const json_t *facts) {
    g_array_set_size(plan->facts, json_array_size(facts));
    for (guint i = 0; i < plan->facts->len; i++) {
        Fact *fact = &g_array_index(plan->facts, Fact, i);
        json_unpack(json_array_get(facts, i), "[isssii]", &fact->kind, &fact->type, &fact->detail,
                    &fact->file, &fact->offset, &fact->line);
        index_add(plan->facts_by_type, fact->type, fact);
        if (fact->kind == FACT_CONTAINS)
            index_add(plan->holders, fact->detail, fact);
        else if (fact->kind == FACT_FILE)
            g_hash_table_add(plan->parsed, (char *)fact->file);
    }
}

static bool is_asked_for(const Plan *plan, const char *name) {
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, name);
    for (char **pattern = plan->options->patterns; pattern && *pattern; pattern++) {
        for (guint i = 0; i < facts->len; i++)
            if (fact_at(facts, i)->kind == FACT_ALIAS &&
                name_matches(*pattern, fact_at(facts, i)->detail))
                return true;
        if (name_matches(*pattern, name))
            return true;
    }
    return !plan->options->patterns;
}

/* Returns how many structs were asked for, whether or not they could be smaller. */
static guint load_definitions(Plan *plan, const json_t *definitions) {
    g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint asked_for = 0;
    for (size_t i = 0; i < json_array_size(definitions); i++) {
        const json_t *definition = json_array_get(definitions, i);
        Layout *layout = read_json_type(plan->catalog, json_object_get(definition, "layout"));
        size_t offset = json_integer_value(json_object_get(definition, "offset"));
        if (!layout)
            continue;
        index_add(plan->layouts, layout->name, layout);
        if (!is_asked_for(plan, layout->name) ||
            !g_hash_table_add(sites, g_strdup_printf("%s %zu", layout->file, offset)))
            continue;
        asked_for++;
        order_find_best_size(layout);
        if (layout->best_size == layout->shape.size)
            continue;
        Candidate *candidate = catalog_allocate(plan->catalog, 1, sizeof *candidate);
        *candidate = (Candidate){.layout = *layout,
                                 .offset = offset,
                                 .field_offsets = json_object_get(definition, "fields")};
        g_ptr_array_add(plan->candidates, candidate);
    }
    return asked_for;
}

static int compare_places(gconstpointer left, gconstpointer right) {
    const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
    int by_file = strcmp(a->layout.file, b->layout.file);
    return by_file ? by_file : (a->offset > b->offset) - (a->offset < b->offset);
}

/* The body is rewritten with all its fields, the pinned ones too. */
static Order order_of_all_fields(const Layout *layout) {
    Order order = order_with_fewest_moves(layout, EFFORT_THOROUGH);
    order.fields = g_renew(uint32_t, order.fields, layout->fields.count);
    memmove(order.fields + layout->inherited_count, order.fields,
            order.count * sizeof *order.fields);
    for (uint32_t i = 0; i < layout->inherited_count; i++)
        order.fields[i] = i;
    order.count = layout->fields.count;
    return order;
}

static const char *prepare(Plan *plan, Candidate *candidate) {
    Layout *layout = &candidate->layout;
    const char *reason = why_not_writable(plan, layout->file);
    if (reason)
        return catalog_format(plan->catalog, "is defined in %s", reason);
    Anchors anchors = {0};
    if ((reason = find_hazard(plan, layout, &anchors)))
        return reason;
    size_t size;
    const char *text = plan_text(plan, layout->file, &size);
    g_autofree size_t *offsets = g_new(size_t, layout->fields.count);
    for (uint32_t i = 0; i < layout->fields.count; i++) {
        offsets[i] = json_integer_value(json_array_get(candidate->field_offsets, i));
        if (offsets[i] >= size || offsets[i] < candidate->offset)
            return catalog_format(plan->catalog,
                                  "has a field, `%s`, that a macro or an include declares",
                                  layout->fields.items[i].name);
    }
    pin_fields(plan, layout, &anchors, &reason);
    order_find_best_size(layout);
    if (layout->best_size == layout->shape.size)
        return reason;
    candidate->order = order_of_all_fields(layout);
    return find_parted_run(plan, candidate, &anchors)
               ?: body_reorder(text, candidate->offset, offsets, &candidate->order,
                               &candidate->edit);
}

static void prepare_all(Plan *plan) {
    g_ptr_array_sort(plan->candidates, compare_places);
    const Candidate *previous = NULL;
    for (guint i = 0; i < plan->candidates->len; i++) {
        Candidate *candidate = plan->candidates->pdata[i];
        if (previous && !strcmp(previous->layout.file, candidate->layout.file) &&
            candidate->offset < previous->edit.end)
            candidate->refusal = catalog_format(
                plan->catalog, "is defined inside `%s`, which is reordered first; run --fix again",
                previous->layout.name);
        else
            candidate->refusal = prepare(plan, candidate);
        if (!candidate->refusal)
            previous = candidate;
    }
}

/* An anonymous type is named after its line, which may have moved. */
static const char *lasting_name(const Layout *layout) {
    return type_is_anonymous(layout) ? "" : layout->name;
}

static uint64_t size_after(GHashTable *changed, const Candidate *candidate) {
    const GPtrArray *namesakes = plan_lookup(changed, lasting_name(&candidate->layout));
    for (guint i = 0; i < namesakes->len; i++) {
        const Layout *layout = namesakes->pdata[i];
        bool matches = layout->fields.count == candidate->order.count;
        for (uint32_t j = 0; matches && j < layout->fields.count; j++)
            matches = !strcmp(layout->fields.items[j].name,
                              candidate->layout.fields.items[candidate->order.fields[j]].name);
        if (matches)
            return layout->shape.size;
    }
    return UINT64_MAX;
}

static bool add_edits(Plan *plan, const Candidate *candidate, Edits *edits) {
    Edit body = candidate->edit;
    bool fits = edits_replace(edits, candidate->layout.file, body.start, body.end, body.text);
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, candidate->layout.name);
    for (guint i = 0; i < facts->len && fits; i++) {
        const Fact *fact = fact_at(facts, i);
        if (fact->kind != FACT_POSITIONAL)
            continue;
        g_autofree char *designator = g_strdup_printf(".%s = ", fact->detail);
        fits = edits_replace(edits, fact->file, fact->offset, fact->offset, designator);
    }
    return fits;
}

/* The edits of one candidate, or for NULL of all that are not refused. */
static Edits *draft_new(Plan *plan, const Candidate *only) {
    Edits *draft = edits_new();
    for (guint i = 0; i < plan->candidates->len; i++) {
        Candidate *candidate = plan->candidates->pdata[i];
        if (candidate->refusal || (only && candidate != only))
            continue;
        g_autoptr(Edits) own = edits_new();
        if (!add_edits(plan, candidate, own) || !edits_merge(draft, own))
            candidate->refusal = "needs an edit within that of another struct; run --fix again";
    }
    return draft;
}

static json_t *try_draft(Plan *plan, const Candidate *only, const char *source) {
    g_autoptr(Edits) draft = draft_new(plan, only);
    g_autoptr(GHashTable) texts = edits_texts(draft);
    return survey_project(plan->project, &(SurveyRequest){.substitutes = texts, .only = source});
}

static const char *first_problem(json_t *survey) {
    return json_string_value(
        json_object_iter_value(json_object_iter(json_object_get(survey, "problems"))));
}

/* Tries each change by itself on the first source that broke. */
static bool refuse_culprits(Plan *plan, json_t *survey, GError **error) {
    const char *broken =
        json_object_iter_key(json_object_iter(json_object_get(survey, "problems")));
    bool found = false;
    for (guint i = 0; i < plan->candidates->len; i++) {
        Candidate *candidate = plan->candidates->pdata[i];
        json_auto_t *alone = candidate->refusal ? NULL : try_draft(plan, candidate, broken);
        if (first_problem(alone)) {
            candidate->refusal = catalog_format(
                plan->catalog, "would not compile when reordered: %s", first_problem(alone));
            found = true;
        }
    }
    return found ||
           error_set(error, "the changes together would not compile (%s); pick fewer with --type",
                     first_problem(survey));
}

/* Returns whether every change made its struct smaller. */
static bool measure_changes(Plan *plan, const json_t *survey) {
    g_autoptr(Catalog) catalog = catalog_new(NULL);
    g_autoptr(GHashTable) changed = index_new();
    read_json(catalog, survey, "tenure-front", NULL);
    for (guint i = 0; i < catalog->types->len; i++)
        index_add(changed, lasting_name(catalog->types->pdata[i]), catalog->types->pdata[i]);
    bool all_gain = true;
    for (guint i = 0; i < plan->candidates->len; i++) {
        Candidate *candidate = plan->candidates->pdata[i];
        if (!candidate->refusal && (candidate->new_size = size_after(changed, candidate)) >=
                                       candidate->layout.shape.size) {
            candidate->refusal = "would not be smaller when compiled";
            all_gain = false;
        }
    }
    return all_gain;
}

static guint count_changes(const Plan *plan) {
    guint count = 0;
    for (guint i = 0; i < plan->candidates->len; i++)
        count += !((const Candidate *)plan->candidates->pdata[i])->refusal;
    return count;
}

/* Each round either ends the search or refuses at least one more struct. */
static bool verify(Plan *plan, GError **error) {
    while (count_changes(plan)) {
        json_auto_t *survey = try_draft(plan, NULL, NULL);
        if (first_problem(survey) && !refuse_culprits(plan, survey, error))
            return false;
        if (!first_problem(survey) && measure_changes(plan, survey))
            break;
    }
    return true;
}

static void report(Plan *plan) {
    uint64_t gain = 0;
    for (guint i = 0; i < plan->candidates->len; i++) {
        const Candidate *candidate = plan->candidates->pdata[i];
        const Layout *layout = &candidate->layout;
        fprintf(stderr, "%s:%u: ", plan_short_path(plan, layout->file), layout->line);
        if (candidate->refusal) {
            fprintf(stderr, "refused `%s`: it %s\n", layout->name, candidate->refusal);
            continue;
        }
        fprintf(stderr, "reordered `%s`: %" PRIu64 " -> %" PRIu64 " bytes, %u moved\n",
                layout->name, layout->shape.size, candidate->new_size,
                candidate->order.moved_count);
        gain += layout->shape.size - candidate->new_size;
    }
    guint changes = count_changes(plan);
    if (!plan->candidates->len)
        fputs("No struct would be smaller in another order.\n", stderr);
    else
        fprintf(stderr, "%u reordered, gaining %" PRIu64 " bytes; %u refused.%s\n", changes, gain,
                plan->candidates->len - changes,
                changes && !plan->options->writes
                    ? " Nothing was written; --write applies the diff."
                    : "");
}

static bool follow_addresses(Plan *plan, const GPtrArray *traces, GError **error) {
    plan->graph = graph_new(plan->catalog, traces);
    for (guint i = 0; i < plan->graph->all_types->len; i++) {
        Pointee *type = plan->graph->all_types->pdata[i];
        if (type->class == CLASS_RECORD)
            index_add(plan->targets, type->name, type);
    }
    if (!mark_mentions(plan, error))
        return false;
    graph_link(plan->graph);
    return true;
}

static bool carry_out(Plan *plan, json_t *survey, const GPtrArray *traces, GError **error) {
    if (first_problem(survey))
        return error_set(error, "--fix needs sources that compile, so that it sees every use: %s",
                         first_problem(survey));
    load_facts(plan, json_object_get(survey, "facts"));
    if (!load_definitions(plan, json_object_get(survey, "definitions")) && plan->options->patterns)
        return error_set(error, "these sources define no struct `%s`", plan->options->patterns[0]);
    if (plan->candidates->len && !follow_addresses(plan, traces, error))
        return false;
    prepare_all(plan);
    g_autoptr(Edits) draft = verify(plan, error) ? draft_new(plan, NULL) : NULL;
    if (!draft)
        return false;
    bool succeeded = plan->options->writes ? edits_write(draft, plan->project, error)
                                           : edits_print(draft, error);
    if (succeeded)
        report(plan);
    return succeeded;
}

static void clear_candidate(gpointer pointer) {
    Candidate *candidate = pointer;
    order_clear(&candidate->order);
    g_free(candidate->edit.text);
}

static void plan_clear(Plan *plan) {
    GHashTable *tables[] = {plan->facts_by_type, plan->holders, plan->parsed,
                            plan->contents,      plan->layouts, plan->targets};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_clear_pointer(&plan->graph, graph_free);
    g_ptr_array_unref(plan->candidates);
    g_array_unref(plan->facts);
    catalog_free(plan->catalog);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

bool fix_sources(const Project *project, const FixOptions *options, GError **error) {
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    json_auto_t *survey = survey_project(project, &(SurveyRequest){.traces = traces});
    g_auto(Plan) plan = {
        .project = project,
        .options = options,
        .catalog = catalog_new(NULL),
        .facts = g_array_new(false, true, sizeof(Fact)),
        .facts_by_type = index_new(),
        .holders = index_new(),
        .parsed = g_hash_table_new(g_str_hash, g_str_equal),
        .contents =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .layouts = index_new(),
        .targets = index_new(),
        .candidates = g_ptr_array_new_with_free_func(clear_candidate),
    };
    return carry_out(&plan, survey, traces, error);
}
