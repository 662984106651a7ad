/* Joins the traces of all units into one graph. */
#include "layout/fix/graph.h"

#define NEW(graph, Type, ...)                                                                      \
    ((Type *)memcpy(catalog_allocate((graph)->catalog, 1, sizeof(Type)), &(Type){__VA_ARGS__},     \
                    sizeof(Type)))

void list_prepend(Graph *graph, List **list, void *item) {
    *list = NEW(graph, List, *list, item);
}

Carrier *graph_add_carrier(Graph *graph, Pointee *type, bool outlives_calls) {
    Carrier *carrier = NEW(graph, Carrier, .type = type, .outlives_calls = outlives_calls);
    list_prepend(graph, &type->carriers, carrier);
    g_ptr_array_add(graph->all_carriers, carrier);
    return carrier;
}

void graph_add_flow(Graph *graph, Flow flow) {
    if (!flow.from || !flow.to || flow.from == flow.to)
        return;
    Flow *kept = NEW(graph, Flow, flow.from, flow.to, flow.kind, flow.place, flow.is_indirect);
    list_prepend(graph, &flow.from->out, kept);
    list_prepend(graph, &flow.to->in, kept);
}

const Use *graph_add_use(Graph *graph, Carrier *carrier, Use use) {
    Use *kept = NEW(graph, Use, use.kind, use.reason, use.place, use.length, use.is_typed);
    if (carrier)
        list_prepend(graph, &carrier->uses, kept);
    return kept;
}

static const char *text_of(const Graph *graph, Key key) {
    return hashes_get(&graph->texts, key) ?: "";
}

static Site place_of(const Graph *graph, const Trace *row) {
    return (Site){hashes_get(&graph->texts, row->file), row->line};
}

static Pointee *pointee_of(Graph *graph, Key key) {
    Pointee *type = hashes_get(&graph->types, key);
    if (!type && key) {
        hashes_put(&graph->types, key, type = NEW(graph, Pointee, .name = ""));
        g_ptr_array_add(graph->all_types, type);
    }
    return type;
}

/* Two units may declare one variable with different types. It is then a carrier of each. */
static void add_carrier(Graph *graph, const Trace *row) {
    Carrier *first = hashes_get(&graph->carriers, row->subject);
    Carrier *carrier = graph_add_carrier(graph, pointee_of(graph, row->object), row->detail);
    graph_add_flow(graph, (Flow){.from = first, .to = carrier});
    graph_add_flow(graph, (Flow){.from = carrier, .to = first});
    if (!first)
        hashes_put(&graph->carriers, row->subject, carrier);
}

static void add_type(Graph *graph, const Trace *row) {
    Pointee *type = pointee_of(graph, row->subject);
    type->name = text_of(graph, row->text);
    type->place = place_of(graph, row);
    type->class = row->detail;
    type->size = row->number;
    type->first = row->detail == CLASS_RECORD ? pointee_of(graph, row->object) : NULL;
    type->target = row->detail == CLASS_POINTER ? pointee_of(graph, row->object) : NULL;
}

static Global *symbol_of(Graph *graph, Carrier *carrier) {
    return carrier->symbol ?: (carrier->symbol = NEW(graph, Global, .name = ""));
}

static void add_symbol(Graph *graph, const Trace *row, Carrier *carrier) {
    Global *symbol = symbol_of(graph, carrier);
    symbol->flags |= row->detail;
    if (row->text) {
        symbol->name = text_of(graph, row->text);
        symbol->place = place_of(graph, row);
    }
}

Call *graph_add_call(Graph *graph, Carrier *callee, unsigned count, Site place) {
    Call *call = NEW(graph, Call, callee, place, count,
                     .actuals = catalog_allocate(graph->catalog, count + 1, sizeof(Actual)));
    list_prepend(graph, &callee->calls, call);
    g_ptr_array_add(graph->calls, call);
    return call;
}

/* A header's function may differ between units, and give two calls one key. */
static void add_call(Graph *graph, const Trace *row, Carrier *callee) {
    Call *call = graph_add_call(graph, callee, row->position, place_of(graph, row));
    call->is_tested = row->detail;
    List *namesakes = hashes_get(&graph->calls_by_key, row->subject);
    list_prepend(graph, &namesakes, call);
    hashes_put(&graph->calls_by_key, row->subject, namesakes);
}

static void add_actual(Graph *graph, const Trace *row, Carrier *carrier) {
    FOR_EACH(Call, call, hashes_get(&graph->calls_by_key, row->subject)) {
        if (row->position > call->count)
            continue;
        Actual *actual = &call->actuals[row->position];
        if (row->kind == TRACE_LENGTH) {
            actual->length = (Length){row->number, row->detail};
            continue;
        }
        if (actual->carrier && carrier) {
            Carrier *either = graph_add_carrier(graph, pointee_of(graph, key_of_void()), false);
            Carrier *both[] = {actual->carrier, carrier};
            for (int i = 0; i < 2; i++)
                graph_add_flow(graph,
                               (Flow){row->position ? both[i] : either,
                                      row->position ? either : both[i], .place = call->place});
            carrier = either;
        }
        actual->carrier = carrier;
        actual->passing = row->detail;
    }
}

