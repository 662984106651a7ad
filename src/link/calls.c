#include "link/calls.h"

#include <xxhash.h>

#include "base/pool.h"
#include "graph/components.h"

typedef struct {
    CallGraph *graph;
    Targets *targets;
    GPtrArray *routines;
    GHashTable *choices; /* TargetSet -> Routine */
} Builder;

static guint hash_targets(const void *key) {
    const TargetSet *set = key;
    return (guint)XXH3_64bits(set->functions, set->count * sizeof *set->functions);
}

static gboolean same_targets(const void *left, const void *right) {
    const TargetSet *a = left, *b = right;
    return a->count == b->count && a->is_open == b->is_open &&
           !memcmp(a->functions, b->functions, a->count * sizeof *a->functions);
}

static Routine *new_routine(Builder *builder) {
    Routine *routine = POOL_NEW(builder->graph->pool, Routine, 1);
    routine->number = builder->routines->len;
    g_ptr_array_add(builder->routines, routine);
    return routine;
}

static Routine *choice_routine(Builder *builder, TargetSet set) {
    Routine *routine = g_hash_table_lookup(builder->choices, &set);
    if (routine)
        return routine;
    Pool *pool = builder->graph->pool;
    routine = new_routine(builder);
    routine->targets = set;
    routine->targets.functions = pool_copy(pool, set.functions, set.count * sizeof *set.functions);
    routine->callees = POOL_NEW(pool, Routine *, set.count);
    for (uint32_t i = 0; i < set.count; i++) {
        Routine *target = builder->graph->by_entity[set.functions[i]->number];
        if (target)
            routine->callees[routine->callee_count++] = target;
    }
    g_hash_table_insert(builder->choices, &routine->targets, routine);
    return routine;
}

const Routine *calls_callee(const CallGraph *graph, const Module *module, const Statement *call) {
    if (call->a.kind == OPERAND_SYMBOL)
        return graph->by_entity[module->entities[call->a.symbol.index]->number];
    return g_hash_table_lookup(graph->by_call, call);
}

static void note_address(CallGraph *graph, const Module *module, const Operand *value) {
    if (value->kind != OPERAND_SYMBOL)
        return;
    Routine *routine = graph->by_entity[module->entities[value->symbol.index]->number];
    if (routine)
        routine->is_address_taken = true;
}

static void find_callees(Builder *builder, Routine *routine) {
    CallGraph *graph = builder->graph;
    const Module *module = routine->function->module;
    const Unit *unit = module->unit;
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Rows rows = body_statements(unit, routine->function->body);
    for (uint32_t i = 0; i < rows.count; i++) {
        const Statement *statement = &unit->statements[rows.first + i];
        if (statement->kind != STATEMENT_CALL) {
            note_address(graph, module, &statement->a);
            continue;
        }
        for (uint32_t j = 0; j < statement->arguments.count; j++)
            note_address(graph, module, &unit->arguments[statement->arguments.first + j].value);
        if (statement->a.kind == OPERAND_PLACE) {
            TargetSet set = targets_at(builder->targets, routine->function, statement->a.place);
            if (set.count)
                g_hash_table_insert(graph->by_call, (void *)statement,
                                    choice_routine(builder, set));
        }
        Routine *callee = (Routine *)calls_callee(graph, module, statement);
        if (callee && g_hash_table_add(seen, callee))
            g_ptr_array_add(callees, callee);
    }
    routine->callee_count = callees->len;
    routine->callees = pool_copy(graph->pool, callees->pdata, callees->len * sizeof(void *));
}

static void find_callers(CallGraph *graph) {
    for (uint32_t i = 0; i < graph->routine_count; i++)
        for (uint32_t j = 0; j < graph->routines[i]->callee_count; j++)
            graph->routines[i]->callees[j]->caller_count++;
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        Routine *routine = graph->routines[i];
        routine->callers = POOL_NEW(graph->pool, Routine *, routine->caller_count);
        routine->caller_count = 0;
    }
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        for (uint32_t j = 0; j < graph->routines[i]->callee_count; j++) {
            Routine *callee = graph->routines[i]->callees[j];
            callee->callers[callee->caller_count++] = graph->routines[i];
        }
    }
}

static uint32_t callee_number(void *context, uint32_t number, uint32_t which) {
    const Routine *routine = ((Builder *)context)->routines->pdata[number];
    return which < routine->callee_count ? routine->callees[which]->number : NO_SUCCESSOR;
}

/* Within a cycle too, most callees come before their callers. */
static void place_cycle(void *context, const uint32_t *numbers, uint32_t count) {
    const Builder *builder = context;
    CallGraph *graph = builder->graph;
    const Routine *head = builder->routines->pdata[numbers[0]];
    bool calls_itself = count > 1;
    for (uint32_t i = 0; i < head->callee_count; i++)
        calls_itself |= head->callees[i] == head;
    uint32_t cycle = graph->routine_count;
    for (uint32_t i = 0; i < count; i++) {
        Routine *routine = builder->routines->pdata[numbers[i]];
        routine->cycle = cycle;
        routine->cycle_size = calls_itself ? count : 0;
        graph->routines[graph->routine_count++] = routine;
    }
}

static void order_routines(Builder *builder) {
    CallGraph *graph = builder->graph;
    graph->routines = POOL_NEW(graph->pool, Routine *, builder->routines->len);
    components_find(&(Digraph){builder->routines->len, callee_number, place_cycle, builder});
    for (uint32_t i = 0; i < graph->routine_count; i++)
        graph->routines[i]->number = i;
}

/* A library that comes with its tools has a `main` too, but many functions that none calls. */
static bool is_closed(const CallGraph *graph) {
    enum { FUNCTIONS_PER_UNUSED = 8 };
    uint32_t mains = 0, unused = 0;
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        const Routine *routine = graph->routines[i];
        if (!routine->function || routine->function->symbol->is_internal)
            continue;
        mains += function_is_main(routine->function);
        unused += !routine->caller_count && !routine->is_address_taken;
    }
    return mains && (unused - MIN(unused, mains)) * FUNCTIONS_PER_UNUSED <= graph->routine_count;
}

CallGraph *calls_find(const Program *program) {
    Pool *pool = pool_new();
    CallGraph *graph = POOL_NEW(pool, CallGraph, 1);
    *graph = (CallGraph){.program = program,
                         .by_entity = POOL_NEW(pool, Routine *, program->entity_count),
                         .by_call = g_hash_table_new(NULL, NULL),
                         .pool = pool};
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    g_autoptr(GHashTable) choices = g_hash_table_new(hash_targets, same_targets);
    Builder builder = {graph, targets_find(program), routines, choices};
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        if (entity->body && entity->body->blocks.count) {
            graph->by_entity[i] = new_routine(&builder);
            graph->by_entity[i]->function = entity;
        }
    }
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (graph->by_entity[i])
            find_callees(&builder, graph->by_entity[i]);
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++)
        for (uint32_t i = 0; i < module->unit->initials_count; i++)
            note_address(graph, module, &module->unit->initials[i].value);
    targets_free(builder.targets);
    order_routines(&builder);
    find_callers(graph);
    graph->is_closed = is_closed(graph);
    return graph;
}

void calls_free(CallGraph *graph) {
    g_hash_table_unref(graph->by_call);
    pool_free(graph->pool);
}
