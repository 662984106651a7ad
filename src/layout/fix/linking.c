/* Finds what each call may call, and joins arguments to parameters.
 *
 * Functions' addresses flow like any others, and each call that is joined gives them new ways, so
 * the search is repeated until it finds no new pair.
 */
#include "layout/fix/graph.h"

typedef struct {
    Graph *graph;
    Hashes joined; /* pairs of a call, and a function or the kind of an unknown one */
    GPtrArray *functions;
} Linker;

static bool is_new_pair(Linker *linker, const Call *call, uintptr_t other) {
    return !hashes_seen(&linker->joined, hash_mix(hash_mix(1, (uintptr_t)call), other));
}

static bool has_body(const Global *function) {
    return (function->flags & SYMBOL_DEFINED) && !is_allocator(function);
}

/* `to_result`: its arguments go straight to the result of the call, instead. */
static void join_formal(Graph *graph, const Call *call, const Formal *formal, bool to_result) {
    bool is_variadic = formal->position == POSITION_VARIADIC;
    for (unsigned position = is_variadic ? 1 : formal->position;
         position <= MIN(call->count, formal->position); position++) {
        Actual actual = call->actuals[position];
        Carrier *result = call->actuals[POSITION_RESULT].carrier;
        bool is_indirect = !is_function(call->callee);
        if (is_variadic && actual.passing != PASSED_VARIADIC)
            continue;
        if (to_result)
            graph_add_flow(graph,
                           (Flow){actual.carrier, result, FLOW_LOCAL, call->place, is_indirect});
        else if (position == POSITION_RESULT)
            graph_add_flow(
                graph, (Flow){formal->carrier, result, FLOW_OUT_OF_CALL, call->place, is_indirect});
        else
            graph_add_flow(graph, (Flow){actual.carrier, formal->carrier, FLOW_INTO_CALL,
                                         call->place, is_indirect});
    }
}

static void note_sizes(const Call *call) {
    for (unsigned i = 1; i < call->count; i++) {
        Actual actual = call->actuals[i];
        Length length = call->actuals[i + 1].length;
        if (actual.carrier && actual.passing && length.is_exact &&
            length.number == actual.carrier->type->size)
            actual.carrier->type->has_size_given = true;
    }
}

static void join(Linker *linker, Call *call, Global *function) {
    if (!is_new_pair(linker, call, (uintptr_t)function))
        return;
    call->has_known_kind |= is_allocator(function);
    if (!has_body(function)) {
        link_undefined(linker->graph, call, function);
        return;
    }
    note_sizes(call);
    list_prepend(linker->graph, &function->calls, call);
    FOR_EACH(Formal, formal, function->formals)
        join_formal(linker->graph, call, formal, false);
}

static const Use *unseen_use_of(const Carrier *carrier) {
    const Use *found = NULL;
    FOR_EACH(Use, use, carrier->uses)
        if (use->kind == USE_ESCAPE ||
            (!found && (use->kind == USE_BYTES || use->kind == USE_MENTION)))
            found = use;
    return found;
}

/* Adds the carriers that can hold the functions which those in `reached` hold. */
static void spread(Graph *graph, GPtrArray *reached, bool passes_containers) {
    uint32_t search = ++graph->search;
    for (guint i = 0; i < reached->len; i++) {
        const Carrier *carrier = reached->pdata[i];
        bool is_container = carrier->outlives_calls && carrier->records[GENERIC_RECORDS - 1];
        FOR_EACH(Flow, flow, is_container && !passes_containers ? NULL : carrier->out) {
            if (flow->to->visits[0] != search && flow->to->type->class <= CLASS_FUNCTION)
                g_ptr_array_add(reached, flow->to);
            flow->to->visits[0] = search;
        }
    }
}

/* An unseen caller may pass any bytes as a `void *`. A library, which was never told the types,
 * may do so for any parameter. */
