/* The deepest call chain and the recursions, from the call graphs that gcc writes.
 *
 * gcc's graph is the one after inlining, with the frames that it really makes. A tail call counts
 * as a call, so depths err on the high side, but for what gcc cannot see: calls through pointers,
 * and functions outside the sources.
 */
#include <string.h>

#include "graph/components.h"
#include "layout/hashes.h"
#include "layout/memory/memory.h"

typedef struct Function Function;
struct Function {
    const char *name;
    uint64_t size;
    bool is_dynamic, calls_indirectly;
    GPtrArray *callees;      /* their titles, until they are linked */
    GHashTable *unit;        /* the functions of its file, by title */
    guint number, component; /* its node in the search for components, and a node of its own one */
    bool is_finished;
    uint64_t depth; /* of the deepest chain that starts here */
    Function *deepest;
    Function *reached_from, *searched_for; /* in the search for a cycle */
};

typedef struct {
    Catalog *texts;
    GPtrArray *functions, *units;
    GHashTable *external, *outside;
    Function **nodes;
} Graph;

static void read_graph(Graph *graph, const char *text) {
    g_autoptr(GRegex) line =
        g_regex_new("^node: \\{ title: \"([^\"]*)\" label: \"([^\\\\\\n]*)\\\\n.*\\\\n(\\d+) bytes "
                    "\\(([a-z,]+)\\)|"
                    "^edge: \\{ sourcename: \"([^\"]*)\" targetname: \"([^\"]*)\"",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    GHashTable *unit = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(graph->units, unit);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (!*parts[1]) {
            Function *caller = g_hash_table_lookup(unit, catalog_text(graph->texts, parts[5]));
            if (caller)
                g_ptr_array_add(caller->callees, (char *)catalog_text(graph->texts, parts[6]));
            continue;
        }
        const char *title = catalog_text(graph->texts, parts[1]);
        Function *function = catalog_allocate(graph->texts, 1, sizeof *function);
        *function = (Function){
            .name = catalog_text(graph->texts, parts[2]),
            .size = g_ascii_strtoull(parts[3], NULL, 10),
            .is_dynamic = !strcmp(parts[4], "dynamic"),
            .callees = g_ptr_array_new(),
            .unit = unit,
        };
        g_ptr_array_add(graph->functions, function);
        g_hash_table_insert(unit, (char *)title, function);
        /* The title of a static function starts with its file. */
        if (!strchr(title, ':') && !g_hash_table_contains(graph->external, title))
            g_hash_table_insert(graph->external, (char *)title, function);
    }
}

static void link_callees(Graph *graph, Function *function) {
    guint kept = 0;
    for (guint i = 0; i < function->callees->len; i++) {
        char *title = function->callees->pdata[i];
        Function *callee = g_hash_table_lookup(function->unit, title);
        if (callee || (callee = g_hash_table_lookup(graph->external, title)))
            function->callees->pdata[kept++] = callee;
        else if (!strcmp(title, "__indirect_call"))
            function->calls_indirectly = true;
        else
            g_hash_table_add(graph->outside, title);
    }
    g_ptr_array_set_size(function->callees, (gint)kept);
}

static uint32_t callee_of(void *graph, uint32_t node, uint32_t which) {
    const GPtrArray *callees = ((Graph *)graph)->nodes[node]->callees;
    return which < callees->len ? ((Function *)callees->pdata[which])->number : NO_SUCCESSOR;
}

/* A call back into the chain is left out of the depth, so a recursion counts once. */
static void measure_component(void *graph, const uint32_t *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Function *function = ((Graph *)graph)->nodes[nodes[i]];
        for (guint j = 0; j < function->callees->len; j++) {
            Function *callee = function->callees->pdata[j];
            if (callee->is_finished &&
                (!function->deepest || callee->depth > function->deepest->depth))
                function->deepest = callee;
        }
        function->depth = function->size + (function->deepest ? function->deepest->depth : 0);
        function->component = nodes[0];
        function->is_finished = true;
    }
}

