#include "link/targets.h"

#include <glib.h>
#include <string.h>

/* A node with more is too vague to help, and would only cost time. */
enum { MOST_TARGETS = 400 };

typedef struct Node {
    GPtrArray *functions;
    GPtrArray *readers; /* the nodes that are assigned from this one */
    bool is_open, is_overfull, is_queued;
} Node;

struct Targets {
    /* Keyed by the Member, Entity or Local that holds the pointer. A function's Body stands for its
     * variadic arguments. */
    GHashTable *nodes;
    GPtrArray *queue;
    bool *is_called; /* directly, by entity */
};

static void node_free(void *data) {
    Node *node = data;
    g_ptr_array_unref(node->functions);
    g_ptr_array_unref(node->readers);
    g_free(node);
}

static Node *node_for(Targets *targets, const void *key) {
    Node *node = g_hash_table_lookup(targets->nodes, key);
    if (!node) {
        node = g_new0(Node, 1);
        node->functions = g_ptr_array_new();
        node->readers = g_ptr_array_new();
        g_hash_table_insert(targets->nodes, (void *)key, node);
    }
    return node;
}

static Node *local_node(Targets *targets, const Entity *function, uint32_t index) {
    return node_for(targets, body_local(function->module->unit, function->body, (LocalId){index}));
}

/* An array, or a pointer to function pointers, shares the node of its elements. */
static Node *place_node(Targets *targets, const Entity *function, PlaceId id) {
    const Module *module = function->module;
    const Place *place = unit_place(module->unit, id);
    while (place->kind == PLACE_INDEX || place->kind == PLACE_DEREF)
        place = unit_place(module->unit, place->base);
    if (place->kind == PLACE_LOCAL)
        return local_node(targets, function, place->local.index);
    if (place->kind == PLACE_GLOBAL)
        return node_for(targets, module->entities[place->symbol.index]);
    return node_for(targets, module->members[place->field.index]);
}

static bool leads_to_function(const Unit *unit, TypeId id) {
    const Type *type = unit_type(unit, id);
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = unit_type(unit, type->target);
    return type->kind == TYPE_FUNCTION;
}

static void enqueue(Targets *targets, Node *node) {
    if (!node->is_queued)
        g_ptr_array_add(targets->queue, node);
    node->is_queued = true;
}

static void open_node(Targets *targets, Node *node) {
    if (!node->is_open)
        enqueue(targets, node);
    node->is_open = true;
}

static void overfill(Targets *targets, Node *node) {
    if (!node->is_overfull)
        enqueue(targets, node);
    node->is_overfull = true;
}

static void add_function(Targets *targets, Node *node, const Entity *function) {
    guint low = 0, high = node->functions->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        const Entity *known = node->functions->pdata[middle];
        if (known == function)
            return;
        if (known->number < function->number)
            low = middle + 1;
        else
            high = middle;
    }
    if (node->functions->len == MOST_TARGETS) {
        overfill(targets, node);
        return;
    }
    g_ptr_array_insert(node->functions, (gint)low, (void *)function);
    enqueue(targets, node);
}

static void connect(Targets *targets, Node *from, Node *to) {
    g_ptr_array_add(from->readers, to);
    enqueue(targets, from);
}

static bool carries_function(const Unit *unit, const Operand *value) {
    return value->kind == OPERAND_SYMBOL ||
           (value->kind == OPERAND_PLACE &&
            (leads_to_function(unit, value->type) ||
             leads_to_function(unit, unit_place(unit, value->place)->type)));
}

static void flow(Targets *targets, const Entity *function, const Operand *value, Node *to) {
    const Module *module = function->module;
    if (value->kind == OPERAND_SYMBOL) {
        add_function(targets, to, module->entities[value->symbol.index]);
        return;
    }
    connect(targets, place_node(targets, function, value->place), to);
    if (!leads_to_function(module->unit, unit_place(module->unit, value->place)->type))
        open_node(targets, to);
}

static void scan_call(Targets *targets, const Entity *function, const Statement *call) {
    const Unit *unit = function->module->unit;
    const Entity *callee = called_entity(function->module, call);
    bool has_source = callee && callee->body && callee->body->locals.count;
    if (call->target.index && leads_to_function(unit, unit_place(unit, call->target)->type)) {
        Node *result = place_node(targets, function, call->target);
        if (has_source)
            connect(targets, local_node(targets, callee, RESULT_LOCAL), result);
        else
            open_node(targets, result);
    }
    if (!has_source)
        return;
    targets->is_called[callee->number] = true;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Operand *argument = &unit->arguments[call->arguments.first + i].value;
        if (carries_function(unit, argument))
            flow(targets, function, argument,
                 i < callee->body->parameter_count
                     ? local_node(targets, callee, FIRST_PARAMETER + i)
                     : node_for(targets, callee->body));
    }
}