static void open_function(Linker *linker, Global *function, const Use *why) {
    Graph *graph = linker->graph;
    if (!is_new_pair(linker, (void *)function, why->kind))
        return;
    FOR_EACH(Formal, formal, function->formals) {
        if (formal->carrier->type->class > CLASS_FUNCTION && why->kind != USE_ESCAPE)
            continue;
        Carrier *outside =
            graph_add_carrier(graph, hashes_get(&graph->types, key_of_void()), false);
        graph_add_use(graph, outside, *why);
        graph_add_flow(graph,
                       formal->position == POSITION_RESULT
                           ? (Flow){formal->carrier, outside, FLOW_OUT_OF_CALL, why->place, false}
                           : (Flow){outside, formal->carrier, FLOW_INTO_CALL, why->place, false});
    }
}

static void follow_function(Linker *linker, Carrier *address) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, address);
    spread(linker->graph, reached, true);
    for (guint i = 0; i < reached->len; i++) {
        const Carrier *carrier = reached->pdata[i];
        FOR_EACH(Call, call, carrier->calls)
            join(linker, call, address->symbol);
    }
}

/* What happens to a `void *` beyond a container is meant for other addresses than a function's. */
static void open_if_handed_out(Linker *linker, Carrier *address) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, address);
    spread(linker->graph, reached, false);
    for (guint i = 0; i < reached->len; i++)
        if (unseen_use_of(reached->pdata[i]))
            open_function(linker, address->symbol, unseen_use_of(reached->pdata[i]));
}

/* A hook that starts as malloc or free is taken to hold only their like. */
static void join_unknown(Linker *linker, const Call *call, UseKind kind) {
    if (call->has_known_kind || is_function(call->callee) || !is_new_pair(linker, call, kind))
        return;
    note_sizes(call);
    for (unsigned position = 0; position <= call->count; position++) {
        Actual actual = call->actuals[position];
        bool is_typed = is_passed_typed(actual);
        graph_add_use(linker->graph, actual.carrier,
                      (Use){kind == USE_ESCAPE || (!position && !is_typed) ? kind
                            : is_typed                                     ? USE_LENT
                                                                           : USE_HOOK,
                            "is shared with a function pointer that may lead outside these sources",
                            .place = call->place, .is_typed = is_typed});
    }
}

/* A caller from outside may supply a function (USE_BYTES), and so may a library or a fixed address
 * (USE_ESCAPE). A pointer that nothing here sets is of the first kind. */
static void follow_unknown_functions(Linker *linker, UseKind kind) {
    const GPtrArray *all = linker->graph->all_carriers;
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        Carrier *carrier = all->pdata[i];
        if (carrier->type->class > CLASS_FUNCTION || is_function(carrier))
            continue;
        const Use *use = unseen_use_of(carrier);
        if (kind == USE_ESCAPE ? use && use->kind == USE_ESCAPE
                               : use || (carrier->outlives_calls && !carrier->in))
            g_ptr_array_add(reached, carrier);
    }
    spread(linker->graph, reached, kind != USE_ESCAPE);
    for (guint i = 0; i < reached->len; i++)
        FOR_EACH(Call, call, ((Carrier *)reached->pdata[i])->calls)
            join_unknown(linker, call, kind);
}

static void open_uncalled_functions(Linker *linker) {
    for (guint i = 0; i < linker->functions->len; i++) {
        Global *function = ((Carrier *)linker->functions->pdata[i])->symbol;
        bool is_passed = ((Carrier *)linker->functions->pdata[i])->out;
        if (function->calls || !has_body(function) ||
            !((function->flags & SYMBOL_EXTERNAL) || is_passed))
            continue;
        const char *reason = catalog_format(
            linker->graph->catalog, "travels as `void *` through `%s`, which only other code calls",
            function->name);
        open_function(linker, function, &(Use){USE_BYTES, reason, .place = function->place});
    }
}

static void join_known_functions(Linker *linker) {
    size_t before;
    do {
        before = linker->joined.count;
        for (guint i = 0; i < linker->functions->len; i++)
            follow_function(linker, linker->functions->pdata[i]);
    } while (linker->joined.count > before);
}