/* Where a cycle is cut depends on where it is entered, so `main` goes first. */
static void measure_depths(Graph *graph) {
    g_autoptr(GPtrArray) nodes = g_ptr_array_copy(graph->functions, NULL, NULL);
    g_ptr_array_set_free_func(nodes, NULL);
    Function *entry = g_hash_table_lookup(graph->external, "main");
    if (g_ptr_array_remove(nodes, entry))
        g_ptr_array_insert(nodes, 0, entry);
    graph->nodes = (Function **)nodes->pdata;
    for (guint i = 0; i < nodes->len; i++)
        graph->nodes[i]->number = i;
    components_find(&(Digraph){nodes->len, callee_of, measure_component, graph});
    graph->nodes = NULL;
}

/* Returns the last function of the shortest cycle through `start`, or NULL if there is none. */
static Function *shortest_cycle(Function *start) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, start);
    start->reached_from = NULL;
    for (guint next = 0; next < queue->len; next++) {
        Function *function = queue->pdata[next];
        for (guint i = 0; i < function->callees->len; i++) {
            Function *callee = function->callees->pdata[i];
            if (callee == start)
                return function;
            if (callee->component != start->component || callee->searched_for == start)
                continue;
            callee->searched_for = start;
            callee->reached_from = function;
            g_ptr_array_add(queue, callee);
        }
    }
    return NULL;
}

static json_t *list_recursions(const Graph *graph, uint64_t stack_size) {
    json_t *recursions = json_array();
    g_auto(Hashes) cycles = {0};
    for (guint i = 0; i < graph->functions->len; i++) {
        Function *start = graph->functions->pdata[i];
        json_auto_t *names = json_array();
        uint64_t size = 0, members = 0;
        for (Function *function = shortest_cycle(start); function;
             function = function->reached_from) {
            json_array_insert_new(names, 0, json_string(function->name));
            size += function->size;
            members += hash_mix(1, function->number);
        }
        if (members && !hashes_seen(&cycles, members))
            json_array_append_new(recursions, json_pack("{sssIsIsO}", "name", start->name, "size",
                                                        (json_int_t)size, "turns",
                                                        (json_int_t)(stack_size / MAX(size, 1)),
                                                        "cycle", names));
    }
    memory_sort(recursions);
    return recursions;
}

static json_t *frame_to_json(const Function *function) {
    return json_pack("{sssIsb}", "name", function->name, "size", (json_int_t)function->size,
                     "dynamic", function->is_dynamic);
}

static void fill_report(const Graph *graph, uint64_t stack_size, json_t *report) {
    json_t *frames = json_array(), *chain = json_array(), *indirect = json_array(),
           *outside = json_array();
    const Function *root = NULL;
    for (guint i = 0; i < graph->functions->len; i++) {
        const Function *function = graph->functions->pdata[i];
        json_array_append_new(frames, frame_to_json(function));
        if (function->calls_indirectly)
            json_array_append_new(indirect, json_string(function->name));
        if (!root || function->depth > root->depth)
            root = function;
    }
    for (const Function *function = root; function; function = function->deepest)
        json_array_append_new(chain, frame_to_json(function));
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(graph->outside), (GCompareFunc)g_strcmp0);
    for (GList *name = names; name; name = name->next)
        json_array_append_new(outside, json_string(name->data));
    memory_sort(frames);
    json_object_update_missing_new(
        report, json_pack("{so s{sIso} sI so so so}", "frames", frames, "deepest_chain", "size",
                          (json_int_t)(root ? root->depth : 0), "frames", chain, "stack_size",
                          (json_int_t)stack_size, "recursions", list_recursions(graph, stack_size),
                          "indirect_callers", indirect, "outside_functions", outside));
}

static void clear_function(gpointer function) {
    g_ptr_array_unref(((Function *)function)->callees);
}

bool memory_of_calls(Catalog *texts, const GPtrArray *call_graphs, uint64_t stack_size,
                     json_t *report) {
    g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(clear_function);
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) external = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) outside = g_hash_table_new(g_str_hash, g_str_equal);
    Graph graph = {texts, functions, units, external, outside, NULL};
    for (guint i = 0; i < call_graphs->len; i++)
        read_graph(&graph, call_graphs->pdata[i]);
    for (guint i = 0; i < functions->len; i++)
        link_callees(&graph, functions->pdata[i]);
    measure_depths(&graph);
    fill_report(&graph, stack_size, report);
    return functions->len;
}
