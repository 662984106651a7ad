/* Finds each function's annotated prototype. */
#include "borrow/callees.h"

#include <string.h>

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

void callees_open(Callees *callees, const Program *program, const Inference *inference,
                  Pool *pool) {
    const Descriptions *descriptions = descriptions_find(program, pool);
    *callees = (Callees){.pool = pool,
                         .program = program,
                         .inference = inference,
                         .descriptions = descriptions,
                         .shapes = shapes_new(program, descriptions, pool),
                         .prototypes = POOL_NEW(pool, const Shape *, program->entity_count),
                         .signatures = g_hash_table_new(NULL, NULL),
                         .destructions =
                             POOL_NEW(pool, const struct Destruction *, program->entity_count)};
    find_prototypes(callees);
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