static void add_name(Graph *graph, const Trace *row, Carrier *carrier) {
    Name *name = NEW(graph, Name, carrier, row->detail, place_of(graph, row), row->number,
                     row->number, pointee_of(graph, row->object));
    Key key = row->detail <= SCOPE_ALLOCATOR ? hash_mix(row->text, row->file) : row->text;
    List *namesakes = hashes_get(&graph->names, key);
    list_prepend(graph, &namesakes, name);
    hashes_put(&graph->names, key, namesakes);
}

/* Carriers and calls are there by now. */
static void add_relation(Graph *graph, const Trace *row) {
    Carrier *subject = hashes_get(&graph->carriers, row->subject);
    Carrier *object = hashes_get(&graph->carriers, row->object);
    Site place = place_of(graph, row);
    if (row->kind == TRACE_ACTUAL || row->kind == TRACE_LENGTH)
        add_actual(graph, row, object);
    if (row->kind == TRACE_HOLDS)
        list_prepend(graph, &pointee_of(graph, row->object)->holders,
                     pointee_of(graph, row->subject));
    if (!subject)
        return;
    switch (row->kind) {
    case TRACE_PART_OF:
        list_prepend(graph, &subject->owners, pointee_of(graph, row->object));
        break;
    case TRACE_FLOW:
        graph_add_flow(graph, (Flow){subject, object, FLOW_LOCAL, place, false});
        break;
    case TRACE_USE:
        graph_add_use(graph, subject,
                      (Use){row->detail, text_of(graph, row->text), .place = place});
        break;
    case TRACE_MEMBER:
        list_prepend(graph, &pointee_of(graph, row->object)->members,
                     NEW(graph, Member, subject, text_of(graph, row->text), row->number,
                         row->detail, place));
        break;
    case TRACE_SYMBOL:
        add_symbol(graph, row, subject);
        break;
    case TRACE_FORMAL:
        list_prepend(graph, &symbol_of(graph, subject)->formals,
                     NEW(graph, Formal, object, row->position, false));
        break;
    case TRACE_NAME:
        add_name(graph, row, subject);
        break;
    default:
        break;
    }
}

/* Workers repeat each other, and which of them tells a trace first depends on timing. Its first
 * place in the order of the sources does not. */
static GPtrArray *distinct_traces(Graph *graph, const GPtrArray *answers) {
    GPtrArray *rows = g_ptr_array_new();
    g_auto(Hashes) seen = {0};
    for (guint i = 0; i < answers->len; i++) {
        g_autoptr(GVariant) traces = NULL, texts = NULL;
        g_variant_get(answers->pdata[i], "(@at@ay)", &traces, &texts);
        const char *text = g_variant_get_data(texts);
        for (size_t at = 0; at < g_variant_get_size(texts); at += strlen(text + at) + 1)
            hashes_put(&graph->texts, key_of_text(text + at),
                       (char *)catalog_text(graph->catalog, text + at));
        const Trace *all = g_variant_get_data(traces);
        for (size_t j = 0; j < g_variant_get_size(traces) / sizeof *all; j++)
            if (!hashes_seen(&seen, XXH3_64bits(&all[j], sizeof *all)))
                g_ptr_array_add(rows, (Trace *)&all[j]);
    }
    return rows;
}

Graph *graph_new(Catalog *catalog, const GPtrArray *answers) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){.catalog = catalog,
                     .all_types = g_ptr_array_new(),
                     .all_carriers = g_ptr_array_new(),
                     .calls = g_ptr_array_new()};
    g_autoptr(GPtrArray) rows = distinct_traces(graph, answers);
    /* Backwards, since lists grow at the front. */
    for (guint i = rows->len; i--;) {
        const Trace *row = rows->pdata[i];
        if (row->kind == TRACE_TYPE)
            add_type(graph, row);
        else if (row->kind == TRACE_CARRIER)
            add_carrier(graph, row);
    }
    for (guint i = rows->len; i--;) {
        const Trace *row = rows->pdata[i];
        if (row->kind == TRACE_CALL)
            add_call(graph, row,
                     hashes_get(&graph->carriers, row->object)
                         ?: graph_add_carrier(graph, pointee_of(graph, key_of_void()), false));
    }
    for (guint i = rows->len; i--;)
        add_relation(graph, rows->pdata[i]);
    return graph;
}

void graph_free(Graph *graph) {
    hashes_clear(&graph->texts);
    hashes_clear(&graph->types);
    hashes_clear(&graph->carriers);
    hashes_clear(&graph->calls_by_key);
    hashes_clear(&graph->names);
    g_ptr_array_unref(graph->all_types);
    g_ptr_array_unref(graph->all_carriers);
    g_ptr_array_unref(graph->calls);
    g_free(graph);
}