static void scan_body(Targets *targets, const Entity *function) {
    const Unit *unit = function->module->unit;
    Rows rows = body_statements(unit, function->body);
    for (uint32_t i = 0; i < rows.count; i++) {
        const Statement *statement = &unit->statements[rows.first + i];
        if (statement->kind == STATEMENT_CALL) {
            scan_call(targets, function, statement);
        } else if (!statement->target.index) {
            continue;
        } else if (statement->kind == STATEMENT_VA_ARG) {
            if (leads_to_function(unit, unit_place(unit, statement->target)->type))
                connect(targets, node_for(targets, function->body),
                        place_node(targets, function, statement->target));
        } else if (carries_function(unit, &statement->a) && statement->kind != STATEMENT_BINARY) {
            Node *target = place_node(targets, function, statement->target);
            flow(targets, function, &statement->a, target);
            /* What is later stored through the address lands in the original. */
            if (statement->kind == STATEMENT_ADDRESS && statement->a.kind == OPERAND_PLACE)
                connect(targets, target, place_node(targets, function, statement->a.place));
        }
    }
}

static void scan_initials(Targets *targets, const Module *module) {
    const Unit *unit = module->unit;
    for (const Initial *initial = unit->initials; initial < unit->initials + unit->initials_count;
         initial++) {
        if (initial->value.kind != OPERAND_SYMBOL)
            continue;
        const Entity *value = module->entities[initial->value.symbol.index];
        const void *holder = initial->field.index
                                 ? (const void *)module->members[initial->field.index]
                                 : module->entities[initial->symbol.index];
        if (value->symbol->is_function)
            add_function(targets, node_for(targets, holder), value);
        else if (leads_to_function(value->module->unit, value->symbol->type))
            connect(targets, node_for(targets, value), node_for(targets, holder));
    }
}

/* Callers that we cannot see, or that go through a pointer, may pass any function. */
static void open_parameters(Targets *targets, const Entity *function) {
    const Unit *unit = function->module->unit;
    for (uint32_t i = FIRST_PARAMETER; i <= function->body->parameter_count; i++)
        if (leads_to_function(unit, body_local(unit, function->body, (LocalId){i})->type))
            open_node(targets, local_node(targets, function, i));
}

static void propagate(Targets *targets) {
    for (guint next = 0; next < targets->queue->len; next++) {
        Node *node = targets->queue->pdata[next];
        node->is_queued = false;
        for (guint i = 0; i < node->readers->len; i++) {
            Node *reader = node->readers->pdata[i];
            if (node->is_open)
                open_node(targets, reader);
            if (node->is_overfull)
                overfill(targets, reader);
            for (guint j = 0; j < node->functions->len && !reader->is_overfull; j++)
                add_function(targets, reader, node->functions->pdata[j]);
        }
    }
}

Targets *targets_find(const Program *program) {
    Targets *targets = g_new(Targets, 1);
    *targets = (Targets){g_hash_table_new_full(NULL, NULL, NULL, node_free), g_ptr_array_new(),
                         g_new0(bool, program->entity_count)};
    for (uint32_t i = 0; i < program->module_count; i++)
        scan_initials(targets, &program->modules[i]);
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (program->entities[i]->body)
            scan_body(targets, program->entities[i]);
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *function = program->entities[i];
        if (function->body && function->body->locals.count && !targets->is_called[i])
            open_parameters(targets, function);
    }
    propagate(targets);
    return targets;
}

void targets_free(Targets *targets) {
    g_hash_table_unref(targets->nodes);
    g_ptr_array_unref(targets->queue);
    g_free(targets->is_called);
    g_free(targets);
}

TargetSet targets_at(Targets *targets, const Entity *function, PlaceId place) {
    const Node *node = place_node(targets, function, place);
    if (node->is_overfull)
        return (TargetSet){NULL, 0, true};
    return (TargetSet){(const Entity *const *)node->functions->pdata, node->functions->len,
                       node->is_open || !node->functions->len};
}