/* Where a parameter reaches the result within the call, so does each argument at its own call. */
static bool add_shortcuts(Graph *graph, Global *function) {
    uint32_t search = ++graph->search;
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    FOR_EACH(Formal, formal, function->formals)
        if (formal->position == POSITION_RESULT && !formal->carrier->outlives_calls)
            g_ptr_array_add(reached, formal->carrier);
    for (guint i = 0; i < reached->len; i++) {
        FOR_EACH(Flow, flow, ((Carrier *)reached->pdata[i])->in) {
            if (flow->kind != FLOW_LOCAL || flow->from->outlives_calls ||
                flow->from->visits[0] == search)
                continue;
            flow->from->visits[0] = search;
            g_ptr_array_add(reached, flow->from);
        }
    }
    bool has_added = false;
    FOR_EACH(Formal, formal, function->formals) {
        if (formal->is_returned || formal->position == POSITION_RESULT ||
            formal->carrier->visits[0] != search)
            continue;
        has_added = formal->is_returned = true;
        FOR_EACH(Call, call, function->calls)
            join_formal(graph, call, formal, true);
    }
    return has_added;
}

static void share_undefined_variable(Graph *graph, Carrier *carrier) {
    const Global *variable = carrier->symbol;
    if (!variable || (variable->flags & SYMBOL_DEFINED))
        return;
    const char *reason = catalog_format(
        graph->catalog, "is shared with `%s`, which these sources do not define", variable->name);
    graph_add_use(graph, carrier, (Use){USE_ESCAPE, reason, .place = variable->place});
}

static bool add_record(Carrier *carrier, const Pointee *record) {
    for (size_t i = 0; is_untyped(carrier) && i < GENERIC_RECORDS && carrier->records[i] != record;
         i++) {
        if (!carrier->records[i]) {
            carrier->records[i] = record;
            return true;
        }
    }
    return false;
}

/* An address that went into a call is not followed out of it: the shortcuts do that. */
static void spread_record(const Pointee *record) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    FOR_EACH(Carrier, carrier, record->carriers)
        g_ptr_array_add(reached, carrier);
    for (guint i = 0; i < reached->len; i++)
        FOR_EACH(Flow, flow, ((Carrier *)reached->pdata[i])->out)
            if (flow->kind != FLOW_OUT_OF_CALL && add_record(flow->to, record))
                g_ptr_array_add(reached, flow->to);
}

static void spread_records(const Graph *graph) {
    for (guint i = 0; i < graph->all_carriers->len; i++)
        memset(((Carrier *)graph->all_carriers->pdata[i])->records, 0, sizeof(Carrier){0}.records);
    for (guint i = 0; i < graph->all_types->len; i++)
        if (((Pointee *)graph->all_types->pdata[i])->class == CLASS_RECORD)
            spread_record(graph->all_types->pdata[i]);
}

void graph_link(Graph *graph) {
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    Linker linker = {.graph = graph, .functions = functions};
    for (guint i = 0; i < graph->all_carriers->len; i++) {
        Carrier *carrier = graph->all_carriers->pdata[i];
        if (is_function(carrier))
            g_ptr_array_add(functions, carrier);
        else
            share_undefined_variable(graph, carrier);
    }
    size_t before;
    do {
        join_known_functions(&linker);
        before = linker.joined.count;
        spread_records(graph);
        for (guint i = 0; i < functions->len; i++)
            open_if_handed_out(&linker, functions->pdata[i]);
        open_uncalled_functions(&linker);
        follow_unknown_functions(&linker, USE_BYTES);
        follow_unknown_functions(&linker, USE_ESCAPE);
    } while (linker.joined.count > before);
    for (bool has_added = true; has_added;) {
        has_added = false;
        for (guint i = 0; i < functions->len; i++)
            has_added |= add_shortcuts(graph, ((Carrier *)functions->pdata[i])->symbol);
    }
    spread_records(graph);
    hashes_clear(&linker.joined);
}
