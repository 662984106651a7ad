/* Finds each function's annotated prototype, and the functions that may leave by longjmp. */
#include "borrow/callees.h"

#include <string.h>

#include "borrow/flow.h"

bool entity_is_among(const Entity *entity, const char *names) {
    if (!entity)
        return false;
    const char *name = entity->name;
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    size_t length = strlen(name);
    for (const char *at = names; length && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void find_prototypes(Callees *callees) {
    const Program *program = callees->program;
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        const Unit *unit = module->unit;
        for (uint32_t s = 1; s < unit->symbols_count && unit->has_annotations; s++) {
            const Entity *entity = module->entities[s];
            TypeId type = unit->symbols[s].type;
            if (entity && annotation_in_signature(unit, type) &&
                (!callees->prototypes[entity->number] || module == entity->module))
                callees->prototypes[entity->number] = shape_of(callees->shapes, module, type);
        }
    }
}

/* A function that calls setjmp is taken to catch what its callees throw. */
static void list_calls(const Entity *caller, GArray *calls) {
    uint32_t before = calls->len;
    bool catches = false;
    FOR_EACH_STATEMENT(statement, caller->module->unit, caller->body) {
        const Entity *callee = called_entity(caller->module, statement);
        if (callee) {
            catches |= callee->symbol->returns_twice;
            g_array_append_vals(calls, &(Edge){callee->number, caller->number}, 1);
        }
    }
    if (catches)
        g_array_set_size(calls, before);
}

static void find_jumpers(Callees *callees) {
    const Program *program = callees->program;
    g_autofree uint32_t *work = g_new(uint32_t, program->entity_count + 1);
    uint32_t count = 0;
    for (uint32_t e = 0; e < program->entity_count; e++) {
        if (entity_is_among(program->entities[e], " longjmp _longjmp siglongjmp __longjmp_chk ")) {
            callees->may_jump[e] = true;
            work[count++] = e;
        }
    }
    if (!count)
        return;
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Edge));
    for (uint32_t e = 0; e < program->entity_count; e++)
        if (program->entities[e]->body)
            list_calls(program->entities[e], calls);
    Groups callers =
        group_by_key(callees->pool, calls->data, sizeof(Edge), calls->len, program->entity_count);
    while (count) {
        uint32_t callee = work[--count];
        for (uint32_t i = callers.starts[callee]; i < callers.starts[callee + 1]; i++) {
            uint32_t caller = g_array_index(calls, Edge, callers.order[i]).to;
            if (!callees->may_jump[caller])
                work[count++] = caller;
            callees->may_jump[caller] = true;
        }
    }
}

void callees_open(Callees *callees, const Program *program, const Inference *inference,
                  Pool *pool) {
    *callees = (Callees){pool,
                         program,
                         inference,
                         shapes_new(program, pool),
                         POOL_NEW(pool, const Shape *, program->entity_count),
                         POOL_NEW(pool, bool, program->entity_count),
                         g_hash_table_new(NULL, NULL),
                         POOL_NEW(pool, const struct Destruction *, program->entity_count),
                         0,
                         false};
    find_prototypes(callees);
    find_jumpers(callees);
    for (uint32_t e = 0; e < program->entity_count; e++)
        callees->uses_library |= name_is_reserved(program->entities[e]->name);
}

void callees_close(Callees *callees) {
    g_hash_table_unref(callees->signatures);
}

static const Signature *remembered(Callees *callees, const void *key, const Shape *function,
                                   bool is_generic) {
    const Signature *signature = g_hash_table_lookup(callees->signatures, key);
    if (!signature) {
        signature = signature_new(callees->pool, callees->shapes, function, is_generic);
        g_hash_table_insert(callees->signatures, (void *)key, (void *)signature);
    }
    return signature;
}

const Signature *signature_of_entity(Callees *callees, const Entity *function) {
    const Shape *prototype = callees->prototypes[function->number];
    if (!prototype)
        prototype = shape_of(callees->shapes, function->module, function->symbol->type);
    return remembered(callees, function, prototype, name_is_reserved(function->name));
}

const Signature *signature_of_type(Callees *callees, const Shape *function) {
    return remembered(callees, function, function, false);
}
